import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import { ItemId, RunId } from "./common.ts";
import { dictionary } from "./dictionary.ts";
import { nullMeansAbsent } from "./optional.ts";

export const MAX_TEXT_LENGTH = 2000;
/** Of claims, hypotheses or actions in one test, and of locators in one step. */
export const MAX_LIST_LENGTH = 500;

const Name = z.string().check(z.maxLength(200));
const Text = z.string().check(z.maxLength(MAX_TEXT_LENGTH));
const Surface = Name.check(z.minLength(1));
const listOf = <Item extends z.ZodMiniType>(item: Item): z.ZodMiniArray<Item> =>
  z.array(item).check(z.maxLength(MAX_LIST_LENGTH));

export const ClaimProvenance = nullMeansAbsent(
  ["promotion"],
  named(
    "ClaimProvenance",
    z.discriminatedUnion("kind", [
      z.strictObject({ kind: z.literal("human"), author: Name }),
      z.strictObject({ kind: z.literal("spec"), ref: Text, commit: Name }),
      z.strictObject({ kind: z.literal("agent-from-spec"), ref: Text, acceptedBy: Name }),
      z.strictObject({
        kind: z.literal("agent-from-implementation"),
        promotion: z.optional(z.strictObject({ by: Name, at: z.union([Name, z.number()]) })),
      }),
    ]),
    "Where a claim came from.",
  ),
);
export type ClaimProvenance = z.infer<typeof ClaimProvenance>;

export const Claim = z.strictObject({
  id: ItemId,
  statement: Text.check(z.minLength(1)),
  provenance: ClaimProvenance,
});
export type Claim = z.infer<typeof Claim>;

const PlannedAction = z.strictObject({ id: ItemId, permittedSurfaces: listOf(Surface) });
export type PlannedAction = z.infer<typeof PlannedAction>;

const Step = described(
  z.strictObject({
    action: ItemId,
    locators: described(listOf(Text), "The selectors, routes or markup that the actor used."),
    detours: described(
      z.optional(listOf(Text)),
      "The steps, in or before the action, that might get round a broken page, such as a typed address.",
    ),
    error: described(z.optional(Text), "Why the actor gave up."),
  }),
  "The actor's own account. It is shown and can be frozen, and never makes a pass.",
);
export type Step = z.infer<typeof Step>;

export const Baseline = named(
  "Baseline",
  z.strictObject({
    surface: Text.check(z.minLength(1)),
    claims: listOf(Claim),
    actions: listOf(PlannedAction),
    verdicts: dictionary(z.enum(["PASS", "FAIL"])),
    run: described(z.optional(RunId), "The accepted run, for the report."),
    steps: described(z.optional(listOf(Step)), "Its steps, for the report."),
  }),
  "A copy of the test's last accepted run.",
);
export type Baseline = z.infer<typeof Baseline>;

/** What a test's owner writes. The baseline is added at sealing. */
export const Intent = z.strictObject({
  claims: listOf(Claim),
  hypotheses: z._default(listOf(Claim), []),
  actions: listOf(PlannedAction),
});
export type Intent = z.infer<typeof Intent>;

export const AdaptationPlan = nullMeansAbsent(
  ["hypotheses"],
  named("AdaptationPlan", z.extend(Intent, { baseline: z._default(z.nullable(Baseline), null) })),
);
export type AdaptationPlan = z.infer<typeof AdaptationPlan>;
export type AdaptationPlanInput = z.input<typeof AdaptationPlan>;

export const AdaptationBrief = z.strictObject({
  ids: described(z.array(ItemId), "One id: the evidence of a test comes whole."),
  actions: listOf(ItemId),
  claims: listOf(ItemId),
  hypotheses: listOf(ItemId),
});
export type AdaptationBrief = z.infer<typeof AdaptationBrief>;

const ActionReport = z.strictObject({
  id: ItemId,
  surfaceUsed: described(
    z._default(z.nullable(Name), null),
    "The route by which it took effect, as observed.",
  ),
  postcondition: z.enum(["met", "unmet", "unknown"]),
  isNew: described(
    z.optional(z.boolean()),
    "Whether the observer also looked before the action, and the effect was not there yet.",
  ),
  afforded: described(
    z._default(z.nullable(z.boolean()), null),
    "Whether a permitted surface still offers it.",
  ),
  observer: Name.check(z.minLength(1)),
  note: z.optional(Text),
});
export type ActionReport = z.infer<typeof ActionReport>;

