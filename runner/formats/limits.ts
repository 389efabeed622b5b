import { ValidationError } from "../../core/errors.ts";
import { formatCount } from "../../core/text/format.ts";

/** Limits on other tools' reports, applied before the values are built. */
export const REPORT_LIMITS = {
  reportDepth: 64,
  /** JSON objects and arrays, or XML elements. */
  reportNodes: 5_000_000,
} as const;

export function reportLimitExceeded(limit: keyof typeof REPORT_LIMITS, name: string): Error {
  const fault = limit === "reportDepth" ? "is nested too deeply" : "holds too many entries";
  const most = formatCount(REPORT_LIMITS[limit]);
  return new ValidationError(`${name} ${fault}: the limit ${limit} is ${most}.`, "limit_exceeded");
}
