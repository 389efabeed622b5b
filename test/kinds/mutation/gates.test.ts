import { describe, expect, it } from "vitest";
import { classifyCase } from "../../../core/kinds/mutation/classify-case.ts";
import {
  control,
  definition,
  EXPECT,
  edit,
  evidence,
  exit,
  replayed,
  selection,
  signal,
  stage,
  tested,
  unedited,
  witnessed,
} from "./builders.ts";

/** Each row is a definition and its evidence, and each must get this verdict from this gate. */
function rows(gate, verdict, table, detection = null) {
  describe(`${gate}: ${detection ?? verdict}`, () => {
    for (const [name, [given, observed]] of Object.entries(table)) {
      it(name, () => {
        expect(classifyCase(given, observed)).toMatchObject({ gate, verdict, detection });
      });
    }
  });
}

const named = definition();
const expecting = (expectation, changes = {}) =>
  definition({ expect: { ...expectation, ...changes } });
const building = (expectation = EXPECT.named) =>
  definition({ build: ["make"], expect: expectation });
const beside = (...stages) => evidence([tested(), ...stages]);
const timeout = { kind: "timeout" };
const cancelled = { kind: "cancelled" };

rows("definition", "infrastructure-error", {
  "blank description": [definition({ description: " \n" }), evidence()],
  "mutant with no edit": [definition({ edits: [] }), evidence()],
  "control with an edit": [control({ edits: [edit] }), unedited()],
  "no test command": [definition({ test: [] }), evidence()],
  "no build command": [expecting(EXPECT.rejection), evidence([witnessed("build", exit(2))])],
  "empty find": [definition({ edits: [{ ...edit, find: "" }] }), evidence()],
  "find equals replace": [definition({ edits: [{ ...edit, replace: "<" }] }), evidence()],
  "count of zero": [definition({ edits: [{ ...edit, count: 0 }] }), evidence()],
  "no failures": [expecting(EXPECT.named, { failures: [] }), evidence()],
  "empty test id": [expecting(EXPECT.named, { failures: ["a", ""] }), evidence()],
  "exit code zero": [expecting(EXPECT.named, { exitCode: 0 }), evidence()],
  "signal zero": [expecting(EXPECT.crash, { signal: 0 }), evidence()],
  "empty witness": [expecting(EXPECT.diagnostic, { outputContains: "" }), evidence()],
  "empty probe": [expecting(EXPECT.crash, { probe: "" }), evidence()],
  "misspelt field": [expecting(EXPECT.named, { replayRequierd: true }), evidence()],
  "not an object": [null, evidence()],
});

rows("soundness", "infrastructure-error", {
  "infrastructure error": [named, evidence(undefined, { infrastructureErrors: [""] })],
  "cleanup error": [named, evidence(undefined, { cleanupErrors: ["busy"] })],
  "launch failure": [named, beside(stage("build", { kind: "launch-failed", message: "no" }))],
  "setup exits nonzero": [named, beside(stage("setup", exit(1)))],
  "teardown is signalled": [named, beside(stage("teardown", signal(9)))],
  truncated: [named, evidence([{ ...tested(), truncated: true }])],
  "setup error": [named, evidence([tested({ setupErrors: ["import"] })])],
  "negative count": [named, evidence([tested({ discovered: -1, selected: null })])],
  "selected above discovered": [named, evidence([tested({ selected: 6 })])],
  "executed above selected": [named, evidence([tested({ executed: 5 })])],
  "executed below its ids": [named, evidence([tested({ executed: 2 })])],
  "failed but not executed": [named, evidence([tested({ failedIds: ["a", "b", "z"] })])],
  "executed and skipped": [named, evidence([tested({ skippedIds: ["c"] })])],
  "not evidence": [named, { stages: 3 }],
});

rows("repeated-stage", "infrastructure-error", { "two test stages": [named, beside(tested())] });
rows("stopped", "not-run", { "even with no text": [named, evidence(undefined, { stopped: "" })] });
rows("baseline", "not-run", {
  failed: [named, evidence(undefined, { baseline: { kind: "failed" } })],
  unavailable: [named, evidence(undefined, { baseline: { kind: "unavailable" } })],
});
rows("edit", "invalid-mutation", {
  rejected: [named, evidence(undefined, { mutation: { kind: "rejected" } })],
  "mutant unchanged": [named, unedited([tested()])],
  "control changed": [control(), evidence(unedited().stages)],
  "control rejected": [control(), { ...unedited(), mutation: { kind: "rejected" } }],
});
rows("timeout", "timed-out", {
  "the test stage": [named, evidence([tested({}, timeout)])],
  "the teardown": [named, beside(stage("teardown", timeout))],
  "a test, by its framework": [named, evidence([tested({ timedOutIds: ["c"] })])],
});
rows("cancellation", "not-run", { "any stage": [named, beside(stage("setup", cancelled))] });

it("lets the first matching gate decide", () => {
  const faults = [
    ["cancellation", (e) => e.stages.push(stage("setup", cancelled))],
    ["timeout", (e) => e.stages.push(stage("teardown", timeout))],
    ["edit", (e) => Object.assign(e.mutation, { kind: "rejected" })],
    ["baseline", (e) => Object.assign(e.baseline, { kind: "failed" })],
    ["stopped", (e) => Object.assign(e, { stopped: "Ctrl-C" })],
    ["repeated-stage", (e) => e.stages.push(tested())],
    ["soundness", (e) => e.cleanupErrors.push("busy")],
    ["definition", (_, d) => Object.assign(d, { description: "" })],
  ];
  const [given, observed] = [definition(), evidence()];
  for (const [gate, spoil] of faults) {
    spoil(observed, given);
    expect(classifyCase(given, observed).gate).toBe(gate);
  }
});

