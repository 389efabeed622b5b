import { Miniflare } from "miniflare";
import { generateKey } from "../../core/crypto/keys.ts";
import { bundleWorker, migrateD1, WORKERD_OPTIONS } from "../../scripts/local-worker.mjs";

export const ADMIN_TOKEN = "test-admin-token";

let bundled: Promise<string> | undefined;

export function workerScript() {
  bundled ??= bundleWorker();
  return bundled;
}

export const migrate = migrateD1;

/** The real worker on workerd, with a migrated D1 database. */
export async function startWorkerd({ bindings, variables, migrated = true, ...options } = {}) {
  const settings = {
    script: await workerScript(),
    ...WORKERD_OPTIONS,
    d1Databases: ["DB"],
    bindings: bindings ?? {
      CATCHPROOF_SIGNING_KEY: (await generateKey()).privateKey,
      CATCHPROOF_ADMIN_TOKEN: ADMIN_TOKEN,
      CATCHPROOF_RATE_LIMITS: "off",
      CATCHPROOF_ISSUERS: "off",
      ...variables,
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
    database: (binding = "DB") => miniflare.getD1Database(binding),
    /** Deploys again with other secrets, keeping the data and the address. */
    redeploy: (next, changes) =>
      miniflare.setOptions({ ...settings, ...changes, port: Number(port), bindings: next }),
    close: () => miniflare.dispose(),
  };
}
