import type {
  ActionReport,
  AdaptationEvidence,
  AdaptationPlan,
  AdaptationResult,
  Classification,
  Finding,
  Step,
} from "../../../schemas/adaptation.ts";
import { lookUp } from "../../../schemas/dictionary.ts";
import { quote } from "../wording.ts";
import { idsOf, intentChanges, repeatedIds, repeatsIn } from "./intent.ts";
import { gist, isAdmissible, isFromImplementation } from "./provenance.ts";

/** The plan with each report beside the action or claim that it is about. */
export type Observed = Omit<AdaptationResult, "classification" | "findings" | "reason">;

type Gate = (observed: Observed, plan: AdaptationPlan, evidence: AdaptationEvidence) => Finding[];

const finding = (code: Finding["code"], subject: string | null, message: string): Finding => ({
  code,
  subject,
  message,
});

const because = (note: string | undefined): string => (note ? `: ${quote(note, 200)}.` : ".");

export const isRealized = ({ permittedSurfaces, report }: Observed["actions"][number]): boolean =>
  report?.postcondition === "met" && permittedSurfaces.some((name) => name === report.surfaceUsed);

const inadmissible: Gate = ({ claims }) =>
  claims.flatMap((claim) => {
    if (isAdmissible(claim)) return [];
    const { id, report } = claim;
    const fault = isFromImplementation(claim)
      ? "comes from the implementation and has no promotion"
      : "leaves its source blank";
    const findings = [finding("INADMISSIBLE_CLAIM", id, `The claim ${quote(id)} ${fault}.`)];
    if (report?.verdict === "FAIL") {
      const message = `The claim ${quote(id)} failed, which shows no defect, as it is inadmissible.`;
      findings.push(finding("EVIDENCE_FAILURE", id, message));
    }
    return findings;
  });

const emptyPlan: Gate = ({ claims, actions }) =>
  claims.length === 0 || actions.length === 0
    ? [finding("EMPTY_PLAN", null, "The plan needs at least one claim and one action.")]
    : [];

const noBaseline: Gate = ({ baseline }) => {
  if (!baseline)
    return [finding("NO_BASELINE", null, "No run of this test has been accepted yet.")];
  return idsOf(baseline.claims)
    .filter((id) => !lookUp(baseline.verdicts, id))
    .map((id) => finding("NO_BASELINE", id, `The baseline has no verdict on ${quote(id)}.`));
};

const noSurface: Gate = ({ surface }) =>
  surface === null ? [finding("NO_SURFACE", null, "The actor recorded no surface.")] : [];

const strayIds: Gate = (_, plan, evidence) => {
  const hypotheses = new Set(idsOf(plan.hypotheses));
  const judged = evidence.verdicts.map(({ claim }) => claim).filter((id) => !hypotheses.has(id));
  const observed = idsOf(evidence.actions);
  const repeated = [
    ...repeatedIds(plan),
    ...(plan.baseline ? repeatedIds(plan.baseline) : []),
    ...repeatsIn(observed),
    ...repeatsIn(judged),
  ];
  const claims = new Set(idsOf(plan.claims));
  const actions = new Set(idsOf(plan.actions));
  const foreign = [
    ...observed.filter((id) => !actions.has(id)),
    ...judged.filter((id) => !claims.has(id)),
  ];
  return [
    ...repeated.map((id) => finding("REPEATED_ID", id, `The id ${quote(id)} appears twice.`)),
    ...foreign.map((id) => finding("FOREIGN_ID", id, `The plan has no ${quote(id)}.`)),
  ];
};

const unobserved: Gate = ({ actions }) =>
  actions.flatMap(({ id, report }) => {
    if (!report) return finding("ACTION_UNREPORTED", id, `No observer reported on ${quote(id)}.`);
    if (report.postcondition !== "unknown") return [];
    const message = `The observer could not tell whether ${quote(id)} took effect`;
    return finding("POSTCONDITION_UNKNOWN", id, message + because(report.note));
  });

/** State left by an earlier test looks like an effect, above all when the actor did nothing. */
const notNew: Gate = ({ actions, steps }) =>
  actions.flatMap(({ id, report }) => {
    if (report?.postcondition !== "met" || report.isNew) return [];
    if (report.isNew === false)
      return finding(
        "EFFECT_NOT_NEW",
        id,
        `The effect of ${quote(id)} was there before the action.`,
      );
    // A step under a name that the plan lacks may be any action's.
    const others = idsOf(actions).filter((other) => other !== id);
    if (steps.every(({ action, error }) => error === undefined || others.includes(action)))
      return [];
    const message = `The actor gave up on ${quote(id)}, and nothing shows that the effect is new.`;
    return finding("EFFECT_NOT_NEW", id, message);
  });

const selfObserved: Gate = ({ actor, actions, claims }) =>
  [...actions, ...claims]
    .filter(({ report }) => report && gist(report.observer) === gist(actor))
    .map(({ id }) =>
      finding("OBSERVER_IS_ACTOR", id, `The actor itself vouched for ${quote(id)}.`),
    );

const undecided: Gate = ({ claims }) =>
  claims
    .filter(({ report }) => report?.verdict === "INCONCLUSIVE")
    .map(({ id, report }) => {
      const message = `The oracle could not decide the claim ${quote(id)}`;
      return finding("CLAIM_INCONCLUSIVE", id, message + because(report?.note));
    });

