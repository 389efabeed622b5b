import { CatchproofError } from "../core/errors.ts";
import type { Problem, ProblemCode } from "../schemas/problems.ts";

/** The service answered with a problem document. Switch on `code`. */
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

/** No answer came from the service. A write may have landed, and is safe to send again. */
export class NetworkError extends CatchproofError<"network" | "timeout" | "bad_response"> {
  override readonly name: string = "NetworkError";
}

export class TimeoutError extends NetworkError {
  override readonly name = "TimeoutError";

  constructor(message: string) {
    super("timeout", message);
  }
}

/** The service gave an answer that its log does not back. */
export class ProofError extends CatchproofError<"bad_proof" | "log_shrank" | "log_forked"> {
  override readonly name: string = "ProofError";
}

/** Two checkpoints that cannot both be of one append-only log. Keep both: they are signed. */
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
