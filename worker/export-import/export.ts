import { and, eq, sql } from "drizzle-orm";
import * as z from "zod/mini";
import { CatchproofError } from "../../core/errors.ts";
import { parseJson } from "../../core/json/parse.ts";
import { validate } from "../../core/json/validate.ts";
import {
  EXPORT_FORMAT,
  EXPORT_PAGE_ROWS,
  type ExportHeader,
  type ExportPage,
  type ExportTable,
} from "../../schemas/move.ts";
import type { Project } from "../deployment.ts";
import { Tree } from "../log/tree.ts";
import { joinChunks, selectBody } from "../store/bodies.ts";
import { orm, query, statement } from "../store/database.ts";
import { selectEntryRange } from "../store/entries.ts";
import { MOVED_TABLES, movedColumns, travelsAsText } from "./tables.ts";

/** With one row more, and JSON's escapes, a page still fits a request. */
const PAGE_CHARACTERS = 1_000_000;

/** Only a frozen project is exported: it holds no secret plan, and a copy of it cannot fork. */
export async function frozen({ deployment, name }: Project): Promise<Project> {
  const project = await deployment.findProject(name, { fresh: true });
  if (project?.state === "frozen") return project;
  throw new CatchproofError("not_frozen", 'A project is exported only after a "freeze" receipt.');
}

export async function exportHeader(project: Project): Promise<ExportHeader> {
  const { name, origin, visibility, database } = project;
  const { size, note } = await Tree.publish(project);
  const [handover] = await query(
    database,
    selectEntryRange({ project: name, start: size - 1, end: size }),
  );
  const body = joinChunks(
    await query(
      database,
      selectBody({ project: name, run: "", digest: handover?.bodyDigest ?? "" }),
    ),
  );
  return {
    format: EXPORT_FORMAT,
    project: name,
    origin,
    visibility,
    defaultBranch: project.defaultBranch,
    successor: JSON.parse(body).publicKey,
    checkpoint: note,
  };
}

export async function exportPage(
  { name, database }: Project,
  tableName: ExportTable,
  after?: string,
): Promise<ExportPage> {
  const moved = MOVED_TABLES[tableName];
  const { table, order } = moved;
  const Cursor = z.array(z.union([z.string(), z.number()])).check(z.length(order.length));
  const last =
    after === undefined
      ? undefined
      : validate(Cursor, parseJson(after, "after"), "query.after", "invalid_request");
  const where = and(eq(table.project, name), moved.only, last && sql`${order} > ${last}`);

  const weights = await query(
    database,
    statement(
      orm
        .select({ weight: sql<number>`${moved.weight}`.as("weight") })
        .from(table)
        .where(where)
        .orderBy(...order)
        .limit(EXPORT_PAGE_ROWS),
    ),
  );
  let count = 0;
  for (let room = PAGE_CHARACTERS; room > 0 && count < weights.length; count++)
    room -= weights[count]?.weight ?? 0;

  const columns = movedColumns(moved).map((column) => [
    column.name,
    travelsAsText(column) ? sql`CAST(${column} AS TEXT)`.as(column.name) : column,
  ]);
  const select = orm
    .select(Object.fromEntries(columns))
    .from(table)
    .where(where)
    .orderBy(...order)
    .limit(count);
  const rows =
    count === 0 ? [] : ((await query(database, statement(select))) as ExportPage["rows"]);
  const more = count < weights.length || count === EXPORT_PAGE_ROWS;
  return {
    table: tableName,
    rows,
    next: more ? JSON.stringify(order.map((column) => rows.at(-1)?.[column.name])) : null,
  };
}
