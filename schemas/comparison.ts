import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import { KindName, Outcome, Standing } from "./common.ts";

const ComparedRun = z.object({
  kind: KindName,
  outcome: z.nullable(Outcome),
  standing: Standing,
  run: described(z.nullable(z.string()), "Null, like the members below, for an unsealed result."),
  checker: z.nullable(z.string()),
  url: z.nullable(z.string()),
  branch: z.nullable(z.string()),
  codeSha: z.nullable(z.string()),
  sealedAt: z.nullable(z.string()),
});
export type ComparedRun = z.infer<typeof ComparedRun>;

const Change = z.object({
  id: z.string(),
  group: z.string(),
  older: z.string(),
  newer: z.string(),
  kind: described(z.nullable(z.string()), "A plant's kind."),
  olderScore: z.nullable(z.number()),
  newerScore: z.nullable(z.number()),
});
export type Change = z.infer<typeof Change>;

const PairedCounts = z.object({
  group: z.string(),
  shared: z.int(),
  olderCaught: z.int(),
  newerCaught: z.int(),
  newlyMissed: z.int(),
  newlyCaught: z.int(),
  pValue: z.number(),
  adjustedP: described(z.number(), "By Holm's correction, among the groups or among the kinds."),
});
export type PairedCounts = z.infer<typeof PairedCounts>;

export const Conclusion = z.enum([
  "worse",
  "better",
  "within-chance",
  "too-few",
  "unchanged",
  "nothing-shared",
  "not-standing",
]);
export type Conclusion = z.infer<typeof Conclusion>;

export const Comparison = named(
  "Comparison",
  z.object({
    older: ComparedRun,
    newer: ComparedRun,
    conclusion: described(Conclusion, "Of the test, on the plants or mutants that both runs have."),
    headline: z.string(),
    warnings: z.array(z.string()),
    shared: described(z.int(), "The plants or mutants that both runs have."),
    onlyOlder: z.int(),
    onlyNewer: z.int(),
    pValue: described(
      z.nullable(z.number()),
      "McNemar's exact test, two-sided. Null if none is shared.",
    ),
    groups: described(
      z.array(PairedCounts),
      "Known-bad and known-good plants, each by themselves.",
    ),
    kinds: described(z.array(PairedCounts), "Each kind of plant by itself, if there are several."),
    addedMisses: described(
      z.array(Change),
      "Not caught by the newer run, and not tried by the older.",
    ),
    newlyMissed: described(
      z.array(Change),
      "Caught before, and now missed, abstained on or missing.",
    ),
    newlyCaught: z.array(Change),
  }),
);
export type Comparison = z.infer<typeof Comparison>;
