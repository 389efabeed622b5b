import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import type { Duplex } from "node:stream";
import { fileURLToPath } from "node:url";
import type { ProcessOutcome } from "../../../schemas/process.ts";
import { roleByName } from "../../git/roles.ts";
import { signalGroup } from "../../process/group.ts";
import { BoundedLog } from "../../process/output.ts";
import {
  childEnvironment,
  type ProcessOptions,
  type ProcessResult,
  runProcess,
} from "../../process/run.ts";
import { supervise } from "../../process/supervise.ts";
import type { Workspace } from "../../process/workspace.ts";
import { languageOf } from "../../syntax/parse.ts";

const SERVER = fileURLToPath(new URL("resident-server.cjs", import.meta.url));
/** These give each test file a fresh context, so one process can serve many runs. */
const PROGRAM = /node_modules\/\.bin\/(vitest|jest)$/;

export const canStayResident = (argv: readonly string[]): boolean =>
  // A suite that has to be forced to exit leaves things running.
  argv.some((word) => PROGRAM.test(word)) && !argv.includes("--forceExit");

/** What a thread cannot do as a process does. */
const NEEDS_PROCESS =
  /\bprocess\.(?:chdir|umask|abort|set\w*id|setgroups|title|kill|send|stdin|on\(["']SIG)|\b(?:TZ|LANG|LC_ALL)\b|["']node:worker_threads/;
/** What would outlast a test file in a shared thread. The baseline shows if the tests' own writes do. */
const SHARES_STATE =
  /\bdelete (?:process\.env|global)|\b(?:process\.env|globalThis|global)[.[][^\s=]+\s*(?:\?\?|\|\|)?=[^=]/;

/** Whether Vitest can run a project's tests in threads, which start sooner, and give the same results. */
function suitsThreads(workspace: Workspace): boolean {
  return workspace.sources
    .filter((path) => languageOf(path) === "javascript")
    .every((path) => {
      const text = `${workspace.original(path)}`;
      return (
        !NEEDS_PROCESS.test(text) && !(roleByName(path) === "source" && SHARES_STATE.test(text))
      );
    });
}

/** Whether a file's tests ended alike both times, if it was run twice. */
export type Twice = "alike" | "unlike" | undefined;

interface Server {
  child: ChildProcess;
  ended: Promise<ProcessOutcome>;
  log: BoundedLog;
}

/** Keeps Vitest or Jest running between mutants, since starting them takes longer than most tests. */
export class Resident {
  #server: Server | undefined;
  readonly #workspace: Workspace;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /**
   * As `runProcess`, but a lone test file can be run twice over. A run that is cut short ends the
   * server, and the next starts another.
   */
  async run(
    argv: readonly string[],
    options: ProcessOptions,
    wantsTwice: boolean,
  ): Promise<ProcessResult & { twice?: Twice }> {
    if (!canStayResident(argv) || options.signal?.aborted) return runProcess(argv, options);
    const started = performance.now();
    const at = argv.findIndex((word) => PROGRAM.test(word));
    const server = this.#server ?? this.#start(argv.slice(0, at), argv[at] as string, options);
    const channel = server.child.stdio[3] as Duplex;
    server.log = new BoundedLog();
    channel.write(`${JSON.stringify([argv.slice(at + 1), wantsTwice])}\n`);

    const over = new AbortController();
    const limit = setTimeout(() => over.abort(), options.timeoutSeconds * 1000);
    const signal = AbortSignal.any([over.signal, ...(options.signal ? [options.signal] : [])]);
    let twice: Twice;
    const answered = once(channel, "data", { signal }).then(
      ([answer]): ProcessOutcome => {
        const said = JSON.parse(answer);
        twice = said.twice;
        return { kind: "exit", code: said.code };
      },
      (): ProcessOutcome | Promise<ProcessOutcome> =>
        signal.aborted ? { kind: options.signal?.aborted ? "cancelled" : "timeout" } : server.ended,
    );
    const outcome = await Promise.race([answered, server.ended]);
    clearTimeout(limit);
    if (outcome.kind !== "exit" || server.child.exitCode !== null) this.stop();
    const durationSeconds = Math.round(performance.now() - started) / 1000;
    return { outcome, witnesses: [], log: server.log.toString(), durationSeconds, twice };
  }

  stop(): void {
    const { pid, stdio = [] } = this.#server?.child ?? {};
    if (pid !== undefined) signalGroup(pid, "SIGKILL");
    for (const stream of stdio) stream?.destroy();
    this.#server = undefined;
  }

  /** `before` is what the project's script puts first, such as variables. */
  #start(before: string[], path: string, { cwd, env }: ProcessOptions): Server {
    const name = PROGRAM.exec(path)?.[1] as string;
    const pool = name === "vitest" && suitsThreads(this.#workspace) ? "threads" : "own";
    const hasNode = before.some((word) => /^(?:node|tsx)$/.test(word));
    const [program = "", ...args] = [...before, ...(hasNode ? [] : ["node"]), SERVER, name, pool];
    const child = spawn(program, args, {
      cwd,
      env: { ...childEnvironment(env), PWD: cwd },
      stdio: ["ignore", "pipe", "pipe", "pipe"],
      detached: process.platform !== "win32",
    });
    const server = {
      child,
      ended: supervise(child, program, { graceMs: 0 }),
      log: new BoundedLog(),
    };
    for (const stream of [child.stdout, child.stderr])
      stream?.setEncoding("utf8").on("data", (text: string) => server.log.add(text));
    // `ended` tells of a server that has died.
    child.stdio[3]?.on("error", () => {});
    this.#server = server;
    void server.ended.then(() => this.#server === server && this.stop());
    return server;
  }
}
