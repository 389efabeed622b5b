import type {
  Aggregate,
  CampaignEvidence,
  CampaignPlan,
  CampaignResult,
  Scenario,
  ScoreSummary,
  SeriesSummary,
} from "../../../schemas/campaign.ts";
import { utf8 } from "../../crypto/bytes.ts";
import { canonicalJson } from "../../json/canonical.ts";
import { bootstrapper } from "./bootstrap.ts";
import { doubtedCells } from "./doubted.ts";
import { fnv1a } from "./fnv1a.ts";
import { histogramOf } from "./histogram.ts";
import { cellsWithErrorCodes } from "./marks.ts";
import { cellIdOf, firstSeeds } from "./schedule.ts";
import {
  ascending,
  meanOf,
  percentile,
  sampleDeviation,
  summarizeNumberSeries,
  sumOf,
  withoutRounding,
} from "./series.ts";
import { tallyCells } from "./tally.ts";

const LOWEST_CELLS = 10;

type DeviationOf = typeof sampleDeviation;
type IntervalOf = ReturnType<typeof bootstrapper>;

function measuredIn(scores: Float64Array, from = 0, to = scores.length): number[] {
  const measured: number[] = [];
  for (let position = from; position < to; position++) {
    if (!Number.isNaN(scores[position])) measured.push(scores[position] as number);
  }
  return measured;
}

const endsOf = (scores: number[]): number[] =>
  scores.length === 0
    ? []
    : [Math.min, Math.max].map((pick) => scores.reduce((a, b) => pick(a, b)));

function aggregateOf(
  scores: number[],
  intervalOf: IntervalOf,
  deviationOf: DeviationOf,
): Aggregate {
  const mean = meanOf(scores);
  // In canonical order, so that hashing 100,000 of these copies none.
  return {
    ci95: intervalOf(scores),
    distribution: summarizeNumberSeries(scores) as SeriesSummary,
    mean,
    n: scores.length,
    stdev: deviationOf(scores, mean),
  };
}

function lowestCells(
  { scenarios, reps }: CampaignPlan,
  seeds: number[],
  scores: Float64Array,
): ScoreSummary["lowest"] {
  const scoreAt = (position: number): number => scores[position] as number;
  return Array.from(scores.keys())
    .filter((position) => !Number.isNaN(scoreAt(position)))
    .sort((a, b) => scoreAt(a) - scoreAt(b))
    .slice(0, LOWEST_CELLS)
    .map((position) => {
      const index = Math.floor(position / reps);
      const rep = position % reps;
      return {
        cellId: cellIdOf((scenarios[index] as Scenario).id, rep),
        cellSeed: (seeds[index] as number) + rep,
        score: scoreAt(position),
      };
    });
}

function summaryOf(
  scores: number[],
  intervalOf: IntervalOf,
  deviationOf: DeviationOf,
  axis?: number[],
): Omit<ScoreSummary, "lowest"> {
  const sorted = ascending(scores);
  const mean = scores.length === 0 ? null : meanOf(scores);
  const at = (percent: number): number | null =>
    mean === null ? null : percentile(sorted, percent);
  return {
    n: scores.length,
    mean,
    stdev: mean === null ? null : deviationOf(scores, mean),
    ci95: mean === null ? null : intervalOf(scores),
    min: sorted[0] ?? null,
    p50: at(50),
    p90: at(90),
    p95: at(95),
    max: at(100),
    histogram: histogramOf(sorted, axis),
  };
}

/** A short label, not a commitment: means are comparable only between campaigns that share it. */
function designOf({ scenarios, judges }: CampaignPlan): string {
  const parts = [scenarios.map(({ id }) => id).sort(), judges.map(canonicalJson).sort()];
  return fnv1a(utf8(JSON.stringify(parts)))
    .toString(16)
    .padStart(8, "0");
}

export function aggregate(
  plan: CampaignPlan,
  { cells, repsFromOne }: CampaignEvidence,
  version: number,
): CampaignResult {
  const { scenarios, reps, judges } = plan;
  const seeds = firstSeeds(scenarios, plan.seed, reps);
  const {
    scores,
    composites,
    failures,
    missingIds,
    incompleteIds,
    absentJudges,
    prices,
    unpricedIds,
  } = tallyCells(plan, cells, version);
  const intervalOf = bootstrapper(plan.seed);
  const lacking = failures.length + missingIds.length + incompleteIds.length;
  const measured = measuredIn(scores);
  // One axis for all: on its own, a judge who gives only 3 and 4 looks as split as any.
  const axis = version > 1 ? ascending([...composites, measured].flatMap(endsOf)) : undefined;
  const deviationOf: DeviationOf =
    version > 1
      ? (own, mean) => withoutRounding(sampleDeviation(own, mean), mean)
      : sampleDeviation;

  const errorCodeIds = version > 1 ? cellsWithErrorCodes(cells, plan) : [];
  const doubtedIds = version > 1 ? doubtedCells(cells, plan) : [];

  function* byJudge(): Generator<[string, CampaignResult["byJudge"][string]]> {
    for (const [index, { id }] of judges.entries()) {
      const own = composites[index] as number[];
      if (own.length === 0) continue;
      yield [
        id,
        {
          ...aggregateOf(own, intervalOf, deviationOf),
          histogram: histogramOf(ascending(own), axis),
        },
      ];
    }
  }

  function* byScenario(): Generator<[string, Aggregate]> {
    for (const [index, { id }] of scenarios.entries()) {
      const own = measuredIn(scores, index * reps, (index + 1) * reps);
      if (own.length > 0) yield [id, aggregateOf(own, intervalOf, deviationOf)];
    }
  }

  return {
    outcome: lacking === 0 ? "measured" : "inconclusive",
    scheduled: scores.length,
    complete: scores.length - lacking,
    judges,
    design: designOf(plan),
    summary: {
      ...summaryOf(measured, intervalOf, deviationOf, axis),
      lowest: lowestCells(plan, seeds, scores),
    },
    byJudge: Object.fromEntries(byJudge()),
    byScenario: Object.fromEntries(byScenario()),
    failures,
    missingIds,
    incompleteIds,
    spend: {
      usd: prices.length === 0 ? null : sumOf(prices),
      isFloor: unpricedIds.length + missingIds.length > 0,
      unpricedIds,
    },
    ...(errorCodeIds.length > 0 && { errorCodeIds }),
    ...(doubtedIds.length > 0 && { doubtedIds }),
    ...(version > 1 && {
      absentJudges,
      scoredFirst: plan.scoredFirst ?? false,
      repsFromOne: repsFromOne ?? false,
    }),
  };
}
