import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, it } from "vitest";
import { finished, newUser, ROOT } from "../support/cli.ts";
import { useService } from "../support/service.ts";

const service = useService("embedded");

/** A user whose line to the service can go dead, at once or after the next seal. */
async function userOf(topic, { onTestFinished }) {
  const line = { state: "up", onDropped() {} };
  const proxy = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    if (line.state === "down") {
      request.socket.destroy();
      return line.onDropped(request);
    }
    const answer = await fetch(service.url + request.url, {
      method: request.method,
      headers: { authorization: request.headers.authorization ?? "" },
      body: body.length > 0 ? body : undefined,
    });
    if (line.state === "until sealed" && request.url.includes("/receipts")) line.state = "down";
    response.writeHead(answer.status).end(await answer.text());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  const user = newUser();
  cpSync(join(ROOT, "docs/examples", topic), user.cwd, { recursive: true });
  const config = await user.init({ ...service, url: `http://127.0.0.1:${proxy.address().port}` });
  const outbox = join(user.env.XDG_CONFIG_HOME, "catchproof/outbox");
  const kept = () =>
    (existsSync(outbox) ? readdirSync(outbox) : [])
      .filter((name) => name.endsWith(".json"))
      .map((name) => join(outbox, name));
  return { ...user, line, config, outbox, kept };
}

/** Runs a command that must fail for want of the service, and gives the file that it kept. */
async function stranded(user, args, expect, options = {}) {
  const { code, stderr } = await user.run(args, options);
  expect([code, user.kept().length], stderr).toEqual([3, 1]);
  const [file] = user.kept();
  expect(stderr).toContain(file);
  expect(stderr).toContain("catchproof send");
  expect(statSync(file).mode & 0o777).toBe(0o600);
  user.line.state = "up";
  return file;
}

async function sent(user, expect, ...args) {
  const { code, stdout, json } = await user.run(["send", "--json", ...args]);
  expect([json.unsent, json.sent.length, user.kept()], stdout).toEqual([[], 1, []]);
  return { code, ...json.sent[0] };
}

const FILES = ["--plants", "plants.csv", "--items", "items.csv", "--checker", "judge"];
const GRADER = `
  const ids = require("fs").readFileSync(0, "utf8").trim().split("\\n").map((line) => JSON.parse(line).id);
  for (const id of ids.slice(Number(process.argv[1]))) console.log(JSON.stringify({ id, score: 1 }));`;
const check = (skipped, ...more) => [
  "check",
  ...FILES,
  "--format",
  "jsonl",
  ...more,
  "--",
  process.execPath,
  "-e",
  GRADER,
  String(skipped),
];

