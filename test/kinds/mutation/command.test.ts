import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { finished, newUser, ROOT } from "../../support/cli.ts";
import { useService } from "../../support/service.ts";
import { buildRepository } from "../repro/repository.ts";
import { isRunning, project, sh } from "./project.ts";

function shop() {
  const user = newUser();
  cpSync(join(ROOT, "docs/examples/mutation"), user.cwd, { recursive: true });
  return user;
}

const diagnosed = (id, test = sh("grep -q 499 shipping.mjs || { echo noticed; exit 1; }")) => ({
  id,
  test,
  edits: [{ path: "shipping.mjs", find: "499", replace: "0" }],
  expect: { kind: "diagnostic", stage: "test", exitCode: 1, outputContains: "noticed" },
});

describe("with no project", () => {
  it("classifies here, and says what a filter left out", async () => {
    const { code, stdout } = await shop().run(["mutate", "plan.json", "--only", "free-*"]);
    expect(stdout).toContain("caught 1 of 1 mutant (3 more left out)");
    expect(stdout).toContain("Unsealed");
    expect(code).toBe(0);
  });

  it("records failures, and keeps a survivor in a plan that then fails", async () => {
    const user = shop();
    const draft = JSON.parse(user.read("draft.json"));
    const survivor = {
      id: "wording",
      edits: [{ path: "shipping.mjs", find: "cannot", replace: "may not" }],
    };
    user.write("draft.json", JSON.stringify({ ...draft, cases: [...draft.cases, survivor] }));
    const { code, stdout } = await user.run(["mutate", "draft.json", "--record"]);
    expect(JSON.parse(user.read("draft.json")).cases).toEqual([
      { ...draft.cases[0], expect: { failures: ["small orders pay"] } },
      { ...survivor, expect: { kind: "any-test" } },
    ]);
    expect([code, stdout]).toEqual([1, expect.stringContaining("wording: not recorded, survived")]);
    const again = await user.run(["mutate", "draft.json", "--only", "wording"]);
    expect([again.code, again.stdout]).toEqual([
      1,
      expect.stringMatching(/shipping.mjs:\d+.*\n +- .*cannot.*\n +\+ .*may not/),
    ]);
  });

  it("does not end well when it records a test that only compares the source", async () => {
    const user = shop();
    const draft = JSON.parse(user.read("draft.json"));
    user.write("copy.txt", user.read("shipping.mjs"));
    const test = sh(
      "echo 1..1; cmp -s copy.txt shipping.mjs && echo ok - it || { echo not ok - it; exit 1; }",
    );
    user.write("draft.json", JSON.stringify({ ...draft, test, report: "-" }));
    const { code, stdout } = await user.run(["mutate", "draft.json", "--record"]);
    expect([code, stdout]).toEqual([2, expect.stringContaining("The harness failed")]);
  });

  it("warns of a case that edits only a test", async () => {
    const user = shop();
    const edits = [{ path: "shipping.test.mjs", find: "499", replace: "1" }];
    const cases = [{ id: "own", edits, expect: { kind: "any-test" } }];
    user.write("p.json", JSON.stringify({ test: ["node", "--test"], cases }));
    expect((await user.run(["mutate", "p.json"])).stderr).toContain(
      'Only test files are edited by "own"',
    );
  });
});

describe("with a project", () => {
  const service = useService("embedded");

  it("joins shards of the sealed plan, and of no other, into one verdict", async () => {
    const user = shop();
    const { url, project } = await user.init(service);
    user.write("p.json", JSON.stringify({ cases: [diagnosed("a"), diagnosed("b", ["true"])] }));
    const run = (await user.run(["mutate", "p.json", "--seal-only"])).stdout.trim();
    const other = await user.run(["mutate", "plan.json", "--run", run]);
    expect([other.code, other.stderr]).toEqual([3, expect.stringContaining("not the plan")]);
    const unchanged = await user.run(["mutate", "--base", "HEAD", "--run", run], {
      cwd: buildRepository({ base: { "a.js": "" } }).root,
      env: { CATCHPROOF_URL: url, CATCHPROOF_PROJECT: project },
    });
    expect(unchanged.stderr).toContain("not the plan");

    const shard = (share) =>
      user.run(["mutate", "p.json", "--run", run, "--shard", share, "--json"]);
    const first = await shard("1/2");
    expect([first.code, first.json.state]).toEqual([0, "open"]);
    const source = user.read("shipping.mjs");
    user.write("shipping.mjs", `${source}// a later commit`);
    const moved = await shard("2/2");
    expect([moved.code, moved.stdout + moved.stderr]).toEqual([
      3,
      expect.stringContaining("not the sources"),
    ]);
    user.write("shipping.mjs", source);
    const last = await shard("2/2");
    expect([last.code, last.json.result.cases.map(({ verdict }) => verdict)]).toEqual([
      1,
      ["caught", "survived"],
    ]);
  });

  it("cleans up after Ctrl-C and records an interrupted run", async () => {
    const [user, scratch, pidFile] = [shop(), project(), join(project(), "pid")];
    await user.init(service);
    const hangs = sh(
      `grep -q 499 shipping.mjs || { sleep 600 & echo $! > ${pidFile}.new; mv ${pidFile}.new ${pidFile}; wait; }`,
    );
    user.write("p.json", JSON.stringify({ cases: [diagnosed("a"), diagnosed("b", hangs)] }));
    const child = user.start(["mutate", "p.json", "--json"], { env: { TMPDIR: scratch } });
    const ending = finished(child);
    await expect.poll(() => existsSync(pidFile), { timeout: 60_000 }).toBe(true);
    child.kill("SIGINT");
    const { code, json } = await ending;
    expect([code, json.state, json.outcome, json.result.status]).toEqual([
      130,
      "judged",
      "inconclusive",
      "interrupted",
    ]);
    expect(isRunning(Number(readFileSync(pidFile, "utf8")))).toBe(false);
    expect(readdirSync(scratch)).toEqual([]);
  });
});
