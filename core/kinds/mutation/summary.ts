import type { Summary } from "../../../schemas/common.ts";
import type { MutationResult, ReportedCase } from "../../../schemas/mutation-result.ts";
import { formatCount, NOT_MEASURED, plural } from "../../text/format.ts";
import type { Judgement } from "../kind.ts";

export const mutantsOf = ({ cases }: MutationResult): ReportedCase[] =>
  cases.filter((c) => !c.control);
export const isCaught = ({ verdict }: ReportedCase): boolean => verdict === "caught";

const describeLeftOut = ({ leftOut }: MutationResult): string =>
  leftOut > 0 ? ` (${formatCount(leftOut)} more left out)` : "";

const describeWeaker = ({ cases }: MutationResult): string =>
  cases.some(({ detection }) => detection === "exit-code")
    ? ". Only exit codes show it, which is weaker evidence"
    : "";

function summarizeChange({ outcome, result }: Judgement<MutationResult>, most: number): Summary {
  const caught = result.cases.filter(isCaught).length;
  const survived = result.cases.filter(({ verdict }) => verdict === "survived").length;
  const decided = caught + survived;
  const undecided = result.cases.length - decided;
  const tally = [
    `these tests caught ${formatCount(caught)} of ${plural(decided, "mutant")} of the changed lines`,
    survived > 0 ? `, and ${formatCount(survived)} survived` : "",
    undecided > 0 ? `; ${formatCount(undecided)} more could not be decided` : "",
    describeLeftOut(result),
    describeWeaker(result),
  ].join("");
  const headline = {
    passed: `Yes: ${tally}.`,
    failed: `No: ${tally}.`,
    inconclusive: `Not proven: ${decided > 0 ? tally : `no mutant was decided${describeLeftOut(result)}`}.`,
    measured: "This change has nothing to mutate.",
  }[outcome];
  return {
    headline,
    figure: {
      label: "mutants caught",
      text: decided > 0 ? `${caught}/${decided}` : NOT_MEASURED,
      value: decided > 0 ? caught / decided : null,
      interval: null,
      group: "generated",
    },
    rule: `To pass: the tests pass with no edit, and ${most > 0 ? `at most ${plural(most, "mutant")} may survive` : "no mutant survives"}.`,
    waitsFor: null,
  };
}

export function summarizeMutation(judgement: Judgement<MutationResult>): Summary {
  const { result } = judgement;
  if (result.change) return summarizeChange(judgement, result.change.maxSurvivors);
  const mutants = mutantsOf(result);
  const caught = mutants.filter(isCaught).length;
  const tally = `these tests caught ${formatCount(caught)} of ${plural(mutants.length, "mutant")}`;
  const leftOut = describeLeftOut(result);
  const but = result.failures.length > 0 ? ", and they do not pass even with no edit" : "";
  const headline = {
    passed: `Yes: ${tally}${leftOut}${describeWeaker(result)}.`,
    failed: `No: ${tally}${leftOut}${but}.`,
    interrupted: `Not proven: ${tally}${leftOut} before the run was interrupted.`,
    untrustworthy: `Not proven: ${tally}${leftOut}, but some of the evidence is unsound.`,
  }[result.status];
  return {
    headline,
    figure: {
      label: "mutants caught",
      text: `${caught}/${mutants.length}`,
      // Out of all sealed, so that a timeout or a bad edit can never flatter it.
      value: caught / mutants.length,
      interval: null,
      group: null,
    },
    rule: "To pass: the baseline and every control pass, and every mutant fails exactly as declared.",
    waitsFor: null,
  };
}