/** Seals, and writes the same score for every item. */
async function graded(user, score, ...more) {
  const { run } = (await user.run(["seal", ...FILES, "--out", "handout.jsonl", "--json", ...more]))
    .json;
  const ids = user
    .read("handout.jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).id);
  user.write("scores.csv", `id,score\n${ids.map((id) => `${id},${score}\n`).join("")}`);
  return run;
}

describe.concurrent("the service goes away after the seal", () => {
  it.for([
    { name: "check", topic: "plants", args: check(0), ends: { code: 1, outcome: "failed" } },
    {
      name: "check with a withheld plan and unanswered items",
      topic: "plants",
      args: check(3, "--withhold"),
      ends: { state: "judged" },
    },
    {
      name: "mutate",
      topic: "mutation",
      args: ["mutate", "plan.json"],
      ends: { code: 0, outcome: "passed" },
    },
    {
      name: "campaign",
      topic: "campaign",
      args: ["campaign", "scores.csv", "--plan", "plan.json"],
      ends: { state: "judged" },
    },
    {
      name: "campaign with a cell missing",
      topic: "campaign",
      args: ["campaign", "few.csv", "--plan", "plan.json"],
      ends: { code: 2, state: "judged" },
    },
  ])("$name is finished by send", async ({ topic, args, ends }, context) => {
    const user = await userOf(topic, context);
    if (topic === "campaign") {
      const [head, ...rows] = user.read("scores.csv").trim().split("\n");
      const scenarioOf = (row) => row.split(",")[0];
      user.write(
        "few.csv",
        `${[head, ...rows.filter((row) => scenarioOf(row) === scenarioOf(rows[0]))].join("\n")}\n`,
      );
    }
    user.line.state = "until sealed";
    await stranded(user, args, context.expect);
    context.expect(await sent(user, context.expect)).toMatchObject(ends);
  });

  it("repro is finished by send", async (context) => {
    const user = await userOf("repro", context);
    execFileSync(process.execPath, ["make-repository.mjs", "shop"], { cwd: user.cwd });
    user.line.state = "until sealed";
    const args =
      "repro --buggy HEAD~1 --fixed HEAD --test bug.test.mjs --quick -- node --test bug.test.mjs";
    await stranded(user, args.split(" "), context.expect, { cwd: join(user.cwd, "shop") });
    context.expect(await sent(user, context.expect)).toMatchObject({ code: 0, outcome: "passed" });
  });

  it("a kill during the retries loses nothing", async (context) => {
    const user = await userOf("plants", context);
    user.line.state = "until sealed";
    const child = user.start(check(0));
    user.line.onDropped = ({ method }) => method === "POST" && child.kill("SIGKILL");
    context.expect((await finished(child)).code).toBe(null);
    user.line.state = "up";
    context.expect(await sent(user, context.expect)).toMatchObject({ outcome: "failed" });
  });
});

describe.concurrent("a fresh submit that cannot fetch the brief", () => {
  it("signs plain numbers, which a machine with no key and no set-up can send", async (context) => {
    const { expect } = context;
    const user = await userOf("plants", context);
    const run = await graded(user, 1);
    user.line.state = "down";
    const file = await stranded(user, ["submit", run, "scores.csv"], expect);
    const elsewhere = await newUser().run(["send", file, "--json"]);
    expect([elsewhere.code, elsewhere.json.sent[0].run]).toEqual([1, run]);
    expect(await sent(user, expect)).toMatchObject({ run, outcome: "failed" });
  });

  it("keeps words as words until it knows the scale, and reveals a withheld plan", async (context) => {
    const { expect } = context;
    const user = await userOf("plants", context);
    const run = await graded(user, "pass", "--scale", "0..10", "--withhold");
    user.line.state = "down";
    await stranded(user, ["submit", run, "scores.csv"], expect);
    user.write("scores.csv", "overwritten");
    // Read on 0..1, "pass" would be a 1 out of 10, and so would catch every plant.
    expect((await sent(user, expect)).summary.figure.value).toBe(0);
  });

  it("keeps evidence whose key was revoked meanwhile, until it is signed again", async (context) => {
    const { expect } = context;
    const user = await userOf("plants", context);
    const run = await graded(user, 1);
    const added = await user.run(["keys", "add", "--scope", "submit", "--out", "ci.pem", "--json"]);
    user.line.state = "down";
    await stranded(user, ["submit", run, "scores.csv"], expect, {
      env: { CATCHPROOF_KEY: "ci.pem" },
    });
    await user.run(["keys", "revoke", added.json.id]);
    const refused = await user.run(["send"]);
    expect([refused.code, user.kept().length]).toEqual([3, 1]);
    expect(refused.stdout).toContain("--sign-again");
    expect(await sent(user, expect, "--sign-again")).toMatchObject({ run, outcome: "failed" });
  });

  it("sets aside what can never go, and names a damaged file", async (context) => {
    const { expect } = context;
    const user = await userOf("plants", context);
    const run = await graded(user, 1);
    user.line.state = "down";
    const file = await stranded(user, ["submit", run, "scores.csv"], expect);
    const text = readFileSync(file, "utf8");
    writeFileSync(join(user.outbox, "run_cut.json"), text.slice(0, 200));
    await user.run(["close", run]);
    const { code, json } = await user.run(["send", "--json"]);
    const refusals = new Map(json.unsent.map(({ error, file }) => [error.code, file]));
    expect([code, [...refusals.keys()].sort()]).toEqual([3, ["bad_file", "run_closed"]]);
    expect(readFileSync(refusals.get("run_closed"), "utf8")).toBe(text);
    expect((await user.run(["send"])).stdout).toBe("Nothing is waiting to be sent.\n");
  });
});
