import { CatchproofError } from "../../core/errors.ts";
import { PROBLEMS, type Problem, type ProblemCode } from "../../schemas/problems.ts";
import { RateLimited } from "../rate-limits.ts";
import { COMMON_HEADERS } from "./respond.ts";

const isProblem = (error: unknown): error is CatchproofError<ProblemCode> =>
  error instanceof CatchproofError && Object.hasOwn(PROBLEMS, error.code);

/** Anything unforeseen reaches the caller only as a request id, to look up in the log. */
export function problemOf(error: unknown, requestId: string): Problem {
  const code = isProblem(error) ? error.code : "internal";
  const [status, title] = PROBLEMS[code];
  const problem = { type: `urn:catchproof:problem:${code}`, title, status, code };
  if (isProblem(error)) return { ...problem, detail: error.message };
  return {
    ...problem,
    detail: "Something went wrong here. Sending the same request again is safe.",
    requestId,
  };
}

export function retryAfter(error: unknown): number | undefined {
  if (error instanceof RateLimited) return error.retryAfter;
  return isProblem(error) && ["unavailable", "busy"].includes(error.code) ? 1 : undefined;
}

export function problemResponse(problem: Problem): Response {
  return new Response(JSON.stringify(problem), {
    status: problem.status,
    headers: {
      ...COMMON_HEADERS,
      "content-type": "application/problem+json",
      "cache-control": "no-store",
    },
  });
}
