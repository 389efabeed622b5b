import { and, eq, ne, sql } from "drizzle-orm";
import { orm, prepared, type Slots } from "./database.ts";
import type { RunPlace } from "./runs.ts";
import { reports } from "./schema.ts";

type Edition = RunPlace & { edition: string };

const ofRun = ({ project, run }: Slots<RunPlace>) =>
  and(eq(reports.project, project), eq(reports.run, run));

export const selectReport = prepared<Edition & { name: string }>()((slots) =>
  orm
    .select({ text: reports.text })
    .from(reports)
    .where(and(ofRun(slots), eq(reports.edition, slots.edition), eq(reports.name, slots.name)))
    .orderBy(reports.chunk),
);

/** A report that was being made while its run was erased is not stored. */
export const insertReport = prepared<typeof reports.$inferInsert>()(
  ({ project, run, edition, name, chunk, text }) =>
    orm
      .insert(reports)
      .select(sql`SELECT project, id, ${edition}, ${name}, ${chunk}, ${text} FROM runs
        WHERE project = ${project} AND id = ${run} AND NOT erased`)
      .onConflictDoNothing(),
);

export const deleteReports = prepared<RunPlace>()((place) =>
  orm.delete(reports).where(ofRun(place)),
);

export const deleteOtherEditions = prepared<Edition>()((slots) =>
  orm.delete(reports).where(and(ofRun(slots), ne(reports.edition, slots.edition))),
);
