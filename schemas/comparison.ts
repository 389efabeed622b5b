import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import { KindName, Outcome, Standing } from "./common.ts";

const ComparedRun = z.object({
  kind: KindName,
  outcome: z.nullable(Outcome),
  standing: Standing,
  run: described(z.nullable(z.string()), "Null, like checker and url, for an unsealed result."),
  checker: z.nullable(z.string()),
  url: z.nullable(z.string()),
});
export type ComparedRun = z.infer<typeof ComparedRun>;

const Change = z.object({
  id: z.string(),
  group: z.string(),
  older: z.string(),
  newer: z.string(),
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
    conclusion: Conclusion,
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
    newlyMissed: described(
      z.array(Change),
      "Caught before, and now missed, abstained on or missing.",
    ),
    newlyCaught: z.array(Change),
  }),
);
export type Comparison = z.infer<typeof Comparison>;
