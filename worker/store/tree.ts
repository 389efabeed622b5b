import { and, desc, eq, gte, lt, sql } from "drizzle-orm";
import { orm, prepared } from "./database.ts";
import { checkpoints, entries, nodes } from "./schema.ts";

/** Bounds the work of one step of catching up. */
export const LEAVES_PER_STEP = 2000;

export const selectLastCheckpoint = prepared<{ project: string }>()(({ project }) =>
  orm
    .select()
    .from(checkpoints)
    .where(eq(checkpoints.project, project))
    .orderBy(desc(checkpoints.size))
    .limit(1),
);

export const selectUnpublished = prepared<{ project: string }>()(({ project }) => {
  const published = sql`(SELECT COALESCE(MAX(size), 0) FROM checkpoints WHERE project = ${project})`;
  const { position, action, keyId, digest, run } = entries;
  return orm
    .select({ position, action, keyId, digest, run })
    .from(entries)
    .where(and(eq(entries.project, project), gte(position, published)))
    .orderBy(position)
    .limit(LEAVES_PER_STEP);
});

// Racing publishers write the same values, and a trigger skips the rows that are there.

/** `rows` is a JSON list of [level, offset, hash]. */
export const insertNodes = prepared<{ project: string; rows: string }>()(({ project, rows }) =>
  orm
    .insert(nodes)
    .select(sql`SELECT ${project}, value ->> 0, value ->> 1, value ->> 2 FROM json_each(${rows})`),
);

export const insertCheckpoint = prepared<typeof checkpoints.$inferInsert>()(
  ({ project, size, keyId, note, frontier }) =>
    orm.insert(checkpoints).values({ project, size, keyId, note, frontier }),
);

/** `ids` is a JSON list of [level, offset]. CROSS JOIN fixes the order: one lookup for each. */
export const selectNodes = prepared<{ project: string; ids: string }>()(({ project, ids }) =>
  orm
    .select({ level: sql<number>`level`, offset: sql<number>`"offset"`, hash: sql<string>`hash` })
    .from(sql`json_each(${ids}) CROSS JOIN ${nodes}`)
    .where(sql`project = ${project} AND level = value ->> 0 AND "offset" = value ->> 1`),
);

export const selectNodeRange = prepared<{
  project: string;
  level: number;
  start: number;
  end: number;
}>()(({ project, level, start, end }) =>
  orm
    .select({ hash: nodes.hash })
    .from(nodes)
    .where(
      and(
        eq(nodes.project, project),
        eq(nodes.level, level),
        gte(nodes.offset, start),
        lt(nodes.offset, end),
      ),
    )
    .orderBy(nodes.offset),
);
