import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import { nullMeansAbsent } from "./optional.ts";
import { ProcessOutcome } from "./process.ts";

export const DEFAULT_MIN_RUNS = 5;

const Name = z.string().check(z.minLength(1));
const Count = z.int().check(z.minimum(0));

export const REVISION_ROLES = ["buggy", "fixed", "control"] as const;
export const RevisionRole = z.enum(REVISION_ROLES);
export type RevisionRole = z.infer<typeof RevisionRole>;

const ExpectedFailure = nullMeansAbsent(
  ["messageContains"],
  z.strictObject({
    type: z.string().check(z.regex(/[^.\s]$/, "expected the name of an error type")),
    messageContains: z.optional(z.string()),
  }),
);
export type ExpectedFailure = z.infer<typeof ExpectedFailure>;

const PlanMembers = named(
  "ReproPlan",
  z.strictObject({
    revisions: z.strictObject({
      buggy: Name,
      fixed: z.nullish(Name),
      control: described(z.nullish(Name), "A revision that never had the bug."),
    }),
    tests: described(z.array(Name), "The ids of the tests that are said to reproduce the bug."),
    testDigest: described(Name, "Names the content of the test files."),
    expect: z._default(z.nullable(ExpectedFailure), null),
    minRuns: z._default(z.int().check(z.minimum(2)), DEFAULT_MIN_RUNS),
    allowPartial: z._default(z.boolean(), false),
    changedLines: described(
      z.nullish(z.record(z.string(), z.array(z.int().check(z.minimum(1))))),
      "Lines of the buggy revision, by path. Each failure must pass through one.",
    ),
    testFiles: described(z.optional(z.array(Name)), "Where a distance starts."),
    changedFiles: described(
      z.optional(z.array(Name)),
      "What the fix changed: where a distance ends.",
    ),
    command: described(z.optional(z.array(z.string())), "What runs the tests, for the reader."),
    scouted: described(
      z.optional(z.boolean()),
      "The first buggy run, before the seal, chose `tests`.",
    ),
    changedCode: described(
      z.optional(z.array(Name)),
      "The files that differ in more than tests, expected values and comments.",
    ),
    message: described(z.optional(Name), "Text that each failure must contain, whatever its type."),
    exitCodeOnly: described(
      z.optional(z.boolean()),
      "The runner gives no report, so its whole command stands as one test.",
    ),
  }),
);

export const ReproPlan = nullMeansAbsent(["minRuns", "allowPartial"], PlanMembers);
export type ReproPlan = z.infer<typeof ReproPlan>;
export type ReproPlanInput = z.input<typeof ReproPlan>;

export const ReproBrief = z.strictObject({ ids: z.array(z.string()).check(z.length(1)) });
export type ReproBrief = z.infer<typeof ReproBrief>;

const Frame = z.object({ path: z.string(), line: Count });
export type Frame = z.infer<typeof Frame>;

const ReproFailure = nullMeansAbsent(
  ["message", "frames"],
  z.object({
    type: described(z._default(z.nullable(z.string()), null), "Null or empty if it is not known."),
    message: z._default(z.string(), ""),
    frames: described(
      z._default(z.array(Frame), []),
      "Repository frames, from the test to where it was thrown.",
    ),
    newName: described(
      z.optional(z.string()),
      "A name that only the fix defines, if its absence is what the failure shows.",
    ),
    followsChange: described(
      z.optional(z.boolean()),
      "The test expects what it did before, and only its set-up was fitted to the fixed revision.",
    ),
  }),
);
export type ReproFailure = z.infer<typeof ReproFailure>;

const TestStatus = z.enum(["passed", "failed", "errored", "skipped"]);

const ReproTest = z.object({
  id: z.string(),
  status: TestStatus,
  failure: z.nullish(ReproFailure),
});
export type ReproTest = z.infer<typeof ReproTest>;

export const ReproRun = named(
  "ReproRun",
  z.object({
    outcome: ProcessOutcome,
    testDigest: described(z.string(), "Of the test files as the run left them."),
    sourcesTouched: described(
      z.union([z.boolean(), z.array(z.string())]),
      "Whether the run changed tracked files, or which ones.",
    ),
    setupErrors: z.array(z.string()),
    tests: z.array(ReproTest),
    didNotLoad: described(z.optional(z.boolean()), "Some test code did not build or load."),
    otherFailures: described(
      z.optional(z.array(z.string())),
      "Failed tests that are not declared.",
    ),
  }),
);
export type ReproRun = z.infer<typeof ReproRun>;

const MutantResult = z.object({
  description: z.string(),
  status: z.enum(["killed", "survived", "invalid"]),
  reason: described(z.optional(z.string()), "Why it is invalid."),
});
export type MutantResult = z.infer<typeof MutantResult>;

const Signature = z.object({
  kind: z.enum(["exception", "assertion"]),
  detail: z._default(z.nullable(z.string()), null),
});

export const STRENGTH_COMPONENTS = [
  "mutation",
  "signature",
  "determinism",
  "minimality",
  "distance",
] as const;
export type StrengthComponent = (typeof STRENGTH_COMPONENTS)[number];

