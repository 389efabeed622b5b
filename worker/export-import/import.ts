import { eq, sql } from "drizzle-orm";
import { equalBytes } from "../../core/crypto/bytes.ts";
import { digestOf } from "../../core/crypto/hash.ts";
import { CatchproofError, ValidationError } from "../../core/errors.ts";
import { parseCheckpoint } from "../../core/log/checkpoint.ts";
import { isOriginOf } from "../../core/log/origin.ts";
import type { ExportHeader, ExportRows } from "../../schemas/move.ts";
import type { Deployment, Project } from "../deployment.ts";
import { installLogKey } from "../log/signer.ts";
import { Tree } from "../log/tree.ts";
import { batch, compile, orm, query, statement } from "../store/database.ts";
import { selectEntryRange } from "../store/entries.ts";
import { AlreadyLogged, DatabaseFailure } from "../store/failures.ts";
import {
  insertProject,
  updateDefaultBranch,
  updateLogKey,
  updateState,
} from "../store/projects.ts";
import { requireTriggers } from "../store/rules.ts";
import { entries, reports, tallies } from "../store/schema.ts";
import { isNewColumn, MOVED_TABLES, movedColumns, travelsAsText } from "./tables.ts";

// A project is invisible from the first step until the last, and each step can be sent again.

const entriesFrom = ({ database, name }: Project, start: number) =>
  query(database, selectEntryRange({ project: name, start, end: start + 2 }));

/** A project that once moved away can come back, with a log that is longer than the one it left. */
async function checkReplaceable(
  existing: Project,
  { origin, checkpoint }: ExportHeader,
): Promise<void> {
  const { size } = parseCheckpoint(checkpoint);
  const isOlder = async (): Promise<boolean> =>
    (await entriesFrom(existing, size - 1)).length === 0;
  if (
    existing.origin === origin &&
    (existing.state === "importing" || (existing.state === "frozen" && (await isOlder())))
  )
    return;
  const how =
    existing.origin === origin
      ? "its log is as long as this export's, or longer"
      : "it is another project";
  throw new CatchproofError(
    "project_exists",
    `This deployment already has ${existing.name}, and ${how}.`,
  );
}

export async function beginImport(deployment: Deployment, header: ExportHeader): Promise<void> {
  const { project: name, origin, visibility } = header;
  const { spki } = deployment.signer.publicKey;
  if (header.successor !== spki) {
    throw new ValidationError(
      "This export names another deployment's key as the one to carry its log on.",
      "invalid_key",
    );
  }
  if (!isOriginOf(origin, name) || parseCheckpoint(header.checkpoint).origin !== origin) {
    throw new ValidationError(
      "The export's project, origin and checkpoint do not agree.",
      "wrong_origin",
    );
  }
  const existing = await deployment.locate(name);
  if (existing) await checkReplaceable(existing, header);
  const replaced = [
    ...Object.values(MOVED_TABLES).map(({ table }) => table),
    tallies,
    reports,
  ].filter((table) => table !== entries);
  const database = await deployment.databaseFor(name);
  await requireTriggers(database);
  await batch(database, [
    existing
      ? updateLogKey({ name, logKey: spki })
      : insertProject({ name, origin, visibility, logKey: spki }),
    updateState({ name, state: "importing" }),
    updateDefaultBranch({ name, defaultBranch: header.defaultBranch ?? null }),
    ...replaced.map((table) => statement(orm.delete(table).where(eq(table.project, name)))),
  ]);
  await deployment.findProject(name, { fresh: true });
}

async function beingImported(deployment: Deployment, name: string): Promise<Project> {
  const project = await deployment.locate(name);
  if (project?.state === "importing") return project;
  throw new CatchproofError("not_found", "No import of that project has begun.");
}

export async function importRows(
  deployment: Deployment,
  name: string,
  { table, rows }: ExportRows,
): Promise<void> {
  const { database } = await beingImported(deployment, name);
  const moved = MOVED_TABLES[table];
  const columns = movedColumns(moved);
  const inserts = rows.map((row, index) => {
    const given = columns.filter((column) => column.name in row || !isNewColumn(column));
    const values = given.map((column) => {
      const value = row[column.name];
      const type = travelsAsText(column) ? "string" : column.dataType;
      if (typeof value === type || (value === null && !column.notNull)) return [column.name, value];
      throw new ValidationError(`rows[${index}].${column.name} of ${table} must be a ${type}.`);
    });
    return statement(
      orm
        .insert(moved.table)
        .values({ ...Object.fromEntries(values), project: name })
        .onConflictDoNothing(),
    );
  });
  if (inserts.length === 0) return;
  await batch(database, inserts).catch((error) => {
    const failure = error instanceof DatabaseFailure ? error.message : "";
    if (error instanceof AlreadyLogged || failure.includes("append-only"))
      throw new ValidationError(
        "These entries do not continue the log that this deployment holds.",
      );
    if (!/constraint failed|malformed JSON/.test(failure)) throw error;
    throw new ValidationError(`These rows of ${table} are not ones that an export holds.`);
  });
}

/** Fills in the columns that an export of the first release lacks. */
const upgradeRuns = (project: string) =>
  compile(sql`UPDATE runs SET (verdictPosition, partial, lostBaseline) = (SELECT verdictPosition, partial, lostBaseline
    FROM runs_upgraded AS upgraded WHERE upgraded.project = runs.project AND upgraded.id = runs.id)
    WHERE project = ${project} AND verdictPosition IS NULL`);

/** Opens the project, if its log is exactly the one that was frozen and hands over to this key. */
export async function finishImport(deployment: Deployment, header: ExportHeader): Promise<Project> {
  const name = header.project;
  const done = await deployment.findProject(name, { fresh: true });
  if (done?.state === "live" && done.origin === header.origin) return done;

  const project = await beingImported(deployment, name);
  const { publicKey } = deployment.signer;
  const frozen = parseCheckpoint(header.checkpoint);
  const [last, beyond] = await entriesFrom(project, frozen.size - 1);
  if (
    beyond ||
    last?.action !== "log-key" ||
    last.bodyDigest !== (await digestOf({ publicKey: publicKey.spki }))
  ) {
    throw new ValidationError(
      "The imported log does not end by handing over to this deployment's key.",
    );
  }
  await batch(project.database, installLogKey(name, publicKey));
  const tree = await Tree.grow(project);
  if (!equalBytes(parseCheckpoint(tree.note).root, frozen.root)) {
    throw new ValidationError(
      "The imported entries are not the ones that the export's checkpoint signs.",
    );
  }
  await tree.commit(upgradeRuns(name), updateState({ name, state: "live" }));
  return (await deployment.findProject(name, { fresh: true })) as Project;
}
