import { type SQL, sql } from "drizzle-orm";
import { SQLiteAsyncDialect } from "drizzle-orm/sqlite-core";
import { UNFINISHED_COUNTED } from "../../report/svg/badge.ts";
import type { LatestQuery, RunQuery } from "../../schemas/lists.ts";
import type { Statement } from "./database.ts";
import type { EntryRow, RunRow } from "./schema.ts";

// Written as SQL, because each query names its index: D1 keeps no statistics, and a wrong guess
// reads every run of a project.

const dialect = new SQLiteAsyncDialect();
const compile = <Row>(query: SQL): Statement<Row> => dialect.sqlToQuery(query);

const LISTED = [
  "id",
  "kind",
  "checker",
  "branch",
  "provenance",
  "sealPosition",
  "sealedAt",
  "answered",
  "total",
  "standing",
  "outcome",
  "summary",
  "figure",
  "figureGroup",
  "waiting",
] as const;
export type ListedRow = Pick<RunRow, (typeof LISTED)[number]>;
const listedColumns = sql.raw(LISTED.map((name) => `listed.${name}`).join(", "));

const matching = (values: Partial<Record<keyof RunRow, string | SQL | undefined>>): SQL =>
  sql.join(
    Object.entries(values)
      .filter(([, value]) => value !== undefined)
      .map(([column, value]) => sql`${sql.identifier(column)} = ${value}`),
    sql` AND `,
  );

/** The index that is likely to hold the fewest runs that the other filters refuse. */
function indexFor({ order, waiting, checker, branch, outcome, kind }: RunQuery): string {
  if (order === "figure") return "runs_by_figure";
  if (waiting) return "runs_waiting";
  const by = checker === undefined ? "runs_by" : "runs_by_checker";
  if (outcome && outcome !== "passed" && outcome !== "measured") return `${by}_standing`;
  if (branch !== undefined) return `${by}_branch`;
  if (kind && checker === undefined) return "runs_by_kind";
  if (outcome) return `${by}_standing`;
  return checker === undefined ? "runs_by_seal" : by;
}

/** The columns that each order sorts by, from the highest down. A cursor holds their values. */
export const ORDERS = {
  newest: ["sealPosition"],
  figure: ["figureGroup", "figure", "sealPosition"],
} as const;

/** Gives one row more than asked for, which shows that there is a next page. */
export function selectRuns(
  project: string,
  query: RunQuery,
  after?: readonly unknown[],
): Statement<ListedRow> {
  const { kind, checker, version, branch, outcome, waiting, order, limit } = query;
  const versioned = version === undefined ? undefined : `${checker}@${version}`;
  const terms = [
    matching({
      project,
      kind,
      checkerName: checker,
      checker: versioned,
      branch,
      standing: outcome,
    }),
    waiting && sql`waiting = 1 AND NOT withdrawn`,
    order === "figure" && sql`figureGroup IS NOT NULL AND figure IS NOT NULL AND NOT withdrawn`,
    after && sql`(${sql.raw(ORDERS[order].join(", "))}) < ${after}`,
  ].filter((term) => typeof term === "object");
  return compile(sql`SELECT ${listedColumns} FROM runs AS listed INDEXED BY ${sql.raw(indexFor(query))}
    WHERE ${sql.join(terms, sql` AND `)}
    ORDER BY ${sql.raw(ORDERS[order].map((column) => `${column} DESC`).join(", "))} LIMIT ${limit + 1}`);
}

const OUTCOMES = sql.raw("'passed', 'failed', 'inconclusive', 'measured'");
const TALLIES = sql.raw("json_group_array(json_array(outcome, withdrawn, runs))");

export type CheckerRow = { name: string; tallies: string; newer: number; earlier: number } & (
  | ListedRow
  | Record<keyof ListedRow, null>
);

/** Checkers in order of name, each with its tallies and latest verdict. */
export function selectCheckers(
  project: string,
  which: { name: string } | { after: string; limit: number },
  { kind, branch }: LatestQuery = {},
): Statement<CheckerRow> {
  const narrowest = (index: string): string =>
    branch === undefined ? index : "runs_by_checker_branch";
  const itsRuns = (index: string): SQL =>
    sql`runs INDEXED BY ${sql.raw(index)}
      WHERE ${matching({ project, checkerName: sql`checkers.name`, kind, branch })}`;
  const count = (rows: SQL): SQL =>
    sql`(SELECT COUNT(*) FROM (SELECT 1 FROM ${rows} LIMIT ${UNFINISHED_COUNTED}))`;
  return compile(sql`SELECT checkers.name, checkers.tallies, ${listedColumns},
      ${count(sql`${itsRuns(narrowest("runs_by_checker"))} AND sealPosition > COALESCE(listed.sealPosition, -1)`)} AS newer,
      ${count(sql`${itsRuns("runs_by_checker_standing")} AND standing = 'unfinished' AND sealPosition < listed.sealPosition`)} AS earlier
    FROM (SELECT checkerName AS name, ${TALLIES} AS tallies FROM tallies WHERE project = ${project}
      AND checkerName ${"name" in which ? sql`= ${which.name}` : sql`> ${which.after}`}
      GROUP BY checkerName ORDER BY checkerName LIMIT ${"name" in which ? 1 : which.limit + 1}) AS checkers
    LEFT JOIN runs AS listed INDEXED BY runs_by_seal ON listed.project = ${project} AND listed.sealPosition =
      (SELECT sealPosition FROM ${itsRuns(narrowest("runs_by_checker_standing"))} AND state = 'judged'
        AND standing IN (${OUTCOMES}, 'withdrawn') ORDER BY sealPosition DESC LIMIT 1)
    ORDER BY checkers.name`);
}

export const selectTallies = ({ project, checkerName }: RunRow): Statement<{ tallies: string }> =>
  compile(
    sql`SELECT ${TALLIES} AS tallies FROM tallies WHERE ${matching({ project, checkerName })}`,
  );

export const selectPrevious = ({
  project,
  checkerName,
  kind,
  sealPosition,
}: RunRow): Statement<{ id: string }> =>
  compile(sql`SELECT id FROM runs INDEXED BY runs_by_checker_standing
    WHERE ${matching({ project, checkerName, kind })} AND standing IN (${OUTCOMES})
    AND sealPosition < ${sealPosition} ORDER BY sealPosition DESC LIMIT 1`);

const STEPS_AT_EACH_END = 10;

export type StepRow = Pick<EntryRow, "position" | "action" | "keyId" | "envelope"> & {
  label: string;
  total: number;
};

/** A run can have ten thousand entries, so this gives the first and the last few. */
export function selectSteps({ project, id }: RunRow): Statement<StepRow> {
  const own = sql`entries INDEXED BY entries_by_run WHERE project = ${project} AND run = ${id}`;
  const end = (direction: string): SQL =>
    sql`SELECT * FROM (SELECT position FROM ${own} ORDER BY position ${sql.raw(direction)} LIMIT ${STEPS_AT_EACH_END})`;
  return compile(sql`SELECT position, action, keyId, envelope, label, (SELECT COUNT(*) FROM ${own}) AS total
    FROM entries CROSS JOIN keys ON keys.project = entries.project AND keys.id = keyId
    WHERE entries.project = ${project} AND position IN (${end("ASC")} UNION ${end("DESC")})
    ORDER BY position`);
}

export const selectPublicProjects = (limit: number): Statement<{ name: string }> =>
  compile(
    sql`SELECT name FROM projects WHERE visibility = 'public' AND state != 'importing' ORDER BY name LIMIT ${limit}`,
  );
