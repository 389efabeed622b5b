import type { Interval } from "../../schemas/common.ts";
import { Z } from "./wilson.ts";

/**
 * A share of decisions that come in dependent units, such as a pair in its two orders. As in
 * Agresti and Coull's interval, z²/2 units of all hits and as many of none are added first.
 */
export function clusteredShare<Unit>(
  units: readonly Unit[],
  hitsOf: (unit: Unit) => number,
  trialsOf: (unit: Unit) => number,
): { share: number | null; interval: Interval | null } {
  const sum = (of: (unit: Unit) => number): number =>
    units.reduce((total, unit) => total + of(unit), 0);
  const [hits, trials] = [sum(hitsOf), sum(trialsOf)];
  if (trials === 0) return { share: null, interval: null };
  const size = trials / sum((unit) => Number(trialsOf(unit) > 0));
  const added = (Z * Z) / 2;
  const total = trials + 2 * added * size;
  const centre = (hits + added * size) / total;
  const square = (value: number): number => value * value;
  const spread =
    sum((unit) => square(hitsOf(unit) - centre * trialsOf(unit))) +
    added * square(size) * (square(centre) + square(1 - centre));
  const reach = (Z * Math.sqrt(spread)) / total;
  return {
    share: hits / trials,
    interval: { lower: Math.max(0, centre - reach), upper: Math.min(1, centre + reach) },
  };
}
