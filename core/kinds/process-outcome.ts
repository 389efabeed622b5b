import type { ProcessOutcome } from "../../schemas/process.ts";

export const exitedWith = (outcome: ProcessOutcome, code: number): boolean =>
  outcome.kind === "exit" && outcome.code === code;

/** Completes a sentence such as "The build …". */
export function describeOutcome(outcome: ProcessOutcome): string {
  switch (outcome.kind) {
    case "exit":
      return `exited with code ${outcome.code}`;
    case "signal":
      return `was ended by signal ${outcome.signal}`;
    case "timeout":
      return "timed out";
    case "cancelled":
      return "was cancelled";
    case "launch-failed":
      return `could not start (${outcome.message})`;
  }
}
