import type { Interval } from "../../../schemas/common.ts";
import { ValidationError } from "../../errors.ts";
import { mulberry32 } from "../../stats/mulberry32.ts";
import { fnv1a } from "./fnv1a.ts";
import { checkFinite, meanOf } from "./series.ts";

const DEFAULT_RESAMPLES = 1000;
const MAX_RESAMPLES = 1_000_000;
/** A series this short keeps its picks for the next one of its length. Each fits a byte. */
const SHORT_SERIES = 256;

/** Hashes each score's big-endian bytes, then 0xFF. */
function seedFrom(scores: readonly number[]): number {
  const bytes = new Uint8Array(scores.length * 8 + 1).fill(0xff);
  const view = new DataView(bytes.buffer);
  for (const [index, score] of scores.entries()) view.setFloat64(index * 8, score);
  return fnv1a(bytes);
}

/** The value that sorting would put at `rank`, by Hoare's selection. It reorders `values`. */
function select(values: Float64Array, rank: number): number {
  let low = 0;
  let high = values.length - 1;
  while (low < high) {
    const pivot = values[rank] as number;
    let left = low;
    let right = high;
    while (left <= right) {
      while ((values[left] as number) < pivot) left++;
      while ((values[right] as number) > pivot) right--;
      if (left > right) break;
      const held = values[left] as number;
      values[left++] = values[right] as number;
      values[right--] = held;
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
  return values[rank] as number;
}

function resampledMean(scores: Float64Array, draw: () => number): number {
  const n = scores.length;
  let sum = 0;
  for (let pick = 0; pick < n; pick++) sum += scores[(draw() * n) | 0] as number;
  return sum / n;
}

/** Gives a function from scores (at least one) to their interval. Each call starts from `seed`. */
export function bootstrapper(
  seed: number,
  confidence = 0.95,
  resamples = DEFAULT_RESAMPLES,
): (scores: readonly number[]) => Interval {
  if (!Number.isFinite(seed)) throw new ValidationError(`The seed must be finite, not ${seed}.`);
  if (!(confidence > 0 && confidence <= 1)) {
    throw new ValidationError(`confidence must be above 0 and at most 1, not ${confidence}.`);
  }
  const alpha = 1 - confidence;
  const lowerRank = Math.floor((alpha / 2) * resamples);
  const upperRank = Math.floor((1 - alpha / 2) * resamples) - 1;
  if (!Number.isInteger(resamples) || resamples < 2 || resamples > MAX_RESAMPLES) {
    throw new ValidationError(`resamples must be a whole number from 2 to ${MAX_RESAMPLES}.`);
  }
  if (upperRank < lowerRank) {
    throw new ValidationError(`${resamples} resamples give no interval at ${confidence}.`);
  }
  const means = new Float64Array(resamples);
  let kept = new Uint8Array();

  function resample(scores: Float64Array): void {
    const draw = mulberry32(seed);
    for (let round = 0; round < resamples; round++) means[round] = resampledMean(scores, draw);
  }

  // Thousands of scenarios with the same reps make the same picks, which are most of the cost.
  function resampleShort(scores: readonly number[]): void {
    const n = scores.length;
    if (kept.length !== n * resamples) {
      const draw = mulberry32(seed);
      kept = new Uint8Array(n * resamples);
      for (let index = 0; index < kept.length; index++) kept[index] = Math.floor(draw() * n);
    }
    const picks = kept;
    for (let round = 0, index = 0; round < resamples; round++) {
      let sum = 0;
      for (let pick = 0; pick < n; pick++) sum += scores[picks[index++] as number] as number;
      means[round] = sum / n;
    }
  }

  return (scores) => {
    if (scores.length === 1) return { lower: scores[0] as number, upper: scores[0] as number };
    if (scores.length <= SHORT_SERIES && resamples <= DEFAULT_RESAMPLES) resampleShort(scores);
    else resample(Float64Array.from(scores));
    return { lower: select(means, lowerRank), upper: select(means, upperRank) };
  };
}

/**
 * A percentile bootstrap of the mean, or null with no scores. It is too narrow at small n.
 * With no seed, the scores themselves seed it, so equal input gives equal output.
 *
 * @example
 * ```js
 * import { confidenceInterval } from "catchproof";
 *
 * const { mean, lower, upper } = confidenceInterval([0.2, 0.6, 0.7, 0.9], 0.95, { seed: 1 });
 * console.log(`${mean}, from ${lower} to ${upper}`);
 * ```
 */
export function confidenceInterval(
  scores: readonly number[],
  confidence = 0.95,
  { seed, resamples }: { seed?: number; resamples?: number } = {},
): (Interval & { mean: number }) | null {
  checkFinite(scores, "scores");
  const intervalOf = bootstrapper(seed ?? seedFrom(scores), confidence, resamples);
  return scores.length === 0 ? null : { mean: meanOf(scores), ...intervalOf(scores) };
}
