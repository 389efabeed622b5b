import { CatchproofError, messageOf } from "../../core/errors.ts";
import { shellWord } from "../../report/shell.ts";
import { writeTextFile } from "../../runner/files/text.ts";
import { unblind } from "../../runner/plants/answers.ts";
import { describeCatches } from "../../runner/plants/catch-reasons.ts";
import { commandGrader } from "../../runner/plants/grader.ts";
import { modelJudge } from "../../runner/plants/model-judge.ts";
import { checkOutput } from "../../runner/plants/output-file.ts";
import {
  finishRun,
  keepAnswers,
  keepFindings,
  keepOutput,
  readGraded,
  startRun,
} from "../../runner/plants/run.ts";
import { saveRunSecrets } from "../../runner/project/home.ts";
import { keptNames } from "../../runner/project/outbox.ts";
import type { PlantsResult } from "../../schemas/plants.ts";
import { isOutage } from "../../sdk/outbox.ts";
import { defineCommand, type Ui, UsageError } from "../parsing/command.ts";
import { describeMix, handoutFor } from "../plants/handout.ts";
import {
  CONCURRENCY_OPTION,
  HTML_OPTION,
  RESULT_OPTIONS,
  resultChoices,
  SEAL_OPTIONS,
} from "../plants/options.ts";
import { describeDisclosure, findingsOutput, showSending } from "../plants/output.ts";
import { connectIfConfigured } from "../project/connect.ts";
import { collectProvenance } from "../project/provenance.ts";

/** Grading may have cost time and money, so its output outlives any failure after it. */
async function sayHowToResume(
  run: string,
  kept: string | undefined,
  sealed: boolean,
  error: unknown,
  ui: Ui,
): Promise<void> {
  const outbox = isOutage(error) ? await keptNames().catch(() => []) : [];
  // The error then says how to send it, and one remedy is enough.
  if (outbox.some((name) => name.startsWith(run))) return;
  if (kept)
    ui.note(
      `What the grader wrote is kept. To use it, once any fault is put right:\n  catchproof submit ${run} ${shellWord(kept)}`,
    );
  if (sealed) ui.note(`To end the run as it stands:\n  catchproof close ${run}`);
}

const { good, plants, items, checker, ...settings } = SEAL_OPTIONS;

