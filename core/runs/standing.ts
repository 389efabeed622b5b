import type { Outcome, Standing } from "../../schemas/common.ts";

/** What a run's log entries say about whether its verdict still counts. */
export interface StandingFacts {
  /** The signed outcome, or null if there is no verdict. */
  outcome: Outcome | null;
  withdrawn: boolean;
  erased: boolean;
  /** The plan rests on a decision about a run that has been withdrawn or erased. */
  lostBaseline: boolean;
  /** The run covers only some of its plan. */
  partial: boolean;
  /** This copy of the log is frozen, and would not hear of a withdrawal. */
  moved?: boolean;
}

/** Whether a pipeline may go on. */
export const isSuccess = (standing: Standing): boolean =>
  standing === "passed" || standing === "measured";

/**
 * Whether a verdict still counts. Everything that shows a run or exits by it asks this function.
 * Only a withdrawal, which is counted apart, takes a failure off a checker's record.
 */
export function standingFrom(facts: StandingFacts): Standing {
  const { outcome, withdrawn, erased, lostBaseline, partial, moved } = facts;
  if (withdrawn) return "withdrawn";
  if (outcome === null) return "unfinished";
  if (!isSuccess(outcome)) return outcome;
  if (erased) return "erased";
  if (lostBaseline) return "unsupported";
  if (partial) return "partial";
  return moved ? "moved" : outcome;
}

/** Why a run does not stand, for each standing that takes the place of an outcome. */
export const LAPSES: Partial<Record<Standing, string>> = {
  withdrawn: "This run has been withdrawn.",
  erased: "This run was erased, so its verdict can no longer be checked.",
  unsupported: "This run rests on a baseline that has been withdrawn or erased.",
  partial: "This run covers only part of its plan.",
  moved: "This project has moved, and only its new address can show that the run still stands.",
};
