import * as z from "zod";
import { ItemId, RunId } from "./common.ts";
import { dictionary } from "./dictionary.ts";
import { nullMeansAbsent } from "./optional.ts";

export const MAX_TEXT_LENGTH = 2000;
/** Of claims, hypotheses or actions in one test, and of locators in one step. */
export const MAX_LIST_LENGTH = 500;

const Name = z.string().max(200);
const Text = z.string().max(MAX_TEXT_LENGTH);
const Surface = Name.min(1);
const listOf = <Item extends z.ZodType>(item: Item): z.ZodArray<Item> =>
  z.array(item).max(MAX_LIST_LENGTH);

export const ClaimProvenance = nullMeansAbsent(
  ["promotion"],
  z
    .discriminatedUnion("kind", [
      z.strictObject({ kind: z.literal("human"), author: Name }),
      z.strictObject({ kind: z.literal("spec"), ref: Text, commit: Name }),
      z.strictObject({ kind: z.literal("agent-from-spec"), ref: Text, acceptedBy: Name }),
      z.strictObject({
        kind: z.literal("agent-from-implementation"),
        promotion: z.strictObject({ by: Name, at: z.union([Name, z.number()]) }).optional(),
      }),
    ])
    .meta({ id: "ClaimProvenance", description: "Where a claim came from." }),
);
export type ClaimProvenance = z.infer<typeof ClaimProvenance>;

export const Claim = z.strictObject({
  id: ItemId,
  statement: Text.min(1),
  provenance: ClaimProvenance,
});
export type Claim = z.infer<typeof Claim>;

const PlannedAction = z.strictObject({ id: ItemId, permittedSurfaces: listOf(Surface) });
export type PlannedAction = z.infer<typeof PlannedAction>;

const Step = z
  .strictObject({
    action: ItemId,
    locators: listOf(Text).describe("The selectors, routes or markup that the actor used."),
    error: Text.optional().describe("Why the actor gave up."),
  })
  .describe("The actor's own account. It is shown and can be frozen, and decides nothing.");
export type Step = z.infer<typeof Step>;

export const Baseline = z
  .strictObject({
    surface: Text.min(1),
    claims: listOf(Claim),
    actions: listOf(PlannedAction),
    verdicts: dictionary(z.enum(["PASS", "FAIL"])),
    run: RunId.optional().describe("The accepted run, for the report."),
    steps: listOf(Step).optional().describe("Its steps, for the report."),
  })
  .meta({ id: "Baseline", description: "A copy of the test's last accepted run." });
export type Baseline = z.infer<typeof Baseline>;

/** What a test's owner writes. The baseline is added at sealing. */
export const Intent = z.strictObject({
  claims: listOf(Claim),
  hypotheses: listOf(Claim).default([]),
  actions: listOf(PlannedAction),
});
export type Intent = z.infer<typeof Intent>;

export const AdaptationPlan = nullMeansAbsent(
  ["hypotheses"],
  Intent.extend({ baseline: Baseline.nullable().default(null) }).meta({ id: "AdaptationPlan" }),
);
export type AdaptationPlan = z.infer<typeof AdaptationPlan>;
export type AdaptationPlanInput = z.input<typeof AdaptationPlan>;

export const AdaptationBrief = z.strictObject({
  ids: z.array(ItemId).describe("One id: the evidence of a test comes whole."),
  actions: listOf(ItemId),
  claims: listOf(ItemId),
  hypotheses: listOf(ItemId),
});
export type AdaptationBrief = z.infer<typeof AdaptationBrief>;

const ActionReport = z.strictObject({
  id: ItemId,
  surfaceUsed: Name.nullable()
    .default(null)
    .describe("The route by which it took effect, as observed."),
  postcondition: z.enum(["met", "unmet", "unknown"]),
  afforded: z
    .boolean()
    .nullable()
    .default(null)
    .describe("Whether a permitted surface still offers it."),
  observer: Name.min(1),
  note: Text.optional(),
});
export type ActionReport = z.infer<typeof ActionReport>;

const ClaimReport = z.strictObject({
  claim: ItemId,
  verdict: z.enum(["PASS", "FAIL", "INCONCLUSIVE"]),
  observer: Name.min(1),
  note: Text.optional(),
});
export type ClaimReport = z.infer<typeof ClaimReport>;

