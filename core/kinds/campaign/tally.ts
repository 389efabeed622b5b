import type { CampaignCell, CampaignPlan, CampaignResult } from "../../../schemas/campaign.ts";
import { lookUp } from "../../../schemas/dictionary.ts";
import { ValidationError } from "../../errors.ts";
import { nameSome, quote } from "../wording.ts";
import { withoutPlaceholders } from "./marks.ts";
import { checkCells, panelOf } from "./rules.ts";
import { cellIdOf } from "./schedule.ts";
import { meanOf, sumOf } from "./series.ts";

const CELLS_EXPLAINED = 1000;
const JUDGES_NAMED = 10;

/** The evidence in schedule order, so that no figure depends on the order in which it came. */
export interface Tally extends Pick<CampaignResult, "failures" | "missingIds" | "incompleteIds"> {
  /** Each scheduled cell's score, or NaN if no judge gave one. */
  scores: Float64Array;
  /** The composites of each judge of the plan. */
  composites: number[][];
  absentJudges: NonNullable<CampaignResult["absentJudges"]>;
  prices: number[];
  unpricedIds: string[];
}

function indexCells(cells: readonly CampaignCell[]): Map<string, CampaignCell> {
  const byId = new Map<string, CampaignCell>();
  for (const cell of cells) {
    if (byId.has(cell.cellId)) {
      throw new ValidationError(`The cell ${quote(cell.cellId)} appears twice.`, "repeated_id");
    }
    byId.set(cell.cellId, cell);
  }
  return byId;
}

function weightedMean(
  scores: Record<string, number>,
  weights: Record<string, number>,
  dimensions: readonly string[],
): number {
  const weightOf = (name: string): number => weights[name] as number;
  const weighted = dimensions.map((name) => weightOf(name) * (scores[name] as number));
  return sumOf(weighted) / sumOf(dimensions.map(weightOf));
}

export function tallyCells(
  plan: CampaignPlan,
  cells: readonly CampaignCell[],
  version: number,
): Tally {
  const panel = panelOf(plan);
  checkCells(cells, panel);
  const unplaced = indexCells(cells);
  const judges = panel.map((judge, index) => ({
    ...judge,
    weights: plan.judges[index]?.weights ?? {},
    composites: [] as number[],
  }));
  const tally: Tally = {
    scores: new Float64Array(plan.scenarios.length * plan.reps).fill(Number.NaN),
    composites: judges.map((judge) => judge.composites),
    failures: [],
    missingIds: [],
    incompleteIds: [],
    absentJudges: [],
    prices: [],
    unpricedIds: [],
  };

  function place({ cellId, scores, failure, usd }: CampaignCell, position: number): void {
    const ofCell: number[] = [];
    for (const { id, weights, dimensions, composites } of judges) {
      const given = lookUp(scores, id);
      if (!given) continue;
      const composite = weightedMean(given, weights, dimensions);
      composites.push(composite);
      ofCell.push(composite);
    }
    if (ofCell.length > 0) tally.scores[position] = meanOf(ofCell);
    if (failure) tally.failures.push({ cellId, ...failure });
    else if (ofCell.length < judges.length) tally.incompleteIds.push(cellId);
    if (ofCell.length < judges.length && tally.absentJudges.length < CELLS_EXPLAINED) {
      const absent = judges.map(({ id }) => id).filter((id) => !lookUp(scores, id));
      tally.absentJudges.push({ cellId, judges: absent.slice(0, JUDGES_NAMED) });
    }
    if (usd === null) tally.unpricedIds.push(cellId);
    else tally.prices.push(usd);
  }

  plan.scenarios.forEach((scenario, index) => {
    for (let rep = 0; rep < plan.reps; rep++) {
      const cellId = cellIdOf(scenario.id, rep);
      const cell = unplaced.get(cellId);
      if (cell)
        place(version > 1 ? withoutPlaceholders(cell, plan) : cell, index * plan.reps + rep);
      else tally.missingIds.push(cellId);
      unplaced.delete(cellId);
    }
  });
  if (unplaced.size > 0) {
    const foreign = nameSome([...unplaced.keys()]);
    throw new ValidationError(`The schedule has no such cell: ${foreign}.`, "foreign_id");
  }
  return tally;
}
