import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { COMMANDS } from "../../cli/parsing/commands.ts";
import { finished, newUser, printed, ROOT } from "../support/cli.ts";
import { useService } from "../support/service.ts";

const service = useService("embedded");
const example = (name) => join(ROOT, "docs/examples/plants", name);
const INPUTS = ["--plants", example("plants.csv"), "--items", example("items.csv")];

describe("the command line", () => {
  it("has a module with help for every command, and no other", async () => {
    expect(readdirSync(join(ROOT, "cli/commands")).sort()).toEqual(
      [...COMMANDS.keys()].map((name) => `${name}.ts`).sort(),
    );
    for (const name of COMMANDS.keys()) {
      const { default: module } = await import(`../../cli/commands/${name}.ts`);
      for (const command of "options" in module ? [module] : Object.values(module))
        expect(command.description, name).toMatch(/\w/);
    }
    expect((await newUser().run(["share", "run", "--help"])).stdout).toMatch(
      /^Usage: catchproof share run RUN/,
    );
  });

  it.each([
    [["verfy"], /Did you mean verify\?/],
    [["verify", "x", "--logkey", "k"], /Did you mean --log-key\?/],
    [["verify", "x", "--min-rate", "95"], /from 0 to 1, such as 0\.9 or 90%/],
    [["verify", "x", "--log-key", "catchproof.json"], /catchproof\.json: there is no such file/],
    [["submit", "scores.csv"], /Usage: catchproof submit RUN FILE/],
    [
      ["score", ...INPUTS, "--results", example("plants.csv"), "--threshold", "4"],
      /--scale 1\.\.5/,
    ],
    [["keys", "revoke", "grading-job"], /catchproof keys list/],
    [["share", "revoke", "badge"], /catchproof share list/],
    [["init", "--url", "http://127.0.0.1:1", "--project", "My Bot"], /--project takes/],
    [["verify", "http://127.0.0.1:1/p/mine"], /catchproof audit/],
    [["verify", example("items.csv")], /is not a bundle/],
    [["keys"], /keys add, keys list/],
    [["verdict", "latest"], /is not a run/],
    [["verdict", `run_${"0".repeat(20)}`], /catchproof init/],
    [["init", "--url", "http://127.0.0.1:1", "--project", "p"], /CATCHPROOF_ADMIN_TOKEN/],
  ])("explains %j, and exits 3", async (args, message) => {
    const { code, stderr, json } = await newUser().run([...args, "--json"]);
    expect([code, stderr, json.error.message]).toEqual([
      3,
      expect.stringMatching(message),
      expect.stringMatching(message),
    ]);
  });
});

it("names the mistake in a service's address, a key's path or a run that has ended", async () => {
  const user = newUser();
  await expect(user.init({ ...service, url: `${service.url}/p/mine` })).rejects.toThrow(
    /without the path of a page/,
  );
  await user.init(service);
  const errorOf = async (args, env) => (await user.run(args, { env })).stderr;
  expect(await errorOf(["export", "--to", service.url])).toMatch(/--to must be another/);
  const seal = ["seal", ...INPUTS, "--checker", "c", "--out", "h.csv", "--json"];
  expect(await errorOf(seal, { CATCHPROOF_KEY: "job.pem" })).toMatch(/job\.pem: there is no such/);
  expect(await errorOf(seal, { CATCHPROOF_KEY: "damaged/key" })).not.toContain("damaged");

  const { run } = (await user.run(seal)).json;
  await user.run(["close", run]);
  user.write("late.csv", `id,score\n${/i_\w+/.exec(user.read("h.csv"))[0]},1\n`);
  expect(await errorOf(["submit", run, "late.csv"])).toMatch(/closed.*catchproof verdict/s);
});

it("tells a colleague with no key what opens a private project", async () => {
  const [owner, colleague] = [newUser(), newUser()];
  await owner.init(service, "--private");
  colleague.write("catchproof.json", owner.read("catchproof.json"));
  expect((await colleague.run(["runs"])).stderr).toMatch(/CATCHPROOF_KEY.*CATCHPROOF_TOKEN/);
});

