import type { Interval } from "../../schemas/common.ts";
import { LIMITS } from "../../schemas/limits.ts";

/** The 97.5th percentile of the standard normal distribution. */
export const Z = 1.959963984540054;

/** The 95% Wilson score interval, or null with no trials. */
export function wilsonInterval(successes: number, trials: number): Interval | null {
  if (trials === 0) return null;
  const centre = successes + (Z * Z) / 2;
  const reach = Z * Math.sqrt((successes * (trials - successes)) / trials + (Z * Z) / 4);
  const scale = trials + Z * Z;
  return {
    lower: successes === 0 ? 0 : (centre - reach) / scale,
    upper: successes === trials ? 1 : (centre + reach) / scale,
  };
}

/** The fewest trials whose interval reaches `lowerBound` despite `misses`, if a run holds them. */
export function trialsNeeded(lowerBound: number, misses: number): number | null {
  for (let count = misses + 1; count <= LIMITS.itemsPerRun; count++) {
    if ((wilsonInterval(count - misses, count)?.lower ?? 0) >= lowerBound) return count;
  }
  return null;
}
