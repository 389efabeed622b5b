import { option, ValidationError } from "../../../core/errors.ts";
import { scoreOfVerdict } from "../../../core/kinds/plants/scale.ts";
import { isErrorCode } from "../../../core/text/error-codes.ts";
import { nameSome, quote } from "../../../core/text/format.ts";
import { memberOf, verdictNamed } from "../../../core/text/words.ts";
import type { ItemScore } from "../../../schemas/plants.ts";
import type { Expected, ResultChoices, Results } from "../results.ts";
import {
  breakageReader,
  cutWarning,
  doubtReader,
  FEW_ROWS,
  failsEveryRow,
  REASON,
} from "../tables/failures.ts";
import { asOneRow, withNestedColumns } from "../tables/nested.ts";
import { meansNoValue, plainText } from "../tables/numbers.ts";
import { oddRows } from "../tables/odd-rows.ts";
import {
  type ColumnSpec,
  cellError,
  cellText,
  columnKey,
  columnsNamed,
  findColumn,
  ID_COLUMN,
  idColumnOf,
  isBlank,
  isRecord,
  nameAt,
  type Row,
  readIds,
  requireColumn,
  type Table,
} from "../tables/rows.ts";
import { MOST_COLUMNS, SCORE_COLUMN, scoreReader, winnerReader } from "../tables/scores.ts";
import { parseTable } from "../tables/table.ts";
import { accountFor, readWrapper } from "../tables/wrapper.ts";
import { chooseEpochs } from "./choices.ts";
import { Notes } from "./judge-log.ts";
import { isPromptfooTable } from "./promptfoo.ts";

export const FOREIGN_ID =
  "is not in the run. Scores go under the ids of this run's handout, and each run has new ones.";

const DOUBTED = "read as decided, though the row may show that the judge broke";

/** Any of these may be the judge's real answer, while the column that is read is a label. */
const SOUNDS_LIKE_SCORE =
  /^(?!expected|gold|true|human|max|min|invalid)(?:\w*(?:score|verdict|decision|prediction|result|grade|rating|pass(?:ed)?)|passing|success|(?:is)?(?:correct|accepted|approved))(?:\.?\d+)?$/;

const LABELS = /^(?:expected|gold|true|human)/;

const WINNER_COLUMN = { ...SCORE_COLUMN, names: ["winner", "choice", ...SCORE_COLUMN.names] };

const hasThreshold = ({ columns, wrapper = {} }: Table): boolean =>
  [...columns, ...withNestedColumns(asOneRow(wrapper)).columns].some((name) =>
    /^(?:pass(?:ing)?|score)?threshold$/.test(memberOf(name)),
  );

/** The columns in which a harness says whether each row passed. */
function verdictColumns({ columns, rows }: Table): string[] {
  const isVerdict = (cell: unknown): boolean => /^(?:pass|fail)(?:ed)?$/.test(plainText(cell));
  const holdsVerdicts = (name: string): boolean =>
    rows.every(({ cells }) => isVerdict(cells.get(name))) &&
    rows.some(({ cells }) => plainText(cells.get(name)).startsWith("pass"));
  return columns.filter(
    (name) =>
      /^(?:success|pass|passed)$/.test(memberOf(name)) ||
      (/^(?:status|outcome)$/.test(memberOf(name)) && holdsVerdicts(name)),
  );
}

/** The columns of two words that follow the scores, but part them somewhere else than at `middle`. */
function cutElsewhere(
  columns: readonly string[],
  scores: Map<Row, number>,
  middle: number,
): string[] {
  const ranked = [...scores].sort(([, a], [, b]) => a - b);
  return columns.filter((name) => {
    const words = ranked.map(([{ cells }]) => plainText(cells.get(name)));
    const isTwoWay = words.every((word) => verdictNamed(word) || /^(?:true|false)$/.test(word));
    const steps = words.flatMap((word, at) => (at > 0 && word !== words[at - 1] ? at : []));
    if (!isTwoWay || steps.length !== 1 || LABELS.test(columnKey(name))) return false;
    const [below = 0, above = 0] = [1, 0].map((back) => ranked[(steps[0] as number) - back]?.[1]);
    return below < above && (above < middle || below >= middle);
  });
}

