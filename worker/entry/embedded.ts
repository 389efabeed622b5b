import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers";
import { generateKey } from "../../core/crypto/keys.ts";
import { randomName } from "../../core/crypto/random.ts";
import { CatchproofError, messageOf } from "../../core/errors.ts";
import type { Environment, Settings } from "../deployment.ts";
import { asD1, type Sqlite, transaction } from "../sqlite/adapter.ts";
import { MIGRATIONS_TABLE, STATE_QUERY, upgradeStatements } from "./migrations.ts";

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

function migrate(sqlite: Sqlite): void {
  transaction(sqlite, true, () => {
    sqlite.exec(MIGRATIONS_TABLE);
    const state = sqlite.prepare(STATE_QUERY).all() as { name: string }[];
    for (const statement of upgradeStatements(state)) sqlite.exec(statement);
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
  "CATCHPROOF_ISSUERS",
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

/**
 * Opens the SQLite database and the secrets in a folder, creating and migrating them as needed.
 * `variables`, such as `process.env`, give settings, and secrets that come before the folder's.
 *
 * @example
 * ```js
 * import { createApp } from "catchproof/worker";
 * import { openEmbedded } from "catchproof/worker/sqlite";
 *
 * const { environment, close } = await openEmbedded("data");
 * console.log(await (await createApp(environment).request("/health")).json());
 * close();
 * ```
 */
export async function openEmbedded(
  folder: string,
  variables: Record<string, string | undefined> = {},
): Promise<Embedded> {
  try {
    const secrets = await localSecrets(folder, variables);
    const sqlite = await openSqlite(join(folder, "catchproof.sqlite"));
    const DB = asD1(sqlite, setImmediate);
    migrate(sqlite);
    return { environment: { ...secrets, DB }, close: () => sqlite.close() };
  } catch (cause) {
    if (cause instanceof CatchproofError) throw cause;
    throw new CatchproofError(
      "bad_data_folder",
      `Cannot use the data folder ${folder}: ${messageOf(cause)}. The folder and its files must be writable, on a disk with room.`,
      { cause },
    );
  }
}