export const StrengthMeasurements = z.object({
  mutation: z.nullish(z.object({ killed: Count, survived: Count })),
  signature: z.nullish(Signature),
  determinism: z.nullish(z.object({ reruns: Count, stable: z.boolean() })),
  minimizedLines: z.nullish(z.int().check(z.minimum(1))),
  interveningFrames: z.nullish(Count),
  unavailable: described(
    z.optional(z.partialRecord(z.enum(STRENGTH_COMPONENTS), z.string())),
    "Why a component was not measured.",
  ),
});
export type StrengthMeasurements = z.infer<typeof StrengthMeasurements>;
export type StrengthMeasurementsInput = z.input<typeof StrengthMeasurements>;

const RunnerMeasurements = described(
  z.extend(
    z.pick(StrengthMeasurements, {
      mutation: true,
      minimizedLines: true,
      unavailable: true,
    }),
    { mutants: described(z.optional(z.array(MutantResult)), "What `mutation` counts.") },
  ),
  "The other components are derived from the runs.",
);
export type RunnerMeasurements = z.infer<typeof RunnerMeasurements>;

const TestState = z.enum(["passed", "failed", "skipped", "missing"]);
export type TestState = z.infer<typeof TestState>;

const SuiteTest = z.object({
  id: z.string(),
  base: described(TestState, "On the buggy revision, with that revision's own tests."),
  before: described(TestState, "On the buggy revision, with the new tests."),
  after: described(TestState, "On the fixed revision."),
  edited: described(z.optional(z.boolean()), "The test's own text changed."),
});
export type SuiteTest = z.infer<typeof SuiteTest>;

export const ReproEvidence = nullMeansAbsent(
  ["fixed", "control"],
  named(
    "ReproEvidence",
    z.strictObject({
      buggy: z.array(ReproRun),
      fixed: z._default(z.array(ReproRun), []),
      control: z._default(z.array(ReproRun), []),
      measurements: z.nullish(RunnerMeasurements),
      commented: described(
        z.optional(z.object({ buggy: ReproRun, fixed: ReproRun })),
        "One more run of each revision, with the other's changed lines added as comments.",
      ),
      trapped: described(
        z.optional(ReproRun),
        "One more run of the fixed revision, in which the changed code throws as soon as it runs.",
      ),
      suite: described(
        z.optional(z.array(SuiteTest)),
        "The suite's tests, but for those that are untouched and pass throughout.",
      ),
    }),
  ),
);
export type ReproEvidence = z.infer<typeof ReproEvidence>;
export type ReproEvidenceInput = z.input<typeof ReproEvidence>;

const Component = z.object({
  score: z.nullable(z.number()),
  weight: z.number(),
  basis: z.string(),
});

export const EvidenceStrength = named(
  "EvidenceStrength",
  z.object({
    schemaVersion: z.literal("evidence-strength/v1"),
    composite: described(z.nullable(z.number()), "The weighted mean of the available scores."),
    coverage: described(z.number(), "The sum of their weights."),
    components: z.record(z.enum(STRENGTH_COMPONENTS), Component),
  }),
  "An order among reproductions; no probability.",
);
export type EvidenceStrength = z.infer<typeof EvidenceStrength>;

export const GateName = z.enum([
  "enough-runs",
  "no-tampering",
  "no-infrastructure-failure",
  "tests-ran",
  "fails-on-buggy",
  "expected-failure",
  "reaches-changed-lines",
  "passes-on-control",
  "has-fix",
  "passes-on-fixed",
  "code-changed",
  "no-new-name",
  "ignores-comments",
  "breaks-no-test",
]);
export type GateName = z.infer<typeof GateName>;

const FailureSignature = z.extend(Signature, { type: z.string() });
export type FailureSignature = z.infer<typeof FailureSignature>;

export const FlipVerdict = z.object({
  verdict: described(
    z.enum(["VERIFIED", "PARTIAL", "UNCERTAIN", "FAILED"]),
    "FAILED is reserved for a judge that can disprove a claim. This one never gives it.",
  ),
  reason: z.string(),
  signature: described(z.nullable(FailureSignature), "How the test fails, if it always fails so."),
  deterministic: described(z.nullable(z.boolean()), "Null if no failure was seen and rerun."),
  gate: described(
    z.nullable(z.object({ number: z.int(), name: GateName })),
    "The gate that stopped the claim; null if none did.",
  ),
});
export type FlipVerdict = z.infer<typeof FlipVerdict>;

const GridCell = z.object({
  state: z.enum(["passed", "failed", "mixed", "unsound"]),
  detail: z.string(),
});
export type GridCell = z.infer<typeof GridCell>;

const TestChange = z.object({
  id: z.string(),
  change: z.enum(["broken", "skipped", "removed", "added", "changed", "repaired", "still-failing"]),
  before: described(TestState, "Without the fix."),
  after: described(TestState, "With it."),
});
export type TestChange = z.infer<typeof TestChange>;

export const ReproResult = named(
  "ReproResult",
  z.extend(FlipVerdict, {
    claim: z.extend(z.omit(PlanMembers, { changedLines: true, changedFiles: true }), {
      needsChangedLine: z.boolean(),
    }),
    grid: z.array(
      z.object({ role: RevisionRole, revision: z.nullable(z.string()), runs: z.array(GridCell) }),
    ),
    strength: EvidenceStrength,
    mutants: z.array(MutantResult),
    tests: described(z.optional(z.array(TestChange)), "What the change did to the suite."),
  }),
);
export type ReproResult = z.infer<typeof ReproResult>;
