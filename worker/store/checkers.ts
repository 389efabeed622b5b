import { type SQL, sql } from "drizzle-orm";
import type { KindName } from "../../schemas/common.ts";
import { ALL_BRANCHES } from "../../schemas/lists.ts";
import { compile, type Statement } from "./database.ts";
import { type ListedRow, listedColumns } from "./lists.ts";
import type { RunRow, tallies } from "./schema.ts";

/** The branch under which runs with none are counted. */
export const NO_BRANCH = "";

export type TallyRow = Omit<typeof tallies.$inferSelect, "project">;

/** The counts on some branches, of one checker or of a page of them and one more. */
export function selectTallies(
  project: string,
  which: { name: string } | { after: string; limit: number },
  branches: readonly string[] = [],
): Statement<TallyRow> {
  const names =
    "name" in which
      ? sql`${which.name}`
      : sql`SELECT DISTINCT checkerName FROM tallies WHERE project = ${project} AND branch = ${ALL_BRANCHES}
          AND checkerName > ${which.after} ORDER BY checkerName LIMIT ${which.limit + 1}`;
  return compile(sql`SELECT branch, checkerName, kind, standing, failed, runs FROM tallies
    WHERE project = ${project} AND branch IN ${[ALL_BRANCHES, ...branches]}
    AND checkerName IN (${names}) AND runs > 0 ORDER BY checkerName`);
}

/** One checker's runs of one kind, on one branch, on NO_BRANCH or on all. With `orNone`, a later run that names no branch counts against it too. */
export type Series = [checker: string, kind: KindName, branch: string | null, orNone?: boolean];

export type LatestRow = ListedRow & { checkerName: string; newer: number };

/**
 * The verdict that speaks for each series, and the number of unfinished runs sealed since. It is the
 * last sealed, unless an earlier run did worse after it. A partial pass speaks only if nothing else does.
 */
export function selectLatest(
  project: string,
  series: readonly Series[],
  { onBranch, mostCounted }: { onBranch: boolean; mostCounted: number },
): Statement<LatestRow> {
  const own = (index: string, branch = sql`branch = value ->> 2`): SQL =>
    sql`runs INDEXED BY ${sql.raw(index)} WHERE project = ${project} AND checkerName = value ->> 0
      AND kind = value ->> 1 AND ${onBranch ? branch : sql`(value ->> 2 IS NULL OR branch IS NULL)`}`;
  const orNone = sql`COALESCE(branch = value ->> 2, value ->> 3)`;
  const judged = sql`SELECT sealPosition FROM ${own(onBranch ? "runs_by_checker_branch" : "runs_by_checker")} AND state = 'judged'`;
  return compile(sql`SELECT ${listedColumns}, listed.checkerName,
      (SELECT COUNT(*) FROM (SELECT 1 FROM ${own("runs_by_checker_standing", orNone)}
        AND standing = 'unfinished' AND sealPosition > last.sealPosition LIMIT ${mostCounted})) AS newer
    FROM json_each(${JSON.stringify(series)})
    CROSS JOIN runs AS last INDEXED BY runs_by_seal ON last.project = ${project} AND last.sealPosition = COALESCE(
      (${judged} AND NOT (partial AND outcome = 'passed') ORDER BY sealPosition DESC LIMIT 1),
      (${judged} ORDER BY sealPosition DESC LIMIT 1))
    CROSS JOIN runs AS listed INDEXED BY runs_by_seal ON listed.project = ${project} AND listed.sealPosition = COALESCE(
      (SELECT sealPosition FROM ${own("runs_not_passed", orNone)} AND outcome IN ('failed', 'inconclusive')
        AND verdictPosition > last.sealPosition AND (verdictPosition > last.verdictPosition OR sealPosition > last.sealPosition)
        AND NOT withdrawn AND last.standing != 'failed'
        ORDER BY outcome = 'failed' DESC, verdictPosition DESC LIMIT 1),
      last.sealPosition)`);
}

/** The last run before this one that can be compared with it: on its own branch, or else on the others. */
export function selectPrevious(
  { project, checkerName, kind, branch, sealPosition }: RunRow,
  otherBranches: readonly string[],
): Statement<{ id: string | null }> {
  const on = (name: string | null): SQL =>
    sql`(SELECT id FROM runs INDEXED BY ${sql.raw(name === null ? "runs_by_checker" : "runs_by_checker_branch")}
      WHERE project = ${project} AND checkerName = ${checkerName} AND kind = ${kind}
      AND ${name === null ? sql`branch IS NULL` : sql`branch = ${name}`} AND sealPosition < ${sealPosition}
      AND standing = outcome AND outcome != 'inconclusive' AND NOT erased AND NOT partial AND answered > 0 ORDER BY sealPosition DESC LIMIT 1)`;
  // An uncommitted edit is compared with what is committed, and not with some old experiment.
  const own = branch?.endsWith("-dirty") ? [branch.replace(/-dirty$/, ""), branch] : [branch];
  const candidates = sql.join([...own, ...otherBranches].map(on), sql`, `);
  return compile(sql`SELECT COALESCE(${candidates}, NULL) AS id`);
}
