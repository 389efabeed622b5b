import type { CaseDefinition, CaseEvidence, Stage } from "../../../schemas/mutation.ts";
import { describeOutcome, exitedWith } from "../process-outcome.ts";
import { quote } from "../wording.ts";
import { caught, type Finding, found, nameFirst } from "./finding.ts";
import type { IdSets } from "./id-sets.ts";
import { QUOTED_CHARACTERS } from "./soundness.ts";

export const NEVER_LOADED = "The tests pass even when this file cannot be loaded.";

const didNotBuild = (message: string): Finding =>
  found("unexpected-build-failure", `No test got to decide: ${quote(message, QUOTED_CHARACTERS)}.`);

function judgeByExitCode({ outcome, selection }: Stage): Finding {
  const ending = `The test command ${describeOutcome(outcome)}`;
  if (exitedWith(outcome, 0)) return found("survived", `${ending}, so nothing noticed the edit.`);
  if (outcome.kind !== "exit") return found("wrong-failure", `${ending}.`);
  if (selection?.setupErrors[0]) return didNotBuild(selection.setupErrors[0]);
  return caught("exit-code", `${ending}. With no report, that is weaker evidence.`);
}

/** Judges a mutant for which no test was named. */
export function judgeAnyTest(
  { report }: CaseDefinition,
  test: Stage,
  { passedIds, reachingIds = passedIds }: CaseEvidence["baseline"],
  sets: IdSets,
): Finding {
  if (report === undefined) return judgeByExitCode(test);
  if (!passedIds?.length || !reachingIds)
    return found("uncovered", "No test is known to have passed in the baseline.");
  const { outcome, selection, truncated } = test;
  const [broken] = selection?.setupErrors ?? [];
  const apart = (reason: string): Finding => {
    // A command that succeeds has noticed nothing, so this may be a survivor.
    if (exitedWith(outcome, 0)) return found("uncovered", reason);
    return broken === undefined ? found("wrong-failure", reason) : didNotBuild(broken);
  };
  const ending = `The test command ${describeOutcome(outcome)}`;
  if (!selection || truncated) return apart(`${ending} without finishing its report.`);

  const { executedIds, failedIds, wantedIds = passedIds } = selection;
  const missing = sets.someOutside(wantedIds, executedIds);
  if (missing.length > 0)
    return apart(`The test ${nameFirst(missing)} did not run, or ran under another name.`);

  if (!exitedWith(outcome, 0)) {
    const objectors = sets.common(failedIds, passedIds);
    if (objectors.length > 0) return caught("unnamed-test", `${nameFirst(objectors)} failed.`);
    // A coverage threshold or a linter may hide a survivor, so this cannot be set apart.
    if (outcome.kind === "exit" && failedIds.length === 0 && broken === undefined)
      return found("uncovered", `${ending}, though no test of the baseline failed.`);
    return apart(`${ending}, though no test of the baseline failed.`);
  }
  if (failedIds.length > 0 || broken !== undefined) return apart(`${ending} despite a failure.`);
  const unrun = sets.someOutside(reachingIds, executedIds);
  if (unrun.length > 0) return found("uncovered", `The test ${nameFirst(unrun)} was not run.`);
  return found("survived", "Every test that could reach it ran and passed.");
}
