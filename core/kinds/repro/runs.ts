import type { ProcessOutcome } from "../../../schemas/process.ts";
import type { ReproRun, ReproTest } from "../../../schemas/repro.ts";
import { describeOutcome, exitedWith } from "../process-outcome.ts";

/** A declared test with all that some runs reported under its id: soundly, one result a run. */
export interface Sighting {
  id: string;
  results: ReproTest[];
}

export function sightings(runs: readonly ReproRun[], ids: readonly string[]): Sighting[] {
  const byId = new Map(ids.map((id): [string, ReproTest[]] => [id, []]));
  for (const test of runs.flatMap((run) => run.tests)) byId.get(test.id)?.push(test);
  return [...byId].map(([id, results]) => ({ id, results }));
}

export function declaredTests(run: ReproRun, ids: readonly string[]): ReproTest[] {
  const declared = new Set(ids);
  return run.tests.filter((test) => declared.has(test.id));
}

export const didFail = ({ status }: ReproTest): boolean =>
  status === "failed" || status === "errored";

export const failureType = ({ failure }: ReproTest): string | null => failure?.type?.trim() || null;

/** `java.lang.IllegalStateException` gives `IllegalStateException`. */
export const bareType = (type: string): string => type.slice(type.lastIndexOf(".") + 1);

export const exitedZero = ({ outcome }: ReproRun): boolean => exitedWith(outcome, 0);

export const touchedSources = ({ sourcesTouched }: ReproRun): boolean =>
  Array.isArray(sourcesTouched) ? sourcesTouched.length > 0 : sourcesTouched;

const SHELL_EXITS = new Map([
  [126, " (command not executable)"],
  [127, " (command not found)"],
]);

/** Completes "The run ...". */
export function describeEnding(outcome: ProcessOutcome): string {
  const meaning = outcome.kind === "exit" ? SHELL_EXITS.get(outcome.code) : undefined;
  return describeOutcome(outcome) + (meaning ?? "");
}

/** The command itself never started, whether we or a shell looked for it. */
export const neverStarted = (outcome: ProcessOutcome): boolean =>
  outcome.kind === "launch-failed" || (outcome.kind === "exit" && SHELL_EXITS.has(outcome.code));
