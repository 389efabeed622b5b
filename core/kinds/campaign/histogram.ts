import type { Bin } from "../../../schemas/campaign.ts";

/** Beyond this many steps from zero, neighbouring edges would round to one number. */
const FARTHEST_STEP = 1e12;

/** Round edges that cover a range. They are read from decimal text, as Math.pow is not exact. */
function edgesOf(least: number, most: number): number[] {
  const exponent = Number((most - least).toExponential().split("e")[1]) - 1;
  const edge = (units: number): number => Number(`${units}e${exponent}`);
  const width = [1, 2, 5].find((units) => edge(units * 10) >= most - least) ?? 10;
  let step = Math.floor(least / edge(width)) + 1;
  if (least === most || !(Math.abs(step) < FARTHEST_STEP)) return [least, most];
  while (edge(step * width) > least) step--;
  const edges = [edge(step * width)];
  while ((edges.at(-1) as number) < most) edges.push(edge(++step * width));
  return edges;
}

/**
 * Bins hold their lower edge, and the last its upper too. They cover the ends of `range`, and a
 * range within 0 to 1 gets tenths.
 */
export function histogramOf(sorted: readonly number[], range: readonly number[] = sorted): Bin[] {
  if (sorted.length === 0) return [];
  const least = range[0] as number;
  const most = range.at(-1) as number;
  const edges = least >= 0 && most <= 1 ? edgesOf(0, 1) : edgesOf(least, most);
  const bins = edges.slice(1).map((to, index) => ({ from: edges[index] as number, to, count: 0 }));
  let index = 0;
  for (const score of sorted) {
    while (index < bins.length - 1 && score >= (bins[index] as Bin).to) index++;
    (bins[index] as Bin).count++;
  }
  return bins;
}
