import { ValidationError } from "../../core/errors.ts";
import { formatCount } from "../../core/text/format.ts";

/** Limits on the files that are read, which keep a wild one from exhausting the memory or stack. */
export const REPORT_LIMITS = {
  reportDepth: 64,
  /** JSON objects and arrays, or XML elements. */
  reportNodes: 5_000_000,
} as const;

export function checkReportLimit(
  limit: keyof typeof REPORT_LIMITS,
  count: number,
  name: string,
): void {
  if (count <= REPORT_LIMITS[limit]) return;
  const fault = limit === "reportDepth" ? "is nested too deeply" : "holds too many entries";
  const most = formatCount(REPORT_LIMITS[limit]);
  throw new ValidationError(`${name} ${fault}: the limit ${limit} is ${most}.`, "limit_exceeded");
}
