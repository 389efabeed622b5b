import {
  type CampaignBrief,
  type CampaignCell,
  type CampaignEvidence,
  type CampaignPlan,
  CampaignResult,
} from "../../../schemas/campaign.ts";
import type { Kind } from "../kind.ts";
import { campaignClassifiers, type MergedEvidence } from "./classify.ts";
import { campaignProtocol } from "./protocol.ts";
import { partsOfCell } from "./schedule.ts";
import { summarizeCampaign } from "./summary.ts";

/** Scores take several times more room as objects than as text, and would not fit a Worker. */
class PackedCell implements CampaignCell {
  readonly cellId: string;
  readonly failure: CampaignCell["failure"];
  readonly doubted: CampaignCell["doubted"];
  readonly usd: number | null;
  readonly #scores: string;

  constructor({ cellId, failure, doubted, usd, scores = {} }: CampaignCell) {
    this.cellId = cellId;
    this.failure = failure;
    this.doubted = doubted;
    this.usd = usd;
    this.#scores = JSON.stringify(scores);
  }

  get scores(): CampaignCell["scores"] {
    return JSON.parse(this.#scores);
  }
}

function merge(parts: Iterable<CampaignEvidence>): MergedEvidence {
  const merged: MergedEvidence = { cells: [] };
  const [fromOne, fromZero] = [new Set<string>(), [] as string[]];
  for (const { cells, repsFromOne } of parts) {
    for (const cell of cells) {
      merged.cells.push(new PackedCell(cell));
      if (repsFromOne) fromOne.add(partsOfCell(cell.cellId)[0]);
      else fromZero.push(cell.cellId);
    }
    if (repsFromOne) merged.repsFromOne = true;
  }
  const miscounted = fromZero.filter((cellId) => fromOne.has(partsOfCell(cellId)[0]));
  return miscounted.length > 0 ? { ...merged, miscounted } : merged;
}

export const campaignKind: Kind<CampaignPlan, CampaignEvidence, CampaignResult, CampaignBrief> = {
  ...campaignProtocol,
  result: CampaignResult,
  merge,
  classifiers: campaignClassifiers,
  summarize: summarizeCampaign,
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
