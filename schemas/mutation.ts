import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import { ItemId, Sha256 } from "./common.ts";
import { nullMeansAbsent } from "./optional.ts";
import { Argv, ProcessOutcome } from "./process.ts";

// These schemas check shape alone. A definition or stage that has the shape but makes no sense is
// the classifier's business: it gets a verdict, not an error.

const Texts = z.array(z.string());
const Line = z.int().check(z.minimum(1));

export const ReplaceEdit = z.strictObject({
  kind: z.literal("replace"),
  path: z.string(),
  find: z.string(),
  replace: z.string(),
  count: described(
    z._default(z.int(), 1),
    "How often `find` must occur. Every occurrence is replaced.",
  ),
  line: described(z.optional(Line), "The line to report; by default, the first that changes."),
});

export const OTHER_EDITS = [
  z.strictObject({ kind: z.literal("create"), path: z.string(), content: z.string() }),
  z.strictObject({ kind: z.literal("delete"), path: z.string() }),
  z.strictObject({ kind: z.literal("patch"), diff: described(z.string(), "A unified diff.") }),
] as const;

export const Edit = nullMeansAbsent(
  ["count"],
  z.discriminatedUnion("kind", [ReplaceEdit, ...OTHER_EDITS]),
);
export type Edit = z.infer<typeof Edit>;

export const NamedTests = z.strictObject({
  kind: z.literal("named-tests"),
  failures: described(Texts, "The ids of the tests that must fail. No other test may."),
  replayRequired: z._default(z.boolean(), false),
  exitCode: z._default(z.int(), 1),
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
    probe: described(z.string(), "Text that the tests print on reaching the place of the crash."),
  }),
  z.strictObject({ kind: z.literal("control") }),
  z.strictObject({ kind: z.literal("any-test") }),
] as const;

export const Expectation = nullMeansAbsent(
  ["replayRequired", "exitCode"],
  z.discriminatedUnion("kind", [NamedTests, ...OTHER_EXPECTATIONS]),
);
export type Expectation = z.infer<typeof Expectation>;

/** How a case is run. A plan file may give any of these once, for all its cases. */
export const CaseSettings = z.strictObject({
  setup: described(z.optional(Argv), "Runs first. What it starts lives until after `teardown`."),
  build: z.optional(Argv),
  test: z.optional(Argv),
  teardown: described(z.optional(Argv), "Runs last, even after a failure or Ctrl-C."),
  replay: z.optional(
    z.strictObject({
      command: described(Argv, "Runs the failure again. `{token}` in an argument is filled in."),
      generator: described(z.string(), "What made the random input, such as `fast-check`."),
      tokenPattern: described(z.string(), "A regular expression whose first group is the seed."),
    }),
  ),
  report: described(
    z.optional(z.string()),
    "The report that `test` writes. A `*` joins several files; `-` is standard output.",
  ),
  reportFormat: described(
    z.optional(z.enum(["junit", "tap", "ctrf", "go-test"])),
    "By default, recognised from the content.",
  ),
  cwd: described(z.optional(z.string()), "Where the commands run, within the project."),
  timeoutSeconds: described(
    z.optional(z.number().check(z.positive())),
    "For each command; 300 by default.",
  ),
});
export type CaseSettings = z.infer<typeof CaseSettings>;

export const CaseDefinition = nullMeansAbsent(
  Object.keys(CaseSettings.shape),
  named(
    "MutationCase",
    z.strictObject({
      id: ItemId,
      description: z.string(),
      edits: z.array(Edit),
      ...CaseSettings.shape,
      expect: Expectation,
    }),
  ),
);
export type CaseDefinition = z.infer<typeof CaseDefinition>;
export type CaseDefinitionInput = z.input<typeof CaseDefinition>;

export const MutatedChange = described(
  z.strictObject({
    base: described(z.string(), "The commit that the working tree was compared with."),
    maxSurvivors: z.int().check(z.minimum(0)),
    excuses: described(
      z.array(z.strictObject({ path: z.string(), line: Line, reason: z.string() })),
      "Changed lines that got no mutant, such as those under a `catchproof-ignore` comment.",
    ),
    unparsed: described(Texts, "Changed source files in a language that has no parser."),
    skipsLines: described(z.optional(z.boolean()), "The budget left some line with no mutant."),
  }),
  "Set when the mutants were generated from the lines that a change touched.",
);
export type MutatedChange = z.infer<typeof MutatedChange>;

const Sources = described(z.optional(Sha256), "A digest of the project's source files.");

