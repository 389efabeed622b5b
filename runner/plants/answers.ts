import { isDeepStrictEqual } from "node:util";
import { option, ValidationError } from "../../core/errors.ts";
import { nameSome, plural, quote } from "../../core/text/format.ts";
import type { ItemScore, PlantsBrief } from "../../schemas/plants.ts";
import type { HandoutItem } from "../../sdk/plants/blind.ts";
import { FROM_CACHE } from "../formats/eval-tools/judge-output.ts";
import { parseResults, type ResultChoices, type Results } from "../formats/results.ts";
import { cellText, columnKey } from "../formats/tables/rows.ts";
import { formatOfPath, formatTable } from "../formats/tables/table.ts";
import { checkNotAgreement } from "./beside.ts";
import { type Terms, withoutContradicted } from "./contradictions.ts";
import { otherContentWarnings } from "./graded-text.ts";

/** One result for each item. An answer that a later epoch lacks counts as an abstention. */
function withRepeats(epochs: ItemScore[][]): ItemScore[] {
  const scores = epochs.map((epoch) => new Map(epoch.map(({ itemId, score }) => [itemId, score])));
  return [...new Set(epochs.flat().map(({ itemId }) => itemId))].map((itemId) => {
    const [score = null, ...repeats] = scores.map((epoch) => epoch.get(itemId) ?? null);
    return { itemId, score, repeats };
  });
}

/** Reads a grader's output as a run's evidence: epochs become repeats, and winners 1 or 2. */
export function parseAnswers(
  text: string,
  name: string,
  { scale, ids, pair, rightSides }: Terms & { ids?: readonly string[] },
  choices: ResultChoices,
  handout: readonly HandoutItem[] = [],
): Results {
  const given = new Map(handout.map(({ id, ...content }) => [id, content]));
  const expected = { scale, ids: ids && new Set(ids), pairColumns: pair, given };
  let read = parseResults(text, name, expected, { ...choices, repeats: true });
  const answered = read.repeats?.flat().map(({ itemId }) => itemId) ?? [];
  // Where no id comes twice, a column such as `trial` is only a note about each row.
  if (answered.length > read.results.length && new Set(answered).size === answered.length)
    read = parseResults(text, name, expected, choices);
  if (!pair) checkNotAgreement(read, scale, name);
  read = withoutContradicted(read, { scale, pair, rightSides }, choices.scoreColumn !== undefined);
  const epochs = [read.results, ...(read.repeats?.slice(1) ?? [])].map((epoch) =>
    pair
      ? epoch.map(({ itemId, score }) => ({ itemId, score: score === null ? null : score + 1 }))
      : epoch,
  );
  const results = epochs.length > 1 ? withRepeats(epochs) : (epochs[0] as ItemScore[]);
  // Whoever reads the report has not seen the warnings.
  const marked = (result: ItemScore): ItemScore =>
    read.doubted?.has(result.itemId) ? { ...result, doubted: true } : result;
  return { ...read, results: results.map(marked) };
}

/** A grader may add its column to a copy of its input, where another column has a score's name. */
export function checkNotCopied(
  { source, results }: Results,
  given: readonly HandoutItem[],
  from: string,
): void {
  if (!source) return;
  const { table, column } = source;
  const read = new Map(results.map(({ itemId }, at) => [itemId, table.rows[at]?.cells]));
  const answered = given.filter(({ id }) => read.has(id));
  const [outer = ""] = answered.some((item) => column in item) ? [column] : column.split(".");
  const textOf = (value: unknown): string => cellText(value).trim().toLowerCase();
  const isCopied = (item: HandoutItem): boolean =>
    textOf(read.get(item.id)?.get(outer)) === textOf(item[outer]);
  if (answered.some((item) => outer in item) && answered.every(isCopied)) {
    throw new ValidationError(
      `${table.name}, column ${quote(column)} is the same as in ${from}, so it may hold your labels. Name the grader's column with ${option("scoreColumn")}.`,
    );
  }
}

/** Columns of these names are handed out when the real items have them. */
const MAY_BE_HANDED_OUT = /^(?:pass|passed|rating|result|success)$/;

/** Away from the sealer's machine, nothing shows which of two columns came with the handout. */
function checkNotInDoubt({ source }: Results): void {
  if (!source?.unread.length || !MAY_BE_HANDED_OUT.test(columnKey(source.column))) return;
  throw new ValidationError(
    `${source.table.name}, column ${quote(source.column)} may have come with the handout, and ${nameSome(source.unread)} from the grader. Name the grader's column with ${option("scoreColumn")}.`,
  );
}

/** Reads a grader's answers to these items, less what only repeats or garbles the items. */
export function answersTo(
  handout: readonly HandoutItem[],
  ...[text, name, terms, choices]: Parameters<typeof parseAnswers>
): Results {
  const read = parseAnswers(text, name, terms, choices, handout);
  if (choices.scoreColumn === undefined) {
    if (handout.length === 0) checkNotInDoubt(read);
    checkNotCopied(read, handout, "the handout");
  }
  const stale = otherContentWarnings(
    read,
    handout.map(({ id, ...content }) => [id, content]),
    name,
  );
  const checked = withoutRewritten({ ...read, warnings: [...read.warnings, ...stale] }, handout);
  return withoutCachedCopies(checked, handout);
}

