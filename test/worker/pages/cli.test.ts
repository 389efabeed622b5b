import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { newUser } from "../../support/cli.ts";
import { newProject, useService } from "../../support/service.ts";
import { graded, HOSTILE, unsealed } from "./runs.ts";

const service = useService("embedded");
const runs = {};
const user = newUser();

beforeAll(async () => {
  const { client, url, project } = await newProject(service);
  Object.assign(user.env, { CATCHPROOF_URL: url, CATCHPROOF_PROJECT: project });
  const check = async (shape) => client.plants.check(graded(shape));
  runs.main = await check({ provenance: { branch: "main" } });
  runs.worse = await check({ checker: "judge@2", miss: [0, 1, 2, 3, 4, 5] });
  runs.slip = await check({ checker: "judge@3", miss: [7] });
  runs.hostile = await check({
    checker: "\u202eother",
    ids: HOSTILE,
    miss: [...HOSTILE.keys()],
    provenance: { branch: "a\nb\u001b[2J" },
  });
});

test("runs lists, filters and pages", async () => {
  const { stdout } = await user.run(["runs", "--limit", "3"]);
  expect(stdout).toMatch(/failed +\\u202eother +0\/11 known-bad plants caught +a\\nb\\u001b\[2J/);
  const [, cursor] = /--cursor (\S+)/.exec(stdout);
  expect((await user.run(["runs", "--cursor", cursor, "--json"])).json).toMatchObject({
    runs: [{ run: runs.main.run }],
    next: null,
  });
  expect((await user.run(["runs", "--checker", "judge@2", "--json"])).json.runs).toMatchObject([
    { run: runs.worse.run },
  ]);
  expect((await user.run(["runs", "--checkers"])).stdout).toMatch(
    /judge +failed .* 1 passed, 2 failed/,
  );
});

test("compare exits 1 when worse, and writes the job summary", async () => {
  const env = { GITHUB_STEP_SUMMARY: join(user.cwd, "summary.md") };
  const { code, stdout } = await user.run(["compare", runs.worse.run], { env });
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^Worse: 6 newly missed.*plant-5/s)]);
  expect(user.read("summary.md")).toContain("Comparison: worse");
  expect((await fetch(/Report: (\S+)/.exec(stdout)[1])).status).toBe(200);
});

test("compare lets a slip through, unless it is past --max-new-misses", async () => {
  const compare = (most) =>
    user.run(["compare", runs.slip.url, "--branch", "main", "--max-new-misses", most, "--json"]);
  const [allowed, refused] = await Promise.all([compare("1"), compare("0")]);
  expect([allowed.code, refused.code]).toEqual([0, 1]);
  expect(allowed.json).toMatchObject({ conclusion: "too-few", older: { run: runs.main.run } });
});

test("compare exits 2 with no shared plant or no earlier run, and 3 for a file that is no verdict", async () => {
  user.write("other.json", "[1]");
  const answers = await Promise.all(
    [[runs.main.run, runs.hostile.run], [runs.main.run], ["other.json", runs.main.run]].map(
      (args) => user.run(["compare", ...args]),
    ),
  );
  expect(answers.map(({ code }) => code)).toEqual([2, 2, 3]);
  expect(answers[1].stdout).toContain("no plants verdict before this one");
  expect(answers[2].stderr).toContain("other.json is not a verdict");
});

test("compare says that both runs failed, passes over an erased one, and replaces an old comment", async () => {
  const { client, url, project } = await newProject(service);
  const owner = newUser({ CATCHPROOF_URL: url, CATCHPROOF_PROJECT: project });
  const check = async (miss, branch) =>
    (await client.plants.check(graded({ miss, provenance: { branch } }))).run;
  const [first, erased, newer] = [
    await check([], "main"),
    await check([0, 1, 2], "main"),
    await check([0, 1, 2], "try"),
  ];
  const compare = (branch) =>
    owner.run(["compare", newer, "--branch", branch, "--markdown", "out.md", "--json"]);
  expect((await compare("main")).json.warnings).toEqual([
    expect.stringMatching(/^Both runs failed/),
  ]);
  await client.erase(erased, "a leak");
  expect((await compare("main")).json).toMatchObject({ older: { run: first }, warnings: [] });
  await compare("none");
  expect(owner.read("out.md")).toMatch(/^Nothing to compare/);
});

