import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import { Difference, IdList, MutatedChange, RunFailure } from "./mutation.ts";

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
  "unnamed-test",
  "exit-code",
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
  "missing-tests",
  "common-witness",
  "repeat",
]);
export type Gate = z.infer<typeof Gate>;

export const CaseRuling = z.object({
  id: z.string(),
  verdict: CaseVerdict,
  detection: described(z.nullable(Detection), "Null unless caught."),
  semantic: described(z.boolean(), "The case asks whether the tests check behaviour."),
  control: z.boolean(),
  gate: described(z.nullable(Gate), "The gate that decided; null if there was no evidence."),
  reason: z.string(),
});
export type CaseRuling = z.infer<typeof CaseRuling>;

const ReportedCase = z.extend(CaseRuling, {
  description: z.string(),
  expected: z.string(),
  expectedFailures: described(z.nullable(IdList), "Null unless the case names tests."),
  observed: described(z.nullable(z.string()), "Null if neither build nor tests ran."),
  observedFailures: described(z.nullable(IdList), "Null if unknown."),
  path: described(z.optional(z.nullable(z.string())), "Of the first edit; null for a control."),
  line: described(z.optional(z.nullable(z.int())), "Null if the runner did not say."),
  differences: described(z.optional(z.array(Difference)), "Left out for a catch as declared."),
});
export type ReportedCase = z.infer<typeof ReportedCase>;

export const MutationResult = named(
  "MutationResult",
  z.object({
    selectedIds: z.array(z.string()),
    status: z.enum(["passed", "failed", "interrupted", "untrustworthy"]),
    semanticScore: z.nullable(z.object({ caught: z.int(), total: z.int(), complete: z.boolean() })),
    failures: z.array(RunFailure),
    cases: described(z.array(ReportedCase), "In the order of the plan."),
    leftOut: z.int(),
    change: z.optional(MutatedChange),
    idLists: described(z.array(z.array(z.string())), "Long lists of test ids that cases refer to."),
  }),
);
export type MutationResult = z.infer<typeof MutationResult>;
