import { describe, expect, it } from "vitest";
import { ValidationError } from "../../../core/errors.ts";
import { summarizeRun } from "../../../core/kinds/mutation/summarize-run.ts";
import { evidence } from "./builders.ts";

const result = (id, verdict = "caught", changes = {}) => ({
  id,
  verdict,
  semantic: true,
  control: false,
  reason: "why",
  evidence: evidence(),
  ...changes,
});
const summarize = (results, failures) =>
  summarizeRun(
    results.map(({ id }) => id),
    results,
    failures,
  );
const red = (id, message) =>
  result(id, "not-run", { evidence: evidence([], { baseline: { kind: "failed", message } }) });

describe("refuses", () => {
  it.each([
    ["an empty selection", [], []],
    ["a repeating selection", ["a", "a"], []],
    ["a repeated result", ["a"], [result("a"), result("a")]],
    ["an unselected result", ["a"], [result("b")]],
    ["a failure of an unselected id", ["a"], [], [{ kind: "baseline", affected: ["b"] }]],
  ])("%s", (_, ...args) => expect(() => summarizeRun(...args)).toThrow(ValidationError));
});

it("follows the selection, and never passes over a missing result", () => {
  const { cases, status } = summarizeRun(["__proto__", "b", "a"], [result("a"), result("b")]);
  expect(cases.map(({ id, verdict }) => `${id} ${verdict}`)).toEqual([
    "__proto__ not-run",
    "b caught",
    "a caught",
  ]);
  expect(status).toBe("failed");
});

it("lists supplied failures, then controls, then baselines, each once", () => {
  const stop = { kind: "interrupted", message: "Ctrl-C", affected: [] };
  const controls = [
    result("ok", "caught", { control: true }),
    result("c", "uncovered", { control: true }),
  ];
  expect(
    summarize([red("a", "x"), red("b", "y"), red("d", "x"), ...controls], [stop, stop]).failures,
  ).toEqual([
    stop,
    { kind: "control", message: "why", affected: ["c"] },
    { kind: "baseline", message: "x", affected: ["a", "d"] },
    { kind: "baseline", message: "y", affected: ["b"] },
  ]);
});

describe("status", () => {
  it.each([
    ["an infrastructure verdict", "untrustworthy", "infrastructure-error", ["interrupted"]],
    ["an infrastructure failure", "untrustworthy", "caught", ["interrupted", "infrastructure"]],
    ["an interruption", "interrupted", "survived", ["baseline", "interrupted"]],
    ["another failure", "failed", "caught", ["baseline"]],
    ["a timeout, despite a full score", "failed", "timed-out", []],
    ["all caught", "passed", "caught", []],
  ])("%s", (_, status, verdict, kinds) => {
    const failures = kinds.map((kind) => ({ kind }));
    expect(summarize([result("a"), result("b", verdict)], failures).status).toBe(status);
  });
});

describe("score", () => {
  const decided = [
    result("a"),
    result("b", "survived"),
    result("c", "caught", { semantic: false }),
  ];
  it("counts semantic cases that were caught or survived", () => {
    expect(summarize(decided).semanticScore).toEqual({ caught: 1, total: 2, complete: true });
  });
  it("is incomplete beside an undecided case", () => {
    expect(summarize([...decided, result("d", "timed-out")]).semanticScore).toEqual({
      caught: 1,
      total: 2,
      complete: false,
    });
  });
  it("is incomplete beside a run failure", () => {
    expect(summarize(decided, [{ kind: "baseline" }]).semanticScore.complete).toBe(false);
  });
  it("is null, not zero, with nothing to count", () => {
    expect(summarize([result("a", "timed-out")]).semanticScore).toBeNull();
  });
});
