import type { CaseEvidence, Selection, Stage } from "../../../schemas/mutation.ts";
import { describeOutcome, exitedWith } from "../process-outcome.ts";
import { quote } from "../wording.ts";
import type { IdSets } from "./id-sets.ts";

/** How much of a runner's own message goes into a reason. */
export const QUOTED_CHARACTERS = 240;

const exceeds = (a: number | null, b: number | null): boolean => a !== null && b !== null && a > b;

function selectionFault(selection: Selection, sets: IdSets): string | null {
  const { discovered, selected, executed, executedIds, failedIds, skippedIds } = selection;
  if ([discovered, selected, executed].some((n) => exceeds(0, n))) return "has a negative count";
  if (exceeds(selected, discovered)) return "selected more tests than it discovered";
  if (exceeds(executed, selected)) return "executed more tests than it selected";
  if (exceeds(sets.count(executedIds), executed)) return "lists more tests than it executed";
  if (!sets.covers(executedIds, failedIds))
    return "lists a failure of a test that it did not execute";
  if (sets.overlap(executedIds, skippedIds)) return "lists a test as both executed and skipped";
  return null;
}

/** Why a stage's tests did not all get to run, or null if they did. */
function breakage({ truncated, selection }: Stage): string | null {
  if (truncated) return "left incomplete evidence, such as a missing or unfinished report";
  const [error] = selection?.setupErrors ?? [];
  return error === undefined ? null : `had a set-up error: ${quote(error, QUOTED_CHARACTERS)}`;
}

function stageFault(given: Stage, sets: IdSets, mayBreak: boolean): string | null {
  const { stage, outcome, selection } = given;
  if (outcome.kind === "launch-failed") {
    return `could not start: ${quote(outcome.message, QUOTED_CHARACTERS)}`;
  }
  const supporting = stage === "setup" || stage === "teardown";
  const ended = outcome.kind === "exit" || outcome.kind === "signal";
  if (supporting && ended && !exitedWith(outcome, 0)) return describeOutcome(outcome);
  return (mayBreak ? null : breakage(given)) ?? (selection && selectionFault(selection, sets));
}

/**
 * Why the evidence cannot be trusted, or null if it can. A mutant that no one has studied `mayBreak`
 * the tests' loading, which is then no fault of the harness.
 */
export function evidenceFault(
  evidence: CaseEvidence,
  sets: IdSets,
  mayBreak: boolean,
): string | null {
  const [broken] = evidence.infrastructureErrors;
  if (broken !== undefined) return `The harness failed: ${quote(broken, QUOTED_CHARACTERS)}.`;
  const [unclean] = evidence.cleanupErrors;
  if (unclean !== undefined) return `Cleaning up failed: ${quote(unclean, QUOTED_CHARACTERS)}.`;
  const faults = evidence.stages.flatMap((stage) => {
    const fault = stageFault(stage, sets, mayBreak);
    return fault === null ? [] : [`The ${stage.stage} stage ${fault}.`];
  });
  // Sorted, so that the order of the stages cannot choose the reason.
  return faults.sort()[0] ?? null;
}