export const AdaptationEvidence = z
  .strictObject({
    actor: Name.min(1),
    surface: Text.min(1).nullable().default(null).describe("A fingerprint of what the actor met."),
    steps: listOf(Step).optional(),
    actions: listOf(ActionReport),
    verdicts: z.array(ClaimReport).max(2 * MAX_LIST_LENGTH),
  })
  .meta({ id: "AdaptationEvidence", description: "It has no place for a claim, by design." });
export type AdaptationEvidence = z.infer<typeof AdaptationEvidence>;

export const Classification = z.enum([
  "UNCHANGED",
  "MECHANICAL_ADAPTATION",
  "INTENT_CHANGED",
  "BEHAVIOUR_CHANGED",
  "FRAMEWORK_LIMITATION",
  "AMBIGUOUS",
]);
export type Classification = z.infer<typeof Classification>;

const Finding = z.object({
  code: z.enum([
    "INADMISSIBLE_CLAIM",
    "EVIDENCE_FAILURE",
    "EMPTY_PLAN",
    "NO_BASELINE",
    "NO_SURFACE",
    "REPEATED_ID",
    "FOREIGN_ID",
    "ACTION_UNREPORTED",
    "POSTCONDITION_UNKNOWN",
    "OBSERVER_IS_ACTOR",
    "CLAIM_INCONCLUSIVE",
    "AFFORDANCE_LOST",
    "AFFORDANCE_UNKNOWN",
    "ACTION_NOT_REALIZED",
    "SURFACE_SUBSTITUTION",
    "VERDICT_MISSING",
    "VERDICT_CHANGED",
    "FINGERPRINT_MOVED",
    "SURFACE_CHANGED",
  ]),
  subject: z.string().nullable().describe("The id of the claim or action, if it is about one."),
  message: z.string(),
});
export type Finding = z.infer<typeof Finding>;

const JudgedClaim = Claim.extend({ report: ClaimReport.nullable() });
export type JudgedClaim = z.infer<typeof JudgedClaim>;

export const AdaptationResult = z
  .object({
    classification: Classification,
    findings: z.array(Finding).describe("All that apply, the deciding ones first."),
    reason: z.string(),
    actor: z.string(),
    surface: z.string().nullable(),
    steps: z.array(Step),
    actions: z.array(PlannedAction.extend({ report: ActionReport.nullable() })),
    claims: z.array(JudgedClaim),
    hypotheses: z.array(JudgedClaim),
    baseline: Baseline.nullable(),
  })
  .meta({ id: "AdaptationResult" });
export type AdaptationResult = z.infer<typeof AdaptationResult>;

const Decider = Name.regex(/\S/, "expected the name of the person who decides");

export const AdaptationDecision = z
  .discriminatedUnion("type", [
    z.strictObject({ type: z.literal("accept-baseline"), reason: Text.optional() }),
    z.strictObject({
      type: z.literal("adjudicate"),
      as: z.enum(["defect", "intended"]),
      reason: Text.optional(),
    }),
    z.strictObject({
      type: z.literal("promote"),
      hypothesis: ItemId,
      by: Decider,
      reason: Text.optional(),
    }),
  ])
  .meta({ id: "AdaptationDecision" });
export type AdaptationDecision = z.infer<typeof AdaptationDecision>;

export const Crystal = z
  .strictObject({
    ancestor: RunId,
    claims: listOf(Claim),
    actions: listOf(PlannedAction),
    steps: listOf(Step),
  })
  .meta({ id: "Crystal", description: "A passed run's steps, frozen, with its claims unchanged." });
export type Crystal = z.infer<typeof Crystal>;

export const IntentReport = z
  .object({
    outcome: z
      .enum(["passed", "failed", "inconclusive"])
      .describe(
        "Failed if a dependent claim is current; inconclusive if a run is unread or none exists.",
      ),
    runs: z.int().describe("The adaptation runs that were read."),
    unread: z.array(RunId).describe("Runs whose claims cannot be seen: open or erased."),
    dependent: z.array(
      z.object({
        checker: z.string(),
        claim: Claim,
        run: RunId.describe("The first run that relied on it."),
        current: z.boolean().describe("The test's latest run still relies on it."),
        origin: RunId.describe("The run that shows it to come from the implementation."),
        message: z.string(),
      }),
    ),
  })
  .meta({ id: "IntentReport", description: "Claims that rest on the implementation, unpromoted." });
export type IntentReport = z.infer<typeof IntentReport>;
