import { campaignProtocol } from "../../core/kinds/campaign/protocol.ts";
import type { CampaignBrief, CampaignCell, CampaignPlan } from "../../schemas/campaign.ts";
import type { Table } from "../files/rows.ts";
import { cellsOf, impliedPlan, type PlacedRow, placeRows } from "./cells.ts";
import { doubtsAbout, readScoreRows, unreadColumns } from "./score-rows.ts";

export interface Scores {
  cells: CampaignCell[];
  /** The file counts its reps from 1, and cell ids count from 0. */
  shifted: boolean;
  /** Unread columns, such as a model's name, of a table whose repeated rows were taken for reps. */
  pooled: string[];
  warnings: string[];
}

function place(
  table: Table,
  dimensions: readonly string[],
  scenarioColumn: string | undefined,
  brief?: CampaignBrief,
): Omit<Scores, "cells"> & { rows: PlacedRow[] } {
  const scenarios = brief?.ids.map((id) => id.slice(0, id.lastIndexOf(":"))) ?? [];
  const planned = [...scenarios, ...(brief?.judges.map(({ id }) => id) ?? [])];
  const read = readScoreRows(table, dimensions, scenarioColumn, planned);
  const { rows, shifted } = placeRows(read, brief && new Set(brief.ids));
  const repeats = read[0]?.rep === null && rows.some(({ rep }) => rep > 0);
  const pooled = repeats ? unreadColumns(table, dimensions, scenarioColumn) : [];
  return { rows, shifted, pooled, warnings: doubtsAbout(table, read) };
}

/** A table's cells, for a schedule that exists already. */
export function scoresFor(table: Table, brief: CampaignBrief, scenarioColumn?: string): Scores {
  const dimensions = [...new Set(brief.judges.flatMap((judge) => judge.dimensions))];
  const { rows, ...how } = place(table, dimensions, scenarioColumn, brief);
  return { cells: cellsOf(table.name, rows, brief), ...how };
}

/** A table's cells, with the plan that it implies. */
export async function scoresWithPlan(
  table: Table,
  choices: { weights: ReadonlyMap<string, number>; seed: number; scenarioColumn?: string },
): Promise<Scores & { plan: CampaignPlan }> {
  const { weights, seed, scenarioColumn } = choices;
  const { rows, ...how } = place(table, [...weights.keys()], scenarioColumn);
  const plan = impliedPlan(rows, weights, seed);
  return { plan, cells: cellsOf(table.name, rows, await campaignProtocol.briefOf(plan)), ...how };
}
