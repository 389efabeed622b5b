import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { onTestFinished } from "vitest";
import { startWorkerd } from "../support/workerd.ts";

// As much of Cloudflare's API as deploying uses. What is uploaded runs on workerd, over local D1.

const ACCOUNT = "/accounts/account";
const SCRIPT = `${ACCOUNT}/workers/scripts/catchproof`;

const ok = (c, result) => c.json({ success: true, errors: [], messages: [], result });
const refuse = (c, code, message, status = 404) =>
  c.json({ success: false, errors: [{ code, message }], messages: [], result: null }, status);

export async function mockCloudflare() {
  const worker = await startWorkerd({ migrated: false, bindings: {} });
  const state = { databases: [], secrets: {}, imports: [], unknown: [], worker };
  const execute = async (statements) => {
    const database = await worker.database();
    return database.batch(statements.map((sql) => database.prepare(sql)));
  };
  const ifDeployed = (result) => (c) =>
    state.metadata ? ok(c, result()) : refuse(c, 10007, "This Worker does not exist.");
  let uploaded = "";

  const api = new Hono()
    .get(`${ACCOUNT}/d1/database`, (c) => ok(c, c.req.query("page") > 1 ? [] : state.databases))
    .post(`${ACCOUNT}/d1/database`, async (c) => {
      state.databases.push({ uuid: randomUUID(), name: (await c.req.json()).name });
      return ok(c, state.databases.at(-1));
    })
    .post(`${ACCOUNT}/d1/database/:id/query`, async (c) => {
      // This endpoint is reported to split at every semicolon, which breaks a trigger.
      const parts = (await c.req.json()).sql.split(";").filter((sql) => sql.trim());
      return execute(parts).then(
        (results) => ok(c, results),
        ({ message }) => refuse(c, 7500, message, 400),
      );
    })
    .put("/upload", async (c) => {
      uploaded = await c.req.text();
      return c.body(null, 200, { etag: createHash("md5").update(uploaded).digest("hex") });
    })
    .post(`${ACCOUNT}/d1/database/:id/import`, async (c) => {
      if ((await c.req.json()).action === "init")
        return ok(c, { upload_url: new URL("/upload", c.req.url), filename: "upload.sql" });
      // SQLite's own rule: a trigger ends at END, and any other statement at its semicolon.
      const statements = uploaded.match(/CREATE TRIGGER.*?\nEND;|\S[^;]*;/gs);
      await execute(statements);
      state.imports.push(statements);
      const result = { num_queries: statements.length, meta: { duration: 1, size_after: 1 } };
      return ok(c, { success: true, status: "complete", messages: [], result });
    })
    .get(
      `${SCRIPT}/secrets`,
      ifDeployed(() => Object.keys(state.secrets).map((name) => ({ name }))),
    )
    .get(
      `${SCRIPT}/settings`,
      ifDeployed(() => ({ bindings: [] })),
    )
    .patch(`${SCRIPT}/script-settings`, (c) => ok(c, {}))
    .get(`${SCRIPT}/deployments`, (c) => ok(c, { deployments: [] }))
    .get(`${ACCOUNT}/workers/services/catchproof`, (c) => refuse(c, 10090, "No such service."))
    .get(`${ACCOUNT}/workers/subdomain`, (c) => ok(c, { subdomain: "example" }))
    .get(`${SCRIPT}/subdomain`, (c) => ok(c, state.subdomain ?? { enabled: false }))
    .post(`${SCRIPT}/subdomain`, async (c) => {
      state.subdomain = await c.req.json();
      return ok(c, state.subdomain);
    })
    .post(`${SCRIPT}/assets-upload-session`, async (c) => {
      const hashes = Object.values((await c.req.json()).manifest).map(({ hash }) => hash);
      return ok(c, { jwt: "session", buckets: [hashes] });
    })
    .post(`${ACCOUNT}/workers/assets/upload`, async (c) => {
      const [file] = (await c.req.formData()).values();
      state.asset = Buffer.from(await file.text(), "base64");
      return ok(c, { jwt: "complete" });
    })
    .put(SCRIPT, async (c) => {
      const form = await c.req.formData();
      state.metadata = JSON.parse(form.get("metadata"));
      const { bindings, main_module } = state.metadata;
      for (const { type, name, text } of bindings)
        if (type === "secret_text") state.secrets[name] = text;
      state.script = await form.get(main_module).text();
      await worker.redeploy(state.secrets, {
        script: state.script,
        serviceBindings: { ASSETS: () => new Response(state.asset) },
      });
      return ok(c, { id: "catchproof", deployment_id: randomUUID(), startup_time_ms: 1 });
    })
    .notFound((c) => {
      state.unknown.push(`${c.req.method} ${c.req.path}`);
      return refuse(c, 7003, "The mock has no such route.");
    });

  const server = serve({
    fetch: api.fetch,
    hostname: "127.0.0.1",
    port: 0,
    overrideGlobalObjects: false,
  });
  await once(server, "listening");
  onTestFinished(async () => {
    server.close();
    await worker.close();
  });
  state.env = {
    CLOUDFLARE_API_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    CLOUDFLARE_API_TOKEN: "a-token-for-the-mock",
    CLOUDFLARE_ACCOUNT_ID: "account",
  };
  return state;
}
