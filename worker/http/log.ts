import { CatchproofError } from "../../core/errors.ts";
import { DatabaseFailure } from "../store/failures.ts";

export interface RequestRecord {
  requestId: string;
  method: string;
  /** The route's pattern and not the address, which may hold a token. */
  route: string;
  status: number;
  ms: number;
  error?: unknown;
}

/** Other errors' messages may quote a plan or a body, so only their class and frames are kept. */
function describe(error: unknown): Record<string, unknown> {
  if (!(error instanceof Error)) return { error: typeof error };
  const frames = error.stack
    ?.slice(error.stack.indexOf(error.message) + error.message.length)
    .match(/(?<=^ +at ).*/gm);
  const isOurs = error instanceof DatabaseFailure || error instanceof CatchproofError;
  return { error: error.name, message: isOurs ? error.message : undefined, frames };
}

/** One line of JSON. It never holds a header, a query, a body, or the detail of a refusal. */
export function logRequest({ error, ...record }: RequestRecord): void {
  const failed = record.status >= 500;
  const code = error instanceof CatchproofError ? error.code : undefined;
  const line = {
    time: new Date().toISOString(),
    level: failed ? "error" : "info",
    ...record,
    code,
    ...(failed && describe(error)),
  };
  console.error(JSON.stringify(line));
}
