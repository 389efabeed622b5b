import { option, ValidationError } from "../../core/errors.ts";
import { showsBreak, showsFailedCall } from "../../core/kinds/campaign/marks.ts";
import { nameSome, quote } from "../../core/text/format.ts";
import { memberOf } from "../../core/text/words.ts";
import { type CellFailure, MAX_ERROR_LENGTH } from "../../schemas/campaign.ts";
import { isPromptfooTable } from "../formats/eval-tools/promptfoo.ts";
import { breakageReader, doubtReader, REASON } from "../formats/tables/failures.ts";
import { withNestedColumns } from "../formats/tables/nested.ts";
import { meansNoError, numberReader, plainText } from "../formats/tables/numbers.ts";
import { REPLY } from "../formats/tables/odd-rows.ts";
import {
  cellError,
  cellText,
  columnsNamed,
  isBlank,
  nameAt,
  type Row,
  refuseTotals,
  requireColumn,
  type Table,
} from "../formats/tables/rows.ts";
import { type Accounted, accountFor, readWrapper } from "../formats/tables/wrapper.ts";
import { doubtOddRows, eachSeries } from "./odd-scores.ts";

export const SCENARIO_COLUMN = {
  names: ["scenario", "scenario_id", "task", "task_id", "id"],
  option: "scenarioColumn",
};

export const JUDGE_COLUMNS = ["judge", "grader", "judge_id", "grader_id", "judge_name"];

/** The names of the columns that a table of scores may also have. */
const OPTIONAL_COLUMNS = {
  rep: ["rep", "repetition", "repeat", "trial", "epoch"],
  judge: JUDGE_COLUMNS,
  dimension: ["dimension", "metric", "criterion"],
  usd: ["usd", "cost_usd", "cost"],
  error: ["error", "failure"],
  stage: ["stage"],
  attempts: ["attempts"],
  seedGroup: ["seed_group"],
};

export const SCORE = "score";

export interface ScoreRow {
  line: number;
  scenario: string;
  seedGroup: string | null;
  rep: number | null;
  judge: string | null;
  /** Given in a table with a row for each dimension. */
  dimension: string | null;
  /** That dimension only says whether the judge broke, as `judge_error` does. */
  isMark: boolean;
  /** By dimension. A blank is absent. */
  scores: Map<string, number>;
  failure: CellFailure | null;
  /** Scored, though something in the row hints that its judge broke. */
  isDoubted: boolean;
  usd: number | null;
}

function optionalColumn(table: Table, role: keyof typeof OPTIONAL_COLUMNS): string | undefined {
  const names = OPTIONAL_COLUMNS[role];
  const [proper] = columnsNamed(table, names.slice(0, 1));
  const found = columnsNamed(table, names);
  if (proper !== undefined || found.length < 2) return proper ?? found[0];
  throw new ValidationError(
    `${table.name} has the columns ${nameSome(found)}. Rename the right one to ${names[0]}.`,
  );
}

/** The column for each dimension. Other numbers in the file, such as latencies, are never guessed at. */
function scoreColumns(table: Table, dimensions: readonly string[]): Map<string, string> {
  return new Map(
    dimensions.map((dimension) => {
      const named = table.columns.includes(dimension)
        ? [dimension]
        : columnsNamed(table, [dimension]);
      if (named.length === 1) return [dimension, named[0] as string];
      throw new ValidationError(
        `${table.name} needs one column ${quote(dimension)}. Its columns are ${nameSome(table.columns, 12)}. Name those that hold scores with ${option("weight")}, as COLUMN=WEIGHT, or in the plan.`,
      );
    }),
  );
}

/** Reads a column of numbers that cannot be below `least`. Without the column, all are null. */
function amountReader(
  table: Table,
  role: "rep" | "attempts" | "usd",
  least: number,
): (row: Row) => number | null {
  const column = optionalColumn(table, role);
  if (column === undefined) return () => null;
  const read = numberReader(table, column);
  const whole = role !== "usd";
  return (row) => {
    const cell = row.cells.get(column);
    const bare = whole || typeof cell !== "string" ? cell : cell.replace(/^\s*\$/, "");
    const amount = read(bare === cell ? row : { ...row, cells: new Map([[column, bare]]) });
    if (amount === null && role !== "rep") return null;
    if (amount !== null && amount >= least && (!whole || Number.isInteger(amount))) return amount;
    const fault = `expected a ${whole ? "whole " : ""}number from ${least} up, not ${quote(cellText(cell))}.`;
    throw cellError(table, row, column, fault);
  };
}