/** The column of scores, which may be a member of an object in another. */
function scoreColumnOf(table: Table, spec: ColumnSpec, given?: string): string {
  // Beside a threshold of the judge's own, a score is not its verdict.
  const verdicts = hasThreshold(table) ? verdictColumns(table) : [];
  const [verdict = verdicts.length === 1 ? verdicts[0] : undefined] = columnsNamed(
    { ...table, columns: verdicts },
    ["success", "passed", "pass"],
  );
  const outer = findColumn(table, spec, given ?? verdict);
  const holdsObjects = table.rows.some(({ cells }) => isRecord(cells.get(outer ?? "")));
  if (outer !== undefined && !holdsObjects) return outer;
  const inside = table.columns.filter(
    (name) => outer === undefined || name.startsWith(`${outer}.`),
  );
  for (const member of spec.names) {
    const names = inside.filter((name) => memberOf(name) === member);
    // No name is the proper one, so that two of them are refused.
    if (names.length > 0) return requireColumn(table, { ...spec, names: [".", ...names] });
  }
  return requireColumn(table, spec, given);
}

/** One table for each epoch that is wanted, if a column numbers them. */
function epochsOf(table: Table, choices: ResultChoices): Table[] {
  const [column] = columnsNamed(table, ["epoch", "repeat", "rep", "trial"]);
  if (column === undefined || (!choices.repeats && choices.epoch === undefined)) return [table];
  const epochs = table.rows.map((row) => nameAt(table, row, column));
  return chooseEpochs(table.name, epochs, choices).map((epoch) => ({
    ...table,
    rows: table.rows.filter((_, index) => epochs[index] === epoch),
  }));
}

/** Tells whether a row shows that the judge broke, and in which words. */
function failureReader(
  table: Table,
  column: string,
  others: readonly string[],
): (row: Row) => string | undefined {
  const breakageAt = breakageReader(table, others, [column]);
  // Harnesses work `success` out from a score, and write false where they got none.
  const scores = others.filter(
    (name) =>
      memberOf(name) === "score" && table.rows.some(({ cells }) => !isBlank(cells.get(name))),
  );
  const derived = /^(?:success|pass|passed)$/.test(memberOf(column)) && scores.length === 1;
  return (row) => {
    const { cells } = row;
    const said = breakageAt(row);
    if (said !== undefined) return said;
    const score = plainText(cells.get(scores[0] as string));
    return derived && (meansNoValue(score) || isErrorCode(score)) ? "" : undefined;
  };
}

/** An item's own status or error, which came back unchanged, says nothing of the judge. */
function isHandedBack(
  { rows }: Table,
  column: string,
  idColumn: string,
  given: Expected["given"],
): boolean {
  // Away from the grader, only the plants are known.
  const values = new Set<string>();
  for (const { cells } of rows) {
    const item = given?.get(cellText(cells.get(idColumn)).trim());
    if (!item) continue;
    if (!(column in item) || cellText(item[column]) !== cellText(cells.get(column))) return false;
    values.add(cellText(item[column]));
  }
  return rows.every(({ cells }) => values.has(cellText(cells.get(column))));
}

/**
 * Only a row without it shows whether `failed`, or a `success` of false, is a verdict or an outage.
 * One batch of a run may have no such row. Gives a warning if it is too small to be refused.
 */
function doubtOfPart(
  { name, rows }: Table,
  column: string,
  others: readonly string[],
): string | undefined {
  const mark = failsEveryRow(rows, others, column);
  if (mark === undefined || new Set(rows.map(({ cells }) => plainText(cells.get(column)))).size > 1)
    return undefined;
  const doubt = `${name} answers only part of the run, and ${quote(mark)} marks each of its rows as a failure, which may be the judge's own.`;
  if (rows.length <= FEW_ROWS) return `${doubt} They are read as rejections.`;
  throw new ValidationError(
    `${doubt} If they are rejections, send only their ids with the word reject. If not, leave their scores empty.`,
  );
}

