import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { KINDS } from "../../../core/kinds/index.ts";
import { createClient, createProject } from "../../../sdk/index.ts";
import { createApp } from "../../../worker/index.ts";
import { openEmbedded } from "../../../worker/sqlite/index.ts";
import { explainFailure } from "../../../worker/store/failures.ts";
import { TRIGGERS } from "../../../worker/store/rules.ts";
import { graded } from "../pages/runs.ts";

vi.spyOn(console, "error").mockImplementation(() => {});

async function deployment() {
  const data = mkdtempSync(join(tmpdir(), "catchproof-health-"));
  const { environment, close } = await openEmbedded(data);
  onTestFinished(() => {
    close();
    rmSync(data, { recursive: true });
  });
  const app = createApp(environment);
  const service = { url: "http://127.0.0.1", fetch: app.request, retries: 0 };
  const create = (project) =>
    createProject({ ...service, project, adminToken: environment.CATCHPROOF_ADMIN_TOKEN });
  return {
    data,
    create,
    client: createClient({ ...service, ...(await create("first")) }),
    health: async () => (await app.request("/health")).json(),
    sql: async (text) => (await environment.DB.batch([environment.DB.prepare(text)]))[0].results,
  };
}

it("takes no write while a trigger is missing, says which, and puts it back on a restart", async () => {
  const { data, create, client, health, sql } = await deployment();
  const triggers = await sql("SELECT name FROM sqlite_master WHERE type = 'trigger'");
  expect(triggers.map(({ name }) => name).sort()).toEqual(TRIGGERS.toSorted());
  await sql("DROP TRIGGER keys_admit");
  expect(await health()).toMatchObject({
    status: 503,
    detail: expect.stringContaining("keys_admit"),
  });
  for (const write of [() => client.plants.seal(graded()), () => create("second")])
    await expect(write()).rejects.toMatchObject({ code: "not_configured" });
  (await openEmbedded(data)).close();
  expect(await health()).toEqual({ status: "ok" });
});

it("says that a full database is full, until it has room", async () => {
  const { client, health, sql } = await deployment();
  await sql("PRAGMA max_page_count = 1");
  await expect(client.plants.seal(graded({ bad: 500 }))).rejects.toMatchObject({
    code: "storage_full",
  });
  expect(await health()).toMatchObject({ status: 507, detail: expect.stringContaining("full") });
  await sql("PRAGMA max_page_count = 100000");
  expect(await health()).toEqual({ status: "ok" });
});

it.each([
  ["Your account has exceeded D1's free tier daily row write limit.", "quota_exceeded"],
  ["Too many API requests by single Worker invocation.", "quota_exceeded"],
  ["Your account has exceeded D1's maximum account storage limit", "storage_full"],
  ["Exceeded maximum DB size", "storage_full"],
])("takes %j for a fault that lasts", (message, code) => {
  expect(explainFailure(new Error(`D1_ERROR: ${message}`)).code).toBe(code);
});

it("names a data folder that it cannot write to", async () => {
  const { data } = await deployment();
  writeFileSync(join(data, "file"), "");
  await expect(openEmbedded(join(data, "file/data"))).rejects.toMatchObject({
    code: "bad_data_folder",
  });
});

it("refuses a campaign that cannot fit a run before it is sealed", async () => {
  const { client } = await deployment();
  const judges = [{ id: "judge", weights: { ["d".repeat(30_000)]: 1 } }];
  const plan = { ...KINDS.campaign.example.plan, reps: 1000, judges };
  await expect(client.campaign.seal({ checker: "panel", plan })).rejects.toThrow(/runBytes/);
  expect((await client.listRuns()).runs).toEqual([]);
});

it("explains Cloudflare's own error page", async () => {
  const fetch = async () => new Response("error code: 1102", { status: 503 });
  const client = createClient({ url: "http://127.0.0.1", project: "first", fetch, retries: 0 });
  await expect(client.listRuns()).rejects.toThrow(/limit of CPU time or memory/);
});