const replaying = (changes) => [expecting(EXPECT.replayed), evidence(replayed(changes))];
const diagnostic = expecting(EXPECT.diagnostic);
const crash = expecting(EXPECT.crash);
const rejection = building(EXPECT.rejection);
const only = (...parts) => evidence([witnessed(...parts)]);

rows("expectation", "infrastructure-error", {
  "rejection with no build stage": [rejection, evidence()],
  "build command with no build stage": [building(), evidence()],
  "no test stage": [named, evidence([])],
});
rows("expectation", "unexpected-build-failure", {
  exit: [building(), beside(stage("build", exit(1)))],
  signal: [building(), evidence([stage("build", signal(9))])],
});
rows("expectation", "survived", {
  "build succeeds": [rejection, only("build", exit(0))],
  diagnostic: [diagnostic, only("test", exit(0))],
  crash: [crash, only("test", exit(0))],
  "named tests pass": [named, evidence([tested({ failedIds: [] }, exit(0))])],
});
rows("expectation", "uncovered", {
  "control executes nothing": [
    control(),
    unedited([tested({ executed: 0, executedIds: [], failedIds: [] })]),
  ],
  "no selection": [named, evidence([stage("test", exit(1))])],
  "selected unknown": [named, evidence([tested({ selected: null })])],
  "executed unknown": [named, evidence([tested({ executed: null })])],
  "nothing selected": [
    named,
    evidence([tested({ selected: 0, executed: 0, executedIds: [], failedIds: [] })]),
  ],
  "named test skipped": [expecting(EXPECT.named, { failures: ["a", "d"] }), evidence()],
});
rows("expectation", "wrong-failure", {
  "build exits otherwise": [rejection, only("build", exit(1))],
  "build lacks the witness": [rejection, only("build", exit(2), "other")],
  "witness in another case": [diagnostic, only("test", exit(2), "LEAK")],
  "diagnostic by signal": [diagnostic, only("test", signal(2))],
  "crash by another signal": [crash, only("test", signal(11))],
  "crash as exit 134": [crash, only("test", exit(134))],
  "crash lacks the probe": [crash, only("test", signal(6), "other")],
  "control exits nonzero": [control(), unedited([tested({ failedIds: [] })])],
  "control has a failure": [control(), unedited([tested({}, exit(0))])],
  "failures with exit 0": [named, evidence([tested({}, exit(0))])],
  "another exit code": [named, evidence([tested({}, exit(2))])],
  "a signal": [named, evidence([tested({}, signal(1))])],
  "a named test passes": [named, evidence([tested({ failedIds: ["a"] })])],
  "another test fails too": [named, evidence([tested({ failedIds: ["a", "b", "c"] })])],
  "replay absent": [expecting(EXPECT.replayed), evidence(replayed().slice(0, 1))],
  "replay with no first record": replaying({ first: null }),
  "replay with no second record": replaying({ second: null }),
  "replay with empty token": replaying({ first: { token: "" }, second: { token: "" } }),
  "replay with empty generator": replaying({ first: { generator: "" }, second: { generator: "" } }),
  "replay records other failures": replaying({
    first: { failures: ["a"] },
    second: { failures: ["a"] },
  }),
  "replay with another token": replaying({ second: { token: "7" } }),
  "replay with another generator": replaying({ second: { generator: "other" } }),
  "replay records differ": replaying({ second: { failures: ["a"] } }),
  "replay exits otherwise": replaying({ again: { outcome: exit(0) } }),
  "replay count unknown": replaying({ again: { selection: selection({ executed: null }) } }),
  "replay skips a named test": replaying({
    again: { selection: selection({ executedIds: ["a"], failedIds: ["a"] }) },
  }),
  "replay fails more": replaying({
    again: { selection: selection({ failedIds: ["a", "b", "c"] }) },
  }),
});

const catches = (detection, table) => rows("expectation", "caught", table, detection);
catches("expected-build-rejection", {
  rejection: [rejection, only("build", exit(2))],
  diagnostic: [building(EXPECT.buildDiagnostic), only("build", exit(2))],
});
catches("generic-diagnostic", { diagnostic: [diagnostic, only("test", exit(2))] });
catches("explicit-crash", { crash: [crash, only("test", signal(6))] });
catches("control-passed", {
  counted: [control(), unedited()],
  "count unknown": [control(), unedited([stage("test")])],
});
catches("semantic-named", {
  "in any order": [named, evidence()],
  "with repeats in its sets": [
    expecting(EXPECT.named, { failures: ["a", "b", "a"] }),
    evidence([tested({ executedIds: ["a", "b", "c", "c"] })]),
  ],
  "after a build": [building(), beside(stage("build"), stage("setup"), stage("teardown"))],
  "with nextest's exit code": [
    expecting(EXPECT.named, { exitCode: 100 }),
    evidence([tested({}, exit(100))]),
  ],
  "with discovery unknown": [named, evidence([tested({ discovered: null })])],
  replayed: replaying(),
});

it("marks named tests and test diagnostics as semantic, whatever the verdict", () => {
  const semantic = Object.keys(EXPECT).filter(
    (name) => classifyCase(expecting(EXPECT[name]), evidence([])).semantic,
  );
  expect(semantic).toEqual(["named", "replayed", "diagnostic"]);
});

it("gives the evidence back whole", () => {
  const observed = evidence(undefined, { cleanupErrors: ["busy"] });
  expect(classifyCase(named, observed)).toMatchObject({
    id: "m",
    control: false,
    evidence: observed,
  });
});
