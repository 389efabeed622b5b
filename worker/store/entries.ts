import { and, eq, gte, lt, type SQL, sql } from "drizzle-orm";
import { compile, orm, prepared, type Slots, type Statement } from "./database.ts";
import { type EntryRow, entries } from "./schema.ts";

/** -1 for an empty log. AUTOINCREMENT would leave gaps, and a Merkle log cannot have any. */
export const lastPosition = (project: SQL): SQL<number> =>
  sql`(SELECT COALESCE(MAX(position), -1) FROM entries WHERE project = ${project})`;

export type NewEntry = Omit<EntryRow, "position">;

const insertAt = (position: SQL, slots: Slots<NewEntry>) => {
  const { project, action, run, keyId, digest, bodyDigest, identity, topic, envelope } = slots;
  return orm
    .insert(entries)
    .values({
      project,
      position,
      action,
      run,
      keyId,
      digest,
      bodyDigest,
      identity,
      topic,
      envelope,
    })
    .returning({ position: entries.position });
};

/** Triggers refuse it if it is a repeat, its key is revoked, or its run is in the wrong state. */
export const insertEntry = prepared<NewEntry>()((slots) =>
  insertAt(sql`${lastPosition(slots.project)} + 1`, slots),
);

/** What a write takes for granted when it has read nothing first. */
export interface Assumptions {
  /** The signing key's. */
  scopes: string;
  sealDigest: string;
  /** The least size of the log. */
  seen: number;
}

/** Unless the assumptions hold, the entry has no position, and so its batch fails. */
export const insertEntryAssuming = prepared<NewEntry & Assumptions>()((slots) => {
  const { project, run, keyId, scopes, sealDigest, seen } = slots;
  const position = sql`(SELECT next FROM (SELECT ${lastPosition(project)} + 1 AS next)
    WHERE next >= ${seen}
    AND ${scopes} = (SELECT scopes FROM keys WHERE project = ${project} AND id = ${keyId})
    AND ${sealDigest} = (SELECT sealDigest FROM runs WHERE project = ${project} AND id = ${run}))`;
  return insertAt(position, slots);
});

export const selectEntryByIdentity = prepared<{ project: string; identity: string }>()(
  ({ project, identity }) =>
    orm
      .select()
      .from(entries)
      .where(and(eq(entries.project, project), eq(entries.identity, identity))),
);

/** With an empty `run`, the history of the project's keys. */
export const selectRunEntries = prepared<{ project: string; run: string }>()(({ project, run }) =>
  orm
    .select()
    .from(entries)
    .where(and(eq(entries.project, project), eq(entries.run, run)))
    .orderBy(entries.position),
);

export const selectEntryRange = prepared<{ project: string; start: number; end: number }>()(
  ({ project, start, end }) =>
    orm
      .select()
      .from(entries)
      .where(
        and(eq(entries.project, project), gte(entries.position, start), lt(entries.position, end)),
      )
      .orderBy(entries.position),
);

/** Nothing, if the last decision's run is withdrawn or erased: an earlier decision never comes back. */
export const selectLastDecision = prepared<{ project: string; topic: string }>()(
  ({ project, topic }) =>
    orm
      .select()
      .from(entries)
      .where(sql`project = ${project}
      AND position = (SELECT MAX(position) FROM entries WHERE project = ${project} AND topic = ${topic})
      AND NOT (SELECT withdrawn OR erased FROM runs WHERE project = ${project} AND id = entries.run)`),
);

export type BundleEntry = Pick<EntryRow, "position" | "action" | "run" | "envelope"> & {
  /** Of its body. */
  digest: string;
  /** Its run's. */
  commitment: string;
};

/** Where the CI jobs that wrote to these runs were granted their keys. */
export const selectGrantPositions = (
  project: string,
  runs: readonly string[],
): Statement<{ position: number }> =>
  compile(sql`SELECT addedAt AS position FROM keys WHERE project = ${project} AND "grant" IS NOT NULL
    AND id IN (SELECT keyId FROM entries INDEXED BY entries_by_run
      WHERE project = ${project} AND run IN (SELECT value FROM json_each(${JSON.stringify(runs)})))`);

/** A page of these runs' entries, of these grants and of the keys' history, in log order. */
export const selectBundleEntries = (
  project: string,
  { runs, grants }: { runs: readonly string[]; grants: readonly number[] },
  { after, end, limit }: { after: number; end: number; limit: number },
): Statement<BundleEntry> =>
  compile(sql`SELECT position, action, run, envelope, bodyDigest AS digest,
      (SELECT commitment FROM runs WHERE project = ${project} AND id = run) AS commitment
    FROM entries WHERE project = ${project} AND position IN (
      SELECT position FROM json_each(${JSON.stringify(runs)}) CROSS JOIN entries
        WHERE project = ${project} AND position IN (SELECT position FROM entries INDEXED BY entries_by_run
          WHERE project = ${project} AND run = value AND position > ${after} AND position < ${end} ORDER BY position LIMIT ${limit})
      UNION ALL SELECT * FROM (SELECT position FROM entries INDEXED BY entries_of_keys
        WHERE project = ${project} AND action IN ('create', 'add-key', 'revoke-key', 'log-key')
        AND position > ${after} AND position < ${end} ORDER BY position LIMIT ${limit})
      UNION ALL SELECT value FROM json_each(${JSON.stringify(grants)}) WHERE value > ${after} AND value < ${end})
    ORDER BY position LIMIT ${limit}`);
