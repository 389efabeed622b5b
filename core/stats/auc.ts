import type { Interval } from "../../schemas/common.ts";
import { Z } from "./wilson.ts";

/** For each of `scores`, how many `others` are below it, with ties counting half. Both are sorted. */
function placements(scores: Float64Array, others: Float64Array): Float64Array {
  let [below, upTo] = [0, 0];
  return scores.map((score) => {
    while ((others[below] as number) < score) below++;
    while ((others[upTo] as number) <= score) upTo++;
    return (below + upTo) / 2;
  });
}

const sum = (values: Float64Array): number => values.reduce((total, value) => total + value, 0);

/** One side's term of DeLong's variance. */
function varianceOf(places: Float64Array, others: number): number {
  const mean = sum(places) / places.length;
  const squares = sum(places.map((place) => (place - mean) * (place - mean)));
  return squares / Math.max(1, places.length - 1) / places.length / others / others;
}

/**
 * The share of (low, high) pairs in the right order. Its interval is Newcombe's score interval
 * (2006, method 5), which holds near 0 and 1, widened where DeLong's variance is the larger.
 */
export function areaUnderCurve(
  low: readonly number[],
  high: readonly number[],
): { auc: number; interval: Interval } {
  const [lows, highs] = [Float64Array.from(low).sort(), Float64Array.from(high).sort()];
  const [m, n] = [lows.length, highs.length];
  const places = placements(highs, lows);
  const auc = sum(places) / (m * n);

  const modelled = (area: number): number =>
    (area * (1 - area) * (1 + ((m + n) / 2 - 1) * ((1 - area) / (2 - area) + area / (1 + area)))) /
    (m * n);
  const observed = varianceOf(places, m) + varianceOf(placements(lows, highs), n);
  const widening = observed > modelled(auc) ? observed / modelled(auc) : 1;
  const endTowards = (limit: number): number => {
    let [inside, outside] = [auc, limit];
    for (let step = 0; step < 40; step++) {
      const area = (inside + outside) / 2;
      if ((area - auc) * (area - auc) <= Z * Z * widening * modelled(area)) inside = area;
      else outside = area;
    }
    return outside;
  };
  return { auc, interval: { lower: endTowards(0), upper: endTowards(1) } };
}
