import * as z from "zod";
import { nullMeansAbsent } from "./optional.ts";
import { ProcessOutcome } from "./process.ts";

export const DEFAULT_MIN_RUNS = 5;

const Name = z.string().min(1);
const Count = z.int().min(0);

export const REVISION_ROLES = ["buggy", "fixed", "control"] as const;
export const RevisionRole = z.enum(REVISION_ROLES);
export type RevisionRole = z.infer<typeof RevisionRole>;

const ExpectedFailure = nullMeansAbsent(
  ["messageContains"],
  z.strictObject({
    type: z.string().regex(/[^.\s]$/, "expected the name of an error type"),
    messageContains: z.string().optional(),
  }),
);
export type ExpectedFailure = z.infer<typeof ExpectedFailure>;

const PlanMembers = z
  .strictObject({
    revisions: z.strictObject({
      buggy: Name,
      fixed: Name.nullish(),
      control: Name.nullish().describe("A revision that never had the bug."),
    }),
    tests: z.array(Name).describe("The ids of the tests that are said to reproduce the bug."),
    testDigest: Name.describe("Names the content of the test files."),
    expect: ExpectedFailure.nullable().default(null),
    minRuns: z.int().min(2).default(DEFAULT_MIN_RUNS),
    allowPartial: z.boolean().default(false),
    changedLines: z
      .record(z.string(), z.array(z.int().min(1)))
      .nullish()
      .describe("Lines of the buggy revision, by path. Each failure must pass through one."),
    testFiles: z.array(Name).optional().describe("Where a distance starts."),
    changedFiles: z.array(Name).optional().describe("What the fix changed: where a distance ends."),
    command: z.array(z.string()).optional().describe("What runs the tests, for the reader."),
    scouted: z
      .boolean()
      .optional()
      .describe("The first buggy run, before the seal, chose `tests`."),
  })
  .meta({ id: "ReproPlan" });

export const ReproPlan = nullMeansAbsent(["minRuns", "allowPartial"], PlanMembers);
export type ReproPlan = z.infer<typeof ReproPlan>;
export type ReproPlanInput = z.input<typeof ReproPlan>;

export const ReproBrief = z.strictObject({ ids: z.array(z.string()).length(1) });
export type ReproBrief = z.infer<typeof ReproBrief>;

const Frame = z.object({ path: z.string(), line: Count });
export type Frame = z.infer<typeof Frame>;

const ReproFailure = nullMeansAbsent(
  ["message", "frames"],
  z.object({
    type: z.string().nullable().default(null).describe("Null or empty if it is not known."),
    message: z.string().default(""),
    frames: z
      .array(Frame)
      .default([])
      .describe("Repository frames, from the test to where it was thrown."),
  }),
);
export type ReproFailure = z.infer<typeof ReproFailure>;

const TestStatus = z.enum(["passed", "failed", "errored", "skipped"]);

const ReproTest = z.object({ id: z.string(), status: TestStatus, failure: ReproFailure.nullish() });
export type ReproTest = z.infer<typeof ReproTest>;

export const ReproRun = z
  .object({
    outcome: ProcessOutcome,
    testDigest: z.string().describe("Of the test files as the run left them."),
    sourcesTouched: z
      .union([z.boolean(), z.array(z.string())])
      .describe("Whether the run changed tracked files, or which ones."),
    setupErrors: z.array(z.string()),
    tests: z.array(ReproTest),
  })
  .meta({ id: "ReproRun" });
export type ReproRun = z.infer<typeof ReproRun>;

const MutantResult = z.object({
  description: z.string(),
  status: z.enum(["killed", "survived", "invalid"]),
  reason: z.string().optional().describe("Why it is invalid."),
});
export type MutantResult = z.infer<typeof MutantResult>;

const Signature = z.object({
  kind: z.enum(["exception", "assertion"]),
  detail: z.string().nullable().default(null),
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
  mutation: z.object({ killed: Count, survived: Count }).nullish(),
  signature: Signature.nullish(),
  determinism: z.object({ reruns: Count, stable: z.boolean() }).nullish(),
  minimizedLines: z.int().min(1).nullish(),
  interveningFrames: Count.nullish(),
  unavailable: z
    .partialRecord(z.enum(STRENGTH_COMPONENTS), z.string())
    .optional()
    .describe("Why a component was not measured."),
});
export type StrengthMeasurements = z.infer<typeof StrengthMeasurements>;
export type StrengthMeasurementsInput = z.input<typeof StrengthMeasurements>;

const RunnerMeasurements = StrengthMeasurements.pick({
  mutation: true,
  minimizedLines: true,
  unavailable: true,
})
  .extend({ mutants: z.array(MutantResult).optional().describe("What `mutation` counts.") })
  .describe("The other components are derived from the runs.");
export type RunnerMeasurements = z.infer<typeof RunnerMeasurements>;

export const ReproEvidence = nullMeansAbsent(
  ["fixed", "control"],
  z
    .strictObject({
      buggy: z.array(ReproRun),
      fixed: z.array(ReproRun).default([]),
      control: z.array(ReproRun).default([]),
      measurements: RunnerMeasurements.nullish(),
    })
    .meta({ id: "ReproEvidence" }),
);
export type ReproEvidence = z.infer<typeof ReproEvidence>;
export type ReproEvidenceInput = z.input<typeof ReproEvidence>;

const Component = z.object({ score: z.number().nullable(), weight: z.number(), basis: z.string() });

export const EvidenceStrength = z
  .object({
    schemaVersion: z.literal("evidence-strength/v1"),
    composite: z.number().nullable().describe("The weighted mean of the available scores."),
    coverage: z.number().describe("The sum of their weights."),
    components: z.record(z.enum(STRENGTH_COMPONENTS), Component),
  })
  .meta({ id: "EvidenceStrength", description: "An order among reproductions; no probability." });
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
]);
export type GateName = z.infer<typeof GateName>;

const FailureSignature = Signature.extend({ type: z.string() });
export type FailureSignature = z.infer<typeof FailureSignature>;

export const FlipVerdict = z.object({
  verdict: z
    .enum(["VERIFIED", "PARTIAL", "UNCERTAIN", "FAILED"])
    .describe("FAILED is reserved for a judge that can disprove a claim. This one never gives it."),
  reason: z.string(),
  signature: FailureSignature.nullable().describe("How the test fails, if it always fails so."),
  deterministic: z.boolean().nullable().describe("Null if no failure was seen and rerun."),
  gate: z
    .object({ number: z.int(), name: GateName })
    .nullable()
    .describe("The gate that stopped the claim; null if none did."),
});
export type FlipVerdict = z.infer<typeof FlipVerdict>;

const GridCell = z.object({
  state: z.enum(["passed", "failed", "mixed", "unsound"]),
  detail: z.string(),
});
export type GridCell = z.infer<typeof GridCell>;

export const ReproResult = FlipVerdict.extend({
  claim: PlanMembers.omit({ changedLines: true, changedFiles: true }).extend({
    needsChangedLine: z.boolean(),
  }),
  grid: z.array(
    z.object({ role: RevisionRole, revision: z.string().nullable(), runs: z.array(GridCell) }),
  ),
  strength: EvidenceStrength,
  mutants: z.array(MutantResult),
}).meta({ id: "ReproResult" });
export type ReproResult = z.infer<typeof ReproResult>;
