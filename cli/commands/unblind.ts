import { plural } from "../../core/text/format.ts";
import { writeTextFile } from "../../runner/files/text.ts";
import { readResultsText } from "../../runner/formats/results.ts";
import { parseAnswers, unblind } from "../../runner/plants/answers.ts";
import { checkOutput } from "../../runner/plants/output-file.ts";
import { requirePlantSecrets, termsOf } from "../../runner/plants/run.ts";
import { defineCommand } from "../parsing/command.ts";
import { RESULT_OPTIONS, resultChoices } from "../plants/options.ts";
import { describeUnanswered } from "../plants/output.ts";
import { connect, runIdOf } from "../project/connect.ts";

export default defineCommand({
  usage: "RUN FILE [--out FILE]",
  description:
    "Gives the real items' scores back under their own ids, in their own order and without the plants. FILE is the grader's output; its other columns, such as a reason, are kept. It works on the machine that sealed the run.",
  args: ["RUN", "FILE"],
  options: {
    out: {
      type: "string",
      value: "FILE",
      help: "Write .csv, .tsv, .json or .jsonl there (default: print CSV)",
    },
    ...RESULT_OPTIONS,
  },
  examples: ["catchproof unblind run_0123456789abcdefghjk scores.csv --out my-scores.csv"],

  async run({ args: [address, path], options, ui }) {
    const run = runIdOf(address);
    const { out } = options;
    const { ownIds = [], unsealed } = await requirePlantSecrets(run);
    await checkOutput("out", out, [path]);
    const text = await readResultsText(path);
    const terms = unsealed?.brief ?? termsOf(run, await (await connect(ui)).brief(run));
    const read = parseAnswers(text, path, terms, resultChoices(options));
    const { rows, unanswered, format } = unblind(ownIds, read, terms);
    for (const warning of [...read.incomplete, ...read.warnings]) ui.warn(warning);
    if (unanswered.length > 0) ui.warn(describeUnanswered(unanswered));
    if (out !== undefined) await writeTextFile(out, format(out));
    return {
      json: { run, scores: rows, unanswered },
      text:
        out === undefined
          ? format().slice(0, -1)
          : `Wrote the scores of ${plural(rows.length, "real item")} to ${out}.`,
    };
  },
});
