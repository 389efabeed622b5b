import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import { Interval, ItemId, Sha256 } from "./common.ts";

export const PLANT_KINDS = [
  "wrong-value",
  "self-certifying",
  "unreachable-input",
  "duplicate",
] as const;

export const MAX_KIND_LENGTH = 64;

const Share = z.number().check(z.minimum(0), z.maximum(1));

export const ExpectedVerdict = z.enum(["reject", "accept"]);
export type ExpectedVerdict = z.infer<typeof ExpectedVerdict>;

// Plants keep unknown fields, because a manifest's seal covers them as given.
const Item = z.looseObject({
  itemId: ItemId,
  humanScore: z.number(),
  group: z.optional(z.string()),
});
export type Item = z.infer<typeof Item>;

const Plant = z.looseObject({
  id: ItemId,
  kind: described(z.string(), "A short label that groups the report."),
  item: Item,
  expectedVerdict: ExpectedVerdict,
});
export type Plant = z.infer<typeof Plant>;

export const Manifest = named(
  "Manifest",
  z.object({
    seal: z.string(),
    seed: z.number(),
    acceptThreshold: z.number(),
    itemIds: z.array(ItemId),
    plants: z.array(Plant),
  }),
  "Which items are plants, sealed by a digest.",
);
export type Manifest = z.infer<typeof Manifest>;

export const PassRule = z.strictObject({
  minRate: described(
    z._default(Share, 1),
    "For reject plants and accept plants, each by themselves.",
  ),
  minLowerBound: described(z._default(Share, 0), "The same, on the 95% Wilson interval."),
  maxIndecisive: described(z._default(Share, 0), "The share of plants abstained on."),
  maxUnanswered: described(z._default(Share, 0), "The share of real items with no result."),
  maxRejection: described(
    z._default(Share, 1),
    "The share of decided real items that were rejected.",
  ),
});
export type PassRule = z.infer<typeof PassRule>;

export const Scale = z.strictObject({
  min: z._default(z.number(), 0),
  max: z._default(z.number(), 1),
  highRejects: described(z._default(z.boolean(), false), "High scores mean bad."),
});
export type Scale = z.infer<typeof Scale>;

export const PlantsPlan = named(
  "PlantsPlan",
  z.strictObject({
    manifest: Manifest,
    rule: z.prefault(PassRule, {}),
    scale: z.prefault(Scale, {}),
    threshold: described(
      z.optional(z.number()),
      "Where high scores begin. By default, the manifest's threshold along the scale.",
    ),
    blinded: described(z._default(z.boolean(), false), "The item ids were made up for this run."),
    handoutSha256: described(z.optional(Sha256), "The digest of the handout file's bytes."),
  }),
);
export type PlantsPlan = z.infer<typeof PlantsPlan>;
export type PlantsPlanInput = z.input<typeof PlantsPlan>;

export const PlantsBrief = z.strictObject({ ids: z.array(ItemId), scale: Scale });
export type PlantsBrief = z.infer<typeof PlantsBrief>;

export const ItemScore = z.object({
  itemId: z.string(),
  score: described(z.nullable(z.number()), "Null if the grader abstained."),
});
export type ItemScore = z.infer<typeof ItemScore>;

export const PlantsEvidence = named(
  "PlantsEvidence",
  z.strictObject({ results: z.array(ItemScore) }),
);
export type PlantsEvidence = z.infer<typeof PlantsEvidence>;

const Tally = z.object({
  seeded: z.int(),
  caught: z.int(),
  missed: z.int(),
  indecisive: z.int(),
  rate: described(z.nullable(z.number()), "caught / (caught + missed); null unless evaluated."),
  interval: described(z.nullable(Interval), "The rate's 95% Wilson interval."),
});
export type Tally = z.infer<typeof Tally>;

export const CatchRateReport = z.extend(Tally, {
  status: z.enum(["evaluated", "incomplete", "not_evaluated"]),
  reason: z.optional(z.string()),
  byKind: z.record(z.string(), Tally),
  byExpected: z.object({ reject: Tally, accept: Tally }),
  missedIds: z.array(z.string()),
  missingIds: z.array(z.string()),
  indecisiveIds: z.array(z.string()),
  unseeded: z.object({
    n: z.int(),
    decided: z.int(),
    rejected: z.int(),
    rejectionRate: z.nullable(z.number()),
  }),
});
export type CatchRateReport = z.infer<typeof CatchRateReport>;

const GradedPlant = z.object({
  id: z.string(),
  kind: z.string(),
  expectedVerdict: ExpectedVerdict,
  outcome: z.enum(["caught", "missed", "indecisive", "missing"]),
  score: z.nullable(z.number()),
});
export type GradedPlant = z.infer<typeof GradedPlant>;

export const PlantsResult = named(
  "PlantsResult",
  z.extend(CatchRateReport, {
    plants: z.array(GradedPlant),
    unanswered: described(z.int(), "Real items with no result."),
    refusalReflex: described(z.boolean(), "The grader rejected so much that catches mean little."),
    rule: PassRule,
    scale: Scale,
    threshold: z.number(),
    blinded: z.boolean(),
  }),
);
export type PlantsResult = z.infer<typeof PlantsResult>;
