import * as z from "zod";
import { Interval, ItemId, Sha256 } from "./common.ts";

export const PLANT_KINDS = [
  "wrong-value",
  "self-certifying",
  "unreachable-input",
  "duplicate",
] as const;

export const MAX_KIND_LENGTH = 64;

const Share = z.number().min(0).max(1);

export const ExpectedVerdict = z.enum(["reject", "accept"]);
export type ExpectedVerdict = z.infer<typeof ExpectedVerdict>;

// Plants keep unknown fields, because a manifest's seal covers them as given.
const Item = z.looseObject({
  itemId: ItemId,
  humanScore: z.number(),
  group: z.string().optional(),
});
export type Item = z.infer<typeof Item>;

const Plant = z.looseObject({
  id: ItemId,
  kind: z.string().describe("A short label that groups the report."),
  item: Item,
  expectedVerdict: ExpectedVerdict,
});
export type Plant = z.infer<typeof Plant>;

export const Manifest = z
  .object({
    seal: z.string(),
    seed: z.number(),
    acceptThreshold: z.number(),
    itemIds: z.array(ItemId),
    plants: z.array(Plant),
  })
  .meta({ id: "Manifest", description: "Which items are plants, sealed by a digest." });
export type Manifest = z.infer<typeof Manifest>;

export const PassRule = z.strictObject({
  minRate: Share.default(1).describe("For reject plants and accept plants, each by themselves."),
  minLowerBound: Share.default(0).describe("The same, on the 95% Wilson interval."),
  maxIndecisive: Share.default(0).describe("The share of plants abstained on."),
  maxUnanswered: Share.default(0).describe("The share of real items with no result."),
  maxRejection: Share.default(1).describe("The share of decided real items that were rejected."),
});
export type PassRule = z.infer<typeof PassRule>;

export const Scale = z.strictObject({
  min: z.number().default(0),
  max: z.number().default(1),
  highRejects: z.boolean().default(false).describe("High scores mean bad."),
});
export type Scale = z.infer<typeof Scale>;

export const PlantsPlan = z
  .strictObject({
    manifest: Manifest,
    rule: PassRule.prefault({}),
    scale: Scale.prefault({}),
    threshold: z
      .number()
      .optional()
      .describe("Where high scores begin. By default, the manifest's threshold along the scale."),
    blinded: z.boolean().default(false).describe("The item ids were made up for this run."),
    handoutSha256: Sha256.optional().describe("The digest of the handout file's bytes."),
  })
  .meta({ id: "PlantsPlan" });
export type PlantsPlan = z.infer<typeof PlantsPlan>;
export type PlantsPlanInput = z.input<typeof PlantsPlan>;

export const PlantsBrief = z.strictObject({ ids: z.array(ItemId), scale: Scale });
export type PlantsBrief = z.infer<typeof PlantsBrief>;

export const ItemScore = z.object({
  itemId: z.string(),
  score: z.number().nullable().describe("Null if the grader abstained."),
});
export type ItemScore = z.infer<typeof ItemScore>;

export const PlantsEvidence = z
  .strictObject({ results: z.array(ItemScore) })
  .meta({ id: "PlantsEvidence" });
export type PlantsEvidence = z.infer<typeof PlantsEvidence>;

const Tally = z.object({
  seeded: z.int(),
  caught: z.int(),
  missed: z.int(),
  indecisive: z.int(),
  rate: z.number().nullable().describe("caught / (caught + missed); null unless evaluated."),
  interval: Interval.nullable().describe("The rate's 95% Wilson interval."),
});
export type Tally = z.infer<typeof Tally>;

export const CatchRateReport = Tally.extend({
  status: z.enum(["evaluated", "incomplete", "not_evaluated"]),
  reason: z.string().optional(),
  byKind: z.record(z.string(), Tally),
  byExpected: z.object({ reject: Tally, accept: Tally }),
  missedIds: z.array(z.string()),
  missingIds: z.array(z.string()),
  indecisiveIds: z.array(z.string()),
  unseeded: z.object({
    n: z.int(),
    decided: z.int(),
    rejected: z.int(),
    rejectionRate: z.number().nullable(),
  }),
});
export type CatchRateReport = z.infer<typeof CatchRateReport>;

const GradedPlant = z.object({
  id: z.string(),
  kind: z.string(),
  expectedVerdict: ExpectedVerdict,
  outcome: z.enum(["caught", "missed", "indecisive", "missing"]),
  score: z.number().nullable(),
});
export type GradedPlant = z.infer<typeof GradedPlant>;

export const PlantsResult = CatchRateReport.extend({
  plants: z.array(GradedPlant),
  unanswered: z.int().describe("Real items with no result."),
  refusalReflex: z.boolean().describe("The grader rejected so much that catches mean little."),
  rule: PassRule,
  scale: Scale,
  threshold: z.number(),
  blinded: z.boolean(),
}).meta({ id: "PlantsResult" });
export type PlantsResult = z.infer<typeof PlantsResult>;
