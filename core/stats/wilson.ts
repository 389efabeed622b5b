import type { Interval } from "../../schemas/common.ts";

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
