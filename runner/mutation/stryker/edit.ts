import type { StrykerMutant } from "../../formats/mutation-reports/stryker.ts";
import { editAt, type TextEdit } from "../text-edit.ts";

/** Turns the mutants of one file into edits that quote as little of it as will find the place. */
export function editMaker(source: string): (mutant: StrykerMutant) => TextEdit | null {
  const lineStarts = [0];
  for (const { index, 0: ending } of source.matchAll(/\r\n|[\n\r\u2028\u2029]/g)) {
    lineStarts.push(index + ending.length);
  }
  const offsetOf = (place?: { line: number; column: number } | null): number =>
    (lineStarts[(place?.line ?? 0) - 1] ?? Number.NaN) + (place?.column ?? 0) - 1;

  return ({ location, replacement, mutatorName }) => {
    const start = offsetOf(location?.start);
    const end = offsetOf(location?.end);
    const inside = start >= 0 && start < end && end <= source.length;
    if (!inside || typeof replacement !== "string") return null;
    if (replacement === source.slice(start, end)) return null;
    const wrap =
      mutatorName === "LogicalOperator"
        ? besideLogicalOperator(source, start, end)
        : UNWRAPS.has(mutatorName ?? "") && /^[!~]?\s*\(/.test(source.slice(start, end));
    const closed = /\s\/\/.*$/.test(replacement) ? `${replacement}\n` : replacement;
    const text = wrap && /\s/.test(closed) ? `(${closed})` : closed;
    const joins = text.startsWith("(") && followsOpenLine(source, start);
    return editAt(source, start, end, joins ? `void 0, ${text}` : text);
  };
}

// Stryker swaps a node of the syntax tree, and the new one may bind more loosely. As bare text,
// `a || b` in the place of `a && b` in `a && b && c` would be another mutant.

/** These put an operand in the place of its operation, without the brackets that it had. */
const UNWRAPS = new Set(["BooleanLiteral", "UnaryOperator", "MethodExpression"]);

const NEARBY = 2000;

/** The code between two places, without its comments. */
const codeIn = (source: string, from: number, to: number): string =>
  source.slice(Math.max(0, from), to).replace(/(?<=^|\s)\/\/.*|\/\*[\s\S]*?\*\//g, "");

const besideLogicalOperator = (source: string, start: number, end: number): boolean =>
  /(?:&&|\|\||\?\?)\s*$/.test(codeIn(source, start - NEARBY, start)) ||
  /^\s*(?:&&|\|\||\?\?)/.test(codeIn(source, end, end + NEARBY));

/** Without a semicolon between them, a bracket that opens a statement would call the line before. */
const followsOpenLine = (source: string, start: number): boolean =>
  source[start] !== "(" && /[\w$)\]}"'`][ \t\r]*\n\s*$/.test(codeIn(source, start - NEARBY, start));
