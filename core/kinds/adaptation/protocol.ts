import {
  AdaptationBrief,
  AdaptationEvidence,
  AdaptationPlan,
  type Intent,
} from "../../../schemas/adaptation.ts";
import { ValidationError } from "../../errors.ts";
import type { Protocol } from "../kind.ts";
import { nameSome, quote } from "../wording.ts";
import { idsOf, repeatedIds } from "./intent.ts";
import { isAdmissible, isFromImplementation } from "./provenance.ts";

/** A test's evidence is one account of one execution, so it answers a single id and closes the run. */
const EXECUTION = "execution";

function checkIntent(intent: Intent): void {
  const { claims, hypotheses, actions } = intent;
  if (claims.length === 0 || actions.length === 0) {
    throw new ValidationError("A test needs at least one claim and one action.");
  }
  const repeated = repeatedIds(intent);
  if (repeated.length > 0) {
    throw new ValidationError(`The plan uses an id twice: ${nameSome(repeated)}.`, "repeated_id");
  }
  const inadmissible = claims.find((claim) => !isAdmissible(claim));
  if (inadmissible) {
    const fault = isFromImplementation(inadmissible)
      ? "it comes from the implementation. List it under hypotheses until a person promotes it"
      : "its provenance leaves a field blank";
    throw new ValidationError(`The claim ${quote(inadmissible.id)} is inadmissible: ${fault}.`);
  }
  const parked = hypotheses.find((hypothesis) => !isFromImplementation(hypothesis));
  if (parked) {
    throw new ValidationError(
      `The hypothesis ${quote(parked.id)} must have the provenance agent-from-implementation. With an independent source, it belongs under claims.`,
    );
  }
  const impossible = actions.find((action) => action.permittedSurfaces.length === 0);
  if (impossible) {
    throw new ValidationError(`The action ${quote(impossible.id)} permits no surface.`);
  }
}

export const adaptationProtocol: Protocol<AdaptationPlan, AdaptationEvidence, AdaptationBrief> = {
  name: "adaptation",
  unit: "test",
  plan: AdaptationPlan,
  evidence: AdaptationEvidence,
  brief: AdaptationBrief,

  briefOf(plan) {
    checkIntent(plan);
    return {
      ids: [EXECUTION],
      actions: idsOf(plan.actions),
      claims: idsOf(plan.claims),
      hypotheses: idsOf(plan.hypotheses),
    };
  },

  answeredBy: () => [EXECUTION],
  split: (evidence) => [evidence],
};
