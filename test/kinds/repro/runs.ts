import type { ReproEvidenceInput, ReproPlanInput, ReproRun } from "../../../schemas/repro.ts";

export const ID = "totals an empty cart";

export const FRAMES = [
  { path: "test/bug.js", line: 4 },
  { path: "src/api.js", line: 2 },
  { path: "src/cart.js", line: 9 },
];

export const run = (code, tests, rest = {}): ReproRun => ({
  outcome: { kind: "exit", code },
  testDigest: "digest",
  sourcesTouched: false,
  setupErrors: [],
  tests,
  ...rest,
});

export const failedTest = (failure = {}, id = ID) => ({
  id,
  status: "failed",
  failure: { type: "TypeError", message: "Reduce of empty array", frames: FRAMES, ...failure },
});

export const failing = (rest = {}) => run(1, [failedTest()], rest);
export const failingWith = (failure) => run(1, [failedTest(failure)]);
export const passing = (rest = {}) => run(0, [{ id: ID, status: "passed" }], rest);

export const times = (count, value) => Array.from({ length: count }, () => value);

export const plan = (rest = {}): ReproPlanInput => ({
  revisions: { buggy: "b", fixed: "f" },
  tests: [ID],
  testDigest: "digest",
  expect: null,
  ...rest,
});

export const evidence = (rest = {}): ReproEvidenceInput => ({
  buggy: times(5, failing()),
  fixed: times(5, passing()),
  control: [],
  ...rest,
});

/** Sound evidence, but for the last run on one revision. */
export const endingIn = (role, last) =>
  evidence({ [role]: [...evidence()[role].slice(0, 4), last] });
