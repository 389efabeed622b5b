import type { Summary } from "../../../schemas/common.ts";
import type { MutationResult, ReportedCase } from "../../../schemas/mutation-result.ts";
import { formatCount, plural } from "../../text/format.ts";
import type { Judgement } from "../kind.ts";

export const mutantsOf = ({ cases }: MutationResult): ReportedCase[] =>
  cases.filter((c) => !c.control);
export const isCaught = ({ verdict }: ReportedCase): boolean => verdict === "caught";

export function summarizeMutation({ result }: Judgement<MutationResult>): Summary {
  const mutants = mutantsOf(result);
  const caught = mutants.filter(isCaught).length;
  const tally = `these tests caught ${formatCount(caught)} of ${plural(mutants.length, "mutant")}`;
  const leftOut = result.leftOut > 0 ? ` (${formatCount(result.leftOut)} more left out)` : "";
  const but = result.failures.length > 0 ? ", and they do not pass even with no edit" : "";
  const headline = {
    passed: `Yes: ${tally}${leftOut}.`,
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
