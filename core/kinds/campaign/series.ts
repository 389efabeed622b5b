import type { SeriesSummary } from "../../../schemas/campaign.ts";
import { ValidationError } from "../../errors.ts";

export function checkFinite(values: readonly number[], name: string): void {
  const index = values.findIndex((value) => !Number.isFinite(value));
  if (index < 0) return;
  throw new ValidationError(`${name}[${index}] is ${values[index]}, not a finite number.`);
}

export const sumOf = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0);

export const meanOf = (values: readonly number[]): number => sumOf(values) / values.length;

export const ascending = (values: readonly number[]): number[] => values.toSorted((a, b) => a - b);

/** The nearest rank, so always a value that was measured. */
export const percentile = (sorted: readonly number[], percent: number): number =>
  sorted[Math.ceil((percent * sorted.length) / 100) - 1] as number;

/** One value says nothing of spread, so it gives null. */
export function sampleDeviation(values: readonly number[], mean: number): number | null {
  if (values.length < 2) return null;
  const squares = values.reduce((sum, value) => sum + (value - mean) * (value - mean), 0);
  return Math.sqrt(squares / (values.length - 1));
}

/**
 * The count, extremes, median, 90th percentile and sum of a series, or null if it is empty.
 *
 * @example
 * ```js
 * import { summarizeNumberSeries } from "catchproof";
 *
 * console.log(summarizeNumberSeries([0, 0, 1, 1]).p90); // 1
 * ```
 */
export function summarizeNumberSeries(values: readonly number[]): SeriesSummary | null {
  checkFinite(values, "values");
  if (values.length === 0) return null;
  const sorted = ascending(values);
  // In canonical order, so that hashing 100,000 of these copies none.
  return {
    max: percentile(sorted, 100),
    min: sorted[0] as number,
    n: sorted.length,
    p50: percentile(sorted, 50),
    p90: percentile(sorted, 90),
    sum: sumOf(sorted),
  };
}

/** Equal scores can leave a deviation of 1e-16, which is only the rounding of their mean. */
export const withoutRounding = (stdev: number | null, mean: number): number | null =>
  stdev !== null && stdev < Math.abs(mean) * 1e-12 ? 0 : stdev;
