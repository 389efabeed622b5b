import { scoreFiles } from "../../runner/plants/score.ts";
import { verdictOutput } from "../output/verdict.ts";
import { defineCommand } from "../parsing/command.ts";
import {
  COLUMN_OPTIONS,
  PLANT_OPTIONS,
  RESULT_OPTIONS,
  resultChoices,
  SCORING_OPTIONS,
  scoringOf,
  sourcesOf,
} from "../plants/options.ts";

export default defineCommand({
  usage: "--plants FILE --results FILE",
  description:
    "Gives a catch rate from scores that you already have, with no server. The scores are under the plants' own ids, and any other id counts as real work. One file may hold both. Nothing shows that the grader was blind, so the verdict is labelled unsealed.",
  options: {
    plants: PLANT_OPTIONS.plants,
    results: {
      type: "string",
      value: "FILE",
      required: true,
      help: "A table of ids and scores, promptfoo results or an Inspect log",
    },
    items: { ...PLANT_OPTIONS.items, help: "The real work, to count what went unanswered" },
    ...SCORING_OPTIONS,
    ...COLUMN_OPTIONS,
    ...RESULT_OPTIONS,
  },
  examples: [
    "catchproof score --plants plants.csv --results scores.csv --scale 1..5 --threshold 4",
  ],

  async run({ options, ui }) {
    const [sources, scoring] = [sourcesOf(options), scoringOf(options)];
    const { verdict, warnings } = await scoreFiles(
      sources,
      options.results,
      scoring,
      resultChoices(options),
    );
    for (const warning of warnings) ui.warn(warning);
    return verdictOutput(verdict);
  },
});
