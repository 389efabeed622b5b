import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { generateKey } from "../../core/crypto/keys.ts";
import { createApp } from "../../worker/app.ts";
import { newUser } from "../support/cli.ts";
import { newProject, useService } from "../support/service.ts";

const service = useService("embedded");

async function doctor(user, args = [], env = {}) {
  const { code, json } = await user.run(["doctor", "--json", ...args], { env });
  expect(json.ready).toBe(code === 0);
  const faults = json.checks.filter(({ status }) => status !== "passed");
  return {
    code,
    names: json.checks.map(({ name }) => name),
    faults: faults.map(({ name, status, detail }) => `${status} ${name}: ${detail}`).join("\n"),
  };
}

async function listen(handler) {
  const server = createServer(getRequestListener(handler, { overrideGlobalObjects: false }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

const finds = (code, fault) => ({ code, faults: expect.stringMatching(fault) });

describe("a runner's set-up", () => {
  let project = {};
  let variables = {};
  beforeAll(async () => {
    project = await newProject(service);
    variables = {
      CATCHPROOF_URL: project.url,
      CATCHPROOF_PROJECT: project.project,
      CATCHPROOF_LOG_KEY: project.logKey,
    };
  });

  it("is ready after init, logs nothing, and notices a key that others can read", async () => {
    const user = newUser();
    const { keyFile, project: name } = await user.init(service);
    const report = await doctor(user, [], { CATCHPROOF_ADMIN_TOKEN: service.adminToken });
    expect(report).toMatchObject({ code: 0, faults: "" });
    expect(report.names.join()).toBe(
      "node,git,folder,outbox,settings,service,clock,classifiers,admin token,project,log,key",
    );
    chmodSync(keyFile, 0o644);
    const { code, stdout } = await user.run(["doctor"]);
    expect(stdout).toMatch(/^warning +key +Other users can read .*\n\nReady, with 1 warning\.$/m);
    expect(code).toBe(0);
    const checkpoint = await fetch(`${service.url}/v1/projects/${name}/log/checkpoint`);
    expect((await checkpoint.text()).split("\n")[1]).toBe("2");
  });

  it("fails with no project, an unknown one, or another log's key", async () => {
    expect(await doctor(newUser())).toMatchObject(finds(1, /^failed settings: No project/));
    expect(await doctor(newUser(variables), [], { CATCHPROOF_PROJECT: "absent" })).toMatchObject(
      finds(1, /^failed project: There is no such project/),
    );
    const { logKey } = await newProject(service);
    expect(await doctor(newUser(variables), [], { CATCHPROOF_LOG_KEY: logKey })).toMatchObject(
      finds(1, /^failed (log|project): The log key is for/),
    );
  });

  it("holds a job's key to the scopes that the job should have", async () => {
    const withKey = (key, ...args) => doctor(newUser({ ...variables, CATCHPROOF_KEY: key }), args);
    const grader = await project.withKey(["submit"]);
    expect(await withKey(grader.key, "--scope", "submit")).toMatchObject({ code: 0, faults: "" });
    expect(await withKey(grader.key, "--scope", "seal")).toMatchObject(finds(1, /lacks seal/));
    expect(await withKey(project.key, "--scope", "submit")).toMatchObject(
      finds(1, /should not hold admin, seal, decide/),
    );
    expect(await withKey("", "--scope", "submit")).toMatchObject(finds(1, /There is no key/));
    expect(await withKey("")).toMatchObject(finds(0, /^warning key: This machine can only read/));
    expect(await withKey((await generateKey()).privateKey)).toMatchObject(finds(1, /has no key/));
    await project.client.keys.revoke(grader.id);
    expect(await withKey(grader.key)).toMatchObject(finds(1, /was revoked/));
  });

  it("tells an admin that the project has moved away", async () => {
    const moved = await newProject(service);
    const successor = (await generateKey()).publicKey;
    await moved.session.send(await moved.session.sign("freeze", { successor }));
    const report = await doctor(newUser(variables), [], {
      CATCHPROOF_PROJECT: moved.project,
      CATCHPROOF_LOG_KEY: moved.logKey,
      CATCHPROOF_KEY: moved.key,
    });
    expect(report).toMatchObject(finds(1, /^failed key: .*has moved/));
  });

  it("does not vouch for scopes that a private project hides", async () => {
    const hidden = await newProject(service, { visibility: "private" });
    const as = async (scopes, ...args) =>
      doctor(newUser(variables), args, {
        CATCHPROOF_PROJECT: hidden.project,
        CATCHPROOF_LOG_KEY: hidden.logKey,
        CATCHPROOF_KEY: (await hidden.withKey(scopes)).key,
      });
    expect(await as(["seal"])).toMatchObject({ code: 0, faults: "" });
    expect(await as(["seal"], "--scope", "seal")).toMatchObject(finds(1, /with the scope read/));
    expect(await as(["seal", "read"], "--scope", "seal")).toMatchObject({ code: 0, faults: "" });
  });
});

describe("a deployment", () => {
  const examine = (url, env) => doctor(newUser(env), ["--url", url]);

  it("fails with the wrong admin token", async () => {
    expect(await examine(service.url, { CATCHPROOF_ADMIN_TOKEN: "wrong" })).toMatchObject(
      finds(1, /^failed admin token/),
    );
  });

  it("names the secrets that are missing", async () => {
    const log = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => log.mockRestore());
    expect(await examine(await listen(createApp({}).fetch))).toMatchObject(
      finds(1, /^failed service: .*CATCHPROOF_SIGNING_KEY/),
    );
  });

  it("does not take another service, or another path, for Catchproof", async () => {
    expect(await examine(`${service.url}/p/absent/page`)).toMatchObject(
      finds(1, /Is its path right/),
    );
    expect(await examine(await listen(() => Response.json({})))).toMatchObject(
      finds(1, /not as a Catchproof service does/),
    );
  });

  it("notices a classifier that differs, and a clock that is off", async () => {
    const url = await listen(async (request) => {
      const { method } = request;
      const body = method === "POST" ? await request.text() : undefined;
      const real = await fetch(service.url + new URL(request.url).pathname, { method, body });
      return new Response((await real.text()).replace('"outcome":"passed"', '"outcome":"failed"'), {
        headers: { date: new Date(0).toUTCString() },
      });
    });
    expect(await examine(url)).toMatchObject(
      finds(1, /^warning clock: .*\nfailed classifiers: It judges a sample plants run differently/),
    );
  });
});
