import {
  type CampaignBrief,
  type CampaignEvidence,
  type CampaignPlan,
  CampaignResult,
} from "../../schemas/campaign.ts";
import type { Kind } from "../kind.ts";
import { classifyCampaign } from "./aggregate.ts";
import { campaignProtocol } from "./protocol.ts";
import { reportCampaign, summarizeCampaign, tabulateCampaign } from "./report.ts";

export const campaignKind: Kind<CampaignPlan, CampaignEvidence, CampaignResult, CampaignBrief> = {
  ...campaignProtocol,
  result: CampaignResult,
  merge: (parts) => ({ cells: parts.flatMap((part) => part.cells) }),
  classifiers: [classifyCampaign],
  summarize: summarizeCampaign,
  report: reportCampaign,
  tabulate: tabulateCampaign,
  example: {
    plan: {
      scenarios: [{ id: "refund" }],
      seed: 42,
      reps: 2,
      judges: [{ id: "rubric", weights: { accuracy: 3, tone: 1 } }],
    },
    evidence: {
      cells: [
        { cellId: "refund:0", scores: { rubric: { accuracy: 1, tone: 0.5 } }, usd: 0.02 },
        { cellId: "refund:1", scores: { rubric: { accuracy: 0, tone: 1 } }, usd: null },
      ],
    },
  },
};
