import { LIMITS, type LimitName } from "../schemas/limits.ts";
import type { ProblemCode } from "../schemas/problems.ts";

/**
 * The base of every error that Catchproof raises on purpose. Its message is fit for a user.
 * @example
 * ```js
 * import { CatchproofError } from "catchproof";
 * export const codeOf = (error) => (error instanceof CatchproofError ? error.code : "unknown");
 * ```
 */
export class CatchproofError<Code extends string = string> extends Error {
  override readonly name: string = "CatchproofError";
  readonly code: Code;

  constructor(code: Code, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/**
 * The input breaks a rule. The worker answers with the status of `code`.
 * @example
 * ```js
 * import { attest, ValidationError } from "catchproof";
 * console.log(await attest(Number.NaN, {}).catch((error) => error instanceof ValidationError));
 * ```
 */
export class ValidationError extends CatchproofError<ProblemCode> {
  override readonly name = "ValidationError";

  constructor(message: string, code: ProblemCode = "invalid_input", options?: ErrorOptions) {
    super(code, message, options);
  }
}

/**
 * Something sealed was changed afterwards.
 * @example
 * ```js
 * import { CaptureIntegrityError } from "catchproof";
 * export const wasEdited = (error) => error instanceof CaptureIntegrityError;
 * ```
 */
export class CaptureIntegrityError extends CatchproofError<"plan_mismatch"> {
  override readonly name = "CaptureIntegrityError";

  constructor(message: string) {
    super("plan_mismatch", message);
  }
}

export function refuse(message: string, code?: ProblemCode): never {
  throw new ValidationError(message, code);
}

export function limitExceeded(limit: LimitName, subject: string): ValidationError {
  const most = LIMITS[limit].toLocaleString("en-US");
  return new ValidationError(`${subject} exceeds the limit ${limit} (${most}).`, "limit_exceeded");
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** Names a library option in a message. The CLI shows the matching flag in its place. */
export const option = (name: string): string => `the \`${name}\` option`;