/** Here `errors` and `error_type` are as likely to be what a judge found. */
const FINDINGS = /(?:^|\.)errors$|type$/i;

function failureReader(table: Table, scored: readonly string[]): (row: Row) => CellFailure | null {
  const errors = optionalColumn(table, "error");
  const stages = optionalColumn(table, "stage");
  const attemptsAt = amountReader(table, "attempts", 0);
  const others = table.columns.filter((name) => !scored.includes(name));
  // One score may pass under one threshold and fail under another.
  const deciding = [
    ...scored,
    ...columnsNamed(table, ["threshold", ...OPTIONAL_COLUMNS.dimension]),
  ];
  const breakageAt = breakageReader(table, others, deciding, FINDINGS);
  // Such as `toneError`, which has no separator for `withMembersOf` to find.
  const ownErrors = columnsNamed(
    table,
    scored.flatMap((name) => [`${name}_error`, `${stemOf(name)}_error`]),
  );
  return (row) => {
    const error =
      breakageAt(row) ??
      [errors ?? [], ownErrors]
        .flat()
        .map((name) => row.cells.get(name))
        .find((cell) => !meansNoError(cell));
    if (meansNoError(error)) return null;
    const stage = stages === undefined ? "" : cellText(row.cells.get(stages)).trim();
    return {
      stage: stage.slice(0, 200).toWellFormed() || "unknown",
      error: cellText(error).trim().slice(0, MAX_ERROR_LENGTH).toWellFormed(),
      attempts: attemptsAt(row) ?? 1,
    };
  };
}

/** `tone` for `tone_score` or `score_tone`. Marks such as `judge_failed` are known by their whole names. */
function stemOf(column: string): string {
  const stem = column.replace(/^score[ _-]|[ _-]score$/i, "");
  return /^(?:judge|grad(?:er?|ing)|scorer|eval\w*|llm|model|api|raw|total)$/i.test(stem)
    ? column
    : stem;
}

/** Reads `tone_timed_out` as `tone.timed_out`, so that a mark on one dimension is known like any other. */
function withMembersOf(scored: readonly string[], table: Table): Table {
  const read = [
    ...scored,
    ...columnsNamed(table, [...SCENARIO_COLUMN.names, ...Object.values(OPTIONAL_COLUMNS).flat()]),
  ];
  const renamed = (name: string): string => {
    const owner = [...scored, ...scored.map(stemOf)].find((one) =>
      new RegExp(`^${one.replace(/\W/g, ".")}[ _-]`, "i").test(name),
    );
    return owner === undefined || read.includes(name)
      ? name
      : `${owner}.${name.slice(owner.length + 1)}`;
  };
  const names = new Map(table.columns.map((name) => [name, renamed(name)]));
  if ([...names].every(([name, own]) => name === own)) return table;
  const rows = table.rows.map((row) => ({
    ...row,
    cells: new Map([...row.cells].map(([name, cell]) => [names.get(name) ?? name, cell])),
  }));
  return { ...table, columns: [...names.values()], rows };
}

export function accountedIn(rows: readonly ScoreRow[]): Accounted {
  const unscored = rows.filter(({ scores, isMark, failure }) =>
    isMark ? failure : scores.size === 0,
  );
  const scenarioOf = ({ scenario }: ScoreRow): string => scenario;
  return accountFor(rows.map(scenarioOf), unscored.map(scenarioOf));
}

