import { CatchproofError, ValidationError } from "../../core/errors.ts";
import { describeOutcome, exitedWith } from "../../core/kinds/process-outcome.ts";
import { formatCount, quote } from "../../core/text/format.ts";
import { shellWord } from "../../report/shell.ts";
import { writeTextFile } from "../../runner/files/text.ts";
import { parseResults, type ResultChoices, type Results } from "../../runner/formats/results.ts";
import { isAbsent, mentions, wasKilled } from "../../runner/plants/grader.ts";
import { keptNames } from "../../runner/project/outbox.ts";
import type { Run } from "../../schemas/api.ts";
import type { Client } from "../../sdk/client.ts";
import { isOutage } from "../../sdk/outbox.ts";
import { verdictOutput } from "../output/verdict.ts";
import { defineCommand, type Ui } from "../parsing/command.ts";
import { expectedOf, sendResults, unblind, unfinishedLog } from "../plants/answers.ts";
import { type Graded, gradeHandout } from "../plants/grading.ts";
import { checkOutput, RESULT_OPTIONS, resultChoices, SEAL_OPTIONS } from "../plants/options.ts";
import { describeMix, type SealedFiles, sealFiles } from "../plants/sealing.ts";
import { connect } from "../project/connect.ts";

const OUTPUT = "The grader's output";
const NO_SHELL = "No shell reads the command: for pipes and the like, use sh -c '…'.";
const NOTHING: Results = { results: [], reasons: new Map(), incomplete: [], warnings: [] };

interface Check {
  client: Client;
  sealed: SealedFiles;
  graded: Graded;
  /** The command names `{out}`. */
  toFile: boolean;
  ui: Ui;
}

async function readAnswers(
  { client, sealed, graded, toFile, ui }: Check,
  choices: ResultChoices,
): Promise<Results> {
  const text = await graded.read();
  if (text.trim() === "") {
    if (toFile) ui.warn("The grader wrote nothing to {out}. If it prints its scores, drop {out}.");
    return NOTHING;
  }
  const expected = expectedOf(sealed.run, await client.brief(sealed.run));
  try {
    return parseResults(text, OUTPUT, expected, choices);
  } catch (error) {
    if (!(error instanceof ValidationError)) throw error;
    if (wasKilled(graded.outcome)) {
      const ending = `The grader ${describeOutcome(graded.outcome)}.`;
      return { ...NOTHING, incomplete: [ending, error.message] };
    }
    const hint = toFile ? "" : "\nIf the grader also prints other things, have it write to {out}.";
    throw new ValidationError(error.message + hint, error.code);
  }
}

/** The grader has had its turn, so the run ends even if items are unanswered. */
async function finish({ client, sealed, graded, ui }: Check, read: Results): Promise<Run> {
  const { run, opening, provenance, plan } = sealed;
  const results = read.incomplete.length > 0 ? [] : read.results;
  const total = plan.manifest.itemIds.length;
  const reason = `The grader ${describeOutcome(graded.outcome)} and answered ${formatCount(results.length)} of ${formatCount(total)} items.`;
  for (const warning of read.warnings) ui.warn(warning);
  if (read.incomplete.length > 0) ui.warn(unfinishedLog(OUTPUT, read));
  else if (results.length < total) ui.warn(reason);
  if (results.length === 0) return client.close(run, { opening, reason });
  return sendResults(client, run, results, { provenance, close: true, opening, reason }, ui);
}

/** Grading may have cost time and money, so its output outlives any failure after it. */
async function sayHowToResume({ sealed: { run }, graded, ui }: Check): Promise<void> {
  const wrote = (await graded.read().catch(() => "unreadable")).trim() !== "";
  if (wrote) {
    const path = shellWord(await graded.keep());
    const ending = exitedWith(graded.outcome, 0) ? "" : ` It ${describeOutcome(graded.outcome)}.`;
    ui.note(`What the grader wrote is kept.${ending} To send it, once any fault is put right:`);
    ui.note(`  catchproof submit ${run} ${path}`);
  } else await graded.discard();
  ui.note(`To end the run as it stands:\n  catchproof close ${run}`);
}

export default defineCommand({
  usage: "--plants FILE [--items FILE] --checker NAME -- COMMAND",
  description:
    "Seals a run, has COMMAND grade the blind handout, and submits its scores. {in} in COMMAND becomes the handout's path and {out} the path for the scores; without them, standard input and output are used. The scores are read whatever the exit code. COMMAND runs without a shell, and inherits no CATCHPROOF_ variable.",
  takesCommand: true,
  handlesInterrupt: true,
  options: {
    ...SEAL_OPTIONS,
    out: {
      type: "string",
      value: "FILE",
      help: "Write the real items' scores, under their own ids",
    },
    timeout: {
      type: "number",
      value: "SECONDS",
      min: 0.001,
      max: 2_000_000,
      help: "Stop the grader after this long (default: never)",
    },
    ...RESULT_OPTIONS,
  },
  examples: [
    "catchproof check --plants plants.csv --items items.csv --checker judge -- python judge.py {in} {out}",
  ],

  async run({ options, command, ui, signal }) {
    const { out, timeout: timeoutSeconds } = options;
    const client = await connect(ui);
    if (out !== undefined) await checkOutput("--out", out, [options.plants, options.items]);
    // A seal stays in the checker's record for good, which is too much to pay for a typing error.
    const [program = ""] = command;
    if (isAbsent(program)) {
      throw new CatchproofError(
        "grader_not_started",
        `There is no program ${quote(program)}. ${NO_SHELL} Nothing was sealed.`,
      );
    }
    const sealed = await sealFiles(client, options, ui);
    ui.note(`Sealed ${describeMix(sealed.plan)}. Grading…`);
    // Only afterwards, since the own ids show which items are plants. A withheld plan cannot wait.
    if (options.withhold) await sealed.saveSecrets();
    const graded = await gradeHandout(sealed, command, { timeoutSeconds, signal, ui });
    const check = { client, sealed, graded, toFile: mentions(command, "{out}"), ui };

    if (graded.outcome.kind === "launch-failed") {
      await graded.discard();
      await client.close(sealed.run, {
        opening: sealed.opening,
        reason: "The grader did not start.",
      });
      throw new CatchproofError(
        "grader_not_started",
        `The grader ${describeOutcome(graded.outcome)}. ${NO_SHELL} ${sealed.run} was closed with no scores.`,
      );
    }
    try {
      await sealed.saveSecrets();
      signal.throwIfAborted();
      const read = await readAnswers(check, resultChoices(options));
      if (out !== undefined) await writeTextFile(out, unblind(sealed.ownIds, read).format(out));
      const output = verdictOutput(await finish(check, read));
      if (read.incomplete.length > 0)
        ui.note(`What the grader wrote is kept at ${await graded.keep()}`);
      else await graded.discard();
      const extra = { grader: graded.outcome, warnings: [...sealed.warnings, ...read.warnings] };
      return { ...output, json: { ...(output.json as object), ...extra } };
    } catch (error) {
      const outbox = isOutage(error) ? await keptNames().catch(() => []) : [];
      // The error then says how to send it, and one remedy is enough.
      if (outbox.some((name) => name.startsWith(sealed.run))) await graded.discard();
      else await sayHowToResume(check);
      throw error;
    }
  },
});
