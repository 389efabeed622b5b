import { campaignProtocol } from "../../core/campaign/protocol.ts";
import type { CampaignBrief, CampaignCell, CampaignPlan } from "../../schemas/campaign.ts";
import type { Table } from "../files/rows.ts";
import { cellsOf, impliedPlan, placeRows } from "./cells.ts";
import { readScoreRows } from "./score-rows.ts";

export interface Scores {
  cells: CampaignCell[];
  /** The file counts its reps from 1, and cell ids count from 0. */
  shifted: boolean;
}

/** A table's cells, for a schedule that exists already. */
export function scoresFor(table: Table, brief: CampaignBrief, scenarioColumn?: string): Scores {
  const dimensions = [...new Set(brief.judges.flatMap((judge) => judge.dimensions))];
  const read = readScoreRows(table, dimensions, scenarioColumn);
  const { rows, shifted } = placeRows(read, new Set(brief.ids));
  return { cells: cellsOf(table.name, rows, brief), shifted };
}

/** A table's cells, with the plan that it implies. */
export async function scoresWithPlan(
  table: Table,
  choices: { weights: ReadonlyMap<string, number>; seed: number; scenarioColumn?: string },
): Promise<Scores & { plan: CampaignPlan }> {
  const { weights, seed, scenarioColumn } = choices;
  const { rows, shifted } = placeRows(readScoreRows(table, [...weights.keys()], scenarioColumn));
  const plan = impliedPlan(rows, weights, seed);
  return { plan, cells: cellsOf(table.name, rows, await campaignProtocol.briefOf(plan)), shifted };
}
