import {
  type CampaignCell,
  CampaignEvidence,
  CampaignPlan,
  type CampaignResult,
} from "../../../schemas/campaign.ts";
import { lookUp } from "../../../schemas/dictionary.ts";
import { validate } from "../../json/validate.ts";
import type { Classifier } from "../kind.ts";
import { nameSome, plural, quote } from "../wording.ts";
import { aggregate } from "./aggregate.ts";
import { partsOfCell } from "./schedule.ts";

const JUDGES_NAMED = 5;

function lapses(result: CampaignResult): string[] {
  const named = (cellId: string): string =>
    result.repsFromOne ? partsOfCell(cellId, true).join(", rep ") : cellId;
  const lapses: [ids: string[], what: string][] = [
    [result.failures.map((failure) => failure.cellId), "failed"],
    [result.missingIds, "went unreported"],
    [result.incompleteIds, "lacked a judge's scores"],
  ];
  return lapses
    .filter(([ids]) => ids.length > 0)
    .map(([ids, what]) => `${plural(ids.length, "cell")} ${what}: ${nameSome(ids.map(named))}.`);
}

function judgesBehind({ judges, byJudge, scheduled, missingIds }: CampaignResult): string[] {
  if (judges.length === 1) return [];
  return judges
    .map(({ id }) => ({ id, lacks: scheduled - missingIds.length - (lookUp(byJudge, id)?.n ?? 0) }))
    .filter(({ lacks }) => lacks > 0)
    .slice(0, JUDGES_NAMED)
    .map(
      ({ id, lacks }) =>
        `The judge ${quote(id)} gave no score for ${plural(lacks, "reported cell")}.`,
    );
}

export interface MergedEvidence extends CampaignEvidence {
  /** Cells whose part counts reps from 0, though another part of their scenario counts from 1. */
  miscounted?: string[];
}

/** Such a cell may hold a second copy of the rep before it. */
function withoutMiscounted({ miscounted, ...evidence }: MergedEvidence): CampaignEvidence {
  if (!miscounted) return evidence;
  const ids = new Set(miscounted);
  const error = "Its file counts reps from 0, and another counts this scenario's from 1.";
  const failure = { stage: "scores", error, attempts: 1 };
  const cells = evidence.cells.map((cell) =>
    ids.has(cell.cellId) ? { cellId: cell.cellId, failure, usd: cell.usd } : cell,
  );
  return { ...evidence, cells };
}

export const campaignClassifiers = [1, 2].map(
  (version): Classifier<CampaignPlan, CampaignEvidence, CampaignResult> =>
    (plan, evidence) => {
      const result = aggregate(plan, version > 1 ? withoutMiscounted(evidence) : evidence, version);
      const reasons =
        result.outcome === "measured"
          ? [`Every judge scored every cell (${plural(result.scheduled, "cell")}).`]
          : [...lapses(result), ...(version > 1 ? judgesBehind(result) : [])];
      return { outcome: result.outcome, reasons, result };
    },
);

/**
 * Means, spreads and distributions by judge and by scenario. No failed cell counts as zero.
 *
 * @example
 * ```js
 * import { aggregateCampaign } from "catchproof";
 *
 * const judges = [{ id: "rubric", weights: { tone: 1 } }];
 * const plan = { scenarios: [{ id: "refund" }], seed: 1, reps: 2, judges };
 * const cells = [{ cellId: "refund:0", scores: { rubric: { tone: 0.9 } }, usd: null }];
 * console.log(aggregateCampaign(plan, cells).missingIds); // ["refund:1"]
 * ```
 */
export function aggregateCampaign(
  plan: CampaignPlan,
  cells: readonly CampaignCell[],
): CampaignResult {
  return aggregate(
    validate(CampaignPlan, plan, "plan"),
    { cells: validate(CampaignEvidence.shape.cells, cells, "cells") },
    campaignClassifiers.length,
  );
}
