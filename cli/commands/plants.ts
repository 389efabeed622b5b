import { existsSync } from "node:fs";
import { ValidationError } from "../../core/errors.ts";
import { wilsonInterval } from "../../core/stats/wilson.ts";
import { formatCount, nameSome, percent, plural } from "../../core/text/format.ts";
import { columnsNamed, requireColumn, type Table } from "../../runner/files/rows.ts";
import { formatOfPath, formatTable } from "../../runner/files/table.ts";
import { writeTextFile } from "../../runner/files/text.ts";
import { chooseContent } from "../../runner/plants/labels.ts";
import { type Candidate, CHANGES, makeCandidates, plantsNeeded } from "../../runner/plants/make.ts";
import { readItemFile } from "../../runner/plants/plant-file.ts";
import { defineCommand, UsageError } from "../parsing/command.ts";
import { checkOutput, ID_OPTION } from "../plants/options.ts";

const ANSWER_NAMES = ["answer", "response", "output", "completion", "reply", "solution", "claim"];
const OWN_COLUMNS = ["id", "expected_verdict", "plant_kind", "plant_source", "plant_change"];

function fieldsToChange(table: Table, content: string[], named: readonly string[]): string[] {
  const spec = { names: [], option: "field" };
  const fields = named.map((name) => requireColumn(table, spec, name));
  if (fields.some((field) => !content.includes(field))) {
    throw new UsageError(`--field names what may be changed: one of ${nameSome(content, 12)}.`);
  }
  if (fields.length > 0) return fields;
  const answers = columnsNamed(table, ANSWER_NAMES);
  return answers.length > 0 ? answers : content;
}

function sizeAdvice(made: number, lowerBound: number): string {
  const [flawless, oneMiss] = [0, 1].map((misses) => {
    const needed = plantsNeeded(lowerBound, misses);
    return needed === null ? "more than a run holds" : formatCount(needed);
  });
  const reach = percent(wilsonInterval(made, made)?.lower ?? null);
  return `Catching ${made === 1 ? "it" : `all ${formatCount(made)}`} shows a catch rate of at least ${reach} (95% interval). Showing ${percent(lowerBound)} takes ${flawless} plants with no miss, or ${oneMiss} with one.`;
}

function review(candidates: Candidate[], out: string): string[] {
  const width = candidates.reduce((most, { id }) => Math.max(most, id.length), 0);
  const copies = candidates.some(({ kind }) => kind === "duplicate");
  return [
    `Wrote ${plural(candidates.length, "candidate plant")} to ${out}.`,
    "",
    ...candidates.map(
      ({ id, source, change }) => `  ${id.padEnd(width)}  from ${source}: ${change}`,
    ),
    "",
    "Read each one, and delete any that is not really wrong: a grader would be blamed for accepting it.",
    ...(copies
      ? ["Delete the duplicates too, unless the grader compares items and rejects every copy."]
      : []),
  ];
}

const make = defineCommand({
  usage: "--items FILE --out FILE",
  description:
    "Derives candidate plants from items that you know to be good, lists each change for review, and says how many plants a wanted interval needs.",
  options: {
    items: { type: "string", value: "FILE", required: true, help: "Items known to be good" },
    out: { type: "string", value: "FILE", required: true, help: "The plant file to write" },
    field: {
      type: "strings",
      value: "COLUMN",
      help: "A column that may be changed (default: one named like an answer, or else any)",
    },
    change: { type: "strings", choices: CHANGES, help: "A change to make (default: all three)" },
    "min-lower-bound": {
      type: "number",
      value: "SHARE",
      min: 0,
      max: 1,
      help: "The catch rate that you want to be able to show (default: 0.9)",
    },
    count: {
      type: "integer",
      value: "N",
      min: 1,
      help: "The most plants to make (default: as many as --min-lower-bound needs)",
    },
    seed: { type: "integer", value: "N", help: "Repeats an earlier choice (default: random)" },
    force: { type: "boolean", help: "Replace the file at --out" },
    ...ID_OPTION,
  },
  examples: ["catchproof plants make --items good.csv --field answer --out plants.csv"],

  async run({ options }) {
    const { out, "min-lower-bound": lowerBound = 0.9 } = options;
    await checkOutput("--out", out, [options.items]);
    if (existsSync(out) && !options.force) {
      throw new UsageError(`${out} exists, and may hold reviewed plants. --force replaces it.`);
    }
    const work = await readItemFile(options.items, options["id-column"]);
    const { table, idColumn, ids } = work;
    const taken = [idColumn, ...columnsNamed(table, OWN_COLUMNS)];
    const columns = table.columns.filter((column) => !taken.includes(column));
    // A change in a label that the grader never sees would leave a good item marked as bad.
    const { isContent } = chooseContent(undefined, work, {});
    const fields = fieldsToChange(table, columns.filter(isContent), options.field);
    const items = table.rows.map(({ cells }, index) => ({
      id: ids[index] as string,
      content: Object.fromEntries(cells),
    }));
    const needed = plantsNeeded(lowerBound, 0);
    const seed = options.seed ?? Math.floor(Math.random() * 2 ** 31);
    const candidates = makeCandidates(items, {
      count: options.count ?? needed ?? items.length,
      fields,
      changes: options.change.length > 0 ? [...new Set(options.change)] : CHANGES,
      seed,
    });
    if (candidates.length === 0) {
      throw new ValidationError(
        `${table.name} has nothing of that kind to change in ${nameSome(fields) || "its items"}. Name another column with --field, or write plants by hand.`,
      );
    }

    const rows = candidates.map(({ id, expectedVerdict, kind, source, change, content }) => ({
      ...content,
      id,
      expected_verdict: expectedVerdict,
      plant_kind: kind,
      plant_source: source,
      plant_change: change,
    }));
    const format = formatOfPath(out) ?? table.format;
    await writeTextFile(out, formatTable(format, [...OWN_COLUMNS, ...columns], rows));
    return {
      json: {
        out,
        seed,
        plants: candidates.map(({ content, ...described }) => described),
        lowerBound,
        needed: { withNoMiss: needed, withOneMiss: plantsNeeded(lowerBound, 1) },
      },
      text: [...review(candidates, out), sizeAdvice(candidates.length, lowerBound)].join("\n"),
    };
  },
});

export default { make };
