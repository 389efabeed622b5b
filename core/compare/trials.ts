import type { KindName } from "../../schemas/common.ts";
import type { MutationResult } from "../../schemas/mutation-result.ts";
import type { PlantsResult } from "../../schemas/plants.ts";
import {
  acceptedNothing,
  decidedTooLittle,
  PLANT_NOUN,
  rejectsRealWork,
} from "../kinds/plants/pass-rule.ts";

/** One chance that a checker had to notice something. Two runs pair by id and group. */
export interface Trial {
  id: string;
  /** A plural noun, such as "known-bad plants". */
  group: string;
  /** "caught", or the kind's own word for what happened instead. */
  outcome: string;
  /** False if the checker gave no answer, or abstained. */
  tried: boolean;
  kind?: string;
  score?: number | null;
}

interface Comparable {
  noun: string;
  trialsOf(result: never): Trial[];
  /** Whether the checker objects to so much that its catches show nothing. */
  objectsBlindly?(result: never): boolean;
  /** Whether it objects to most real work, as it should only if that work is bad. */
  objectsToMost?(result: never): boolean;
  /** Whether it would be inconclusive for want of answers, had it not failed. */
  decidedTooLittle?(result: never): boolean;
}

export const UNANSWERED = ["missing", "indecisive"];
const UNTRIED_MUTANTS = ["not-run", "infrastructure-error", "invalid-mutation"];

/** The kinds whose runs are made of such trials. */
export const COMPARABLE: Partial<Record<KindName, Comparable>> = {
  plants: {
    noun: "plant",
    objectsBlindly: (result: PlantsResult) =>
      rejectsRealWork(result) || (result.caught > 0 && acceptedNothing(result)),
    decidedTooLittle,
    objectsToMost: ({ refusalReflex }: PlantsResult) => refusalReflex,
    trialsOf: ({ plants }: PlantsResult) =>
      plants.map(({ id, kind, score, expectedVerdict, outcome }) => ({
        id,
        kind,
        score,
        group: `${PLANT_NOUN[expectedVerdict]}s`,
        outcome,
        tried: !UNANSWERED.includes(outcome),
      })),
  },
  mutation: {
    noun: "mutant",
    trialsOf: ({ cases }: MutationResult) =>
      cases
        .filter(({ control }) => !control)
        .map(({ id, verdict }) => ({
          id,
          group: "mutants",
          outcome: verdict,
          tried: !UNTRIED_MUTANTS.includes(verdict),
        })),
  },
};
