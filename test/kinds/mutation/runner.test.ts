import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { contents, mutate, project, sh } from "./project.ts";

// A shell script stands in for a test framework here; test/real-tools has the real ones.
const files = {
  value: "good",
  "test.sh":
    'echo 1..1; if [ "$(cat value)" = good ]; then echo "ok 1 - value"; else echo "not ok 1 - value"; exit 1; fi',
};
const mutant = (id, changes) => ({
  id,
  edits: [{ path: "value", find: "good", replace: id }],
  expect: { failures: ["value"] },
  ...changes,
});
const plan = (settings, ...cases) => ({
  test: ["sh", "test.sh"],
  report: "-",
  ...settings,
  cases: cases.length > 0 ? cases : [mutant("a"), mutant("b")],
});
function journal() {
  const file = join(project({ notes: "" }), "notes");
  return {
    note: (words) => `echo ${words} >> ${file}`,
    read: () => readFileSync(file, "utf8").trim().split("\n"),
  };
}
afterEach(() => vi.unstubAllEnvs());

it("runs the baseline, each catch twice and the baseline again, and leaves no trace", async () => {
  const [root, { note, read }, places] = [project(files), journal(), journal()];
  const before = contents(root);
  const { outcome } = await mutate(
    root,
    plan({
      setup: sh(`test ! -e litter && touch litter && ${places.note("$PWD")}`),
      build: sh(note("build $(cat value)")),
      teardown: sh(note("teardown")),
    }),
  );
  expect(outcome).toBe("passed");
  // The test has not passed since the first edit, which earns the second a run with no edit.
  expect(read()).toEqual(
    ["good", "good", "a", "a", "b", "b", "good", "good"].flatMap((value) => [
      `build ${value}`,
      "teardown",
    ]),
  );
  expect(contents(root)).toEqual(before);
  expect(places.read().filter(existsSync)).toEqual([]);
});

it("runs jobs at once, each in its own copy", async () => {
  const meeting = project();
  const meet = `touch ${meeting}/$(cat value); until [ -e ${meeting}/a -a -e ${meeting}/b ]; do sleep 0.05; done`;
  const build = sh(`grep -q good value || { ${meet}; }`);
  expect(
    (await mutate(project(files), plan({ build, timeoutSeconds: 30 }), { jobs: 2 })).outcome,
  ).toBe("passed");
});

it("exposes a flaky test by repeating the baseline", async () => {
  const seen = join(project(), "seen");
  const test = sh(`[ -e ${seen} ] && echo flaky > value; touch ${seen}; sh test.sh`);
  const { verdicts, result } = await mutate(project(files), plan({ test, baselineRuns: 3 }));
  expect(verdicts).toEqual({ a: "not-run", b: "not-run" });
  expect(result.failures).toEqual([
    { kind: "baseline", message: expect.stringContaining("flaky"), affected: ["a", "b"] },
  ]);
});

it("runs the baseline twice before any edit, unless it is told otherwise", async () => {
  const seen = join(project(), "seen");
  const test = sh(`[ -e ${seen} ] && echo flaky > value; touch ${seen}; sh test.sh`);
  const { result } = await mutate(project(files), plan({ test }));
  expect(result.failures[0].message).toContain("in another run");
});

it.each([
  ["a missing program", { test: ["no-such-program"] }],
  ["a failing setup", { setup: ["false"] }],
  ["a teardown that fails after an edit", { teardown: sh("grep -q good value") }],
  ["a report that is never written", { report: "out.tap" }],
  [
    "a report left by the build",
    {
      build: sh("sh test.sh > out.tap; true"),
      test: sh("grep -q good value && sh test.sh > out.tap"),
      report: "out.tap",
    },
  ],
  [
    "an unfinished report",
    {
      test: sh(
        "grep -q good value && exec sh test.sh; printf '1..2\\nnot ok 1 - value\\n'; exit 1",
      ),
    },
  ],
  ["a directory outside the project", { cwd: ".." }],
])("is inconclusive with %s", async (_, settings) => {
  const { outcome, verdicts } = await mutate(project(files), plan(settings));
  expect([outcome, verdicts.a]).toEqual(["inconclusive", "infrastructure-error"]);
});

