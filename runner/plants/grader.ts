import { spawn } from "node:child_process";
import { closeSync, existsSync, openSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { ProcessOutcome } from "../../schemas/process.ts";
import { signalGroup } from "../process/group.ts";
import { childEnvironment } from "../process/run.ts";
import { supervise } from "../process/supervise.ts";

const GRACE_MS = 2000;
const STDERR = 2;

export interface Grading {
  /** The handout's path, and where the scores are to be. */
  input: string;
  output: string;
  timeoutSeconds?: number | undefined;
  signal: AbortSignal;
}

export const mentions = (argv: readonly string[], placeholder: "{in}" | "{out}"): boolean =>
  argv.some((part) => part.includes(placeholder));

/** True only where a launch is sure to fail. Windows has search rules of its own. */
export function isAbsent(program: string): boolean {
  const { PATH } = process.env;
  if (process.platform === "win32" || PATH === undefined) return false;
  const folders = program.includes("/") ? [""] : PATH.split(delimiter);
  return !folders.some((folder) => existsSync(join(folder, program)));
}

/**
 * Runs a grader with `{in}` and `{out}` replaced by paths, or else with those files as its
 * standard input and output. All else that it prints goes to our standard error.
 */
export async function runGrader(
  argv: readonly string[],
  grading: Grading,
): Promise<ProcessOutcome> {
  const { input, output, timeoutSeconds, signal } = grading;
  if (signal.aborted) return { kind: "cancelled" };
  const [program = "", ...args] = argv.map((part) =>
    part.replace(/\{(?:in|out)\}/g, (found) => (found === "{in}" ? input : output)),
  );
  // Files rather than pipes: a grader may then open /dev/stdin, and no output waits in memory.
  const stdin = mentions(argv, "{in}") ? undefined : openSync(input, "r");
  const stdout = mentions(argv, "{out}") ? undefined : openSync(output, "w");
  const child = spawn(program, args, {
    env: childEnvironment(),
    stdio: [stdin ?? "ignore", stdout ?? STDERR, STDERR],
    detached: process.platform !== "win32",
  });
  const ended = supervise(child, program, {
    timeoutSeconds: timeoutSeconds || undefined,
    signal,
    graceMs: GRACE_MS,
  });
  for (const descriptor of [stdin, stdout]) if (descriptor !== undefined) closeSync(descriptor);
  const outcome = await ended;
  if (child.pid !== undefined) signalGroup(child.pid, "SIGKILL");
  return outcome;
}

/** Shells report a signal as 128 and its number. */
export const wasKilled = (outcome: ProcessOutcome): boolean =>
  outcome.kind !== "exit" || (outcome.code > 128 && outcome.code < 160);

/** A killed grader's unfinished last line could read as another score: `0.95` as `0`. */
export function wholeLines(text: string): string {
  return /[\]}]\s*$/.test(text) ? text : text.slice(0, text.lastIndexOf("\n") + 1);
}
