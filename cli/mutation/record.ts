import { describeFailure } from "../../core/kinds/mutation/reasons.ts";
import { plural } from "../../core/text/format.ts";
import { visible } from "../../core/text/visible.ts";
import { type Recording, recordFailures } from "../../runner/mutation/record.ts";
import { runMutationPlan } from "../../runner/mutation/runner.ts";
import { EXIT, type Output } from "../parsing/command.ts";
import type { MutateInvocation } from "./options.ts";
import { PLAN_ADVICE } from "./prepare.ts";
import { runOptionsFor } from "./progress.ts";

function describe(recording: Recording): string[] {
  const { id, failures, changed } = recording;
  if (!failures) return [`${id}: not recorded, ${recording.verdict}. ${recording.reason}`];
  return changed ? [`${id}:`, ...failures.map((test) => `  ${test}`)] : [];
}

export async function recordPlan(path: string, invocation: MutateInvocation): Promise<Output> {
  const { out = path, only, jobs, "baseline-runs": baselineRuns } = invocation.options;
  const faults: string[] = [];
  const cases = await recordFailures(path, {
    out,
    only,
    async run(plan) {
      const evidence = await runMutationPlan(
        { ...plan, ...(baselineRuns && { baselineRuns }) },
        runOptionsFor({ root: ".", plan, jobs, advice: PLAN_ADVICE }, invocation),
      );
      faults.push(...evidence.failures.map(describeFailure));
      return evidence;
    },
  });
  const changed = cases.filter((one) => one.failures && one.changed).length;
  const missed = cases.filter((one) => !one.failures).length;
  const ending = [
    changed > 0
      ? `Wrote the failures of ${plural(changed, "case")} to ${out}. Check that these are the tests that should fail.`
      : "No failure set changed.",
    missed > 0 &&
      `The plan keeps ${plural(missed, "case")} that no test caught, and fails until one does.`,
    ...faults,
    "Nothing was sealed.",
  ];
  return {
    json: { plan: out, changed, cases },
    text: [...cases.flatMap(describe), ending.filter(Boolean).join(" ")].map(visible).join("\n"),
    exitCode: missed > 0 ? EXIT.failed : faults.length > 0 ? EXIT.inconclusive : EXIT.ok,
  };
}
