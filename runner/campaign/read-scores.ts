import { campaignProtocol } from "../../core/kinds/campaign/protocol.ts";
import { nameSome, quote } from "../../core/text/format.ts";
import type { CampaignBrief, CampaignCell, CampaignPlan } from "../../schemas/campaign.ts";
import { type Table, TOTALS } from "../formats/tables/rows.ts";
import { cellsOf, impliedPlan, type PlacedRow, placeRows } from "./cells.ts";
import {
  checkCellIds,
  checkNotOutage,
  checkTriesDiffer,
  doubtsAbout,
  fewerThanDeclared,
  otherSeeds,
} from "./doubts.ts";
import { readScoreRows, unreadColumns } from "./score-rows.ts";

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
  prefersOne?: boolean,
): Omit<Scores, "cells"> & { rows: PlacedRow[] } {
  const scenarios = brief?.ids.map((id) => id.slice(0, id.lastIndexOf(":"))) ?? [];
  const planned = [...scenarios, ...(brief?.judges.map(({ id }) => id) ?? [])];
  const read = readScoreRows(table, dimensions, scenarioColumn, planned);
  const { rows, shifted } = placeRows(read, brief && new Set(brief.ids), prefersOne);
  if (brief) checkCellIds(table, rows, brief);
  const repeats = read[0]?.rep === null && rows.some(({ rep }) => rep > 0);
  const pooled = repeats ? unreadColumns(table, dimensions, scenarioColumn) : [];
  checkTriesDiffer(table, rows, pooled);
  const stacked = [...new Set(read.flatMap((row) => (row.isMark ? [] : (row.dimension ?? []))))];
  const unweighed =
    dimensions.length > 0 ? stacked.filter((name) => !dimensions.includes(name)) : [];
  const warnings = [
    ...doubtsAbout(table, read, dimensions.length > 0 ? [] : stacked),
    ...(unweighed.length > 0
      ? [
          `${table.name}: the rows of ${nameSome(unweighed)} are not read, since only ${nameSome(dimensions)} has a weight.`,
        ]
      : []),
    ...(brief ? otherSeeds(table, rows, brief) : []),
  ];
  return { rows, shifted, pooled, warnings };
}

/** A table's cells, for a schedule that exists already. */
export function scoresFor(
  table: Table,
  brief: CampaignBrief,
  scenarioColumn?: string,
  prefersOne?: boolean,
): Scores {
  const dimensions = [...new Set(brief.judges.flatMap((judge) => judge.dimensions))];
  const { rows, ...how } = place(table, dimensions, scenarioColumn, brief, prefersOne);
  const cells = cellsOf(table.name, rows, brief);
  if (cells.length < brief.ids.length)
    checkNotOutage(table, rows, unreadColumns(table, dimensions, scenarioColumn));
  return { cells, ...how };
}

/** Judges that share a dimension probably share them all, so one that lacks some has lost its rows. */
function unevenJudges(name: string, { judges }: CampaignPlan): string[] {
  const all = judges.map(({ weights }) => Object.keys(weights));
  return judges.flatMap(({ id }, at) => {
    const own = all[at] as string[];
    const peers = all.filter((other) => other.some((dimension) => own.includes(dimension)));
    const lacking = [...new Set(peers.flat())].filter((dimension) => !own.includes(dimension));
    return lacking.length > 0
      ? `${name}: the judge ${quote(id)} has no score for ${nameSome(lacking)}, so its mean is over fewer dimensions than another's.`
      : [];
  });
}

/** A dimension, a judge or a scenario that is named like a total of the others would count them twice. */
function summaries(name: string, { judges, scenarios }: CampaignPlan): string[] {
  const groups = [
    scenarios.map(({ id }) => id),
    judges.map(({ id }) => id),
    ...judges.map(({ weights }) => Object.keys(weights)),
  ];
  const named = groups.flatMap((names) =>
    names.length > 1 ? names.filter((one) => TOTALS.test(one)) : [],
  );
  return [...new Set(named)].map(
    (one) =>
      `${name}: ${quote(one)} is averaged with the others. If it sums them up, remove its rows.`,
  );
}

/** A table's cells, with the plan that it implies. */
export async function scoresWithPlan(
  table: Table,
  choices: { weights: ReadonlyMap<string, number>; seed: number; scenarioColumn?: string },
): Promise<Scores & { plan: CampaignPlan }> {
  const { weights, seed, scenarioColumn } = choices;
  const { rows, ...how } = place(table, [...weights.keys()], scenarioColumn);
  const plan = impliedPlan(rows, weights, seed);
  const cells = cellsOf(table.name, rows, await campaignProtocol.briefOf(plan));
  return {
    plan,
    cells,
    ...how,
    warnings: [
      ...how.warnings,
      ...unevenJudges(table.name, plan),
      ...summaries(table.name, plan),
      ...fewerThanDeclared(table, plan),
    ],
  };
}
