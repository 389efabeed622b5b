import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { Miniflare, Response } from "miniflare";
import {
  MIGRATIONS_TABLE,
  STATE_QUERY,
  upgradeStatements,
} from "../dist/worker/entry/migrations.js";
import { VERIFIER_SCRIPT } from "../dist/worker/generated/verifier.js";

/** The worker as Cloudflare would run it: one module, with no Node built-ins. */
export async function bundleWorker(entry = "../worker/entry/cloudflare.ts") {
  const entryPoints = [fileURLToPath(new URL(entry, import.meta.url))];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: "esm", write: false });
  return outputFiles[0].text;
}

export const WORKERD_OPTIONS = {
  modules: true,
  compatibilityDate: "2026-04-26",
  host: "127.0.0.1",
  // Miniflare would otherwise fetch a sample of request metadata from Cloudflare.
  cf: false,
  serviceBindings: { ASSETS: () => new Response(VERIFIER_SCRIPT) },
};

/** Brings a D1 database up to date. */
export async function migrateD1(database) {
  await database.prepare(MIGRATIONS_TABLE).run();
  const statements = upgradeStatements((await database.prepare(STATE_QUERY).all()).results);
  if (statements.length > 0) await database.batch(statements.map((sql) => database.prepare(sql)));
}

/** Starts the worker on workerd with a migrated local D1. */
export async function startLocalWorker(options) {
  const miniflare = new Miniflare({
    ...WORKERD_OPTIONS,
    script: await bundleWorker(),
    d1Databases: ["DB"],
    ...options,
  });
  try {
    const { origin } = await miniflare.ready;
    await migrateD1(await miniflare.getD1Database("DB"));
    return { url: origin, miniflare };
  } catch (error) {
    await miniflare.dispose().catch(() => {});
    throw error;
  }
}
