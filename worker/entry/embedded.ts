import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers";
import { generateKey } from "../../core/crypto/keys.ts";
import { randomName } from "../../core/crypto/random.ts";
import { CatchproofError } from "../../core/errors.ts";
import type { Environment, Settings } from "../deployment.ts";
import { asD1, type Sqlite, transaction } from "../sqlite/adapter.ts";

// What Node and Deno share: a folder that holds the database and the secrets.

async function openSqlite(path: string): Promise<Sqlite> {
  // Names in variables, so that neither bundlers nor the compiler look for a driver that is absent.
  const [builtIn, optional] = ["node:sqlite", "libsql"];
  const sqlite = await import(builtIn).catch(() => null);
  if (sqlite) return new sqlite.DatabaseSync(path);
  const libsql = await import(optional).catch(() => null);
  if (libsql) return new libsql.default(path);
  throw new CatchproofError(
    "no_sqlite",
    'This Node has no SQLite. Use Node 22.13 or later, or run "npm install libsql".',
  );
}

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

function migrate(sqlite: Sqlite): void {
  transaction(sqlite, true, () => {
    sqlite.exec(MIGRATIONS_TABLE);
    const applied = (
      sqlite.prepare("SELECT name FROM d1_migrations").all() as { name: string }[]
    ).map(({ name }) => name);
    const migrations = readMigrations();
    if (applied.some((name) => !migrations.some((migration) => migration.name === name))) {
      throw new CatchproofError(
        "newer_database",
        "A newer release of Catchproof wrote this database. Upgrade to open it.",
      );
    }
    for (const { name, sql } of migrations.filter(({ name }) => !applied.includes(name))) {
      sqlite.exec(sql);
      sqlite.prepare("INSERT INTO d1_migrations (name) VALUES (?)").all(name);
    }
  });
}

export const SECRET_FILES = {
  CATCHPROOF_SIGNING_KEY: "signing-key",
  CATCHPROOF_PREVIOUS_SIGNING_KEY: "previous-signing-key",
  CATCHPROOF_ADMIN_TOKEN: "admin-token",
} as const;

const SETTINGS = [
  "CATCHPROOF_PUBLIC_URL",
  "CATCHPROOF_LOG",
  "CATCHPROOF_RATE_LIMITS",
  "CATCHPROOF_ADDRESS_HEADER",
] satisfies (keyof Settings)[];

export const newAdminToken = (): string => randomName(40);

/** A folder's secrets, made on first use. Variables of the same names come first. */
export async function localSecrets(
  folder: string,
  variables: Record<string, string | undefined>,
): Promise<Settings & Partial<Record<keyof typeof SECRET_FILES, string>>> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  function secret(name: keyof typeof SECRET_FILES, fresh?: string): string | undefined {
    if (variables[name]) return variables[name];
    const path = join(folder, SECRET_FILES[name]);
    if (!existsSync(path) && fresh)
      writeFileSync(path, `${fresh}\n`, { mode: 0o600, flag: "wx", flush: true });
    return existsSync(path) ? readFileSync(path, "utf8").trim() : undefined;
  }
  const secrets = {
    CATCHPROOF_SIGNING_KEY: secret("CATCHPROOF_SIGNING_KEY", (await generateKey()).privateKey),
    CATCHPROOF_PREVIOUS_SIGNING_KEY: secret("CATCHPROOF_PREVIOUS_SIGNING_KEY"),
    CATCHPROOF_ADMIN_TOKEN: secret("CATCHPROOF_ADMIN_TOKEN", newAdminToken()),
    ...Object.fromEntries(SETTINGS.map((name) => [name, variables[name]])),
  };
  return Object.fromEntries(Object.entries(secrets).filter(([, value]) => value));
}

export interface Embedded {
  /** Pass it to `createApp`. */
  environment: Environment;
  close(): void;
}

/** Opens the data in a folder, creating, migrating and keying it as needed. */
export async function openEmbedded(
  folder: string,
  variables: Record<string, string | undefined> = {},
): Promise<Embedded> {
  const secrets = await localSecrets(folder, variables);
  const sqlite = await openSqlite(join(folder, "catchproof.sqlite"));
  const DB = asD1(sqlite, setImmediate);
  migrate(sqlite);
  return { environment: { ...secrets, DB }, close: () => sqlite.close() };
}
