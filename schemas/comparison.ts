import * as z from "zod";
import { KindName, Outcome } from "./common.ts";

const ComparedRun = z.object({
  kind: KindName,
  outcome: Outcome.nullable(),
  run: z.string().nullable().describe("Null, like checker and url, for an unsealed result."),
  checker: z.string().nullable(),
  url: z.string().nullable(),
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
]);
export type Conclusion = z.infer<typeof Conclusion>;

export const Comparison = z
  .object({
    older: ComparedRun,
    newer: ComparedRun,
    conclusion: Conclusion,
    headline: z.string(),
    warnings: z.array(z.string()),
    shared: z.int().describe("The plants or mutants that both runs have."),
    onlyOlder: z.int(),
    onlyNewer: z.int(),
    pValue: z
      .number()
      .nullable()
      .describe("McNemar's exact test, two-sided. Null if none is shared."),
    groups: z.array(PairedCounts).describe("Known-bad and known-good plants, each by themselves."),
    newlyMissed: z
      .array(Change)
      .describe("Caught before, and now missed, abstained on or missing."),
    newlyCaught: z.array(Change),
  })
  .meta({ id: "Comparison" });
export type Comparison = z.infer<typeof Comparison>;
