import {
  type Aggregate,
  type CampaignCell,
  CampaignEvidence,
  CampaignPlan,
  type CampaignResult,
  type Scenario,
  type ScoreSummary,
  type SeriesSummary,
} from "../../../schemas/campaign.ts";
import { utf8 } from "../../crypto/bytes.ts";
import { canonicalJson } from "../../json/canonical.ts";
import { validate } from "../../json/validate.ts";
import type { Judgement } from "../kind.ts";
import { nameSome, plural } from "../wording.ts";
import { bootstrapper } from "./bootstrap.ts";
import { fnv1a } from "./fnv1a.ts";
import { histogramOf } from "./histogram.ts";
import { cellIdOf, firstSeeds } from "./schedule.ts";
import {
  ascending,
  meanOf,
  percentile,
  sampleDeviation,
  summarizeNumberSeries,
  sumOf,
} from "./series.ts";
import { tallyCells } from "./tally.ts";

const LOWEST_CELLS = 10;

type IntervalOf = ReturnType<typeof bootstrapper>;

function measuredIn(scores: Float64Array, from = 0, to = scores.length): number[] {
  const measured: number[] = [];
  for (let position = from; position < to; position++) {
    if (!Number.isNaN(scores[position])) measured.push(scores[position] as number);
  }
  return measured;
}

function aggregateOf(scores: number[], intervalOf: IntervalOf): Aggregate {
  const mean = meanOf(scores);
  // In canonical order, so that hashing 100,000 of these copies none.
  return {
    ci95: intervalOf(scores),
    distribution: summarizeNumberSeries(scores) as SeriesSummary,
    mean,
    n: scores.length,
    stdev: sampleDeviation(scores, mean),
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

function summaryOf(scores: number[], intervalOf: IntervalOf): Omit<ScoreSummary, "lowest"> {
  const sorted = ascending(scores);
  const mean = scores.length === 0 ? null : meanOf(scores);
  const at = (percent: number): number | null =>
    mean === null ? null : percentile(sorted, percent);
  return {
    n: scores.length,
    mean,
    stdev: mean === null ? null : sampleDeviation(scores, mean),
    ci95: mean === null ? null : intervalOf(scores),
    min: sorted[0] ?? null,
    p50: at(50),
    p90: at(90),
    p95: at(95),
    max: at(100),
    histogram: histogramOf(sorted),
  };
}

/** A short label, not a commitment: means are comparable only between campaigns that share it. */
function designOf({ scenarios, judges }: CampaignPlan): string {
  const parts = [scenarios.map(({ id }) => id).sort(), judges.map(canonicalJson).sort()];
  return fnv1a(utf8(JSON.stringify(parts)))
    .toString(16)
    .padStart(8, "0");
}

function aggregate(plan: CampaignPlan, cells: readonly CampaignCell[]): CampaignResult {
  const { scenarios, reps, judges } = plan;
  const seeds = firstSeeds(scenarios, plan.seed, reps);
  const { scores, composites, failures, missingIds, incompleteIds, prices, unpricedIds } =
    tallyCells(plan, cells);
  const intervalOf = bootstrapper(plan.seed);
  const lacking = failures.length + missingIds.length + incompleteIds.length;

  function* byJudge(): Generator<[string, CampaignResult["byJudge"][string]]> {
    for (const [index, { id }] of judges.entries()) {
      const own = composites[index] as number[];
      if (own.length === 0) continue;
      yield [id, { ...aggregateOf(own, intervalOf), histogram: histogramOf(ascending(own)) }];
    }
  }

  function* byScenario(): Generator<[string, Aggregate]> {
    for (const [index, { id }] of scenarios.entries()) {
      const own = measuredIn(scores, index * reps, (index + 1) * reps);
      if (own.length > 0) yield [id, aggregateOf(own, intervalOf)];
    }
  }

  return {
    outcome: lacking === 0 ? "measured" : "inconclusive",
    scheduled: scores.length,
    complete: scores.length - lacking,
    judges,
    design: designOf(plan),
    summary: {
      ...summaryOf(measuredIn(scores), intervalOf),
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
  };
}

function reasonsOf(result: CampaignResult): string[] {
  if (result.outcome === "measured") {
    return [`Every judge scored every cell (${plural(result.scheduled, "cell")}).`];
  }
  const lapses: [ids: string[], what: string][] = [
    [result.failures.map((failure) => failure.cellId), "failed"],
    [result.missingIds, "went unreported"],
    [result.incompleteIds, "lacked a judge's scores"],
  ];
  return lapses
    .filter(([ids]) => ids.length > 0)
    .map(([ids, what]) => `${plural(ids.length, "cell")} ${what}: ${nameSome(ids)}.`);
}

export function classifyCampaign(
  plan: CampaignPlan,
  { cells }: CampaignEvidence,
): Judgement<CampaignResult> {
  const result = aggregate(plan, cells);
  return { outcome: result.outcome, reasons: reasonsOf(result), result };
}

/** Means, spreads and distributions by judge and by scenario. No failed cell counts as zero. */
export function aggregateCampaign(
  plan: CampaignPlan,
  cells: readonly CampaignCell[],
): CampaignResult {
  return aggregate(
    validate(CampaignPlan, plan, "plan"),
    validate(CampaignEvidence.shape.cells, cells, "cells"),
  );
}