test("compare and report take saved results, with no project", async () => {
  const stranger = newUser();
  stranger.write("old.json", JSON.stringify(await unsealed({ ids: HOSTILE })));
  stranger.write(
    "new.json",
    `\ufeff${JSON.stringify(await unsealed({ ids: HOSTILE, miss: [7, 8] }))}`,
  );
  const { code, stdout } = await stranger.run(["compare", "old.json", "new.json"]);
  expect([code, stdout]).toEqual([0, expect.stringContaining("line\\nbreak\\u001b[31m")]);
  await stranger.run(["report", "new.json"]);
  expect(stranger.read("report.html")).toContain("Unsealed: nothing shows");
});

test("a saved verdict is taken as it stands now, or with a warning that it may not", async () => {
  const { client, url, project } = await newProject(service);
  const owner = newUser({ CATCHPROOF_URL: url, CATCHPROOF_PROJECT: project });
  const stranger = newUser();
  const [older, newer] = [await client.plants.check(graded()), await client.plants.check(graded())];
  for (const each of [owner, stranger]) {
    each.write("old.json", JSON.stringify(older));
    each.write("new.json", JSON.stringify(newer));
  }
  const compare = ["compare", "old.json", "new.json"];
  expect(await owner.run(compare)).toMatchObject({ code: 0, stderr: "" });
  await client.withdraw(newer.run, "a mistake");
  expect((await owner.run(compare)).code).toBe(2);
  // As saved before the project moved here.
  owner.write("new.json", JSON.stringify(newer).replaceAll(url, "https://old.example"));
  expect((await owner.run(compare)).code).toBe(2);
  await owner.run(["report", "new.json", "--out", "badge.svg"]);
  expect(owner.read("badge.svg")).toContain("withdrawn");
  expect((await stranger.run(compare)).stderr).toMatch(/new.json shows run_\w+ as it stood when/);
  await client.erase(newer.run, "a leak");
  expect((await owner.run(compare)).stderr).toMatch(/erased/);
});

test("report saves the forms that the service serves", async () => {
  const { url, run } = runs.worse;
  await Promise.all(
    ["md", "csv", "svg"].map(async (form) => {
      expect((await user.run(["report", run, "--out", `out.${form}`])).code).toBe(0);
      expect(user.read(`out.${form}`)).toBe(await (await fetch(`${url}.${form}`)).text());
    }),
  );
  expect((await user.run(["report", run, "--out", "out.pdf"])).stderr).toContain("--format");
});

test("compare takes no baseline that failed on a small part of its plan", async () => {
  const { client, url, project } = await newProject(service);
  const owner = newUser({ CATCHPROOF_URL: url, CATCHPROOF_PROJECT: project });
  const check = async (shape, branch) =>
    (await client.plants.check(graded({ ...shape, provenance: { branch } }))).run;
  await check({ miss: [0] }, "main");
  const part = await check({ miss: [0], abstain: [2, 3, 4, 5, 6, 7, 8, 9] }, "main");
  const newer = await check({ miss: [0, 2, 3, 4, 5, 6, 7, 8] }, "try");
  expect((await owner.run(["compare", newer, "--branch", "main"])).code).toBe(1);
  expect(await owner.run(["compare", part, newer])).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("covers too little"),
  });
});

test("compare holds an uncommitted edit to its branch, and not to an old experiment", async () => {
  const { client, url, project } = await newProject(service);
  const owner = newUser({ CATCHPROOF_URL: url, CATCHPROOF_PROJECT: project });
  const check = async (miss, branch) =>
    (await client.plants.check(graded({ miss, provenance: { branch } }))).run;
  await check([0], "trunk-dirty");
  const [committed, edited] = [await check([], "trunk"), await check([0], "trunk-dirty")];
  expect((await owner.run(["compare", edited, "--json"])).json.older.run).toBe(committed);
  expect((await owner.run(["verdict", edited])).stdout).toContain("Branch: trunk-dirty, since");
});
