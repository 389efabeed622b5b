import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { RATE_LIMITS, RATE_PERIOD_SECONDS } from "../../../schemas/limits.ts";
import { auditProject, createClient, generateKey, verifyBundle } from "../../../sdk/index.ts";
import { createApp } from "../../../worker/app.ts";
import { openEmbedded } from "../../../worker/entry/embedded.ts";
import { startServer } from "../../../worker/entry/node.ts";
import { ROUTES } from "../../../worker/routes/index.ts";
import { ROOT } from "../../support/cli.ts";
import { checksTheSum, sums } from "../../support/plants.ts";
import { newProject, post, useService } from "../../support/service.ts";
import { ADMIN_TOKEN, migrate, startWorkerd } from "../../support/workerd.ts";

const service = useService("embedded");
const SECRET = "sk-leaked-0123456789";

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "catchproof-ops-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

async function serving(variables) {
  const server = await startServer({ data: scratch(), port: 0, variables });
  onTestFinished(() => server.close());
  return server;
}

describe("erasure", () => {
  it("removes a secret from every route and from the disk, and keeps the log and the outcome", async () => {
    const project = await newProject(service);
    const { client, logKey } = project;
    const kept = await client.plants.check({ ...sums(), grade: checksTheSum });
    const { run } = await client.plants.check({
      ...sums(),
      plants: [{ ...sums().plants[0], id: SECRET }],
      grade: () => 1,
    });
    await client.withdraw(run, `it names ${SECRET}`);
    const values = {
      project: project.project,
      run,
      checker: "adder",
      older: kept.run,
      newer: run,
      latest: "latest",
      tile: "entries/000.p/8",
    };
    const addresses = ROUTES.filter(({ method }) => method === "GET").flatMap(({ path }) =>
      ["", ".json", ".md", ".csv", ".svg"].map(
        (form) =>
          service.url + path.replace(/:(\w+)(\{[^}]*\})?/g, (_, name) => values[name]) + form,
      ),
    );
    async function placesOfSecret() {
      const served = await Promise.all(
        addresses.map(async (address) => (await fetch(address)).text()),
      );
      expect(served.join()).not.toContain('"code":"internal"');
      const stored = readdirSync(service.data).map((name) =>
        readFileSync(join(service.data, name), "latin1"),
      );
      return [served, stored].map((texts) => texts.some((text) => text.includes(SECRET)));
    }
    expect(await placesOfSecret()).toEqual([true, true]);

    const other = await project.withKey(["seal", "submit", "decide"]);
    await expect(other.client.erase(run, "a leak")).rejects.toMatchObject({ code: "wrong_scope" });
    await client.erase(run, "a leak");
    expect(await placesOfSecret()).toEqual([false, false]);
    await expect(client.verdict(run)).rejects.toMatchObject({
      status: 410,
      message: expect.stringContaining("failed"),
    });
    const { valid, checks } = await verifyBundle(await client.bundle(run), { logKey });
    expect([valid, checks.find(({ status }) => status === "failed").name]).toEqual([
      false,
      "erased",
    ]);
    expect(await auditProject(project)).toMatchObject({
      valid: true,
      runs: [
        { state: "verified" },
        { run, state: "erased", outcome: "failed", checker: "adder@1" },
      ],
    });
  });

  it("is refused while a run has no verdict", async () => {
    const { client } = await newProject(service);
    await expect(
      client.erase((await client.plants.seal(sums())).run, "early"),
    ).rejects.toMatchObject({ code: "run_open" });
  });
});

