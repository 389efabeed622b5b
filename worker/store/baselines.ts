import { sql } from "drizzle-orm";
import { compile, orm, prepared, type Statement } from "./database.ts";
import { type RunRow, runs } from "./schema.ts";

/** The run that was last accepted on a topic, unless it has been withdrawn or erased. */
export const selectBaseline = (
  project: string,
  topic: string | null,
): Statement<Pick<RunRow, "id" | "sealPosition">> =>
  compile(sql`SELECT id, sealPosition FROM runs WHERE project = ${project} AND NOT (withdrawn OR erased) AND id = (
    SELECT run FROM entries WHERE project = ${project} AND topic = ${topic} ORDER BY position DESC LIMIT 1)`);

/** Once a run is accepted, the others that asked to be the baseline stop asking. A failure still waits. */
export const endWaitsForBaseline = prepared<{ project: string; checkerName: string }>()(
  ({ project, checkerName }) =>
    orm
      .update(runs)
      .set({ waiting: 0 })
      .where(sql`rowid IN (SELECT rowid FROM runs INDEXED BY runs_waiting
      WHERE project = ${project} AND waiting = 1 AND checkerName = ${checkerName} AND outcome != 'failed')`),
);
