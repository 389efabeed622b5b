import { and, desc, eq, gte, lt, type SQL, sql } from "drizzle-orm";
import { orm, prepared } from "./database.ts";
import { type EntryRow, entries } from "./schema.ts";

/** -1 for an empty log. AUTOINCREMENT would leave gaps, and a Merkle log cannot have any. */
export const lastPosition = (project: SQL): SQL<number> =>
  sql`(SELECT COALESCE(MAX(position), -1) FROM entries WHERE project = ${project})`;

export type NewEntry = Omit<EntryRow, "position">;

/** Triggers refuse it if it is a repeat, its key is revoked, or its run is in the wrong state. */
export const insertEntry = prepared<NewEntry>()(
  ({ project, action, run, keyId, digest, bodyDigest, identity, topic, envelope }) =>
    orm
      .insert(entries)
      .values({
        project,
        position: sql`${lastPosition(project)} + 1`,
        action,
        run,
        keyId,
        digest,
        bodyDigest,
        identity,
        topic,
        envelope,
      })
      .returning({ position: entries.position }),
);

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

/** An erased decision no longer counts, or nothing could be sealed on its topic again. */
export const selectLastDecision = prepared<{ project: string; topic: string }>()(
  ({ project, topic }) =>
    orm
      .select()
      .from(entries)
      .where(
        and(
          eq(entries.project, project),
          eq(entries.topic, topic),
          sql`NOT (SELECT erased FROM runs WHERE project = ${project} AND id = entries.run)`,
        ),
      )
      .orderBy(desc(entries.position))
      .limit(1),
);
