import { CatchproofError } from "../core/errors.ts";
import type { Problem, ProblemCode } from "../schemas/problems.ts";

/**
 * The service answered with a problem document. Switch on `code`.
 *
 * @example
 * ```js
 * import { ApiError, createClient } from "catchproof";
 *
 * const { CATCHPROOF_URL: url, CATCHPROOF_PROJECT: project } = process.env;
 * const error = await createClient({ url, project }).checker("unknown").catch((error) => error);
 * console.log(error instanceof ApiError, error.code);
 * ```
 */
export class ApiError extends CatchproofError<ProblemCode> {
  override readonly name = "ApiError";
  readonly status: number;
  readonly requestId: string | undefined;

  constructor({ code, detail, status, requestId }: Problem) {
    super(code, requestId && status >= 500 ? `${detail} (request ${requestId})` : detail);
    this.status = status;
    this.requestId = requestId;
  }
}

/**
 * No answer came from the service. A write may have landed, and is safe to send again.
 *
 * @example
 * ```js
 * import { createClient, NetworkError } from "catchproof";
 *
 * const { CATCHPROOF_URL: url, CATCHPROOF_PROJECT: project } = process.env;
 * const fetch = () => Promise.reject(new Error("offline"));
 * const client = createClient({ url, project, fetch, retries: 0 });
 * console.log(await client.listRuns().catch((error) => error instanceof NetworkError));
 * ```
 */
export class NetworkError extends CatchproofError<"network" | "timeout" | "bad_response"> {
  override readonly name: string = "NetworkError";
}

/**
 * An attempt took longer than `timeoutMs`.
 *
 * @example
 * ```js
 * import { createClient, TimeoutError } from "catchproof";
 *
 * const { CATCHPROOF_URL: url, CATCHPROOF_PROJECT: project } = process.env;
 * const client = createClient({ url, project, timeoutMs: 1, retries: 0 });
 * console.log(await client.listRuns().catch((error) => error instanceof TimeoutError));
 * ```
 */
export class TimeoutError extends NetworkError {
  override readonly name = "TimeoutError";

  constructor(message: string) {
    super("timeout", message);
  }
}

/**
 * The service gave an answer that its log does not back.
 *
 * @example
 * ```js
 * import { ProofError } from "catchproof";
 *
 * export const mayRetry = (error) => !(error instanceof ProofError);
 * ```
 */
export class ProofError extends CatchproofError<"bad_proof" | "log_shrank" | "log_forked"> {
  override readonly name: string = "ProofError";
}

/**
 * Two checkpoints that cannot both be of one append-only log. Keep both: they are signed.
 *
 * @example
 * ```js
 * import { LogConflictError } from "catchproof";
 *
 * export const evidenceIn = (error) =>
 *   error instanceof LogConflictError ? [error.remembered, error.offered] : [];
 * ```
 */
export class LogConflictError extends ProofError {
  override readonly name = "LogConflictError";
  readonly remembered: string;
  readonly offered: string;

  constructor(
    code: "log_shrank" | "log_forked",
    message: string,
    remembered: string,
    offered: string,
  ) {
    super(code, message);
    this.remembered = remembered;
    this.offered = offered;
  }
}
