import { type ChildProcess, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { ProcessOutcome } from "../../schemas/process.ts";
import { signalGroup } from "./group.ts";
import { BoundedLog, WitnessSearch } from "./output.ts";
import { launchFailure, supervise } from "./supervise.ts";

const GRACE_MS = 1000;
/** How long output may trail the exit, since a process left behind can hold the pipes for ever. */
const DRAIN_MS = 500;

export interface ProcessOptions {
  cwd: string;
  /** By default, ours. CATCHPROOF_* variables are never passed on. */
  env?: NodeJS.ProcessEnv | undefined;
  timeoutSeconds: number;
  signal?: AbortSignal | undefined;
  /** Texts to look for in the whole of both output streams. */
  witnesses?: readonly string[] | undefined;
  /** Sees all of standard output, which the log does not keep. */
  onStdout?: ((text: string) => void) | undefined;
  /** Lets what the command started, such as a database, live on until this is aborted. */
  keepChildrenUntil?: AbortSignal | undefined;
  /** Runs the command in another way, such as in a process that is already there. */
  via?: typeof runProcess | undefined;
}

export interface ProcessResult {
  outcome: ProcessOutcome;
  /** The wanted texts that appeared. */
  witnesses: string[];
  /** The start and end of both streams. It may hold secrets, so it is never evidence. */
  log: string;
  durationSeconds: number;
}

/** Our own keys, the means to sign in as the CI job, and the variable that makes `node --test` think itself a child of another. */
const WITHHELD = /^(CATCHPROOF_|ACTIONS_ID_TOKEN_|NODE_TEST_CONTEXT$)/i;

export const childEnvironment = (env: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(env).filter(([name]) => !WITHHELD.test(name)));

/** Runs a command in a process group of its own, and leaves none of the group behind. Never throws. */
export async function runProcess(
  argv: readonly string[],
  options: ProcessOptions,
): Promise<ProcessResult> {
  if (options.via) return options.via(argv, { ...options, via: undefined });
  const { cwd, signal, timeoutSeconds, witnesses = [], keepChildrenUntil } = options;
  const [program = "", ...args] = argv;
  const started = performance.now();
  const log = new BoundedLog();
  const searches = [new WitnessSearch(witnesses), new WitnessSearch(witnesses)];
  const resultOf = (outcome: ProcessOutcome): ProcessResult => ({
    outcome,
    witnesses: witnesses.filter((text) => searches.some(({ found }) => found.has(text))),
    log: log.toString(),
    durationSeconds: Math.round(performance.now() - started) / 1000,
  });
  if (signal?.aborted) return resultOf({ kind: "cancelled" });

  let child: ChildProcess;
  try {
    child = spawn(program, args, {
      cwd,
      env: { ...childEnvironment(options.env), PWD: cwd },
      stdio: ["ignore", "pipe", "pipe"],
      detached: process.platform !== "win32",
    });
  } catch (error) {
    return resultOf(launchFailure(program, error));
  }
  const ended = supervise(child, program, { timeoutSeconds, signal, graceMs: GRACE_MS });
  const leader = child.pid;
  if (leader === undefined) return resultOf(await ended);

  const closed = new Promise((resolve) => child.on("close", resolve));
  [child.stdout, child.stderr].forEach((stream, index) => {
    stream?.setEncoding("utf8").on("data", (text: string) => {
      log.add(text);
      searches[index]?.add(text);
      if (stream === child.stdout) options.onStdout?.(text);
    });
  });

  const outcome = await ended;
  // The immediate lets pending output be read even if we were too busy to do so in time.
  const drained = sleep(DRAIN_MS, null, { ref: false }).then(() => new Promise(setImmediate));
  await Promise.race([closed, drained]);

  const release = (): void => {
    signalGroup(leader, "SIGKILL");
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const cutShort = outcome.kind === "timeout" || outcome.kind === "cancelled";
  if (cutShort || !keepChildrenUntil || keepChildrenUntil.aborted) release();
  else keepChildrenUntil.addEventListener("abort", release, { once: true });
  return resultOf(outcome);
}
