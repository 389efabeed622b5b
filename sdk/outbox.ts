import { digestOf } from "../core/crypto/hash.ts";
import { CatchproofError, messageOf } from "../core/errors.ts";
import { validate } from "../core/json/validate.ts";
import type { ProblemCode } from "../schemas/problems.ts";
import { Unsent } from "../schemas/unsent.ts";
import { ApiError, NetworkError } from "./errors.ts";

/** Holds evidence from before it is sent until the service has acknowledged it. A Map will do. */
export interface Outbox {
  set(name: string, text: string): unknown;
  delete(name: string): unknown;
  entries(): Iterable<[string, string]> | AsyncIterable<[string, string]>;
  /** Ends the message of a failed submit: where the evidence is, and how to send it. */
  advice?(name: string): string;
}

export const isOutage = (error: unknown): boolean =>
  error instanceof NetworkError ||
  (error instanceof ApiError && (error.status >= 500 || error.status === 429));

const FINAL: readonly string[] = [
  "run_closed",
  "erased",
  "already_answered",
  "foreign_id",
  "repeated_id",
  "score_off_scale",
  "invalid_input",
  "limit_exceeded",
] satisfies ProblemCode[];

/** A refusal of the evidence itself, which neither time nor another key or address would change. */
export const isFinal = (error: unknown): boolean =>
  error instanceof CatchproofError && FINAL.includes(error.code);

export const parseUnsent = (text: string, name: string): Unsent => {
  try {
    return validate(Unsent, JSON.parse(text), name);
  } catch (cause) {
    throw new CatchproofError("bad_file", `${name} is not kept evidence: ${messageOf(cause)}`);
  }
};

/** The same evidence gets the same name, so sending it by any way clears it. */
export const nameOf = async ({ run, parts, scores }: Unsent): Promise<string> =>
  `${run}.${(await digestOf(scores?.text ?? parts.map(({ body }) => body))).slice(0, 12)}.json`;

/** Gives what a failure's message should add. A full disk must not stop evidence that could go. */
export async function keep(outbox: Outbox, name: string, unsent: Unsent): Promise<string> {
  try {
    await outbox.set(name, JSON.stringify(unsent));
    return outbox.advice?.(name) ?? `The evidence is kept in the outbox as ${name}.`;
  } catch (error) {
    return `The evidence could not be kept either: ${messageOf(error)}`;
  }
}

/** The error keeps its class and its code, so callers need not know whether there is an outbox. */
export function advised(error: unknown, advice: string): unknown {
  if (error instanceof CatchproofError) error.message += `\n${advice}`;
  return error;
}

export async function forget(outbox: Outbox, name: string): Promise<void> {
  try {
    await outbox.delete(name);
  } catch {
    // What is left behind is harmless: sending it again changes nothing.
  }
}
