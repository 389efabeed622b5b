import { and, eq, isNull, sql } from "drizzle-orm";
import type { TrustedRepository } from "../../schemas/keyless.ts";
import type { Project } from "../deployment.ts";
import { orm, prepared, query } from "../store/database.ts";
import { lastPosition } from "../store/entries.ts";
import { bodies, entries, keys } from "../store/schema.ts";

const selectTrusts = prepared<{ project: string }>()(({ project }) =>
  orm
    .select({
      id: sql<string>`entries.digest`.as("id"),
      text: bodies.text,
      revoked: sql<number>`EXISTS (SELECT 1 FROM entries AS later
        WHERE later.project = ${project} AND later.topic = 'distrust:' || entries.digest)`.as(
        "revoked",
      ),
    })
    .from(entries)
    .crossJoin(bodies)
    .where(sql`entries.project = ${project} AND identity > 'trust:' AND identity < 'trust;'
      AND bodies.project = ${project} AND bodies.run = '' AND bodies.digest = bodyDigest`)
    .orderBy(sql`+position`),
);

/** Oldest first. The log's own entries are the only record of them. */
export async function trustsOf({ database, name }: Project): Promise<TrustedRepository[]> {
  const rows = await query(database, selectTrusts({ project: name }));
  return rows.map(({ id, text, revoked }) => ({ id, ...JSON.parse(text), revoked: revoked === 1 }));
}

/** Goes after the entry that ends the trust. */
export const revokeGrants = prepared<{ project: string; trust: string; now: string }>()(
  ({ project, trust, now }) =>
    orm
      .update(keys)
      .set({ revokedAt: lastPosition(project) })
      .where(
        and(
          eq(keys.project, project),
          sql`${keys.grant} ->> 'trust' = ${trust} AND ${keys.grant} ->> 'expires' >= ${now}`,
          isNull(keys.revokedAt),
        ),
      ),
);
