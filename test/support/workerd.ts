import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { Miniflare } from "miniflare";
import { generateKey } from "../../core/crypto/keys.ts";
import { readMigrations } from "../../worker/entry/embedded.ts";

export const ADMIN_TOKEN = "test-admin-token";

let bundled: Promise<string> | undefined;

export function workerScript() {
  bundled ??= build({
    entryPoints: [fileURLToPath(new URL("../../worker/entry/cloudflare.ts", import.meta.url))],
    bundle: true,
    format: "esm",
    write: false,
  }).then(({ outputFiles }) => outputFiles[0].text);
  return bundled;
}

export async function migrate(database) {
  const statements = readMigrations().flatMap(({ sql }) => sql.split("--> statement-breakpoint"));
  await database.batch(statements.map((sql) => database.prepare(sql)));
}

/** The real worker on workerd, with a migrated D1 database. */
export async function startWorkerd({ bindings, migrated = true, ...options } = {}) {
  const settings = {
    modules: true,
    script: await workerScript(),
    compatibilityDate: "2026-04-26",
    cf: false,
    d1Databases: ["DB"],
    bindings: bindings ?? {
      CATCHPROOF_SIGNING_KEY: (await generateKey()).privateKey,
      CATCHPROOF_ADMIN_TOKEN: ADMIN_TOKEN,
    },
    ...options,
  };
  const miniflare = new Miniflare(settings);
  const { origin: url, port } = await miniflare.ready;
  if (migrated) await migrate(await miniflare.getD1Database("DB"));
  return {
    url,
    adminToken: ADMIN_TOKEN,
    bindings: settings.bindings,
    database: () => miniflare.getD1Database("DB"),
    /** Deploys again with other secrets, keeping the data and the address. */
    redeploy: (next) => miniflare.setOptions({ ...settings, port: Number(port), bindings: next }),
    close: () => miniflare.dispose(),
  };
}
