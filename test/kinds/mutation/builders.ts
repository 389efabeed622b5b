export const exit = (code) => ({ kind: "exit", code });
export const signal = (number) => ({ kind: "signal", signal: number });

export const edit = { kind: "replace", path: "a.js", find: "<", replace: "<=" };

export const EXPECT = {
  named: { kind: "named-tests", failures: ["a", "b"] },
  replayed: { kind: "named-tests", failures: ["a", "b"], replayRequired: true },
  diagnostic: { kind: "diagnostic", stage: "test", exitCode: 2, outputContains: "leak" },
  buildDiagnostic: { kind: "diagnostic", stage: "build", exitCode: 2, outputContains: "leak" },
  rejection: { kind: "build-rejection", exitCode: 2, outputContains: "leak" },
  crash: { kind: "crash", signal: 6, probe: "leak" },
  control: { kind: "control" },
};

export const definition = (changes = {}) => ({
  id: "m",
  description: "Off by one.",
  edits: [edit],
  test: ["test"],
  expect: EXPECT.named,
  ...changes,
});

export const control = (changes = {}) =>
  definition({ id: "c", edits: [], expect: EXPECT.control, ...changes });

export const selection = (changes = {}) => ({
  discovered: 5,
  selected: 4,
  executed: 3,
  executedIds: ["a", "b", "c"],
  failedIds: ["b", "a"],
  skippedIds: ["d"],
  setupErrors: [],
  ...changes,
});

export const stage = (name, outcome = exit(0), changes = {}) => ({
  stage: name,
  outcome,
  witnesses: [],
  truncated: false,
  selection: null,
  replay: null,
  durationSeconds: 0.5,
  ...changes,
});

/** By default, a test stage that bears `EXPECT.named` out. */
export const tested = (changes = {}, outcome = exit(1)) =>
  stage("test", outcome, { selection: selection(changes) });

export const evidence = (stages = [tested()], changes = {}) => ({
  baseline: { kind: "passed" },
  mutation: { kind: "changed" },
  stages,
  infrastructureErrors: [],
  cleanupErrors: [],
  stopped: null,
  ...changes,
});

export const unedited = (stages = [tested({ failedIds: [] }, exit(0))]) =>
  evidence(stages, { mutation: { kind: "unchanged" } });

export const witnessed = (name, outcome, text = "a leak here") =>
  stage(name, outcome, { witnesses: ["noise", text] });

const record = (changes) => ({ token: "42", generator: "gen", failures: ["a", "b"], ...changes });

export const replayed = ({ first = {}, second = {}, again = {} } = {}) => [
  { ...tested(), replay: first && record(first) },
  { ...tested(), stage: "replay", replay: second && record(second), ...again },
];