/** The gate for actions that were not realized, among those with this answer to `afforded`. */
const unrealized =
  (afforded: ActionReport["afforded"], code: Finding["code"], explanation: string): Gate =>
  ({ actions }) =>
    actions.flatMap((action) => {
      const { id, report } = action;
      if (!report || report.postcondition === "unknown") return [];
      if (isRealized(action) || report.afforded !== afforded) return [];
      const lapse = finding(code, id, `The action ${quote(id)} was not realized, ${explanation}.`);
      if (report.postcondition === "unmet") return [lapse];
      const route = report.surfaceUsed === null ? "an unnamed surface" : quote(report.surfaceUsed);
      const message = `The action ${quote(id)} took effect through ${route}, which is not permitted.`;
      return [finding("SURFACE_SUBSTITUTION", id, message), lapse];
    });

const usesControl = ({ locators, detours = [] }: Step): boolean =>
  locators.some((one) => !detours.includes(one));

/** An effect is not the work of an actor that touched nothing, where it gave up or used to need to. */
const unexplained: Gate = ({ actions, steps, baseline }, _, evidence) =>
  actions.filter(isRealized).flatMap(({ id }) => {
    const [step, earlier] = [steps, baseline?.steps].map((all) =>
      all?.find(({ action }) => action === id),
    );
    // Evidence may have no steps at all, but one that is left out of a list was not taken.
    const usedNothing = step ? step.locators.length === 0 : evidence.steps !== undefined;
    const onlyWentRound =
      step && !usesControl(step) && (step.error || (earlier && usesControl(earlier)));
    if (!onlyWentRound && (!usedNothing || !(step?.error ?? earlier?.locators[0]))) return [];
    return finding("NO_SURFACE", id, `The actor used nothing for ${quote(id)}.`);
  });

const unjudged: Gate = ({ claims }) =>
  claims
    .filter(({ report }) => !report)
    .map(({ id }) => finding("VERDICT_MISSING", id, `The claim ${quote(id)} has no verdict.`));

const verdictChanged: Gate = ({ claims, baseline }) => {
  const statements = new Map(baseline?.claims.map(({ id, statement }) => [id, statement]));
  return claims.flatMap(({ id, statement, report }) => {
    const before = lookUp(baseline?.verdicts, id);
    if (!before || !report || report.verdict === "INCONCLUSIVE") return [];
    if (statements.get(id) !== statement || report.verdict === before) return [];
    const message = `The claim ${quote(id)} went from ${before} to ${report.verdict}.`;
    return finding("VERDICT_CHANGED", id, message);
  });
};

const fingerprintMoved: Gate = ({ baseline }, plan) =>
  (baseline ? intentChanges(baseline, plan) : []).map(({ of, id, change }) => {
    const what =
      of === "action" && change === "edited"
        ? `The permitted surfaces of ${quote(id)} were changed`
        : `The ${of} ${quote(id)} was ${change}`;
    return finding("FINGERPRINT_MOVED", id, `${what} since the baseline.`);
  });

/** No observer can tell a typed address from a followed link, so only a person can vouch for one. */
const newDetour: Gate = ({ steps, baseline }) =>
  steps.flatMap(({ action, detours = [] }) => {
    const accepted = baseline?.steps?.find((step) => step.action === action)?.detours ?? [];
    const detour = detours.find((one) => !accepted.includes(one));
    if (!baseline || detour === undefined) return [];
    const message = `In ${quote(action)}, the actor turned to ${quote(detour)}, which the baseline did not use and which might get round a broken page.`;
    return finding("NEW_DETOUR", action, message);
  });

/** A claim that follows one action may say nothing once another has moved in front of it. */
const newOrder: Gate = ({ steps, baseline }) => {
  const [now = [], before = []] = [steps, baseline?.steps].map((all) => [
    ...new Set(all?.map(({ action }) => action)),
  ]);
  const kept = before.filter((action) => now.includes(action));
  const early = now.filter((action) => kept.includes(action)).find((one, at) => one !== kept[at]);
  if (early === undefined) return [];
  return [
    finding(
      "NEW_DETOUR",
      early,
      `The actor performed ${quote(early)} sooner than in the baseline.`,
    ),
  ];
};

const surfaceChanged: Gate = ({ surface, baseline }) =>
  baseline && surface !== null && surface !== baseline.surface
    ? [finding("SURFACE_CHANGED", null, "The actor met a different surface from the baseline's.")]
    : [];

/**
 * In order: the first gate with a finding decides. The surface comes last, so it excuses nothing.
 * A gate that the first classifier lacked names the version that brought it.
 */
export const GATES: readonly (readonly [Gate, Classification, since?: number])[] = [
  [inadmissible, "AMBIGUOUS"],
  [emptyPlan, "AMBIGUOUS"],
  [noBaseline, "AMBIGUOUS"],
  [noSurface, "AMBIGUOUS"],
  [strayIds, "AMBIGUOUS"],
  [unobserved, "AMBIGUOUS"],
  [notNew, "AMBIGUOUS", 2],
  [selfObserved, "AMBIGUOUS"],
  [undecided, "AMBIGUOUS"],
  [unrealized(false, "AFFORDANCE_LOST", "and no permitted surface offers it"), "BEHAVIOUR_CHANGED"],
  [unrealized(null, "AFFORDANCE_UNKNOWN", "and may or may not be on offer"), "AMBIGUOUS"],
  [unrealized(true, "ACTION_NOT_REALIZED", "though it is still on offer"), "FRAMEWORK_LIMITATION"],
  [unjudged, "AMBIGUOUS"],
  [verdictChanged, "BEHAVIOUR_CHANGED"],
  [unexplained, "AMBIGUOUS", 2],
  [fingerprintMoved, "INTENT_CHANGED"],
  [newDetour, "AMBIGUOUS", 2],
  [newOrder, "AMBIGUOUS", 2],
  [surfaceChanged, "MECHANICAL_ADAPTATION"],
];
