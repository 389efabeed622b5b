import { existsSync } from "node:fs";
import { ValidationError } from "../../core/errors.ts";
import { mulberry32 } from "../../core/stats/mulberry32.ts";
import { trialsNeeded, wilsonInterval } from "../../core/stats/wilson.ts";
import { formatCount, percent, plural } from "../../core/text/format.ts";
import { writeTextFile } from "../../runner/files/text.ts";
import { readResultsText } from "../../runner/formats/results.ts";
import type { TableFormat } from "../../runner/formats/tables/rows.ts";
import { formatOfPath } from "../../runner/formats/tables/table.ts";
import { parseAnswers } from "../../runner/plants/answers.ts";
import { describeShortfalls } from "../../runner/plants/handout.ts";
import { readGoodAnswers } from "../../runner/plants/inputs.ts";
import { CHANGES, describeChange, formatPlants, makeCandidates } from "../../runner/plants/make.ts";
import { checkOutput } from "../../runner/plants/output-file.ts";
import { readItemFile } from "../../runner/plants/plant-file.ts";
import { requirePlantSecrets, termsOf } from "../../runner/plants/run.ts";
import { commandWriter, modelWriter, writeSubtlePlants } from "../../runner/plants/subtle.ts";
import type { PlantsResult } from "../../schemas/plants.ts";
import { type DerivedPlant, deriveBattery, drawSome } from "../../sdk/plants/derive/derive.ts";
import { findingsOf } from "../../sdk/plants/findings.ts";
import { defineCommand, type Invocation, type Options, UsageError } from "../parsing/command.ts";
import {
  BATTERY_OPTIONS,
  CONCURRENCY_OPTION,
  CONTENT_OPTIONS,
  ID_OPTION,
  PLANT_OPTIONS,
  RESULT_OPTIONS,
  resultChoices,
  sourcesOf,
} from "../plants/options.ts";
import { describeDisclosure } from "../plants/output.ts";
import { connect, runIdOf } from "../project/connect.ts";
import { verifiableLink } from "../project/pinned-keys.ts";

const MAKE_OPTIONS = {
  good: PLANT_OPTIONS.good,
  items: {
    type: "string",
    value: "FILE",
    help: "Good items, to make only the changes of --change in",
  },
  out: { type: "string", value: "FILE", required: true, help: "The plant file to write" },
  ...BATTERY_OPTIONS,
  field: {
    type: "strings",
    value: "COLUMN",
    help: "The column to change (default: one named like an answer)",
  },
  seed: {
    type: "integer",
    value: "N",
    help: "Repeats an earlier choice (default: 0, or random with --items)",
  },
  judge: {
    type: "string",
    value: "MODEL",
    help: "Have this model write subtly wrong answers instead",
  },
  with: {
    type: "string",
    value: "COMMAND",
    help: "The same by a shell command, which reads JSON Lines and writes each id with a wrong answer",
  },
  ...CONCURRENCY_OPTION,
  change: {
    type: "strings",
    choices: CHANGES,
    help: "With --items, a change to make (default: number and comparison)",
  },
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
    help: "The most plants from --items, --judge or --with (default: as many as --min-lower-bound needs)",
  },
  force: { type: "boolean", help: "Replace the file at --out" },
  ...ID_OPTION,
  ...CONTENT_OPTIONS,
} as const satisfies Options;

type Making = Invocation<typeof MAKE_OPTIONS>;
type Made = { plants: DerivedPlant[]; format: TableFormat; seed: number };

async function fromGood(
  path: string,
  count: number,
  { options, ui, signal }: Making,
): Promise<Made> {
  if (options.field.length > 1 || options.change.length > 0)
    throw new UsageError("--good takes one --field, and --kinds in place of --change.");
  const sources = sourcesOf({ ...options, field: options.field[0] });
  const { good, field, table, notes } = await readGoodAnswers(path, sources);
  for (const note of notes) ui.note(note);
  const { seed = 0, concurrency, judge, with: command } = options;
  const writing = { signal, concurrency, log: ui };
  const write = command ? commandWriter(command, writing) : judge && modelWriter(judge, writing);
  if (write) {
    const chosen = drawSome(good, sources.perKind ?? count, mulberry32(seed));
    return { plants: await writeSubtlePlants(chosen, field, write), format: table.format, seed };
  }
  const { plants, shortfalls } = await deriveBattery(good, { ...sources, field });
  for (const note of describeShortfalls(shortfalls)) ui.note(note);
  if (plants.length === 0) throw new ValidationError("No plant could be made.");
  return { plants, format: table.format, seed };
}

async function fromItems(path: string, count: number, { options }: Making): Promise<Made> {
  if (options.judge ?? options.with ?? options["per-kind"] ?? options.kinds[0])
    throw new UsageError("--judge, --with, --per-kind and --kinds go with --good.");
  const file = await readItemFile(path, options["id-column"]);
  const { seed = Math.floor(Math.random() * 2 ** 31), field: fields, change, omit, keep } = options;
  // A copy of a good item is right by itself, so it is made only on request.
  const changes =
    change.length > 0 ? [...new Set(change)] : CHANGES.filter((each) => each !== "duplicate");
  return {
    plants: await makeCandidates(file, { count, fields, changes, seed, omit, keep }),
    format: file.table.format,
    seed,
  };
}

