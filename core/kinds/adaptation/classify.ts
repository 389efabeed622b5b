import {
  AdaptationEvidence,
  AdaptationPlan,
  type AdaptationPlanInput,
  type AdaptationResult,
  type Claim,
  type JudgedClaim,
} from "../../../schemas/adaptation.ts";
import type { Outcome } from "../../../schemas/common.ts";
import { validate } from "../../json/validate.ts";
import type { Classifier } from "../kind.ts";
import { plural, quote } from "../wording.ts";
import { GATES, type Observed } from "./gates.ts";

const MOST_REASONS = 10;
const NOTHING_CHANGED = "The surface, the claims and their verdicts are as in the baseline.";

function observedIn(plan: AdaptationPlan, evidence: AdaptationEvidence): Observed {
  const reports = new Map(evidence.actions.map((report) => [report.id, report]));
  const verdicts = new Map(evidence.verdicts.map((report) => [report.claim, report]));
  const judged = (claim: Claim): JudgedClaim => ({
    ...claim,
    report: verdicts.get(claim.id) ?? null,
  });
  return {
    actor: evidence.actor,
    surface: evidence.surface,
    steps: evidence.steps ?? [],
    actions: plan.actions.map((action) => ({ ...action, report: reports.get(action.id) ?? null })),
    claims: plan.claims.map(judged),
    hypotheses: plan.hypotheses.map(judged),
    baseline: plan.baseline,
  };
}

function classify(
  plan: AdaptationPlan,
  evidence: AdaptationEvidence,
  version: number,
): AdaptationResult {
  const observed = observedIn(plan, evidence);
  const tripped = GATES.filter(([, , since = 1]) => since <= version)
    .map(([gate, classification]) => ({
      classification,
      findings: gate(observed, plan, evidence),
    }))
    .filter(({ findings }) => findings.length > 0);
  const findings = tripped.flatMap((gate) => gate.findings);
  return {
    classification: tripped[0]?.classification ?? "UNCHANGED",
    findings,
    reason: findings[0]?.message ?? NOTHING_CHANGED,
    ...observed,
  };
}

function outcomeOf({ classification, claims }: AdaptationResult): Outcome {
  if (classification === "BEHAVIOUR_CHANGED") return "failed";
  if (classification !== "UNCHANGED" && classification !== "MECHANICAL_ADAPTATION") {
    return "inconclusive";
  }
  return claims.every(({ report }) => report?.verdict === "PASS") ? "passed" : "failed";
}

function reasonsOf({ findings, claims, reason }: AdaptationResult): string[] {
  const changed = new Set(
    findings.filter(({ code }) => code === "VERDICT_CHANGED").map(({ subject }) => subject),
  );
  const reasons = [
    reason,
    ...claims
      .filter(({ id, report }) => report?.verdict === "FAIL" && !changed.has(id))
      .map(({ id }) => `The claim ${quote(id)} does not hold.`),
    ...findings.slice(1).map(({ message }) => message),
  ];
  const rest = reasons.splice(MOST_REASONS).length;
  return rest > 0 ? [...reasons, `The result holds ${plural(rest, "more finding")}.`] : reasons;
}

export const adaptationClassifiers = [1, 2].map(
  (version): Classifier<AdaptationPlan, AdaptationEvidence, AdaptationResult> =>
    (plan, evidence) => {
      const result = classify(plan, evidence, version);
      return { outcome: outcomeOf(result), reasons: reasonsOf(result), result };
    },
);

/**
 * Tells a moved control from a broken promise. Every well-formed input has exactly one class.
 * It takes the plan's baseline and promotions as given; sealing checks them against the log.
 *
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { classifyAdaptation } from "catchproof";
 *
 * const read = (name) => JSON.parse(readFileSync(`docs/examples/adaptation/${name}.json`, "utf8"));
 * console.log(classifyAdaptation(read("intent"), read("evidence")).reason);
 * ```
 */
export function classifyAdaptation(
  plan: AdaptationPlanInput,
  evidence: AdaptationEvidence,
): AdaptationResult {
  return classify(
    validate(AdaptationPlan, plan, "plan"),
    validate(AdaptationEvidence, evidence, "evidence"),
    adaptationClassifiers.length,
  );
}
