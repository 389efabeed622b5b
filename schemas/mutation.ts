import * as z from "zod";
import { ItemId, Sha256 } from "./common.ts";
import { nullMeansAbsent } from "./optional.ts";
import { Argv, ProcessOutcome } from "./process.ts";

// These schemas check shape alone. A definition or stage that has the shape but makes no sense is
// the classifier's business: it gets a verdict, not an error.

const Texts = z.array(z.string());

export const ReplaceEdit = z.strictObject({
  kind: z.literal("replace"),
  path: z.string(),
  find: z.string(),
  replace: z.string(),
  count: z.int().default(1).describe("How often `find` must occur. Every occurrence is replaced."),
});

export const OTHER_EDITS = [
  z.strictObject({ kind: z.literal("create"), path: z.string(), content: z.string() }),
  z.strictObject({ kind: z.literal("delete"), path: z.string() }),
  z.strictObject({ kind: z.literal("patch"), diff: z.string().describe("A unified diff.") }),
] as const;

export const Edit = nullMeansAbsent(
  ["count"],
  z.discriminatedUnion("kind", [ReplaceEdit, ...OTHER_EDITS]),
);
export type Edit = z.infer<typeof Edit>;

export const NamedTests = z.strictObject({
  kind: z.literal("named-tests"),
  failures: Texts.describe("The ids of the tests that must fail. No other test may."),
  replayRequired: z.boolean().default(false),
  exitCode: z.int().default(1),
});
export type NamedTests = z.infer<typeof NamedTests>;

export const OTHER_EXPECTATIONS = [
  z.strictObject({
    kind: z.literal("diagnostic"),
    stage: z.enum(["build", "test"]),
    exitCode: z.int(),
    outputContains: z.string(),
  }),
  z.strictObject({
    kind: z.literal("build-rejection"),
    exitCode: z.int(),
    outputContains: z.string(),
  }),
  z.strictObject({
    kind: z.literal("crash"),
    signal: z.int(),
    probe: z.string().describe("Text that the tests print on reaching the place of the crash."),
  }),
  z.strictObject({ kind: z.literal("control") }),
] as const;

export const Expectation = nullMeansAbsent(
  ["replayRequired", "exitCode"],
  z.discriminatedUnion("kind", [NamedTests, ...OTHER_EXPECTATIONS]),
);
export type Expectation = z.infer<typeof Expectation>;

/** How a case is run. A plan file may give any of these once, for all its cases. */
export const CaseSettings = z.strictObject({
  setup: Argv.optional().describe("Runs first. What it starts lives until after `teardown`."),
  build: Argv.optional(),
  test: Argv.optional(),
  teardown: Argv.optional().describe("Runs last, even after a failure or Ctrl-C."),
  replay: z
    .strictObject({
      command: Argv.describe("Runs the failure again. `{token}` in an argument is filled in."),
      generator: z.string().describe("What made the random input, such as `fast-check`."),
      tokenPattern: z.string().describe("A regular expression whose first group is the seed."),
    })
    .optional(),
  report: z
    .string()
    .optional()
    .describe("The report that `test` writes. A `*` joins several files; `-` is standard output."),
  reportFormat: z
    .enum(["junit", "tap", "ctrf", "go-test"])
    .optional()
    .describe("By default, recognised from the content."),
  cwd: z.string().optional().describe("Where the commands run, within the project."),
  timeoutSeconds: z.number().positive().optional().describe("For each command; 300 by default."),
});
export type CaseSettings = z.infer<typeof CaseSettings>;

export const CaseDefinition = nullMeansAbsent(
  Object.keys(CaseSettings.shape),
  z
    .strictObject({
      id: ItemId,
      description: z.string(),
      edits: z.array(Edit),
      ...CaseSettings.shape,
      expect: Expectation,
    })
    .meta({ id: "MutationCase" }),
);
export type CaseDefinition = z.infer<typeof CaseDefinition>;
export type CaseDefinitionInput = z.input<typeof CaseDefinition>;