describe("rate limits", () => {
  it("count each key by itself, and the client waits as it is told", async () => {
    const project = await newProject(await serving({ CATCHPROOF_RATE_LIMITS: "key=3" }));
    const other = await project.withKey(["seal"]);
    const stop = new AbortController();
    const hurried = createClient({
      ...project,
      signal: stop.signal,
      onRetry: (error, ms) => stop.abort({ code: error.code, seconds: ms / 1000 }),
    });
    // Seven writes overflow one window, wherever a window's edge falls among them.
    const stopped = await Promise.all(
      Array.from({ length: 7 }, () => hurried.plants.seal(sums())),
    ).catch((reason) => reason);
    expect(stopped).toMatchObject({
      code: "rate_limited",
      seconds: expect.toBeOneOf([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]),
    });
    expect((await other.client.plants.seal(sums())).run).toMatch(/^run_/);
  });

  it("take the caller's address from a header only when told to", async () => {
    const statusesOn = async (variables) => {
      const { url } = await serving({ CATCHPROOF_RATE_LIMITS: "costly=1", ...variables });
      const claims = (at) => ({
        "x-forwarded-for": `192.0.2.${at}`,
        "cf-connecting-ip": `192.0.2.${at}`,
      });
      return Promise.all(
        [1, 2, 3].map(
          async (at) => (await post(`${url}/v1/verify`, { manifest: {} }, claims(at))).status,
        ),
      );
    };
    expect(await statusesOn({})).toContain(429);
    expect(await statusesOn({ CATCHPROOF_ADDRESS_HEADER: "x-forwarded-for" })).toEqual([
      200, 200, 200,
    ]);
  });

  it("are the same in wrangler.toml", () => {
    const config = readFileSync(join(ROOT, "wrangler.toml"), "utf8");
    const bound = [
      ...config.matchAll(/name = "(\w+)_LIMIT"[^{]*\{ limit = (\d+), period = (\d+)/g),
    ];
    expect(
      bound.map(([, name, limit, period]) => [name.toLowerCase(), Number(limit), Number(period)]),
    ).toEqual(Object.entries(RATE_LIMITS).map((limit) => [...limit, RATE_PERIOD_SECONDS]));
  });
});

it("uses Cloudflare's rate-limit binding, and spreads projects over two D1 databases", async () => {
  const bindings = {
    CATCHPROOF_SIGNING_KEY: (await generateKey()).privateKey,
    CATCHPROOF_ADMIN_TOKEN: ADMIN_TOKEN,
  };
  const worker = await startWorkerd({
    bindings,
    d1Databases: ["DB", "DB_2"],
    ratelimits: { COSTLY_LIMIT: { simple: { limit: 5, period: 10 } } },
  });
  onTestFinished(() => worker.close());
  await migrate(await worker.database("DB_2"));

  const projects = [
    await newProject(worker, { project: "alpha" }),
    await newProject(worker, { project: "delta" }),
  ];
  await worker.redeploy({ ...bindings, CATCHPROOF_NEW_PROJECTS_IN: "DB_2" });
  await expect(newProject(worker, { project: "delta" })).rejects.toMatchObject({
    code: "project_exists",
  });
  await newProject(worker, { project: "late" });
  const namesIn = async (binding) =>
    (
      await (
        await worker.database(binding)
      )
        .prepare("SELECT name FROM projects ORDER BY name")
        .all()
    ).results.map(({ name }) => name);
  expect([await namesIn("DB"), await namesIn("DB_2")]).toEqual([["delta"], ["alpha", "late"]]);
  for (const project of projects) {
    const { url, run } = await project.client.plants.check({ ...sums(), grade: checksTheSum });
    expect(url).toBe(`${worker.url}/p/${project.project}/runs/${run}`);
    expect((await auditProject(project)).valid).toBe(true);
  }

  const answers = await Promise.all(
    Array.from({ length: 12 }, () => post(`${worker.url}/v1/verify`, { manifest: {} })),
  );
  const refused = answers.find(({ status }) => status === 429);
  expect([refused.body.code, refused.headers.get("retry-after")]).toEqual(["rate_limited", "10"]);
});

it("logs one JSON line for a request, with no secret in it, and hides a 500's insides", async () => {
  const { environment, close } = await openEmbedded(scratch(), { CATCHPROOF_LOG: "requests" });
  onTestFinished(close);
  const lines = [];
  const spy = vi.spyOn(console, "error").mockImplementation((line) => lines.push(JSON.parse(line)));
  onTestFinished(() => spy.mockRestore());
  const garbled = {
    ...environment.DB,
    batch: async () => [
      {
        results: [
          {
            visibility: "public",
            get origin() {
              throw new SyntaxError(`near ${SECRET}`);
            },
          },
        ],
      },
    ],
  };

  const refused = await createApp(environment).request(`/v1/projects/x?token=${SECRET}`, {
    headers: { authorization: `Bearer ${SECRET}` },
  });
  const failed = await createApp({ ...environment, DB: garbled }).request("/v1/projects/x");
  const requestId = failed.headers.get("x-request-id");
  expect(await failed.json()).toEqual({
    type: expect.any(String),
    title: expect.any(String),
    status: 500,
    code: "internal",
    detail: expect.stringMatching(/^Something went wrong/),
    requestId,
  });
  expect(lines).toMatchObject([
    {
      level: "info",
      requestId: refused.headers.get("x-request-id"),
      route: "/v1/projects/:project",
      status: 404,
      code: "not_found",
    },
    { level: "error", requestId, status: 500, error: "SyntaxError", frames: expect.any(Array) },
  ]);
  expect(JSON.stringify(lines)).not.toContain(SECRET);
});
