import { classifyCase } from "../../core/kinds/mutation/classify-case.ts";
import type { CaseDefinition, CaseEvidence, MutationPlan } from "../../schemas/mutation.ts";
import type { MutationPlanFileInput } from "../../schemas/mutation-plan-file.ts";
import type { CaseVerdict } from "../../schemas/mutation-result.ts";
import { expandPlan } from "./plan-file.ts";
import type { RunEvidence } from "./runner.ts";

export type Recording = { id: string } & (
  | { failures: string[]; changed: boolean }
  | { failures: null; verdict: CaseVerdict; reason: string }
);

/** The cases that name tests or are yet to, under an expectation that merely lets them run. */
export function planToRecord(
  written: MutationPlanFileInput,
  only: readonly string[],
): MutationPlan {
  const cases = written.cases.map((short) =>
    short.expect && !("failures" in short.expect)
      ? short
      : { ...short, expect: { failures: ["?"] } },
  );
  const plan = expandPlan({ ...written, cases }, only);
  return { ...plan, cases: plan.cases.filter(({ expect }) => expect.kind === "named-tests") };
}

/** The expectation that fits what happened. The classifier still decides whether that is a catch. */
export function asObserved(definition: CaseDefinition, { stages }: CaseEvidence): CaseDefinition {
  const test = stages.find(({ stage }) => stage === "test");
  const { failedIds = [], executedIds = [] } = test?.selection ?? {};
  const failures = failedIds.length > 0 ? failedIds : [executedIds[0] ?? "?"];
  const exitCode = test?.outcome.kind === "exit" && test.outcome.code > 0 ? test.outcome.code : 1;
  return {
    ...definition,
    expect: { kind: "named-tests", failures, exitCode, replayRequired: false },
  };
}

/** Writes observed failures into `written`. A case that no test caught is left as it was. */
export function recordFailures(
  written: MutationPlanFileInput,
  plan: MutationPlan,
  run: RunEvidence,
): Recording[] {
  const shortCases = new Map(written.cases.map((short) => [short.id, short]));
  return run.cases.map(({ id, evidence }, index): Recording => {
    const observed = asObserved(plan.cases[index] as CaseDefinition, evidence);
    const { verdict, reason } = classifyCase(observed, evidence);
    const short = shortCases.get(id);
    if (verdict !== "caught" || observed.expect.kind !== "named-tests" || !short) {
      return {
        id,
        failures: null,
        verdict,
        reason: verdict === "survived" ? "No test failed." : reason,
      };
    }
    const { failures, exitCode } = observed.expect;
    const before = short.expect && "failures" in short.expect ? short.expect : undefined;
    const usual = before?.exitCode ?? written.exitCode ?? 1;
    const same = JSON.stringify([...new Set(before?.failures)].sort()) === JSON.stringify(failures);
    const changed = !same || exitCode !== usual;
    if (changed) short.expect = { ...before, failures, ...(exitCode !== usual && { exitCode }) };
    return { id, failures, changed };
  });
}