/** Reads a table with a column for each of `dimensions`, or with `dimension` and `score` columns. */
export function readScoreRows(
  table: Table,
  dimensions: readonly string[],
  scenarioColumn?: string,
  planned: readonly string[] = [],
): ScoreRow[] {
  if (table.rows.length === 0) throw new ValidationError(`${table.name} has no rows.`);
  if (isPromptfooTable(table))
    throw new ValidationError(
      `${table.name} holds promptfoo's own results, which give a score where no judge did, and an error for a plain rejection. Save a table of the scenarios and their scores.`,
    );
  const scenarios = requireColumn(table, SCENARIO_COLUMN, scenarioColumn);
  refuseTotals(table, scenarios);
  const judges = optionalColumn(table, "judge");
  const stacked = optionalColumn(table, "dimension");
  const groups = optionalColumn(table, "seedGroup");
  if (
    stacked !== undefined &&
    dimensions.length > 0 &&
    columnsNamed(table, [SCORE]).length === 0 &&
    columnsNamed(table, dimensions).length > 0
  )
    throw new ValidationError(
      `${table.name} has a column for each dimension, but ${quote(stacked)} would mean that it has a row for each. Rename that column.`,
    );
  const wanted = stacked !== undefined || dimensions.length === 0 ? [SCORE] : dimensions;
  const spread = withNestedColumns(table);
  const readers = [...scoreColumns(spread, wanted)].map(
    ([dimension, column]) => [dimension, numberReader(spread, column)] as const,
  );
  const repAt = amountReader(table, "rep", 0);
  const scored = columnsNamed(spread, wanted);
  // A weighted `cost` is a rating.
  const unscored = table.columns.filter((name) => !scored.includes(name));
  const usdAt = amountReader({ ...table, columns: unscored }, "usd", 0);
  const nested = withMembersOf(scored, spread);
  const failureAt = failureReader(nested, scored);
  const doubtAt = doubtReader(
    nested,
    nested.columns.filter((name) => !scored.includes(name)),
  );

  // An accented name has two Unicode forms. Each name keeps the plan's, or else its first.
  const spellings = new Map([...planned, ...dimensions].map((name) => [name.normalize(), name]));
  const spelt = (row: Row, column: string): string => {
    const name = nameAt(table, row, column);
    if (!spellings.has(name.normalize())) spellings.set(name.normalize(), name);
    return spellings.get(name.normalize()) as string;
  };

  const stackedNames = [
    ...new Set(table.rows.map(({ cells }) => cellText(cells.get(stacked ?? "")))),
  ];
  // With fractions, `model_error` is a measure of the answer, as `model_success` always may be.
  const callMarks = new Set(stackedNames.filter((name) => !/success/i.test(name)));
  for (const { cells } of nested.rows)
    if (/[.,]0*[1-9]/.test(plainText(cells.get(scored[0] ?? ""))))
      callMarks.delete(cellText(cells.get(stacked ?? "")));
  const rows = nested.rows.map((row): ScoreRow => {
    let failure = failureAt(row);
    const nameIn = (column: string | undefined, mayBeBlank: boolean): string | null =>
      column === undefined || (mayBeBlank && isBlank(row.cells.get(column)))
        ? null
        : spelt(row, column);
    const dimension = nameIn(stacked, failure !== null);
    const scores = new Map<string, number>();
    // Harnesses often write 0 beside an error, and a failure is never a score.
    for (const [name, read] of failure ? [] : readers) {
      const score = read(row);
      if (score !== null) scores.set(dimension ?? name, score);
    }
    const given = scores.get(dimension ?? "") ?? Number.NaN;
    const broke =
      dimension === null || dimensions.includes(dimension)
        ? null
        : (showsBreak(dimension, given, stackedNames) ??
          (callMarks.has(dimension) ? showsFailedCall(dimension, given) : null));
    const isMark = broke !== null;
    if (broke && scores.size > 0)
      failure = {
        stage: "unknown",
        error: `${dimension} is ${given}`,
        attempts: 1,
      };
    if (isMark) scores.clear();
    return {
      line: row.line,
      scenario: spelt(row, scenarios),
      seedGroup: nameIn(groups, true),
      rep: repAt(row),
      judge: nameIn(judges, failure !== null),
      dimension,
      isMark,
      scores,
      failure,
      isDoubted: (scores.size > 0 || (isMark && !failure && Number.isNaN(given))) && doubtAt(row),
      usd: usdAt(row),
    };
  });
  const { fault } = readWrapper(table, accountedIn(rows));
  if (fault) throw new ValidationError(`${table.name} is incomplete: beside its rows, ${fault}.`);
  const errors = columnsNamed(table, [...OPTIONAL_COLUMNS.error, ...OPTIONAL_COLUMNS.stage]);
  const unread = [...unreadColumns(nested, wanted, scenarioColumn), ...errors];
  doubtOddRows(nested, unread, rows);
  const words = unread.filter((name) =>
    [REASON, REPLY, /tokens$/].some((kind) => kind.test(memberOf(name))),
  );
  if (words.length > 0)
    for (const part of eachSeries(nested, rows)) doubtOddRows(part.table, words, part.rows);
  return rows;
}

/** The columns that a table's rows were read without. */
export function unreadColumns(
  table: Table,
  dimensions: readonly string[],
  scenarioColumn?: string,
): string[] {
  const known = [SCORE, ...dimensions, ...Object.values(OPTIONAL_COLUMNS).flat()];
  const read = [
    requireColumn(table, SCENARIO_COLUMN, scenarioColumn),
    ...columnsNamed(table, known),
  ];
  return table.columns.filter((column) => !read.includes(column));
}