export const MutationPlan = named(
  "MutationPlan",
  z.strictObject({
    cases: z.array(CaseDefinition),
    leftOut: described(
      z._default(z.int().check(z.minimum(0)), 0),
      "Cases dropped in filtering or deriving the plan.",
    ),
    carry: described(z.optional(Texts), "Ignored paths to copy too; `node_modules` by default."),
    baselineRuns: described(
      z.optional(z.int().check(z.minimum(1))),
      "How often the tests must pass before any edit; 2 by default.",
    ),
    repeat: described(z.optional(z.boolean()), "Whether a catch is run again; true by default."),
    caches: described(z.optional(Texts), "Carried paths that are not put back between cases."),
    sources: Sources,
    change: z.optional(MutatedChange),
  }),
);
export type MutationPlan = z.infer<typeof MutationPlan>;
export type MutationPlanInput = z.input<typeof MutationPlan>;

export const MutationBrief = z.strictObject({
  ids: z.array(ItemId),
  planSha256: described(Sha256, "Lets a runner confirm that it holds the sealed plan."),
  sources: Sources,
});
export type MutationBrief = z.infer<typeof MutationBrief>;

export const StageName = z.enum(["setup", "build", "test", "replay", "teardown"]);
export type StageName = z.infer<typeof StageName>;

const Count = described(z.nullable(z.int()), "Null if unknown.");

export const Difference = z.strictObject({
  path: z.string(),
  line: described(z.nullable(Line), "Null if unknown."),
  before: described(z.nullable(z.string()), "Null if lines were only added."),
  after: described(z.nullable(z.string()), "Null if lines were only removed."),
});
export type Difference = z.infer<typeof Difference>;

/** A case's evidence, with its lists of test ids written as `ids` says. */
function caseEvidenceWith<Ids extends z.ZodMiniType>(ids: Ids) {
  const selection = z.strictObject({
    discovered: Count,
    selected: Count,
    executed: Count,
    executedIds: ids,
    failedIds: ids,
    skippedIds: ids,
    timedOutIds: described(z.optional(ids), "Ended by the test framework's own time limit."),
    wantedIds: described(z.optional(ids), "The baseline's tests that a partial run should hold."),
    setupErrors: Texts,
  });
  const stage = z.strictObject({
    stage: StageName,
    outcome: ProcessOutcome,
    witnesses: Texts,
    truncated: described(z.boolean(), "The evidence is incomplete."),
    selection: z.nullable(selection),
    replay: z.nullable(z.strictObject({ token: z.string(), generator: z.string(), failures: ids })),
    durationSeconds: z.nullable(z.number()),
  });
  const message = z.nullish(z.string());
  return z.strictObject({
    baseline: z.strictObject({
      kind: z.enum(["passed", "failed", "unavailable"]),
      message,
      passedIds: described(z.optional(ids), "The tests that passed in every run with no edit."),
      reachingIds: described(z.optional(ids), "Those of them that load the edited file."),
      witnesses: described(z.optional(Texts), "Declared texts that were printed with no edit."),
    }),
    mutation: z.strictObject({
      kind: z.enum(["changed", "unchanged", "rejected"]),
      message,
      differences: z.optional(z.array(Difference)),
    }),
    stages: z.array(stage),
    repeat: described(z.optional(z.array(stage)), "The same edit, run again from a clean start."),
    sources: Sources,
    infrastructureErrors: Texts,
    cleanupErrors: Texts,
    stopped: z.nullable(z.string()),
  });
}

export const CaseEvidence = caseEvidenceWith(Texts);
export type CaseEvidence = z.infer<typeof CaseEvidence>;
export type Stage = CaseEvidence["stages"][number];
export type Selection = NonNullable<Stage["selection"]>;

export const IdList = named(
  "IdList",
  z.union([Texts, z.int().check(z.minimum(0))]),
  "Test ids, or the position of their list in `idLists`.",
);
export type IdList = z.infer<typeof IdList>;

/** Any failure keeps a run from passing, so a runner's own members are no reason to refuse one. */
export const RunFailure = nullMeansAbsent(
  ["message", "affected", "id"],
  z.object({
    kind: z.enum(["baseline", "control", "infrastructure", "interrupted"]),
    message: z._default(z.string(), ""),
    affected: z._default(z.array(ItemId), []),
    id: described(z.optional(ItemId), "The one case that it is about, such as a control."),
  }),
);
export type RunFailure = z.infer<typeof RunFailure>;
export type RunFailureInput = z.input<typeof RunFailure>;

export const MutationEvidence = nullMeansAbsent(
  ["failures", "idLists"],
  named(
    "MutationEvidence",
    z.strictObject({
      cases: z.array(z.strictObject({ id: ItemId, evidence: caseEvidenceWith(IdList) })),
      failures: z._default(z.array(RunFailure), []),
      idLists: described(z.optional(z.array(Texts)), "Lists of test ids that cases refer to."),
    }),
  ),
);
export type MutationEvidence = z.infer<typeof MutationEvidence>;
export type MutationEvidenceInput = z.input<typeof MutationEvidence>;
