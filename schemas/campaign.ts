import * as z from "zod";
import { ItemId } from "./common.ts";
import { dictionary } from "./dictionary.ts";
import { nullMeansAbsent } from "./optional.ts";

/** Small enough that no sum or square in a campaign can overflow. */
const LARGEST = 1e15;
const MAX_JUDGES = 100;
export const MAX_ERROR_LENGTH = 2000;

const Scenario = z.looseObject({
  id: ItemId,
  seedGroup: z
    .union([z.string(), z.number()])
    .nullish()
    .describe("Scenarios of one group share their seeds."),
});
export type Scenario = { id: string; seedGroup?: string | number | null | undefined };

const Judge = z.strictObject({
  id: ItemId,
  weights: dictionary(z.number().min(0, "a weight cannot be negative").max(LARGEST)),
});
export type Judge = z.infer<typeof Judge>;

export const CampaignPlan = z
  .strictObject({
    scenarios: z.array(Scenario),
    seed: z.int(),
    reps: z.int().min(0),
    judges: z.array(Judge).max(MAX_JUDGES),
  })
  .meta({ id: "CampaignPlan" });
export type CampaignPlan = z.infer<typeof CampaignPlan>;

export const CampaignBrief = z.strictObject({
  ids: z.array(ItemId),
  seeds: z.array(z.int()).describe("Each cell's seed, in the order of `ids`."),
  judges: z.array(z.strictObject({ id: ItemId, dimensions: z.array(z.string()) })).max(MAX_JUDGES),
});
export type CampaignBrief = z.infer<typeof CampaignBrief>;

const CellFailure = z.strictObject({
  stage: z.string().min(1).max(200),
  error: z.string().max(MAX_ERROR_LENGTH),
  attempts: z.int().min(0),
});
export type CellFailure = z.infer<typeof CellFailure>;

export const Price = z.number().min(0).max(LARGEST).nullable();

export const CampaignCell = nullMeansAbsent(
  ["scores", "failure"],
  z.strictObject({
    cellId: z.string(),
    scores: dictionary(dictionary(z.number().min(-LARGEST).max(LARGEST)))
      .optional()
      .describe("By judge, then by dimension."),
    failure: CellFailure.optional(),
    usd: Price.default(null).describe("Null if the price is unknown."),
  }),
);
export type CampaignCell = z.infer<typeof CampaignCell>;

export const CampaignEvidence = z
  .strictObject({ cells: z.array(CampaignCell) })
  .meta({ id: "CampaignEvidence" });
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

const Bootstrap = z
  .object({ lower: z.number(), upper: z.number() })
  .describe("A percentile bootstrap of the mean. It is too narrow at small n.");

const Aggregate = z.object({
  n: z.int(),
  mean: z.number(),
  stdev: z.number().nullable().describe("The sample standard deviation; null for one score."),
  ci95: Bootstrap,
  distribution: SeriesSummary,
});
export type Aggregate = z.infer<typeof Aggregate>;

const Bin = z.object({ from: z.number(), to: z.number(), count: z.int() });
export type Bin = z.infer<typeof Bin>;

const Figure = z.number().nullable();

const ScoreSummary = z.object({
  n: z.int(),
  mean: Figure,
  stdev: Figure,
  ci95: Bootstrap.nullable(),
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
  usd: Figure.describe("The sum over priced cells; null if there is none."),
  isFloor: z.boolean().describe("Some cell is unpriced or missing, so more may have been spent."),
  unpricedIds: z.array(z.string()),
});
export type Spend = z.infer<typeof Spend>;

export const CampaignResult = z
  .object({
    outcome: z.enum(["measured", "inconclusive"]),
    scheduled: z.int(),
    complete: z.int().describe("Cells that every judge scored."),
    judges: z.array(Judge),
    design: z.string().describe("Equal for campaigns with the same scenarios, judges and weights."),
    summary: ScoreSummary.describe("Over cells. A cell's score is the mean of its composites."),
    byJudge: dictionary(Aggregate.extend({ histogram: z.array(Bin) })),
    byScenario: dictionary(Aggregate),
    failures: z.array(CellFailure.extend({ cellId: z.string() })),
    missingIds: z.array(z.string()),
    incompleteIds: z.array(z.string()).describe("Cells that lack a judge, and name no failure."),
    spend: Spend,
  })
  .meta({ id: "CampaignResult" });
export type CampaignResult = z.infer<typeof CampaignResult>;