const ClaimReport = z.strictObject({
  claim: ItemId,
  verdict: z.enum(["PASS", "FAIL", "INCONCLUSIVE"]),
  observer: Name.check(z.minLength(1)),
  note: z.optional(Text),
});
export type ClaimReport = z.infer<typeof ClaimReport>;

export const AdaptationEvidence = named(
  "AdaptationEvidence",
  z.strictObject({
    actor: Name.check(z.minLength(1)),
    surface: described(
      z._default(z.nullable(Text.check(z.minLength(1))), null),
      "A fingerprint of what the actor met.",
    ),
    steps: z.optional(listOf(Step)),
    actions: listOf(ActionReport),
    verdicts: z.array(ClaimReport).check(z.maxLength(2 * MAX_LIST_LENGTH)),
  }),
  "It has no place for a claim, by design.",
);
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
    "EFFECT_NOT_NEW",
    "OBSERVER_IS_ACTOR",
    "CLAIM_INCONCLUSIVE",
    "AFFORDANCE_LOST",
    "AFFORDANCE_UNKNOWN",
    "ACTION_NOT_REALIZED",
    "SURFACE_SUBSTITUTION",
    "VERDICT_MISSING",
    "VERDICT_CHANGED",
    "FINGERPRINT_MOVED",
    "NEW_DETOUR",
    "SURFACE_CHANGED",
  ]),
  subject: described(z.nullable(z.string()), "The id of the claim or action, if it is about one."),
  message: z.string(),
});
export type Finding = z.infer<typeof Finding>;

const JudgedClaim = z.extend(Claim, { report: z.nullable(ClaimReport) });
export type JudgedClaim = z.infer<typeof JudgedClaim>;

export const AdaptationResult = named(
  "AdaptationResult",
  z.object({
    classification: Classification,
    findings: described(z.array(Finding), "All that apply, the deciding ones first."),
    reason: z.string(),
    actor: z.string(),
    surface: z.nullable(z.string()),
    steps: z.array(Step),
    actions: z.array(z.extend(PlannedAction, { report: z.nullable(ActionReport) })),
    claims: z.array(JudgedClaim),
    hypotheses: z.array(JudgedClaim),
    baseline: z.nullable(Baseline),
  }),
);
export type AdaptationResult = z.infer<typeof AdaptationResult>;

const Decider = Name.check(z.regex(/\S/, "expected the name of the person who decides"));

export const AdaptationDecision = named(
  "AdaptationDecision",
  z.discriminatedUnion("type", [
    z.strictObject({ type: z.literal("accept-baseline"), reason: z.optional(Text) }),
    z.strictObject({
      type: z.literal("adjudicate"),
      as: z.enum(["defect", "intended"]),
      reason: z.optional(Text),
    }),
    z.strictObject({
      type: z.literal("promote"),
      hypothesis: ItemId,
      by: Decider,
      reason: z.optional(Text),
    }),
  ]),
);
export type AdaptationDecision = z.infer<typeof AdaptationDecision>;

export const Crystal = named(
  "Crystal",
  z.strictObject({
    ancestor: RunId,
    claims: listOf(Claim),
    actions: listOf(PlannedAction),
    steps: listOf(Step),
  }),
  "A passed run's steps, frozen, with its claims unchanged.",
);
export type Crystal = z.infer<typeof Crystal>;

export const IntentReport = named(
  "IntentReport",
  z.object({
    outcome: described(
      z.enum(["passed", "failed", "inconclusive"]),
      "Failed if a dependent claim is current; inconclusive if a run is unread or none exists.",
    ),
    runs: described(z.int(), "The adaptation runs that were read."),
    unread: described(z.array(RunId), "Runs whose claims cannot be seen: open or erased."),
    dependent: z.array(
      z.object({
        checker: z.string(),
        claim: Claim,
        run: described(RunId, "The first run that relied on it."),
        current: described(z.boolean(), "The test's latest run still relies on it."),
        origin: described(RunId, "The run that shows it to come from the implementation."),
        message: z.string(),
      }),
    ),
  }),
  "Claims that rest on the implementation, unpromoted.",
);
export type IntentReport = z.infer<typeof IntentReport>;
