import { existsSync, readdirSync, readFileSync } from "node:fs";
import { CatchproofError } from "../../core/errors.ts";
import { TRIGGERS } from "../store/rules.ts";

/** The SQL files are beside this module's folder in the source, and outside `dist` once built. */
export function readMigrations(): { name: string; sql: string }[] {
  const folder = ["../migrations/", "../../../worker/migrations/"]
    .map((path) => new URL(path, import.meta.url))
    .find((url) => existsSync(url)) as URL;
  return readdirSync(folder)
    .filter((name) => name.endsWith(".sql"))
    .sort()
    .map((name) => ({ name, sql: readFileSync(new URL(name, folder), "utf8") }));
}

/** Wrangler's own table, so that either tool can carry on from the other. */
export const MIGRATIONS_TABLE =
  "CREATE TABLE IF NOT EXISTS d1_migrations (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE, applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL)";

/** The migrations and the triggers that a database has. */
export const STATE_QUERY =
  "SELECT name FROM d1_migrations UNION ALL SELECT name FROM sqlite_master WHERE type = 'trigger'";

/** Without comments, since an apostrophe in one can upset a splitter. A failed attempt may have left triggers. */
const statementsOf = (sql: string): string[] =>
  sql.split("--> statement-breakpoint").map((statement) =>
    statement
      .replace(/^ *--.*\n/gm, "")
      .replace("CREATE TRIGGER", "CREATE TRIGGER IF NOT EXISTS")
      .trim(),
  );

/** What brings a database up to date, as one transaction: its pending migrations, and any trigger that it has lost. */
export function upgradeStatements(state: readonly { name: string }[]): string[] {
  const present = new Set(state.map(({ name }) => name));
  const migrations = readMigrations();
  const isUnknown = (name: string): boolean =>
    name.endsWith(".sql") && !migrations.some((migration) => migration.name === name);
  if ([...present].some(isUnknown)) {
    throw new CatchproofError(
      "newer_database",
      "A newer release of Catchproof wrote this database. Upgrade to open it.",
    );
  }
  const pending = migrations
    .filter(({ name }) => !present.has(name))
    .flatMap(({ name, sql }) => [
      ...statementsOf(sql),
      `INSERT INTO d1_migrations (name) VALUES ('${name}');`,
    ]);
  const all = migrations.flatMap(({ sql }) => statementsOf(sql));
  const lost = TRIGGERS.filter((name) => !present.has(name)).map(
    (name) =>
      all.findLast((sql) => sql.startsWith(`CREATE TRIGGER IF NOT EXISTS ${name} `)) as string,
  );
  return [...pending, ...lost.filter((sql) => !pending.includes(sql))];
}
