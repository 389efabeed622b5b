import { describe, expect, it } from "vitest";
import { classifyMutation } from "../../../core/kinds/mutation/classify.ts";
import { classifyCase } from "../../../core/kinds/mutation/classify-case.ts";
import { mutationKind } from "../../../core/kinds/mutation/kind.ts";
import { MutationEvidence, MutationPlan } from "../../../schemas/mutation.ts";
import {
  definition,
  EXPECT,
  edit,
  evidence,
  exit,
  signal,
  stage,
  tested,
  witnessed,
} from "./builders.ts";

const baseline = (changes) => ({
  baseline: { kind: "passed", passedIds: ["a", "b", "c"], ...changes },
});
const green = (changes) => tested({ failedIds: [], ...changes }, exit(0));
const ruling = (given, stages, changes) => {
  const { verdict, gate } = classifyCase(given, evidence(stages, { ...baseline(), ...changes }));
  return `${gate}: ${verdict}`;
};

describe("a declared failure", () => {
  const named = definition();
  const diagnosed = definition({ expect: EXPECT.diagnostic });
  const crashing = definition({ expect: EXPECT.crash });
  const printed = baseline({ witnesses: ["leak"] });
  const noisy = [witnessed("test", exit(2))];

  it.each([
    ["repeated", named, [tested()], { repeat: [tested()] }, "expectation: caught"],
    [
      "with a test gone",
      named,
      [tested({ executedIds: ["a", "b"] })],
      {},
      "missing-tests: infrastructure-error",
    ],
    [
      "absent, with a test gone",
      named,
      [green({ executedIds: ["a", "b"] })],
      {},
      "missing-tests: infrastructure-error",
    ],
    [
      "of a test that never passed",
      named,
      [tested()],
      baseline({ passedIds: ["c"] }),
      "missing-tests: infrastructure-error",
    ],
    ["that passes next time", named, [tested()], { repeat: [green()] }, "repeat: wrong-failure"],
    [
      "that differs next time",
      named,
      [tested()],
      { repeat: [tested({ failedIds: ["a"] })] },
      "repeat: wrong-failure",
    ],
    ["with a new witness", diagnosed, noisy, { repeat: noisy }, "expectation: caught"],
    ["with the baseline's witness", diagnosed, noisy, printed, "common-witness: wrong-failure"],
    [
      "with a probe on the way",
      crashing,
      [witnessed("test", signal(6))],
      printed,
      "expectation: caught",
    ],
  ])("%s", (_, given, stages, changes, expected) => {
    expect(ruling(given, stages, changes)).toBe(expected);
  });
});

const generated = (changes) =>
  definition({ expect: { kind: "any-test" }, report: "-", ...changes });
const partial = { executedIds: ["a"], wantedIds: ["a"] };
const unloaded = { executedIds: ["a", "b"], setupErrors: ["c.js did not load"] };

describe("a mutant that names no test", () => {
  it.each([
    ["a test fails", [tested()], {}, "caught"],
    ["a test fails in a partial run", [tested({ ...partial, failedIds: ["a"] })], {}, "caught"],
    ["all pass", [green()], {}, "survived"],
    ["all that reach it pass", [green(partial)], baseline({ reachingIds: ["a"] }), "survived"],
    ["none reaches it", [], baseline({ reachingIds: [] }), "survived"],
    ["nothing was run", [], {}, "infrastructure-error"],
    ["only some were run", [green(partial)], {}, "uncovered"],
    ["the baseline lists no test", [green()], baseline({ passedIds: [] }), "uncovered"],
    ["a test is gone", [tested({ executedIds: ["a", "b"] })], {}, "wrong-failure"],
    ["a file does not load", [tested(unloaded)], {}, "unexpected-build-failure"],
    ["only a new test fails", [tested()], baseline({ passedIds: ["c"] }), "wrong-failure"],
    ["the report is cut short", [{ ...tested(), truncated: true }], {}, "wrong-failure"],
    ["all pass, and the command fails", [tested({ failedIds: [] })], {}, "uncovered"],
    ["a failure exits 0", [tested({}, exit(0))], {}, "uncovered"],
    ["a test is gone, and the rest pass", [green({ executedIds: ["a", "b"] })], {}, "uncovered"],
    ["a broken hook exits 0", [green({ setupErrors: ["a hook"] })], {}, "uncovered"],
    [
      "another test fails next time",
      [tested()],
      { repeat: [tested({ failedIds: ["c"] })] },
      "wrong-failure",
    ],
  ])("%s", (_, stages, changes, verdict) => {
    expect(ruling(generated(), stages, changes).split(": ")[1]).toBe(verdict);
  });

  it.each([
    [exit(1), "caught", "exit-code"],
    [exit(0), "survived", null],
    [signal(9), "wrong-failure", null],
  ])("with no report, ending in %j", (outcome, verdict, detection) => {
    const judged = classifyCase(
      generated({ report: undefined }),
      evidence([stage("test", outcome)]),
    );
    expect(judged).toMatchObject({ verdict, detection });
  });
});

