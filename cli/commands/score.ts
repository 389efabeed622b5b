import { checkOutput } from "../../runner/plants/output-file.ts";
import { scoreFiles } from "../../runner/plants/score.ts";
import { defineCommand } from "../parsing/command.ts";
import {
  COLUMN_OPTIONS,
  HTML_OPTION,
  PLANT_OPTIONS,
  RESULT_OPTIONS,
  resultChoices,
  SCORING_OPTIONS,
  scoringOf,
  sourcesOf,
} from "../plants/options.ts";
import { findingsOutput } from "../plants/output.ts";

export default defineCommand({
  usage: "--plants FILE --results FILE",
  description:
    "Gives a catch rate from scores that you already have, with no server. The scores are under the plants' own ids, and any other id counts as real work. One file may hold both. Nothing shows that the grader was blind, so the verdict is labelled unsealed.",
  options: {
    plants: { ...PLANT_OPTIONS.plants, required: true },
    results: {
      type: "string",
      value: "FILE",
      required: true,
      help: "A table of ids and scores, promptfoo results or an Inspect log",
    },
    items: { ...PLANT_OPTIONS.items, help: "The real work, to count what went unanswered" },
    ...HTML_OPTION,
    ...SCORING_OPTIONS,
    ...COLUMN_OPTIONS,
    ...RESULT_OPTIONS,
  },
  examples: [
    "catchproof score --plants plants.csv --results scores.csv --scale 1..5 --threshold 4",
  ],

  async run({ options, ui }) {
    const { plants, results, items, html } = options;
    await checkOutput("html", html, [plants, results, items]);
    const sources = { ...sourcesOf(options), plants };
    const { verdict, findings, warnings, catches } = await scoreFiles(
      sources,
      results,
      scoringOf(options),
      resultChoices(options),
    );
    for (const warning of warnings) ui.warn(warning);
    return findingsOutput(verdict, findings, html, catches);
  },
});
