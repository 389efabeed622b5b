import { build } from "esbuild";
import { expect, it } from "vitest";
import { createClient } from "../../sdk/client.ts";
import { ROOT } from "../support/cli.ts";
import { checksTheSum, sums } from "../support/plants.ts";
import { newProject, useService } from "../support/service.ts";
import { startWorkerd } from "../support/workerd.ts";

// The figures that docs/deploy.md sets beside Cloudflare's quotas, as local D1 counts them.

const METERED = `
import app from "./worker/entry/cloudflare.ts";
let bindings, meter;
const metered = (DB) => ({
  prepare: (sql) => DB.prepare(sql),
  async batch(statements) {
    const results = await DB.batch(statements);
    meter.batches++;
    for (const { meta } of results) meter.written += meta.rows_written;
    return results;
  },
});
export default {
  async fetch(request, env) {
    bindings ??= { ...env, DB: metered(env.DB) };
    meter = { batches: 0, written: 0 };
    const response = await app.fetch(request, bindings);
    response.headers.set("meter", JSON.stringify(meter));
    return response;
  },
};`;

const service = useService(async () => {
  const stdin = { contents: METERED, resolveDir: ROOT };
  const { outputFiles } = await build({ stdin, bundle: true, format: "esm", write: false });
  return startWorkerd({ script: outputFiles[0].text });
});

it.each([
  { items: 80, plants: 20, mostRows: 100 },
  { items: 9000, plants: 1000, mostRows: 400 },
])("$items items and $plants plants write under $mostRows rows", async ({ mostRows, ...size }) => {
  const meters = [];
  async function meteredFetch(url, init) {
    const response = await fetch(url, init);
    meters.push(JSON.parse(response.headers.get("meter")));
    return response;
  }
  const { url, project, logKey, key } = await newProject(service);
  const client = createClient({ url, project, logKey, key, fetch: meteredFetch });
  const { outcome } = await client.plants.check({ ...sums(size), grade: checksTheSum });
  expect(outcome).toBe("passed");
  const written = meters.reduce((sum, meter) => sum + meter.written, 0);
  expect(written).toBeGreaterThan(0);
  expect(written).toBeLessThan(mostRows);
  expect(meters.length).toBeLessThanOrEqual(5);
  for (const { batches } of meters) expect(batches).toBeLessThanOrEqual(10);
});
