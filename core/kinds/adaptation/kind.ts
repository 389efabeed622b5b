import {
  type AdaptationBrief,
  type AdaptationDecision,
  type AdaptationEvidence,
  type AdaptationPlan,
  AdaptationResult,
} from "../../../schemas/adaptation.ts";
import type { Kind } from "../kind.ts";
import { adaptationClassifiers } from "./classify.ts";
import { adaptationDecisions } from "./decisions.ts";
import { adaptationProtocol } from "./protocol.ts";
import { summarizeAdaptation } from "./summary.ts";

const NO_EVIDENCE: AdaptationEvidence = {
  actor: "nobody",
  surface: null,
  actions: [],
  verdicts: [],
};

const exampleIntent = {
  claims: [
    {
      id: "access-ends",
      statement: "A reader whose access was revoked cannot open the document.",
      provenance: { kind: "human", author: "qa-lead" },
    },
  ],
  actions: [{ id: "revoke", permittedSurfaces: ["ui"] }],
};

export const adaptationKind: Kind<
  AdaptationPlan,
  AdaptationEvidence,
  AdaptationResult,
  AdaptationBrief,
  AdaptationDecision
> = {
  ...adaptationProtocol,
  result: AdaptationResult,
  // Every part answers the same id, so a run never has two.
  merge: (parts) => [...parts][0] ?? NO_EVIDENCE,
  classifiers: adaptationClassifiers,
  summarize: summarizeAdaptation,
  decisions: adaptationDecisions,
  example: {
    plan: {
      ...exampleIntent,
      baseline: { ...exampleIntent, surface: "toolbar", verdicts: { "access-ends": "PASS" } },
    },
    evidence: {
      actor: "healer",
      surface: "menu",
      actions: [
        {
          id: "revoke",
          surfaceUsed: "ui",
          postcondition: "met",
          afforded: true,
          observer: "store",
        },
      ],
      verdicts: [{ claim: "access-ends", verdict: "PASS", observer: "store" }],
    },
  },
};
