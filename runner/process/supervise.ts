import type { ChildProcess } from "node:child_process";
import { constants } from "node:os";
import type { ProcessOutcome } from "../../schemas/process.ts";
import { adoptGroup, signalGroup } from "./group.ts";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Supervision {
  /** By default, none. */
  timeoutSeconds?: number | undefined;
  signal?: AbortSignal | undefined;
  /** Between asking the group to end and killing it. */
  graceMs: number;
}

export function launchFailure(program: string, error: unknown): ProcessOutcome {
  const code = (error as NodeJS.ErrnoException).code ?? "unknown error";
  const cause = { ENOENT: "not found", EACCES: "not executable" }[code] ?? code;
  return { kind: "launch-failed", message: `${program}: ${cause}` };
}

function endOf(child: ChildProcess, program: string): Promise<ProcessOutcome> {
  return new Promise((resolve) => {
    child.on("error", (error) => resolve(launchFailure(program, error)));
    child.on("exit", (code, signal) => {
      if (code !== null) resolve({ kind: "exit", code });
      else resolve({ kind: "signal", signal: (signal && constants.signals[signal]) || 0 });
    });
  });
}

/**
 * Waits for a group's leader, and stops the group at a timeout or an abort. What the leader leaves
 * behind is the caller's to kill.
 */
export async function supervise(
  child: ChildProcess,
  program: string,
  { timeoutSeconds, signal, graceMs }: Supervision,
): Promise<ProcessOutcome> {
  const ended = endOf(child, program);
  const leader = child.pid;
  if (leader === undefined) return ended;
  adoptGroup(leader);

  let cutShort: ProcessOutcome | undefined;
  const timers: NodeJS.Timeout[] = [];
  const stop = (kind: "timeout" | "cancelled"): void => {
    cutShort ??= { kind };
    signalGroup(leader, "SIGTERM");
    timers.push(setTimeout(signalGroup, graceMs, leader, "SIGKILL"));
  };
  const cancel = (): void => stop("cancelled");
  if (timeoutSeconds !== undefined)
    timers.push(setTimeout(stop, Math.min(timeoutSeconds * 1000, LONGEST_TIMER_MS), "timeout"));
  signal?.addEventListener("abort", cancel);
  const outcome = await ended;
  signal?.removeEventListener("abort", cancel);
  timers.forEach(clearTimeout);
  return cutShort ?? outcome;
}
