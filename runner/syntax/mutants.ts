import { emptyVariable, OPERATORS, type Rewrite, stopFunction } from "./operators.ts";
import {
  kindOf,
  type Language,
  languageOf,
  lineOf,
  parseSource,
  partsOf,
  type SyntaxNode,
  walk,
} from "./parse.ts";
import { CALLS, calleeOf, isUntestable } from "./untestable.ts";

/** One small wrong version of a file: `text` in the place of the characters from `start` to `end`. */
export interface SourceMutant {
  line: number;
  start: number;
  end: number;
  text: string;
  description: string;
  /** It only empties a value, for want of a finer edit. */
  isCrude?: boolean;
}

export type Replacement = Pick<SourceMutant, "start" | "end" | "text">;

export const applyMutant = (source: string, { start, end, text }: Replacement): string =>
  source.slice(0, start) + text + source.slice(end);

export const MOST_ON_A_LINE = 6;

/** Tests seldom pin an error's wording, and cannot see how much room was reserved. */
const INCIDENTAL_CALL =
  /^(?:errors\.New|fmt\.Errorf|panic|make)$|(?:with_capacity|\.reserve|\.Grow)$/;

/** As in Go's `make([]int, n)`. A fixed length is mostly a buffer's. */
function setsLength(call: SyntaxNode): boolean {
  const parts = partsOf(call.field("arguments"));
  return (
    parts.length === 2 &&
    kindOf(parts[0] ?? null) === "slice_type" &&
    kindOf(parts[1] ?? null) !== "int_literal"
  );
}

export const hasIncidentalParts = (node: SyntaxNode): boolean =>
  CALLS.has(kindOf(node)) && INCIDENTAL_CALL.test(calleeOf(node)) && !setsLength(node);

export const isThrow = (node: SyntaxNode | null = null): boolean =>
  /^(?:throw|raise)_statement$/.test(kindOf(node));

const FIELDS = /^(?:object|dictionary)$/;
const FIELD = /^(?:pair|keyword_argument)$/;
const CHOICE = /^(?:ternary|conditional)_expression$/;

const QUOTED = /(["'`])(?:\\.|(?!\1)[^\\])*\1/gs;

/** Whether a node is text and no more. Words with no space are codes in a choice, and keys in a calculation. */
function isOnlyText(node: SyntaxNode | null): boolean {
  if (!node || FIELDS.test(kindOf(node))) return false;
  if (FIELD.test(kindOf(node))) return isOnlyText(node.field("value"));
  const texts: string[] = node.text().match(QUOTED) ?? [];
  if (texts.some((text) => /\s/.test(text))) return true;
  const code = node.text().replace(QUOTED, '"');
  const looksUpNumber =
    !/(?<![[(])"/.test(code) && /[\w)\]] ?[-*/] ?[\w(]|(?:\+|\?\?|\|\||\bor) ?\d/.test(code);
  return texts.length > 0 && !CHOICE.test(kindOf(node)) && !looksUpNumber;
}

/** The text of an error that is thrown. Its other arguments and fields, such as a status, are tested. */
export function isWording(node: SyntaxNode): boolean {
  let list = node.parent();
  while (list && [FIELDS, FIELD, CHOICE].some((kinds) => kinds.test(kindOf(list))))
    list = list.parent();
  const isArgument =
    /^argument(?:s|_list)$/.test(kindOf(list)) && isThrow(list?.parent()?.parent());
  return (isArgument || (isThrow(list) && !node.field("arguments"))) && isOnlyText(node);
}

/** Each list's first item, then each one's second, so that a small budget reaches every list. */
export function interleave<Item>(lists: readonly (readonly Item[])[]): Item[] {
  const ranked = lists.flatMap((list) => list.map((item, rank) => ({ item, rank })));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
}

/** The mutants of each of `lines` that has any, in order of line, the most telling first. */
export async function mutantsByLine(
  path: string,
  source: string,
  lines: readonly number[],
): Promise<SourceMutant[][]> {
  const root = await parseSource(path, source);
  const language = languageOf(path) as Language;
  const sorted = lines.toSorted((a, b) => a - b);
  const operators = [...OPERATORS, emptyVariable];
  const found = new Map(sorted.map((line) => [line, operators.map((): SourceMutant[] => [])]));
  const seen = new Set<string>();
  const wholeFunctions: SyntaxNode[] = [];
  function add(rewrites: readonly Rewrite[], rank: number): void {
    for (const { node, at = node, text, description } of rewrites) {
      const [line, start, end] = [lineOf(at), node.range().start.index, node.range().end.index];
      const key = `${start} ${end} ${text}`;
      if (text === node.text() || seen.has(key)) continue;
      seen.add(key);
      found.get(line)?.[rank]?.push({ line, start, end, text, description });
    }
  }
  walk(root, (visited) => {
    const [first, last] = [lineOf(visited), visited.range().end.line + 1];
    if (
      !sorted.some((line) => line >= first && line <= last) ||
      isUntestable(visited) ||
      isWording(visited)
    )
      return false;
    for (const [rank, operator] of operators.entries()) add(operator(visited, language), rank);
    if (kindOf(visited) === "function_item" && found.has(first) && found.has(last))
      wholeFunctions.push(visited);
    return !hasIncidentalParts(visited);
  });
  for (const node of wholeFunctions) {
    const own = sorted.filter((line) => line >= lineOf(node) && line <= node.range().end.line + 1);
    if (own.every((line) => found.get(line)?.flat().length === 0))
      add(stopFunction(node), OPERATORS.length);
  }
  return [...found.values()]
    .map((byOperator) => {
      const usual = byOperator.slice(0, OPERATORS.length).flat();
      const crude = byOperator.at(-1)?.map((mutant) => ({ ...mutant, isCrude: true })) ?? [];
      const mayNotFit = ({ text }: SourceMutant): boolean =>
        language === "python" && /^[-+*/]$/.test(text);
      return usual.every(mayNotFit) ? [...usual, ...crude] : usual;
    })
    .filter((mutants) => mutants.length > 0);
}

/** Mutants of some lines of a file, each as the whole file. Any first few are spread over the lines. */
export async function mutantsOf(
  path: string,
  source: string,
  lines: readonly number[],
): Promise<{ line: number; description: string; content: string }[]> {
  const byLine = await mutantsByLine(path, source, lines);
  return interleave(byLine.map((mutants) => mutants.slice(0, MOST_ON_A_LINE))).map((mutant) => ({
    line: mutant.line,
    description: `${path}:${mutant.line} ${mutant.description}`,
    content: applyMutant(source, mutant),
  }));
}
