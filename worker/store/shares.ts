import { and, eq, sql } from "drizzle-orm";
import { compile, orm, prepared, type Statement } from "./database.ts";
import { shares } from "./schema.ts";

interface SharePlace {
  project: string;
  id: string;
}

export const selectShare = prepared<SharePlace>()(({ project, id }) =>
  orm
    .select()
    .from(shares)
    .where(and(eq(shares.project, project), eq(shares.id, id))),
);

export const selectShares = prepared<{ project: string }>()(({ project }) =>
  orm.select().from(shares).where(eq(shares.project, project)).orderBy(shares.target),
);

/** A link that was revoked stays revoked. */
export const insertShare = prepared<SharePlace & { target: string; label: string | null }>()(
  ({ project, id, target, label }) =>
    orm.insert(shares).values({ project, id, target, label }).onConflictDoNothing(),
);

export const revokeShare = prepared<SharePlace>()(({ project, id }) =>
  orm
    .update(shares)
    .set({ revoked: 1 })
    .where(and(eq(shares.project, project), eq(shares.id, id))),
);

/** The receipts that made links, each with its key, in the order of their identities. */
export const selectMakers = (
  project: string,
  identities: readonly string[],
): Statement<{ envelope: string; key: string; keyLabel: string; revokedAt: number | null }> =>
  compile(sql`SELECT envelope, keyId AS key, label AS keyLabel, revokedAt
    FROM json_each(${JSON.stringify(identities)}) AS wanted CROSS JOIN entries CROSS JOIN keys
    WHERE entries.project = ${project} AND identity = value AND keys.project = ${project} AND keys.id = keyId
    ORDER BY wanted.key`);