export function parseScoreTable(
  text: string,
  name: string,
  { scale, ids: known, pairColumns, given }: Expected,
  choices: ResultChoices,
): Results {
  const spec = pairColumns ? WINNER_COLUMN : SCORE_COLUMN;
  const flat = parseTable(text, name, {
    headerNames: [...ID_COLUMN.names, ...spec.names, choices.idColumn, choices.scoreColumn],
    valueColumn: choices.scoreColumn ?? "score",
    ids: known,
  });
  const reasons = new Map<string, string>();
  const beside: Results["beside"] = new Map();
  if (flat.columns.length === 0)
    return { results: [], reasons, beside, incomplete: [], warnings: [] };
  if (isPromptfooTable(flat))
    throw new ValidationError(
      `${name} is promptfoo's table, which gives a score where no judge did. Save its results as JSON, with -o results.json.`,
    );
  const table = withNestedColumns(flat);
  const idColumn = idColumnOf(table, choices.idColumn);
  const column = scoreColumnOf(table, spec, choices.scoreColumn);
  const scoreAt = pairColumns
    ? winnerReader(table, column, pairColumns)
    : scoreReader(table, column, { scale, yesMeans: choices.yesMeans });
  const others = table.columns.filter(
    (other) => other !== column && !isHandedBack(table, other, idColumn, given),
  );
  const failureAt = failureReader(table, column, others);
  const doubtAt = doubtReader(table, others);
  const reasonColumns = table.columns.filter((other) => REASON.test(memberOf(other)));

  const notes = new Notes();
  const decided = new Map<Row, ItemScore>();
  const epochs = epochsOf(table, choices);
  const repeats = epochs.map((epoch) =>
    readIds(epoch, idColumn, known).map((itemId, index) => {
      const row = epoch.rows[index] as Row;
      if (known && !known.has(itemId)) {
        throw cellError(table, row, idColumn, `${quote(itemId)} ${FOREIGN_ID}`);
      }
      const failure = failureAt(row);
      const score = failure === undefined ? scoreAt(row) : null;
      if (score === null && !isBlank(row.cells.get(column))) {
        const marked = others.find((name) => cellText(row.cells.get(name)).trim() === failure);
        const why =
          failure === undefined
            ? 'the score is a word for "no answer"'
            : `the row shows that the judge broke${marked ? `, in ${quote(marked)}` : ""}`;
        notes.add(`indecisive, since ${why}`, itemId);
      }
      const reason =
        failure || reasonColumns.map((at) => cellText(row.cells.get(at))).find(Boolean);
      if (score !== null && doubtAt(row)) notes.addDoubt(DOUBTED, itemId);
      if (reason && !reasons.has(itemId)) reasons.set(itemId, reason);
      const result = { itemId, score };
      if (score !== null) decided.set(row, result);
      beside.set(
        result,
        new Map([...row.cells].filter(([at]) => at !== column && at !== idColumn)),
      );
      return result;
    }),
  );

  const scores = new Map([...decided].map(([row, { score }]) => [row, score as number]));
  for (const [row, odd] of pairColumns ? [] : oddRows(others, scores, scoreOfVerdict(false, scale)))
    if (!doubtAt(row))
      notes.addDoubt(`${DOUBTED}, in ${quote(odd)}`, decided.get(row)?.itemId as string);

  for (const at of others.filter(
    (other) => !pairColumns && /^pass(?:ed)?$/.test(memberOf(other)),
  )) {
    for (const [{ cells }, { itemId, score }] of decided) {
      const rejects =
        ((score as number) - (scale.min + scale.max) / 2) * (scale.highRejects ? -1 : 1) < 0;
      if (rejects && plainText(cells.get(at)) === "true")
        notes.addDoubt(`read as rejected, though ${quote(at)} is true`, itemId);
    }
  }

  const absent = Math.max(0, (known?.size ?? 0) - (repeats[0]?.length ?? 0));
  const all = repeats.flat();
  const accounted = accountFor(
    all.map(({ itemId }) => itemId),
    all.flatMap(({ itemId, score }) => (score === null ? itemId : [])),
  );
  const wrapper = readWrapper(table, { ...accounted, absent });
  const rivals = flat.columns.filter((other) => SOUNDS_LIKE_SCORE.test(columnKey(other)));
  const ends = [scale.min, scale.max];
  if ([...scores.values()].some((score) => !ends.includes(score)))
    rivals.push(
      ...verdictColumns(table),
      ...cutElsewhere(others, scores, (scale.min + scale.max) / 2),
    );
  const unread = [...new Set([...columnsNamed(table, spec.names), ...rivals])].filter(
    (other) => !`${column}.`.startsWith(`${other}.`),
  );
  const otherMost = columnsNamed(table, MOST_COLUMNS).find((at) =>
    [...decided.keys()].some(({ cells }) => Number(plainText(cells.get(at))) !== scale.max),
  );
  const warnings = [
    unread.length > 0 &&
      `${name}: the scores were read from ${quote(column)}, not ${nameSome(unread)}. Change that with ${option("scoreColumn")}.`,
    hasThreshold(table) &&
      memberOf(column) === "score" &&
      `${name}: its "threshold" is not read. The run has one for all rows, which ${option("threshold")} sets.`,
    otherMost !== undefined &&
      `${name}: its ${quote(otherMost)} is not read, so every score counts as one out of ${scale.max}.`,
    ...notes.sentences().map((sentence) => `${name}: ${sentence}`),
    wrapper.warning,
    absent > 0 && decided.size > 0 && doubtOfPart(table, column, others),
    !pairColumns && cutWarning(table, column, scale.max),
  ].filter((warning) => typeof warning === "string");
  const source = { table: { ...flat, rows: epochs[0]?.rows ?? [] }, idColumn, column, unread };
  const read = { results: repeats[0] ?? [], ...(choices.repeats && { repeats }) };
  const incomplete = wrapper.fault ? [`Beside its rows, ${wrapper.fault}.`] : [];
  return { ...read, reasons, beside, incomplete, source, warnings, doubted: notes.doubted };
}
