import { and, eq, getTableColumns, isNull, ne, sql } from "drizzle-orm";
import { orm, prepared } from "./database.ts";
import { lastPosition } from "./entries.ts";
import { PRESENT_TRIGGERS } from "./rules.ts";
import { type KeyRow, keys, type ProjectRow, projects } from "./schema.ts";

export const selectProject = prepared<{ name: string }>()(({ name }) =>
  orm.select().from(projects).where(eq(projects.name, name)),
);

export const selectProjectsNotUnder = prepared<{ logKey: string }>()(({ logKey }) =>
  orm
    .select()
    .from(projects)
    .where(and(ne(projects.logKey, logKey), eq(projects.state, "live"))),
);

export const insertProject = prepared<Omit<ProjectRow, "state" | "defaultBranch">>()(
  ({ name, origin, visibility, logKey }) =>
    orm.insert(projects).values({ name, origin, visibility, logKey }),
);

export const updateLogKey = prepared<{ name: string; logKey: string }>()(({ name, logKey }) =>
  orm.update(projects).set({ logKey }).where(eq(projects.name, name)),
);

export const updateDefaultBranch = prepared<Pick<ProjectRow, "name" | "defaultBranch">>()(
  ({ name, defaultBranch }) =>
    orm.update(projects).set({ defaultBranch }).where(eq(projects.name, name)),
);

export const selectKey = prepared<{ project: string; id: string }>()(({ project, id }) =>
  orm
    .select()
    .from(keys)
    .where(and(eq(keys.project, project), eq(keys.id, id))),
);

const { grant: _grant, ...STORED_KEY } = getTableColumns(keys);

/** Without the throwaway keys of CI jobs. */
export const selectKeys = prepared<{ project: string }>()(({ project }) =>
  orm
    .select(STORED_KEY)
    .from(keys)
    .where(and(eq(keys.project, project), isNull(keys.grant)))
    .orderBy(keys.addedAt),
);

/** Goes before the entry that adds the key, since a first key signs that entry itself. */
export const insertKey = prepared<Omit<KeyRow, "addedAt" | "revokedAt">>()(
  ({ project, id, publicKey, scopes, label, grant }) =>
    orm.insert(keys).values({
      project,
      id,
      publicKey,
      scopes,
      label,
      grant,
      addedAt: sql`${lastPosition(project)} + 1`,
    }),
);

/** Goes after the entry that revokes the key, since a key may revoke itself. */
export const revokeKey = prepared<{ project: string; id: string }>()(({ project, id }) =>
  orm
    .update(keys)
    .set({ revokedAt: lastPosition(project) })
    .where(and(eq(keys.project, project), eq(keys.id, id), isNull(keys.revokedAt))),
);

export const updateState = prepared<Pick<ProjectRow, "name" | "state">>()(({ name, state }) =>
  orm.update(projects).set({ state }).where(eq(projects.name, name)),
);

export const deleteLogKey = prepared<{ project: string; id: string }>()(({ project, id }) =>
  orm
    .delete(keys)
    .where(and(eq(keys.project, project), eq(keys.id, id), eq(keys.scopes, '["log"]'))),
);

/** A signer's key, with the log's size and the triggers that guard it. */
export const selectSigner = prepared<{ project: string; id: string }>()(({ project, id }) =>
  orm
    .select({
      ...getTableColumns(keys),
      logSize: sql<number>`${lastPosition(project)} + 1`.as("logSize"),
      triggers: sql<string | null>`${PRESENT_TRIGGERS}`.as("triggers"),
    })
    .from(keys)
    .where(and(eq(keys.project, project), eq(keys.id, id))),
);
