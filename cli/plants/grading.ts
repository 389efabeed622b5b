import { mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { plural } from "../../core/text/format.ts";
import { readTextFile, writeTextFile } from "../../runner/files/text.ts";
import { runGrader, wasKilled, wholeLines } from "../../runner/plants/grader.ts";
import { homePath, writePrivate } from "../../runner/project/home.ts";
import type { ProcessOutcome } from "../../schemas/process.ts";
import type { Ui } from "../parsing/command.ts";
import type { SealedFiles } from "./sealing.ts";

const PROGRESS_MS = 10_000;

export interface Graded {
  outcome: ProcessOutcome;
  /** What the grader wrote; empty if it wrote nothing. */
  read(): Promise<string>;
  /** Moves what it wrote to the user's own folder, and gives the path. */
  keep(): Promise<string>;
  discard(): Promise<void>;
}

/** Runs the grader in a folder of its own, so that no earlier output can pass for its answer. */
export async function gradeHandout(
  { run, format, handoutText, plan }: SealedFiles,
  command: readonly string[],
  settings: { timeoutSeconds: number | undefined; signal: AbortSignal; ui: Ui },
): Promise<Graded> {
  const folder = await mkdtemp(join(tmpdir(), "catchproof-"));
  // promptfoo chooses its format by the extension. We choose ours by the content.
  const [input, output] = [join(folder, `handout.${format}`), join(folder, "scores.json")];
  await writeTextFile(input, handoutText);
  const started = Date.now();
  const items = plural(plan.manifest.itemIds.length, "item");
  const ticker = setInterval(() => {
    settings.ui.progress(`Grading ${items}: ${Math.round((Date.now() - started) / 1000)} s`);
  }, PROGRESS_MS);
  const outcome = await runGrader(command, { ...settings, input, output }).finally(() =>
    clearInterval(ticker),
  );

  async function read(): Promise<string> {
    if (!(await stat(output).catch(() => undefined))) return "";
    const text = await readTextFile(output);
    return wasKilled(outcome) ? wholeLines(text) : text;
  }
  const discard = (): Promise<void> => rm(folder, { recursive: true, force: true });
  async function keep(): Promise<string> {
    const kept = homePath("scores", `${run}.txt`);
    try {
      await writePrivate(kept, await read());
    } catch {
      // It cannot be decoded, or there is no room: it stays where it is.
      return output;
    }
    await discard();
    return kept;
  }
  return { outcome, read, keep, discard };
}
