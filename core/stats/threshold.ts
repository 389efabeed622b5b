import type { Interval } from "../../schemas/common.ts";
import { wilsonInterval } from "./wilson.ts";

/** Each side needs a score for every fold. */
export const FOLDS = 10;

interface Rate {
  rate: number;
  interval: Interval;
}

/** The number with the fewest decimals near the middle of (after, upTo]. */
function roundestBetween(after: number, upTo: number): number {
  for (let unit = 1; unit < 1e15; unit *= 10) {
    const candidate = Math.round(((after + upTo) / 2) * unit) / unit;
    const isNear =
      candidate - after >= (upTo - after) / 4 && upTo - candidate >= (upTo - after) / 4;
    const isNextWhole = unit === 1 && candidate === upTo && upTo - after === 1;
    // Adding zero turns -0 into 0.
    if (candidate > after && (isNear || isNextWhole)) return candidate + 0;
  }
  return upTo;
}

/** The threshold with the best mean of the two rates, if any parts the scores. Both are sorted. */
function bestThreshold(lows: Float64Array, highs: Float64Array): number | undefined {
  let best: { after: number; upTo: number; merit: number } | undefined;
  let [low, high, after] = [0, 0, Number.NEGATIVE_INFINITY];
  while (low < lows.length || high < highs.length) {
    const upTo = Math.min(
      lows[low] ?? Number.POSITIVE_INFINITY,
      highs[high] ?? Number.POSITIVE_INFINITY,
    );
    const merit = low * highs.length - high * lows.length;
    if (merit > (best?.merit ?? 0)) best = { after, upTo, merit };
    while (lows[low] === upTo) low++;
    while (highs[high] === upTo) high++;
    after = upTo;
  }
  return best && roundestBetween(best.after, best.upTo);
}

/** One side's scores, dealt into folds in the order given. */
function deal(scores: readonly number[]) {
  const sorted = Float64Array.from(scores).sort();
  const heldOut = (fold: number): Float64Array =>
    Float64Array.from(
      { length: Math.ceil((scores.length - fold) / FOLDS) },
      (_, at) => scores[fold + at * FOLDS] as number,
    ).sort();
  function without(held: Float64Array): Float64Array {
    const rest = new Float64Array(sorted.length - held.length);
    let [taken, kept] = [0, 0];
    for (const score of sorted) {
      if (score === held[taken]) taken++;
      else rest[kept++] = score;
    }
    return rest;
  }
  return { sorted, heldOut, without };
}

const countBelow = (sorted: Float64Array, threshold: number): number =>
  sorted.findLastIndex((score) => score < threshold) + 1;

/** The folds' thresholds are not quite the suggested one, so the interval spans the count at that one
 * too, and half a plant more: with less, simulation shows it too narrow on small samples. */
function rateOf(heldOut: number, fitted: number, total: number): Rate {
  const [least, most] = [Math.min(heldOut, fitted), Math.max(heldOut, fitted)];
  const { lower } = wilsonInterval(Math.max(0, least - 0.5), total) as Interval;
  const { upper } = wilsonInterval(Math.min(total, most + 0.5), total) as Interval;
  return { rate: heldOut / total, interval: { lower, upper } };
}

/**
 * The threshold that best parts low scores from high ones, with each side's rate on scores that
 * took no part in choosing it. Null with too few scores, or if no threshold does better than chance.
 */
export function chooseThreshold(
  low: readonly number[],
  high: readonly number[],
): { threshold: number; low: Rate; high: Rate } | null {
  if (Math.min(low.length, high.length) < FOLDS) return null;
  const [lows, highs] = [deal(low), deal(high)];
  const threshold = bestThreshold(lows.sorted, highs.sorted);
  if (threshold === undefined) return null;
  const right = { low: 0, high: 0 };
  for (let fold = 0; fold < FOLDS; fold++) {
    const [heldLow, heldHigh] = [lows.heldOut(fold), highs.heldOut(fold)];
    const fitted = bestThreshold(lows.without(heldLow), highs.without(heldHigh)) ?? threshold;
    right.low += countBelow(heldLow, fitted);
    right.high += heldHigh.length - countBelow(heldHigh, fitted);
  }
  return {
    threshold,
    low: rateOf(right.low, countBelow(lows.sorted, threshold), low.length),
    high: rateOf(right.high, high.length - countBelow(highs.sorted, threshold), high.length),
  };
}
