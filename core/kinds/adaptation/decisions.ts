import {
  AdaptationDecision,
  type AdaptationEvidence,
  type AdaptationPlan,
  type AdaptationResult,
  type Baseline,
  type Claim,
} from "../../../schemas/adaptation.ts";
import { ValidationError } from "../../errors.ts";
import { canonicalJson } from "../../json/canonical.ts";
import type { Decisions, Precedent } from "../kind.ts";
import { nameSome, quote } from "../wording.ts";
import { baselineOf } from "./baseline.ts";
import { idsOf, intentChanges, repeatedIds } from "./intent.ts";
import { gist, isFromImplementation } from "./provenance.ts";
import { adjudicationTopic, baselineTopic, promotionTopic } from "./topics.ts";

type Decided = Precedent<AdaptationPlan, AdaptationEvidence, AdaptationResult, AdaptationDecision>;

function isCopyOf(copy: Baseline, original: Baseline): boolean {
  const { run = original.run, steps = original.steps, surface, verdicts } = copy;
  return (
    repeatedIds(copy).length + intentChanges(original, copy).length === 0 &&
    canonicalJson([run, steps, surface, verdicts]) ===
      canonicalJson([original.run, original.steps, original.surface, original.verdicts])
  );
}

function checkBaseline(copy: Baseline | null, checker: string, accepted?: Decided): void {
  if (!accepted) {
    if (!copy) return;
    throw new ValidationError(
      `The plan has a baseline, but no run of ${quote(checker)} has been accepted as one.`,
    );
  }
  if (copy && isCopyOf(copy, baselineOf(accepted.about))) return;
  throw new ValidationError(
    `The baseline of ${quote(checker)} is ${accepted.about.run}, but the plan ${copy ? "holds something else" : "has none"}.`,
    "precedent_changed",
  );
}

function checkPromotion(claim: Claim, promoted?: Decided): void {
  const { id, statement, provenance } = claim;
  if (promoted?.decision.type !== "promote") {
    if (!isFromImplementation(claim)) return;
    throw new ValidationError(
      `The log has no promotion of the claim ${quote(id)} for this test. A promotion covers only the statement that was promoted.`,
    );
  }
  const { decision, at, about } = promoted;
  const due = { kind: "agent-from-implementation", promotion: { by: decision.by, at } };
  if (canonicalJson(provenance) !== canonicalJson(due)) {
    throw new ValidationError(
      `The claim ${quote(id)} was promoted from a hypothesis of ${about.run}, so its provenance must be ${JSON.stringify(due)}.`,
    );
  }
  const original = about.plan.hypotheses.find((each) => each.id === decision.hypothesis);
  if (original?.statement !== statement) {
    throw new ValidationError(
      `The claim ${quote(id)} must read exactly as the hypothesis that was promoted in ${about.run}.`,
    );
  }
}

/** What the baseline knew to come from the implementation cannot come back under another source. */
function checkOrigins(claims: Claim[], { about }: Decided): void {
  const { hypotheses, claims: accepted } = about.plan;
  const derived = [...hypotheses, ...accepted].filter(isFromImplementation);
  const ids = new Set(idsOf(derived));
  const statements = new Set(derived.map(({ statement }) => gist(statement)));
  for (const { statement } of accepted.filter((claim) => !isFromImplementation(claim))) {
    statements.delete(gist(statement));
  }
  const relabelled = claims.find(
    (claim) =>
      !isFromImplementation(claim) && (ids.has(claim.id) || statements.has(gist(claim.statement))),
  );
  if (!relabelled) return;
  throw new ValidationError(
    `The claim ${quote(relabelled.id)} came from the implementation in ${about.run}, and cannot be given another source. Only a promotion makes it admissible.`,
  );
}

/** Whether this is the decision that a run waited for. A promotion, for one, never is. */
export const endsWait = (decision: { type: string }, result: AdaptationResult): boolean =>
  decision.type ===
  (result.classification === "BEHAVIOUR_CHANGED" ? "adjudicate" : "accept-baseline");

export const adaptationDecisions: Decisions<
  AdaptationPlan,
  AdaptationEvidence,
  AdaptationResult,
  AdaptationDecision
> = {
  schema: AdaptationDecision,
  endsWait,
  baselineTopic,

  admit(decision, about) {
    const { run, checker, plan, result } = about;
    if (decision.type === "accept-baseline") {
      baselineOf(about);
      return baselineTopic(checker);
    }
    if (decision.type === "adjudicate") {
      if (result.classification === "BEHAVIOUR_CHANGED") return adjudicationTopic(run);
      throw new ValidationError(
        `${run} is ${result.classification}. Only BEHAVIOUR_CHANGED is adjudicated.`,
      );
    }
    const hypothesis = plan.hypotheses.find(({ id }) => id === decision.hypothesis);
    if (hypothesis) return promotionTopic(checker, hypothesis.statement);
    throw new ValidationError(
      `${run} has no hypothesis ${quote(decision.hypothesis)}. It has ${nameSome(idsOf(plan.hypotheses)) || "none"}.`,
    );
  },

  async topicsOf({ claims }, checker) {
    const promotions = claims.map(({ statement }) => promotionTopic(checker, statement));
    return [baselineTopic(checker), ...new Set(await Promise.all(promotions))];
  },

  async checkPlan({ claims, baseline }, checker, precedents) {
    const byTopic = new Map(precedents.map((precedent) => [precedent.topic, precedent]));
    const accepted = byTopic.get(baselineTopic(checker));
    checkBaseline(baseline, checker, accepted);
    for (const claim of claims) {
      checkPromotion(claim, byTopic.get(await promotionTopic(checker, claim.statement)));
    }
    if (accepted) checkOrigins(claims, accepted);
  },
};
