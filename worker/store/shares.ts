import { and, eq } from "drizzle-orm";
import { orm, prepared } from "./database.ts";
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
export const insertShare = prepared<SharePlace & { target: string }>()(({ project, id, target }) =>
  orm.insert(shares).values({ project, id, target }).onConflictDoNothing(),
);

export const revokeShare = prepared<SharePlace>()(({ project, id }) =>
  orm
    .update(shares)
    .set({ revoked: 1 })
    .where(and(eq(shares.project, project), eq(shares.id, id))),
);