export default defineCommand({
  usage: "(--good FILE | --plants FILE) [--items FILE] (-- COMMAND | --judge MODEL --rubric FILE)",
  description:
    "Has a grader score a blind handout of plants, and shows what fooled it. With a project the run is sealed; with none it is judged here and labelled unsealed. The grader writes an id, a score and, if it likes, a reason for each item. {in} in COMMAND becomes the handout's path and {out} the path for the scores; without them, standard input and output are used. The scores are read whatever the exit code. COMMAND runs without a shell, and inherits no CATCHPROOF_ variable.",
  takesCommand: "optional",
  handlesInterrupt: true,
  options: {
    good,
    plants,
    items,
    judge: {
      type: "string",
      value: "MODEL",
      help: "Grade with this model, through OPENAI_BASE_URL and OPENAI_API_KEY",
    },
    rubric: {
      type: "string",
      value: "FILE",
      help: "The model's instructions, which name columns as {{answer}}",
    },
    ...CONCURRENCY_OPTION,
    ...HTML_OPTION,
    disclose: {
      type: "boolean",
      help: "Publish the missed plants and the grader's reasons on the run's page",
    },
    local: { type: "boolean", help: "Judge here, unsealed, even if a project is set up" },
    checker: {
      ...checker,
      required: false,
      help: `${checker.help} (default: the model or the script)`,
    },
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
      help: "Stop COMMAND after this long (default: never), or each call to the model (default: 120)",
    },
    ...settings,
    ...RESULT_OPTIONS,
  },
  examples: [
    "catchproof check --good answers.jsonl -- python judge.py",
    "catchproof check --good answers.jsonl --judge gpt-4o-mini --rubric rubric.md --html findings.html",
    "catchproof check --plants plants.csv --items items.csv --checker judge@v3 -- python judge.py {in} {out}",
  ],

  async run({ options, command, ui, signal }) {
    const { judge, rubric, out, html, withhold, disclose, concurrency } = options;
    if ((judge === undefined) !== (rubric === undefined))
      throw new UsageError("--judge and --rubric go together.");
    if ((judge === undefined) === (command.length === 0))
      throw new UsageError(
        "Name one grader: a command after --, or --judge MODEL with --rubric FILE.",
      );
    const client = options.local ? null : await connectIfConfigured(ui);
    if (!client && (disclose || withhold))
      throw new UsageError(
        '--disclose and --withhold need a sealed run. Run "catchproof init", and leave out --local.',
      );
    const inputs = [options.plants, options.good, options.items, rubric];
    await Promise.all([checkOutput("out", out, inputs), checkOutput("html", html, inputs)]);
    const given = await collectProvenance(options);

    const handout = await handoutFor(options, ui);
    const grading = { signal, timeoutSeconds: options.timeout, concurrency, log: ui };
    const grader =
      judge && rubric
        ? await modelJudge(judge, rubric, handout, grading)
        : commandGrader(command, handout, grading);
    if (client) await grader.probe?.();
    const modelVersions = { ...grader.provenance?.modelVersions, ...given.modelVersions };
    const provenance = { ...given, ...grader.provenance, modelVersions };
    const checker = options.checker ?? grader.name;
    const started = await startRun(client, handout, { checker, withhold, provenance });
    const { run, sealed, secrets } = started;
    for (const warning of started.warnings) ui.warn(warning);
    ui.note(
      sealed
        ? `Sealed ${describeMix(handout)} as ${run}. Grading…`
        : `Grading ${describeMix(handout)}…`,
    );
    // The rest only afterwards, since it shows which items are plants. A withheld plan cannot wait.
    if (withhold) await saveRunSecrets(run, { opening: sealed?.opening });

    let kept: string | undefined;
    let isOpen = sealed !== undefined;
    async function abandon(error: unknown): Promise<never> {
      if (
        signal.aborted ||
        !(error instanceof CatchproofError) ||
        !["grader_not_started", "judge_failed"].includes(error.code)
      )
        throw error;
      await client?.close(run, {
        opening: sealed?.opening,
        reason: "The grader could not be run.",
      });
      if (isOpen) error.message += ` ${run} was closed with no scores.`;
      isOpen = false;
      throw error;
    }
    try {
      const graded = await grader.grade().catch(abandon);
      kept = await keepOutput(run, graded.text);
      await saveRunSecrets(run, secrets);
      signal.throwIfAborted();
      const read = readGraded(graded, handout, judge ? {} : resultChoices(options));
      for (const warning of read.warnings) ui.warn(warning);
      const answers = read.results.length > 0 ? await keepAnswers(run, secrets, read) : kept;
      if (out !== undefined)
        await writeTextFile(out, unblind(handout.ownIds, read, handout.brief).format(out));
      const verdict = await finishRun(client, started, read, {
        provenance,
        onProgress: showSending(ui),
      });
      isOpen = false;
      const findings = (await keepFindings(run, secrets, verdict.result, read)) ?? [];
      let shown = verdict;
      if (disclose && client) {
        try {
          ui.note(
            describeDisclosure(await client.plants.disclose(run, findings, handout.kept), findings),
          );
          // Read again, so that a job summary has what is now public.
          shown = await client.verdict<PlantsResult>(run).catch(() => verdict);
        } catch (error) {
          ui.warn(
            `Nothing was disclosed: ${messageOf(error)}\nTo try again: catchproof plants disclose ${run}`,
          );
        }
      }

      const output = await findingsOutput(
        shown,
        findings,
        html,
        describeCatches(shown, handout.kept, read),
      );
      const warnings = [...handout.warnings, ...started.warnings, ...read.warnings];
      const details = { grader: graded.outcome, answers, shortfalls: handout.shortfalls, warnings };
      return {
        ...output,
        json: { checker, provenance, ...(output.json as object), ...details },
        text: answers ? `${output.text}\nThe grader's answers are kept in ${answers}` : output.text,
      };
    } catch (error) {
      await sayHowToResume(run, kept, isOpen, error, ui);
      throw error;
    }
  },
});
