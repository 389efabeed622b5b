import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import { Doubted, ItemId } from "./common.ts";
import { dictionary } from "./dictionary.ts";
import { nullMeansAbsent } from "./optional.ts";

/** Small enough that no sum or square in a campaign can overflow. */
const LARGEST = 1e15;
const MAX_JUDGES = 100;
export const MAX_ERROR_LENGTH = 2000;

const Scenario = z.looseObject({
  id: ItemId,
  seedGroup: described(
    z.nullish(z.union([z.string(), z.number()])),
    "Scenarios of one group share their seeds.",
  ),
});
export type Scenario = { id: string; seedGroup?: string | number | null | undefined };

const Judge = z.strictObject({
  id: ItemId,
  weights: dictionary(
    z.number().check(z.minimum(0, "a weight cannot be negative"), z.maximum(LARGEST)),
  ),
});
export type Judge = z.infer<typeof Judge>;

const ScoredFirst = described(z.optional(z.boolean()), "The scores existed before the seal.");
const RepsFromOne = described(
  z.optional(z.boolean()),
  "The runner counts reps from 1, so reports do too. Cell ids count from 0 all the same.",
);

export const CampaignPlan = named(
  "CampaignPlan",
  z.strictObject({
    scenarios: z.array(Scenario),
    seed: z.int(),
    reps: z.int().check(z.minimum(0)),
    judges: z.array(Judge).check(z.maxLength(MAX_JUDGES)),
    scoredFirst: ScoredFirst,
  }),
);
export type CampaignPlan = z.infer<typeof CampaignPlan>;

export const CampaignBrief = z.strictObject({
  ids: z.array(ItemId),
  seeds: described(z.array(z.int()), "Each cell's seed, in the order of `ids`."),
  judges: z
    .array(z.strictObject({ id: ItemId, dimensions: z.array(z.string()) }))
    .check(z.maxLength(MAX_JUDGES)),
});
export type CampaignBrief = z.infer<typeof CampaignBrief>;

const CellFailure = z.strictObject({
  stage: z.string().check(z.minLength(1), z.maxLength(200)),
  error: z.string().check(z.maxLength(MAX_ERROR_LENGTH)),
  attempts: z.int().check(z.minimum(0)),
});
export type CellFailure = z.infer<typeof CellFailure>;

export const Price = z.nullable(z.number().check(z.minimum(0), z.maximum(LARGEST)));

export const CampaignCell = nullMeansAbsent(
  ["scores", "failure"],
  z.strictObject({
    cellId: z.string(),
    scores: described(
      z.optional(dictionary(dictionary(z.number().check(z.minimum(-LARGEST), z.maximum(LARGEST))))),
      "By judge, then by dimension.",
    ),
    failure: z.optional(CellFailure),
    doubted: Doubted,
    usd: described(z._default(Price, null), "Null if the price is unknown."),
  }),
);
export type CampaignCell = z.infer<typeof CampaignCell>;

export const CampaignEvidence = named(
  "CampaignEvidence",
  z.strictObject({ cells: z.array(CampaignCell), repsFromOne: RepsFromOne }),
);
export type CampaignEvidence = z.infer<typeof CampaignEvidence>;

const SeriesSummary = z.object({
  n: z.int(),
  min: z.number(),
  p50: z.number(),
  p90: z.number(),
  max: z.number(),
  sum: z.number(),
});
export type SeriesSummary = z.infer<typeof SeriesSummary>;

const Bootstrap = described(
  z.object({ lower: z.number(), upper: z.number() }),
  "A percentile bootstrap of the mean. It is too narrow at small n.",
);

const Aggregate = z.object({
  n: z.int(),
  mean: z.number(),
  stdev: described(z.nullable(z.number()), "The sample standard deviation; null for one score."),
  ci95: Bootstrap,
  distribution: SeriesSummary,
});
export type Aggregate = z.infer<typeof Aggregate>;

const Bin = z.object({ from: z.number(), to: z.number(), count: z.int() });
export type Bin = z.infer<typeof Bin>;

const Figure = z.nullable(z.number());

const ScoreSummary = z.object({
  n: z.int(),
  mean: Figure,
  stdev: Figure,
  ci95: z.nullable(Bootstrap),
  min: Figure,
  p50: Figure,
  p90: Figure,
  p95: Figure,
  max: Figure,
  histogram: z.array(Bin),
  lowest: z.array(z.object({ cellId: z.string(), cellSeed: z.int(), score: z.number() })),
});
export type ScoreSummary = z.infer<typeof ScoreSummary>;

const Spend = z.object({
  usd: described(Figure, "The sum over priced cells; null if there is none."),
  isFloor: described(z.boolean(), "Some cell is unpriced or missing, so more may have been spent."),
  unpricedIds: z.array(z.string()),
});
export type Spend = z.infer<typeof Spend>;

export const CampaignResult = named(
  "CampaignResult",
  z.object({
    outcome: z.enum(["measured", "inconclusive"]),
    scheduled: z.int(),
    complete: described(z.int(), "Cells that every judge scored."),
    judges: z.array(Judge),
    design: described(
      z.string(),
      "Equal for campaigns with the same scenarios, judges and weights.",
    ),
    summary: described(ScoreSummary, "Over cells. A cell's score is the mean of its composites."),
    byJudge: dictionary(z.extend(Aggregate, { histogram: z.array(Bin) })),
    byScenario: dictionary(Aggregate),
    failures: z.array(z.extend(CellFailure, { cellId: z.string() })),
    missingIds: z.array(z.string()),
    incompleteIds: described(z.array(z.string()), "Cells that lack a judge, and name no failure."),
    absentJudges: described(
      z.optional(z.array(z.object({ cellId: z.string(), judges: z.array(z.string()) }))),
      "For the first 1,000 cells that were reported without some judge, the first ten such judges.",
    ),
    errorCodeIds: described(
      z.optional(z.array(z.string())),
      "The first ten cells with a score, such as -1, that may stand for a judge that broke.",
    ),
    doubtedIds: described(
      z.optional(z.array(z.string())),
      "The first 1,000 scored cells that show some other sign of a judge that broke.",
    ),
    spend: Spend,
    scoredFirst: ScoredFirst,
    repsFromOne: RepsFromOne,
  }),
);
export type CampaignResult = z.infer<typeof CampaignResult>;
