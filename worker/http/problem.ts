import { CatchproofError } from "../../core/errors.ts";
import { PROBLEMS, type Problem, type ProblemCode } from "../../schemas/problems.ts";
import { COMMON_HEADERS } from "./respond.ts";

const isProblem = (error: unknown): error is CatchproofError<ProblemCode> =>
  error instanceof CatchproofError && Object.hasOwn(PROBLEMS, error.code);

/** Anything unforeseen is logged, and reaches the caller only as a request id. */
export function problemOf(error: unknown): Problem {
  const code = isProblem(error) ? error.code : "internal";
  const [status, title] = PROBLEMS[code];
  const problem = { type: `urn:catchproof:problem:${code}`, title, status, code };
  if (isProblem(error)) return { ...problem, detail: error.message };
  const requestId = crypto.randomUUID();
  console.error(
    JSON.stringify({
      level: "error",
      requestId,
      error: error instanceof Error ? error.stack : String(error),
    }),
  );
  return {
    ...problem,
    detail: "Something went wrong here. Sending the same request again is safe.",
    requestId,
  };
}

export function problemResponse(problem: Problem): Response {
  return new Response(JSON.stringify(problem), {
    status: problem.status,
    headers: {
      ...COMMON_HEADERS,
      "content-type": "application/problem+json",
      "cache-control": "no-store",
      ...(problem.code === "unavailable" && { "retry-after": "1" }),
    },
  });
}
