import type { ItemScore, PlantsPlan, Scale } from "../../../schemas/plants.ts";
import { ValidationError } from "../../errors.ts";
import { quote } from "../wording.ts";

/** The score at which the scale's high side begins. Both sides must be within reach. */
export function thresholdOf(plan: PlantsPlan): number {
  const { min, max } = plan.scale;
  if (!(min < max))
    throw new ValidationError(`The scale ${min}..${max} must run from low to high.`);
  const threshold = plan.threshold ?? min + plan.manifest.acceptThreshold * (max - min);
  if (!(threshold > min && threshold <= max)) {
    throw new ValidationError(
      `The threshold ${threshold} must be above ${min} and at most ${max}.`,
    );
  }
  return threshold;
}

/** An error code such as -1 would otherwise count as a rejection, and so as a catch. */
export function checkOnScale(results: readonly ItemScore[], { min, max }: Scale): void {
  const isOff = (score: number | null): boolean =>
    score !== null && !(score >= min && score <= max);
  for (const { itemId, score, repeats } of results) {
    const off = isOff(score) ? score : repeats?.find(isOff);
    if (off !== undefined) {
      throw new ValidationError(
        `The score ${off} of ${quote(itemId)} is outside the scale ${min}..${max}. If the grader gave no answer, leave the score empty.`,
        "score_off_scale",
      );
    }
  }
}

/** The score that stands for a plain yes or no. */
export const scoreOfVerdict = (accepted: boolean, scale: Scale): number =>
  accepted === scale.highRejects ? scale.min : scale.max;

export const acceptsAt =
  (threshold: number, scale: Scale) =>
  (score: number): boolean =>
    score >= threshold !== scale.highRejects;

/** A pairwise grader's score is the position of the answer that it chose. */
export const PAIR_SCALE: Scale = { min: 1, max: 2, highRejects: false };