function asIndecisive(read: Results, ids: ReadonlySet<string>, why: string): Results {
  if (ids.size === 0) return read;
  const warning = `${plural(ids.size, "item")} ${why}. That counts as indecisive: ${nameSome([...ids])}.`;
  const results = read.results.map((result) =>
    ids.has(result.itemId) ? { itemId: result.itemId, score: null } : result,
  );
  return { ...read, results, warnings: [...read.warnings, warning] };
}

/** Away from the sealer's machine, only the results show what each item held. */
function contentIn(itemId: string, cells: ReadonlyMap<string, unknown>, { seen }: Results): string {
  if (!seen?.has(itemId)) return itemId;
  const given = [...cells].filter(([name]) => name !== FROM_CACHE);
  return JSON.stringify([given, seen.get(itemId)]).replaceAll(itemId, "");
}

/** A cache makes any judge agree with itself. */
function withoutCachedCopies(read: Results, handout: readonly HandoutItem[]): Results {
  const cached = [...read.beside].filter(([, cells]) => cells.has(FROM_CACHE));
  if (cached.length === 0) return read;
  const texts = new Map(
    handout.length > 0
      ? handout.map(({ id, ...content }) => [id, JSON.stringify(content)])
      : [...read.beside].map(([{ itemId }, cells]) => [itemId, contentIn(itemId, cells, read)]),
  );
  const counts = new Map<string | undefined, number>();
  for (const text of texts.values()) counts.set(text, (counts.get(text) ?? 0) + 1);
  const [sure = [], unsure = []] = [true, "maybe"].map((sign) =>
    cached.flatMap(([{ itemId }, cells]) =>
      cells.get(FROM_CACHE) === sign && (counts.get(texts.get(itemId)) ?? 0) > 1 ? itemId : [],
    ),
  );
  const doubt = `${plural(unsure.length, "item")} repeated another and cost nothing. Check that the tool's cache is off (in DeepEval, use_cache=False): ${nameSome(unsure)}.`;
  return asIndecisive(
    unsure.length > 0 ? { ...read, warnings: [...read.warnings, doubt] } : read,
    new Set(sure),
    "repeated another and got an answer from the tool's cache, which must be off (in promptfoo, --no-cache)",
  );
}

const TEMPLATE = /\{[{%#]|^(?:file|package):/;

/** A tool's templating can rewrite an answer on its way to the judge, whose verdict is then on another text. */
export function withoutRewritten(read: Results, handout: readonly HandoutItem[]): Results {
  const rewritten = new Set<string>();
  for (const { id, ...content } of handout) {
    const seen = read.seen?.get(id)?.trim();
    const texts = Object.values(content).flatMap((value) =>
      typeof value === "string" ? value.trim() : [],
    );
    if (seen === undefined || texts.includes(seen)) continue;
    if (texts.some((text) => TEMPLATE.test(text) && !seen.includes(text))) rewritten.add(id);
  }
  return asIndecisive(
    read,
    rewritten,
    "did not reach the judge unchanged, since the tool read the text as a template or a path",
  );
}

/** The ids of the given results that are not the ones which a run holds. */
export function differingIds(given: readonly ItemScore[], logged: readonly ItemScore[]): string[] {
  const scoresOf = ({ score, repeats = [] }: ItemScore) => [score, ...repeats];
  const held = new Map(logged.map((result) => [result.itemId, scoresOf(result)]));
  return given
    .filter((result) => !isDeepStrictEqual(scoresOf(result), held.get(result.itemId)))
    .map(({ itemId }) => itemId);
}

export interface Unblinded {
  /** `id`, `score` and whatever else the grader wrote, in the order of the items file. */
  rows: Record<string, unknown>[];
  /** The real items that have no result, by their own ids. */
  unanswered: string[];
  /** The rows as a file for this path; CSV unless its extension says otherwise. */
  format(path?: string): string;
}

/** An item that was graded again counts by its worst answer, and a pair only if all agree. */
function worstOf({ score, repeats = [] }: ItemScore, { scale, pair }: Omit<PlantsBrief, "ids">) {
  const all = [score, ...repeats];
  if (new Set(all).size === 1) return score;
  if (pair) return null;
  const given = all.filter((each) => each !== null);
  const worst = (scale.highRejects ? Math.max : Math.min)(...given);
  const rejects = (worst - (scale.min + scale.max) / 2) * (scale.highRejects ? -1 : 1) < 0;
  return rejects || given.length === all.length ? worst : null;
}

export function unblind(
  ownIds: Iterable<[string, string]>,
  { results, source }: Results,
  terms: Omit<PlantsBrief, "ids">,
): Unblinded {
  const positions = new Map(results.map(({ itemId }, position) => [itemId, position]));
  const others = (source?.table.columns ?? []).filter(
    (name) =>
      name !== source?.idColumn &&
      name !== source?.column &&
      !/^(?:id|score)$/.test(columnKey(name)),
  );
  const rows: Record<string, unknown>[] = [];
  const unanswered: string[] = [];
  for (const [blindId, id] of ownIds) {
    const position = positions.get(blindId);
    if (position === undefined) {
      unanswered.push(id);
      continue;
    }
    const result = results[position] as ItemScore;
    const score = worstOf(result, terms);
    // The other columns are about the first answer.
    const cells = score === result.score ? source?.table.rows[position]?.cells : undefined;
    const rest = Object.fromEntries(others.map((name) => [name, cells?.get(name)]));
    rows.push({ id, score, ...rest });
  }
  const format = (path = ""): string =>
    formatTable(formatOfPath(path) ?? "csv", ["id", "score", ...others], rows);
  return { rows, unanswered, format };
}
