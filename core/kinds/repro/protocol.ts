import { ReproBrief, ReproEvidence, ReproPlan } from "../../../schemas/repro.ts";
import { ValidationError } from "../../errors.ts";
import type { Protocol } from "../kind.ts";

/** The evidence is sent whole, once, so a run has one thing to answer. */
const ONLY_ID = "reproduction";

export const reproProtocol: Protocol<ReproPlan, ReproEvidence, ReproBrief> = {
  name: "repro",
  unit: "reproduction",
  plan: ReproPlan,
  evidence: ReproEvidence,
  brief: ReproBrief,

  briefOf({ tests }) {
    if (tests.length === 0) throw new ValidationError("A reproduction needs at least one test.");
    return { ids: [ONLY_ID] };
  },
  answeredBy: () => [ONLY_ID],
  split: (evidence) => [evidence],
};
