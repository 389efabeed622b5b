import { spawn } from "node:child_process";
import { closeSync, existsSync, openSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, delimiter, join } from "node:path";
import { CatchproofError, ValidationError } from "../../core/errors.ts";
import { describeOutcome, exitedWith } from "../../core/kinds/process-outcome.ts";
import { nameSome, plural, quote } from "../../core/text/format.ts";
import type { ProcessOutcome } from "../../schemas/process.ts";
import type { ProvenanceInput } from "../../sdk/session.ts";
import { writeTextFile } from "../files/text.ts";
import { logsIn } from "../formats/report-file.ts";
import { readResultsText } from "../formats/results.ts";
import { signalGroup } from "../process/group.ts";
import { childEnvironment } from "../process/run.ts";
import { supervise } from "../process/supervise.ts";
import type { Handout } from "./handout.ts";

const GRACE_MS = 2000;
const PROGRESS_MS = 10_000;
const STDERR = 2;

const NO_SHELL = "No shell reads the command: for pipes and the like, use sh -c '…'.";

export interface Graded {
  outcome: ProcessOutcome;
  /** What the grader wrote; empty if it wrote nothing. */
  text: string;
  warnings: string[];
  /** What to try if the text cannot be read. */
  hint?: string;
}

export interface GradingOptions {
  signal: AbortSignal;
  timeoutSeconds?: number | undefined;
  log: { note(text: string): void; progress(text: string): void };
}

export interface Grader {
  name: string;
  provenance?: ProvenanceInput;
  /** Finds, for free, what would stop the grader. A seal stays in its record for good. */
  probe?(): Promise<void>;
  grade(): Promise<Graded>;
}

type Job = Pick<Handout, "handoutText" | "format">;

const mentions = (argv: readonly string[], placeholder: "{in}" | "{out}"): boolean =>
  argv.some((part) => part.includes(placeholder));

/** True only where a launch is sure to fail. Windows has search rules of its own. */
function isAbsent(program: string): boolean {
  const { PATH } = process.env;
  if (process.platform === "win32" || PATH === undefined) return false;
  const folders = program.includes("/") ? [""] : PATH.split(delimiter);
  return !folders.some((folder) => existsSync(join(folder, program)));
}

/** With `{in}` and `{out}` replaced by paths, or else with those files as standard input and output. */
async function launch(
  argv: readonly string[],
  input: string,
  output: string,
  options: GradingOptions,
): Promise<ProcessOutcome> {
  if (options.signal.aborted) return { kind: "cancelled" };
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
  const ended = supervise(child, program, { ...options, graceMs: GRACE_MS });
  for (const descriptor of [stdin, stdout]) if (descriptor !== undefined) closeSync(descriptor);
  const outcome = await ended;
  if (child.pid !== undefined) signalGroup(child.pid, "SIGKILL");
  return outcome;
}

/** Shells report a signal as 128 and its number, and `timeout` reports its own as 124. */
export const wasKilled = (outcome: ProcessOutcome): boolean =>
  outcome.kind !== "exit" || outcome.code === 124 || (outcome.code > 128 && outcome.code < 160);

/** A grader that did not end well may have stopped inside a score: `0.95` would read as `0`. */
export function wholeLines(written: string): string {
  const isClosed = /^\s*[[{][\s\S]*[\]}]\s*$|```\s*$/.test(written);
  return isClosed ? written : written.slice(0, written.lastIndexOf("\n") + 1);
}

/** Runs a grader in a folder of its own, so that no earlier output can pass for its answer. */
export async function runCommand(
  argv: readonly string[],
  { handoutText, format }: Job,
  options: GradingOptions,
): Promise<Graded> {
  const folder = await mkdtemp(join(tmpdir(), "catchproof-"));
  // promptfoo chooses its format by the extension. We choose ours by the content.
  const [input, output] = [join(folder, `handout.${format}`), join(folder, "scores.json")];
  await writeTextFile(input, handoutText);
  const outcome = await launch(argv, input, output, options);
  // If any of this throws, the output stays where the error says it is.
  const logs = (await logsIn(output)) ?? [];
  if (logs.length > 1)
    throw new ValidationError(
      `The grader wrote ${plural(logs.length, "log")} (${nameSome(logs)}), and a run takes one. Have it run a single task. The folder ${output} keeps them.`,
    );
  const written = existsSync(output) ? await readResultsText(output) : "";
  await rm(folder, { recursive: true, force: true });

  const text = exitedWith(outcome, 0) ? written : wholeLines(written);
  const cut = written.slice(text.length).trim();
  const toFile = mentions(argv, "{out}");
  const warnings = [
    cut !== "" &&
      `The grader did not exit with 0 and its last line has no end, so that line may be cut short and is left out: ${quote(cut)}.`,
    toFile &&
      written.trim() === "" &&
      "The grader wrote nothing to {out}. If it prints its scores, drop {out}.",
    outcome.kind === "exit" &&
      outcome.code !== 0 &&
      written.trim() === "" &&
      `The grader was given its items as ${format.toUpperCase()}, the format of your file. Check that it reads that.`,
  ].filter((warning) => warning !== false);
  const hint = toFile
    ? undefined
    : "If the grader also prints other things, have it write to {out}.";
  return { outcome, text, warnings, hint };
}

const SCRIPT = /^\S+\.(?:py|[cm]?[jt]s|sh|rb|go|jar|R|php|pl|ya?ml)$/;

export function commandGrader(
  argv: readonly string[],
  handout: Handout,
  options: GradingOptions,
): Grader {
  const [program = ""] = argv;
  const notStarted = (why: string): CatchproofError =>
    new CatchproofError("grader_not_started", why);
  if (isAbsent(program))
    throw notStarted(`There is no program ${quote(program)}. ${NO_SHELL} Nothing was sealed.`);
  async function grade(): Promise<Graded> {
    const [items, started] = [plural(handout.handout.length, "item"), Date.now()];
    const tick = (): void =>
      options.log.progress(`Grading ${items}: ${Math.round((Date.now() - started) / 1000)} s`);
    const ticker = setInterval(tick, PROGRESS_MS);
    const graded = await runCommand(argv, handout, options).finally(() => clearInterval(ticker));
    if (graded.outcome.kind !== "launch-failed") return graded;
    throw notStarted(`The grader ${describeOutcome(graded.outcome)}. ${NO_SHELL}`);
  }
  return { name: basename(argv.find((part) => SCRIPT.test(part)) ?? program), grade };
}
