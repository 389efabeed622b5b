import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import { Doubted, Interval, ItemId, Sha256 } from "./common.ts";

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
  minCatch: described(z.optional(Share), "In place of minRate, for reject plants."),
  minAccept: described(z.optional(Share), "In place of minRate, for accept plants."),
  minKindRate: described(z.optional(Share), "For every kind of plant by itself."),
  minLowerBound: described(z._default(Share, 0), "For each side, on the 95% Wilson interval."),
  maxIndecisive: described(z._default(Share, 0), "The share of each side's plants abstained on."),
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

const PairColumns = described(
  z.tuple([z.string(), z.string()]),
  "The two fields that the grader chooses between. A score of 1 or 2 is its choice.",
);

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
    contentDigests: described(
      z.optional(z.array(Sha256)),
      "For each plant, the digest of its `{content, derivedFrom?, salt}`.",
    ),
    copies: described(
      z.optional(z.array(z.array(ItemId))),
      "For each plant, the further ids that it went out under.",
    ),
    pair: described(
      z.optional(
        z.strictObject({
          columns: PairColumns,
          longer: z.array(z.enum(["better", "worse", "neither"])),
        }),
      ),
      "Each plant is a pair. Its own item shows the better answer first, and its copies alternate.",
    ),
    derived: described(z.optional(z.boolean()), "Some plants were derived from good answers."),
    sampled: described(z.optional(z.boolean()), "The plants are real work, drawn at random."),
  }),
);
export type PlantsPlan = z.infer<typeof PlantsPlan>;
export type PlantsPlanInput = z.input<typeof PlantsPlan>;

export const PlantsBrief = z.strictObject({
  ids: z.array(ItemId),
  scale: Scale,
  pair: z.optional(PairColumns),
});
export type PlantsBrief = z.infer<typeof PlantsBrief>;

const Scores = z.array(z.nullable(z.number()));

export const ItemScore = z.object({
  itemId: z.string(),
  score: described(z.nullable(z.number()), "Null if the grader abstained."),
  repeats: described(z.optional(Scores), "Its further scores, if it graded the item again."),
  doubted: Doubted,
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
  score: described(z.nullable(z.number()), "Of several, the one that is least right."),
  scores: described(z.optional(Scores), "All of them, if it was graded more than once."),
  exchanged: described(z.optional(Scores), "A pair's scores with the better answer second."),
});
export type GradedPlant = z.infer<typeof GradedPlant>;

const MaybeShare = z.nullable(z.number());
const MaybeInterval = z.optional(z.nullable(Interval));

/** Each is there only where it applies. */
const Figures = z.partial(
  z.object({
    auc: described(z.number(), "The share of (good, bad) plant pairs scored in the right order."),
    suggestedThreshold: described(
      z.nullable(
        z.object({ threshold: z.number(), catchRate: z.number(), acceptRate: z.number() }),
      ),
      "The rates are cross-validated. Null with too few plants.",
    ),
    repeats: z.object({ plants: z.int(), unstable: z.int() }),
    pairs: z.object({
      n: z.int(),
      accuracy: z.number(),
      bothOrders: z.number(),
      consistent: z.number(),
      firstShare: MaybeShare,
      longerShare: MaybeShare,
      longerIsBetter: described(MaybeShare, "The longerShare of a judge that is always right."),
    }),
    corrected: described(
      z.nullable(z.extend(Interval, { rate: z.number() })),
      "The share of real work that is truly good, allowing for the grader's errors.",
    ),
    correctedReason: described(z.string(), "Why `corrected` is null."),
    intervals: described(
      z.object({
        auc: MaybeInterval,
        catchRate: MaybeInterval,
        acceptRate: MaybeInterval,
        unstable: MaybeInterval,
        accuracy: MaybeInterval,
        bothOrders: MaybeInterval,
        consistent: MaybeInterval,
        firstShare: MaybeInterval,
        longerShare: MaybeInterval,
      }),
      "95% intervals of the figures of these names. A pair, or a plant with its repeats, counts once.",
    ),
  }),
);
export type Figures = z.infer<typeof Figures>;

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
    derived: z.optional(z.boolean()),
    doubtedIds: described(
      z.optional(z.array(z.string())),
      "The plants that count as right, though the runner doubted that the grader decided.",
    ),
    pair: z.optional(PairColumns),
    ...Figures.shape,
  }),
);
export type PlantsResult = z.infer<typeof PlantsResult>;

const Content = z.record(z.string(), z.unknown());

export const DerivedFrom = z.strictObject({
  id: z.string(),
  field: z.string(),
  answer: described(z.unknown(), "What the field held in the good item."),
});
export type DerivedFrom = z.infer<typeof DerivedFrom>;

/** A plant that the grader got wrong. */
export interface Finding extends Pick<GradedPlant, "id" | "kind" | "expectedVerdict" | "score"> {
  /** What the grader was given. A pair's has the better answer first. */
  content: Record<string, unknown>;
  /** The grader's own words, if it gave any. */
  reason: string | null;
  derivedFrom?: DerivedFrom | undefined;
}

export const Disclosure = named(
  "Disclosure",
  z.strictObject({
    type: z.literal("disclose"),
    plants: z
      .array(
        z.strictObject({
          id: ItemId,
          content: Content,
          derivedFrom: z.optional(DerivedFrom),
          salt: z.string(),
          reason: described(z.nullable(z.string()), "The grader's, on the discloser's word."),
        }),
      )
      .check(z.minLength(1)),
  }),
  "A decision that publishes missed plants. Their content must match the seal.",
);
export type Disclosure = z.infer<typeof Disclosure>;
