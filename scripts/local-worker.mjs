import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { Miniflare } from "miniflare";
import { MIGRATIONS_TABLE, readMigrations } from "../dist/worker/entry/embedded.js";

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
};

/** Applies the migrations that a D1 database lacks, each as one transaction. */
export async function migrateD1(database) {
  await database.prepare(MIGRATIONS_TABLE).run();
  const { results } = await database.prepare("SELECT name FROM d1_migrations").all();
  for (const { name, sql } of readMigrations()) {
    if (results.some((applied) => applied.name === name)) continue;
    await database.batch([
      ...sql.split("--> statement-breakpoint").map((statement) => database.prepare(statement)),
      database.prepare("INSERT INTO d1_migrations (name) VALUES (?)").bind(name),
    ]);
  }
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