it("notices a build that undoes the edit", async () => {
  const { verdicts } = await mutate(project(files), plan({ build: sh("printf good > value") }));
  expect(verdicts.a).toBe("invalid-mutation");
});

it("proves diagnostics, build rejections and crashes, with no output in the evidence", async () => {
  vi.stubEnv("TOKEN", "hunter2");
  const unless = (action) =>
    sh(`echo "$TOKEN"; grep -q good value || { echo "bad $TOKEN" >&2; ${action}; }`);
  const { result, evidence } = await mutate(
    project(files),
    plan(
      {},
      mutant("a", {
        test: unless("exit 2"),
        expect: { kind: "diagnostic", stage: "test", exitCode: 2, outputContains: "bad" },
      }),
      mutant("b", {
        build: unless("exit 3"),
        expect: { kind: "build-rejection", exitCode: 3, outputContains: "bad" },
      }),
      mutant("c", {
        test: unless("kill -KILL $$"),
        expect: { kind: "crash", signal: 9, probe: "bad" },
      }),
    ),
  );
  expect(result.cases.map(({ detection }) => detection)).toEqual([
    "generic-diagnostic",
    "expected-build-rejection",
    "explicit-crash",
  ]);
  expect(JSON.stringify(evidence)).not.toContain("hunter2");
});

it("replays a failure with the seed that it printed", async () => {
  const replayed = (id, script) =>
    mutant(id, {
      replay: { command: [...sh(script), "{token}"], generator: "sh", tokenPattern: "seed (\\d+)" },
      expect: { failures: ["value"], replayRequired: true },
    });
  const { verdicts } = await mutate(
    project(files),
    plan(
      { test: sh("echo seed $$ >&2; sh test.sh") },
      replayed("same", "echo seed $0 >&2; sh test.sh"),
      replayed("ignores-seed", "echo seed 1$0 >&2; sh test.sh"),
      replayed(
        "passes",
        "echo seed $0 >&2; printf good > other; sed s/cat.value/cat\\ other/ test.sh | sh",
      ),
    ),
  );
  expect(verdicts).toEqual({
    same: "caught",
    "ignores-seed": "wrong-failure",
    passes: "wrong-failure",
  });
});

it("tears down and answers every case when interrupted", async () => {
  const [{ note, read }, stop] = [journal(), new AbortController()];
  const settings = {
    build: sh(`grep -qx b value || exit 0; ${note("waiting")}; sleep 600`),
    teardown: sh(note("$(cat value)")),
  };
  const running = mutate(project(files), plan(settings, mutant("a"), mutant("b"), mutant("c")), {
    signal: stop.signal,
  });
  await expect.poll(read, { timeout: 60_000 }).toContain("waiting");
  stop.abort();
  const { verdicts, result } = await running;
  expect([result.status, verdicts]).toEqual([
    "interrupted",
    { a: "caught", b: "not-run", c: "not-run" },
  ]);
  expect(read()).toEqual(["good", "good", "a", "a", "waiting", "b"]);
});

it("does not count a mutant that never compiled, though the test imports it as it runs", async () => {
  const root = project({
    "double.mjs": "export default (x) => x * 2;",
    "check.mjs": `import assert from "node:assert";
import { test } from "node:test";
test("value", async () => assert.equal((await import("./double.mjs")).default(2), 4));`,
  });
  const becomes = (id, replace) =>
    mutant(id, { edits: [{ path: "double.mjs", find: "* 2", replace }] });
  const test = [process.execPath, "--test-reporter=tap", "check.mjs"];
  const cases = [becomes("broken", "*"), becomes("wrong", "* 3")];
  const { verdicts } = await mutate(root, plan({ test }, ...cases));
  expect(verdicts).toEqual({ broken: "infrastructure-error", wrong: "caught" });
});
