import { option } from "../../../core/errors.ts";
import { nameSome, quote } from "../../../core/text/format.ts";
import {
  breakageReader,
  cutWarning,
  doubtReader,
  failedCallReader,
  memberOf,
  REASON,
} from "../../files/failures.ts";
import { withNestedColumns } from "../../files/nested.ts";
import { meansNoValue, plainText } from "../../files/numbers.ts";
import {
  type ColumnSpec,
  cellError,
  cellText,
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
} from "../../files/rows.ts";
import { SCORE_COLUMN, scoreReader, winnerReader } from "../../files/scores.ts";
import { parseTable } from "../../files/table.ts";
import type { Expected, ResultChoices, Results } from "../results.ts";
import { chooseEpochs } from "./choices.ts";
import { Notes } from "./judge-log.ts";

export const FOREIGN_ID =
  "is not in the run. Scores go under the ids of this run's handout, and each run has new ones.";

const DOUBTED = "read as decided, though the row may show that the judge broke";

const WINNER_COLUMN = { ...SCORE_COLUMN, names: ["winner", "choice", ...SCORE_COLUMN.names] };

/** The column of scores, which may be a member of an object in another. */
function scoreColumnOf(table: Table, spec: ColumnSpec, given?: string): string {
  const outer = findColumn(table, spec, given);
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
function failureReader(table: Table, column: string): (row: Row) => string | undefined {
  const others = table.columns.filter((name) => name !== column);
  const breakageAt = breakageReader(table, others, [column]);
  // Harnesses work `success` out from a score, and write false where they got none.
  const scores = others.filter(
    (name) =>
      memberOf(name) === "score" && table.rows.some(({ cells }) => !isBlank(cells.get(name))),
  );
  const derived = /^(?:success|pass|passed)$/.test(memberOf(column)) && scores.length === 1;
  const failedCallAt = failedCallReader(table, others, column);
  return (row) => {
    const { cells } = row;
    const said = breakageAt(row) ?? failedCallAt(row);
    if (said !== undefined) return said;
    return derived && meansNoValue(plainText(cells.get(scores[0] as string))) ? "" : undefined;
  };
}

export function parseScoreTable(
  text: string,
  name: string,
  { scale, ids: known, pairColumns }: Expected,
  choices: ResultChoices,
): Results {
  const spec = pairColumns ? WINNER_COLUMN : SCORE_COLUMN;
  const flat = parseTable(text, name, {
    headerNames: [...ID_COLUMN.names, ...spec.names, choices.idColumn, choices.scoreColumn],
    valueColumn: choices.scoreColumn ?? "score",
    ids: known,
  });
  const reasons = new Map<string, string>();
  if (flat.columns.length === 0) return { results: [], reasons, incomplete: [], warnings: [] };
  const table = withNestedColumns(flat);
  const idColumn = idColumnOf(table, choices.idColumn);
  const column = scoreColumnOf(table, spec, choices.scoreColumn);
  const scoreAt = pairColumns
    ? winnerReader(table, column, pairColumns)
    : scoreReader(table, column, { scale, yesMeans: choices.yesMeans });
  const failureAt = failureReader(table, column);
  const doubtAt = doubtReader(
    table,
    table.columns.filter((other) => other !== column),
  );
  const reasonColumns = table.columns.filter((other) => REASON.test(memberOf(other)));

  const notes = new Notes();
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
        const why =
          failure === undefined
            ? 'the score is a word for "no answer"'
            : "the row shows that the judge broke";
        notes.add(`indecisive, since ${why}`, itemId);
      }
      const reason =
        failure || reasonColumns.map((at) => cellText(row.cells.get(at))).find(Boolean);
      if (score !== null && doubtAt(row)) notes.add(DOUBTED, itemId);
      if (reason && !reasons.has(itemId)) reasons.set(itemId, reason);
      return { itemId, score };
    }),
  );

  const unread = columnsNamed(table, spec.names).filter(
    (other) => !`${column}.`.startsWith(`${other}.`),
  );
  const warnings = [
    unread.length > 0 &&
      `${name}: the scores were read from ${quote(column)}, not ${nameSome(unread)}. Change that with ${option("scoreColumn")}.`,
    ...notes.sentences().map((sentence) => `${name}: ${sentence}`),
    !pairColumns && cutWarning(table, column, scale.max),
  ].filter((warning) => typeof warning === "string");
  const source = { table: { ...flat, rows: epochs[0]?.rows ?? [] }, idColumn, column };
  const scores = { results: repeats[0] ?? [], ...(choices.repeats && { repeats }) };
  return { ...scores, reasons, incomplete: [], source, warnings };
}
