import { parse } from "node:path";
import { ValidationError } from "../../core/errors.ts";
import { rankJudges } from "../../core/kinds/plants/rank.ts";
import { isSealed, standingOf } from "../../core/runs/reported.ts";
import { blocksMarkdown, markdownDocument, markdownText } from "../../report/markdown.ts";
import { rankingBlocks } from "../../report/ranking.ts";
import { scoreFiles } from "../../runner/plants/score.ts";
import type { PlantsResult } from "../../schemas/plants.ts";
import { renderBlocks } from "../output/terminal.ts";
import { defineCommand, type Ui, UsageError } from "../parsing/command.ts";
import {
  COLUMN_OPTIONS,
  PLANT_OPTIONS,
  RESULT_OPTIONS,
  resultChoices,
  SCALE_OPTIONS,
  scoringOf,
  sourcesOf,
} from "../plants/options.ts";
import { loadRun } from "../project/run-source.ts";

/** `source` tells apart the judges whose names are the same. */
type Entry = { name: string; source: string; result: PlantsResult };

async function entryOfRun(source: string, ui: Ui): Promise<Entry> {
  const { run } = await loadRun(source, ui);
  if (run.kind !== "plants" || run.result === null)
    throw new ValidationError(`${source} has no result on plants, so it cannot be ranked.`);
  if (standingOf(run) !== run.outcome)
    throw new ValidationError(`${source} is ${standingOf(run)}, so it cannot be ranked.`);
  return {
    name: isSealed(run) ? run.checker : parse(source).name,
    source,
    result: run.result as PlantsResult,
  };
}

export default defineCommand({
  usage: "(--plants FILE --results FILE... | RUN...)",
  description:
    "Orders judges by how they did on the same plants, and says which of them the plants show to be behind the best. Give one file of scores for each judge, one --score-column for each, or their runs. RUN is an id, a URL, or a file that --json printed. It exits 0 whatever the order.",
  args: ["[RUN...]"],
  options: {
    plants: PLANT_OPTIONS.plants,
    results: {
      type: "strings",
      value: "FILE",
      help: "The judges' scores (default: the plant file)",
    },
    ...SCALE_OPTIONS,
    ...COLUMN_OPTIONS,
    ...RESULT_OPTIONS,
    "score-column": {
      type: "strings",
      value: "NAME",
      help: "A judge's column of scores; may be repeated",
    },
  },
  examples: [
    "catchproof rank --plants plants.csv --results terse.csv strict.csv friendly.csv",
    "catchproof rank --plants ratings.csv --score-column gpt --score-column claude --scale 1..5",
    "catchproof rank run_0123456789abcdefghjk run_123456789abcdefghjkm",
  ],

  async run({ args, options, ui }) {
    const { plants, results, "score-column": columns, ...rest } = options;
    const given = args.filter((arg) => arg !== undefined);
    if (plants === undefined && results.length + columns.length > 0)
      throw new UsageError("--results and --score-column go with --plants.");
    const entries: Entry[] = [];
    if (plants === undefined)
      for (const source of given) entries.push(await entryOfRun(source, ui));
    else {
      const paths = results.length + given.length > 0 ? [...results, ...given] : [plants];
      const said = new Set<string>();
      for (const path of paths) {
        for (const scoreColumn of columns.length > 0 ? columns : [undefined]) {
          const choices = { ...resultChoices(rest), scoreColumn };
          const { verdict, warnings, incomplete } = await scoreFiles(
            { ...sourcesOf(rest), plants },
            path,
            scoringOf(rest),
            choices,
          );
          if (incomplete.length > 0)
            throw new ValidationError(`${path} cannot be ranked. ${incomplete.join(" ")}`);
          for (const warning of warnings) if (!said.has(warning)) ui.warn(warning);
          for (const warning of warnings) said.add(warning);
          const name = columns.length > 1 ? (scoreColumn as string) : parse(path).name;
          entries.push({
            name,
            source: columns.length > 1 ? `${path}: ${name}` : path,
            result: verdict.result,
          });
        }
      }
    }
    const isShared = (name: string): boolean =>
      entries.filter((entry) => entry.name === name).length > 1;
    const ranking = rankJudges(
      entries.map(({ name, source, result }) => ({ name: isShared(name) ? source : name, result })),
    );
    const blocks = rankingBlocks(ranking);
    return {
      json: ranking,
      text: [ranking.headline, ...renderBlocks(blocks)].join("\n\n"),
      markdown: markdownDocument([
        `**${markdownText(ranking.headline)}**`,
        ...blocksMarkdown(blocks),
      ]),
    };
  },
});
