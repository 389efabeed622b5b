import { type SQL, sql } from "drizzle-orm";
import type { RunQuery } from "../../schemas/lists.ts";
import { ALL_BRANCHES } from "../../schemas/lists.ts";
import { compile, type Statement } from "./database.ts";
import type { EntryRow, RunRow } from "./schema.ts";

// Written as SQL, because each query names its index: D1 keeps no statistics, and a wrong guess
// reads every run of a project.

const LISTED = [
  "id",
  "kind",
  "checker",
  "branch",
  "provenance",
  "job",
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
export const listedColumns = sql.raw(LISTED.map((name) => `listed.${name}`).join(", "));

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
  if (branch !== undefined && branch !== ALL_BRANCHES) return `${by}_branch`;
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
      branch: branch === ALL_BRANCHES ? undefined : branch,
      standing: outcome,
    }),
    waiting && sql`waiting = 1 AND NOT withdrawn`,
    order === "figure" &&
      sql`figureGroup IS NOT NULL AND figure IS NOT NULL AND standing = outcome`,
    after && sql`(${sql.raw(ORDERS[order].join(", "))}) < ${after}`,
  ].filter((term) => typeof term === "object");
  return compile(sql`SELECT ${listedColumns} FROM runs AS listed INDEXED BY ${sql.raw(indexFor(query))}
    WHERE ${sql.join(terms, sql` AND `)}
    ORDER BY ${sql.raw(ORDERS[order].map((column) => `${column} DESC`).join(", "))} LIMIT ${limit + 1}`);
}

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