function advice(plants: DerivedPlant[], lowerBound: number): string[] {
  const has = (kind: string): boolean => plants.some((plant) => plant.kind === kind);
  const bad = plants.filter(({ expectedVerdict }) => expectedVerdict === "reject").length;
  const [flawless, oneMiss] = [0, 1].map((misses) => {
    const needed = trialsNeeded(lowerBound, misses);
    return needed === null ? "more than a run holds" : formatCount(needed);
  });
  return [
    has("model-labelled") &&
      "These are model-labelled: only the model that wrote them says that they are wrong.",
    "Read each one, and delete any that is not really wrong: a grader would be blamed for accepting it.",
    has("duplicate") &&
      "Delete the duplicates too, unless the grader compares items and rejects every copy.",
    bad > 0 &&
      `Catching ${bad === 1 ? "it" : `all ${formatCount(bad)}`} shows a catch rate of at least ${percent(wilsonInterval(bad, bad)?.lower ?? null)} (95% interval). Showing ${percent(lowerBound)} takes ${flawless} plants with no miss, or ${oneMiss} with one.`,
  ].filter((line) => line !== false);
}

const make = defineCommand({
  usage: "--good FILE --out FILE",
  description:
    "Writes the plants that check --good would derive, so that you can read and edit them. With --judge or --with, a model writes subtly wrong answers instead. It lists each change, and says how many plants a wanted interval needs.",
  handlesInterrupt: true,
  options: MAKE_OPTIONS,
  examples: [
    "catchproof plants make --good answers.jsonl --out plants.jsonl",
    "catchproof plants make --good answers.jsonl --judge gpt-4o --count 20 --out subtle.jsonl",
  ],

  async run(making) {
    const { out, good, items, force, count, "min-lower-bound": lowerBound = 0.9 } = making.options;
    if ((good === undefined) === (items === undefined))
      throw new UsageError("Give either --good FILE or --items FILE.");
    await checkOutput("out", out, [good, items]);
    if (existsSync(out) && !force)
      throw new UsageError(`${out} exists, and may hold reviewed plants. --force replaces it.`);
    const needed = trialsNeeded(lowerBound, 0);
    const from = good === undefined ? fromItems : fromGood;
    const { plants, format, seed } = await from(
      (good ?? items) as string,
      count ?? needed ?? Number.POSITIVE_INFINITY,
      making,
    );
    await writeTextFile(out, formatPlants(plants, formatOfPath(out) ?? format));

    const listed = plants.map((plant) => {
      const { id, expectedVerdict, kind, derivedFrom } = plant;
      return { id, expectedVerdict, kind, source: derivedFrom.id, change: describeChange(plant) };
    });
    const width = plants.reduce((most, { id }) => Math.max(most, id.length), 0);
    const lines = listed.map(
      ({ id, source, change }) => `  ${id.padEnd(width)}  from ${source}: ${change}`,
    );
    return {
      json: {
        out,
        seed,
        plants: listed,
        lowerBound,
        needed: { withNoMiss: needed, withOneMiss: trialsNeeded(lowerBound, 1) },
      },
      text: [
        `Wrote ${plural(plants.length, "candidate plant")} to ${out}.`,
        "",
        ...lines,
        "",
        ...advice(plants, lowerBound),
      ].join("\n"),
    };
  },
});

const disclose = defineCommand({
  usage: "RUN [FILE]",
  description:
    "Publishes a run's missed plants and the grader's reasons on its page, where anyone who can read the run sees them and can check them against the seal. It works on the machine that sealed the run, with a key that has the scope decide. FILE is the grader's output, if that was submitted from elsewhere.",
  args: ["RUN", "[FILE]"],
  options: RESULT_OPTIONS,
  examples: ["catchproof plants disclose run_0123456789abcdefghjk"],

  async run({ args: [address, path], options, ui }) {
    const run = runIdOf(address);
    const secrets = await requirePlantSecrets(run);
    const client = await connect(ui);
    const { result, url } = await client.verdict<PlantsResult>(run);
    const { kept = [] } = secrets;
    if (!result) throw new ValidationError(`${run} has no result yet, so it has no findings.`);
    if (!kept[0]?.salt)
      throw new ValidationError(
        `The seal of ${run} holds no digests to check its plants' content against.`,
      );
    const answers = path
      ? parseAnswers(
          await readResultsText(path),
          path,
          termsOf(run, await client.brief(run)),
          resultChoices(options),
        )
      : { results: [], reasons: new Map() };
    const findings = (!path && secrets.findings) || findingsOf(result, kept, answers);
    const disclosed = await client.plants.disclose(run, findings, kept);
    return {
      json: { run, url, disclosed },
      text: `${describeDisclosure(disclosed, findings)}\nReport: ${verifiableLink(url)}`,
    };
  },
});

export default { make, disclose };