it("keeps the private key out of the working copy, and adds, lists and revokes keys", async () => {
  const user = newUser();
  const { keyFile, keyId } = await user.init(service);
  expect(Object.keys(JSON.parse(user.read("catchproof.json")))).toEqual([
    "url",
    "project",
    "logKey",
  ]);
  expect([readdirSync(user.cwd), statSync(keyFile).mode & 0o777]).toEqual([
    ["catchproof.json"],
    0o600,
  ]);
  await expect(user.init(service)).rejects.toThrow(/--force/);

  const added = (await user.run(["keys", "add", "--scope", "seal,submit", "--json"])).json;
  const seal = () =>
    user.run(["seal", ...INPUTS, "--checker", "c", "--out", "h.csv"], {
      env: { CATCHPROOF_KEY: added.privateKey },
    });
  expect((await seal()).code).toBe(0);
  expect((await user.run(["keys", "revoke", added.id])).code).toBe(0);
  expect(await seal()).toMatchObject({ code: 3, stderr: expect.stringMatching(/revoked/) });
  expect((await user.run(["keys", "list"])).stdout).toMatch(
    new RegExp(`${keyId} +active.*\\n${added.id} +revoked +seal,submit`),
  );
});

it("lets a stranger verify a run from its file or its URL, and only with a key", async () => {
  const [owner, stranger] = [newUser(), newUser()];
  const { logKey } = await owner.init(service);
  const { run } = (
    await owner.run([
      "seal",
      ...INPUTS,
      "--checker",
      "c",
      "--out",
      "handout.csv",
      "--withhold",
      "--json",
    ])
  ).json;
  const closed = await owner.run(["close", run, "--json"]);
  expect([closed.code, closed.json.outcome]).toEqual([2, "inconclusive"]);
  expect((await stranger.run(["verdict", closed.json.url])).code).toBe(2);
  await stranger.run(["bundle", closed.json.url, "--out", "b.json"]);
  stranger.write(
    "saved.json",
    `\ufeff${JSON.stringify(JSON.parse(stranger.read("b.json")), null, 2).replaceAll("\n", "\r\n")}`,
  );
  stranger.write("cut.json", stranger.read("b.json").slice(0, 500));

  const exitOf = async (...args) => (await stranger.run(["verify", ...args])).code;
  const key = ["--log-key", logKey];
  expect(await exitOf("saved.json", ...key, "--handout", join(owner.cwd, "handout.csv"))).toBe(0);
  expect(await exitOf(closed.json.url, "--log-key", join(owner.cwd, "catchproof.json"))).toBe(0);
  expect(await exitOf(closed.json.url)).toBe(1);
  expect(await exitOf("b.json", ...key, "--require", "passed")).toBe(1);
  expect(await exitOf("cut.json", ...key)).toBe(1);
  expect(await exitOf("absent.json", ...key)).toBe(3);
});

it("tells the whole story with no set-up", async () => {
  const { code, json } = await newUser().run(["demo", "--json"]);
  expect([
    code,
    ...json.verdicts.map(({ outcome }) => outcome),
    json.genuine.valid,
    json.forged.valid,
  ]).toEqual([0, "failed", "passed", true, false]);
});

it("serves until it is interrupted, and says when its port is taken", async () => {
  const user = newUser();
  const server = user.start(["serve", "--port", "0", "--data", "data"]);
  const ended = finished(server);
  const [url, port] = await printed(server, /http:\/\/127\.0\.0\.1:(\d+)/);
  await user.init({ url, adminToken: user.read("data/admin-token").trim() });
  expect(await user.run(["serve", "--port", port, "--data", "other"])).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/port is in use/),
  });
  server.kill("SIGINT");
  expect((await ended).code).toBe(0);
  expect((await user.run(["serve"], { env: { PORT: "http" } })).stderr).toMatch(/PORT must be/);
});

it("npm start runs the example on workerd once, and keeps it across a restart", async () => {
  const user = newUser({ PORT: "0" });
  async function start() {
    const server = spawn(process.execPath, [join(ROOT, "scripts/start.mjs")], {
      cwd: user.cwd,
      env: user.env,
    });
    onTestFinished(() => server.kill());
    const { 1: url, input } = await printed(server, /serving at (\S+)[\s\S]*--project NAME/);
    const { runs } = await (await fetch(`${url}/v1/projects/example/runs`)).json();
    server.kill("SIGINT");
    await once(server, "exit");
    return { input, runs: runs.map(({ checker, outcome }) => `${checker} ${outcome}`) };
  }
  const runs = ["content-check passed", "format-gate failed"];
  expect(await start()).toEqual({
    input: expect.stringMatching(/FAILED[\s\S]*\/runs\/run_[\s\S]*PASSED/),
    runs,
  });
  expect(await start()).toEqual({ input: expect.not.stringContaining("FAILED"), runs });
});