function classify(answers, settings, failures = []) {
  const cases = answers.map((one, at) => ({ id: `m${at}`, evidence: one }));
  return classifyMutation(
    MutationPlan.parse({ cases: cases.map(({ id }) => generated({ id })), ...settings }),
    MutationEvidence.parse({ cases, failures }),
  );
}
const caught = evidence([tested()], baseline());
const survived = evidence([green()], baseline());
const late = evidence([stage("test", { kind: "timeout" })], baseline());

it("calls a pass partial if a changed file has no parser", () => {
  const change = (unparsed) => ({ base: "b", maxSurvivors: 0, excuses: [], unparsed });
  const isPartial = (unparsed) =>
    mutationKind.isPartial(classify([caught], { change: change(unparsed) }).result);
  expect([isPartial([]), isPartial(["App.vue"])]).toEqual([false, true]);
});

describe("a run of generated mutants", () => {
  const change = (maxSurvivors) => ({ base: "b", maxSurvivors, excuses: [], unparsed: [] });
  it.each([
    ["all caught", [caught], 0, "passed"],
    ["one survivor", [caught, survived], 0, "failed"],
    ["one survivor allowed", [caught, survived], 1, "passed"],
    ["one timed out", [caught, late], 0, "passed"],
    ["one broke the tests", [caught, evidence([tested(unloaded)], baseline())], 0, "passed"],
    [
      "one renamed a test",
      [caught, evidence([green({ executedIds: ["a", "b", "d"] })], baseline())],
      0,
      "inconclusive",
    ],
    ["none decided", [late], 0, "inconclusive"],
    ["one flaky", [caught, { ...caught, repeat: [green()] }], 0, "inconclusive"],
    ["a red baseline", [survived, evidence([], baseline({ kind: "failed" }))], 0, "inconclusive"],
    ["nothing to mutate", [], 0, "measured"],
  ])("%s", (_, answers, most, outcome) => {
    expect(classify(answers, { change: change(most) }).outcome).toBe(outcome);
  });

  it("is held to every case when the plan was written by hand", () => {
    expect(classify([caught, late]).outcome).toBe("failed");
  });
});

it.each([
  ["a", "a", "a", "passed"],
  [undefined, "a", "b", "inconclusive"],
  ["b", "a", "a", "inconclusive"],
])("sealed for the sources %s, and run on %s and %s", (sealed, one, other, outcome) => {
  const answers = [one, other].map((digit) => ({ ...caught, sources: digit.repeat(64) }));
  expect(classify(answers, { sources: sealed?.repeat(64) }).outcome).toBe(outcome);
});

it("places each sort of edit from the plan alone", () => {
  const diff =
    "diff --git a/p.js b/p.js\n--- a/p.js\n+++ b/p.js\n@@ -7,3 +7,3 @@\n same\n-old\n+new\n same\n";
  const long = "x".repeat(5000);
  const edits = [
    { kind: "patch", diff },
    { kind: "create", path: "c.js", content: "new" },
    { ...edit, line: 3, find: `${long}<${long}`, replace: `${long}>${long}` },
  ];
  const cases = edits.map((one, at) => generated({ id: `m${at}`, edits: [one] }));
  const [patched, created, replaced] = classify([survived, survived, survived], { cases }).result
    .cases;
  expect(patched.differences).toEqual([{ path: "p.js", line: 8, before: "old", after: "new" }]);
  expect([created.path, created.line, replaced.line]).toEqual(["c.js", 1, 3]);
  expect(replaced.differences[0].after).toMatch(/^…x{100}>x{1,500}…$/);
});

it("calls a pass partial if the budget skipped a line", () => {
  const change = { base: "b", maxSurvivors: 0, excuses: [], unparsed: [], skipsLines: true };
  expect(mutationKind.isPartial(classify([caught], { change }).result)).toBe(true);
});