export const MutationPlan = z
  .strictObject({
    cases: z.array(CaseDefinition),
    leftOut: z.int().min(0).default(0).describe("Cases dropped in filtering or deriving the plan."),
    carry: Texts.optional().describe("Ignored paths to copy too; `node_modules` by default."),
    baselineRuns: z.int().min(1).optional().describe("Repeat the baseline to expose flaky tests."),
  })
  .meta({ id: "MutationPlan" });
export type MutationPlan = z.infer<typeof MutationPlan>;
export type MutationPlanInput = z.input<typeof MutationPlan>;

export const MutationBrief = z.strictObject({
  ids: z.array(ItemId),
  planSha256: Sha256.describe("Lets a runner confirm that it holds the sealed plan."),
});
export type MutationBrief = z.infer<typeof MutationBrief>;

export const StageName = z.enum(["setup", "build", "test", "replay", "teardown"]);
export type StageName = z.infer<typeof StageName>;

const Count = z.int().nullable().describe("Null if unknown.");

/** A case's evidence, with its lists of test ids written as `ids` says. */
function caseEvidenceWith<Ids extends z.ZodType>(ids: Ids) {
  const selection = z.strictObject({
    discovered: Count,
    selected: Count,
    executed: Count,
    executedIds: ids,
    failedIds: ids,
    skippedIds: ids,
    timedOutIds: ids.optional().describe("Ended by the test framework's own time limit."),
    setupErrors: Texts,
  });
  const stage = z.strictObject({
    stage: StageName,
    outcome: ProcessOutcome,
    witnesses: Texts,
    truncated: z.boolean().describe("The evidence is incomplete."),
    selection: selection.nullable(),
    replay: z.strictObject({ token: z.string(), generator: z.string(), failures: ids }).nullable(),
    durationSeconds: z.number().nullable(),
  });
  const message = z.string().nullish();
  return z.strictObject({
    baseline: z.strictObject({ kind: z.enum(["passed", "failed", "unavailable"]), message }),
    mutation: z.strictObject({ kind: z.enum(["changed", "unchanged", "rejected"]), message }),
    stages: z.array(stage),
    infrastructureErrors: Texts,
    cleanupErrors: Texts,
    stopped: z.string().nullable(),
  });
}

export const CaseEvidence = caseEvidenceWith(Texts);
export type CaseEvidence = z.infer<typeof CaseEvidence>;
export type Stage = CaseEvidence["stages"][number];
export type Selection = NonNullable<Stage["selection"]>;

export const IdList = z
  .union([Texts, z.int().min(0)])
  .meta({ id: "IdList", description: "Test ids, or the position of their list in `idLists`." });
export type IdList = z.infer<typeof IdList>;

/** Any failure keeps a run from passing, so a runner's own members are no reason to refuse one. */
export const RunFailure = nullMeansAbsent(
  ["message", "affected", "id"],
  z.object({
    kind: z.enum(["baseline", "control", "infrastructure", "interrupted"]),
    message: z.string().default(""),
    affected: z.array(ItemId).default([]),
    id: ItemId.optional().describe("The one case that it is about, such as a control."),
  }),
);
export type RunFailure = z.infer<typeof RunFailure>;
export type RunFailureInput = z.input<typeof RunFailure>;

export const MutationEvidence = nullMeansAbsent(
  ["failures", "idLists"],
  z
    .strictObject({
      cases: z.array(z.strictObject({ id: ItemId, evidence: caseEvidenceWith(IdList) })),
      failures: z.array(RunFailure).default([]),
      idLists: z.array(Texts).optional().describe("Lists of test ids that cases refer to."),
    })
    .meta({ id: "MutationEvidence" }),
);
export type MutationEvidence = z.infer<typeof MutationEvidence>;
export type MutationEvidenceInput = z.input<typeof MutationEvidence>;
