import * as z from "zod";
import { IdList, RunFailure } from "./mutation.ts";

export const CaseVerdict = z.enum([
  "caught",
  "survived",
  "wrong-failure",
  "uncovered",
  "timed-out",
  "unexpected-build-failure",
  "invalid-mutation",
  "not-run",
  "infrastructure-error",
]);
export type CaseVerdict = z.infer<typeof CaseVerdict>;

export const Detection = z.enum([
  "semantic-named",
  "generic-diagnostic",
  "explicit-crash",
  "expected-build-rejection",
  "control-passed",
]);
export type Detection = z.infer<typeof Detection>;

/** In the order in which they are tried. */
export const Gate = z.enum([
  "definition",
  "soundness",
  "repeated-stage",
  "stopped",
  "baseline",
  "edit",
  "timeout",
  "cancellation",
  "expectation",
]);
export type Gate = z.infer<typeof Gate>;

export const CaseRuling = z.object({
  id: z.string(),
  verdict: CaseVerdict,
  detection: Detection.nullable().describe("Null unless caught."),
  semantic: z.boolean().describe("The case asks whether the tests check behaviour."),
  control: z.boolean(),
  gate: Gate.nullable().describe("The gate that decided; null if there was no evidence."),
  reason: z.string(),
});
export type CaseRuling = z.infer<typeof CaseRuling>;

const ReportedCase = CaseRuling.extend({
  description: z.string(),
  expected: z.string(),
  expectedFailures: IdList.nullable().describe("Null unless the case names tests."),
  observed: z.string().nullable().describe("Null if neither build nor tests ran."),
  observedFailures: IdList.nullable().describe("Null if unknown."),
});
export type ReportedCase = z.infer<typeof ReportedCase>;

export const MutationResult = z
  .object({
    selectedIds: z.array(z.string()),
    status: z.enum(["passed", "failed", "interrupted", "untrustworthy"]),
    semanticScore: z.object({ caught: z.int(), total: z.int(), complete: z.boolean() }).nullable(),
    failures: z.array(RunFailure),
    cases: z.array(ReportedCase).describe("In the order of the plan."),
    leftOut: z.int(),
    idLists: z.array(z.array(z.string())).describe("Long lists of test ids that cases refer to."),
  })
  .meta({ id: "MutationResult" });
export type MutationResult = z.infer<typeof MutationResult>;
