import type * as z from "zod/mini";
import type { ProblemCode } from "../../schemas/problems.ts";
import { FAULTS_NAMED, parseOrStop } from "../../schemas/stop-early.ts";
import { ValidationError } from "../errors.ts";
import { quote } from "../text/format.ts";

/** Spells a path as JavaScript would: `plan.cases[2].id`. */
export function formatPath(root: string, path: readonly PropertyKey[]): string {
  return path.reduce<string>((text, step) => {
    if (typeof step === "number") return `${text}[${step}]`;
    const name = String(step);
    return /^[A-Za-z_]\w{0,60}$/.test(name) ? `${text}.${name}` : `${text}[${quote(name)}]`;
  }, root);
}

/** Parses `value`, or throws a ValidationError that names the first few faults and their places. */
export function validate<Schema extends z.core.$ZodType>(
  schema: Schema,
  value: unknown,
  name: string,
  code?: ProblemCode,
): z.output<Schema> {
  const parsed = parseOrStop(schema, value);
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const faults = issues
    .slice(0, FAULTS_NAMED)
    .map(({ path, message }) => `${formatPath(name, path)}: ${message.slice(0, 300)}`);
  if (issues.length > faults.length) faults.push(`and ${issues.length - faults.length} more`);
  throw new ValidationError(faults.join("; ").toWellFormed(), code);
}
