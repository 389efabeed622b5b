import { BATTERY_KINDS, type BatteryKind } from "../../core/kinds/plants/battery.ts";
import { quote } from "../../core/text/format.ts";
import type { ResultChoices } from "../../runner/formats/results.ts";
import { TABLE_FORMATS } from "../../runner/formats/tables/rows.ts";
import type { PlantSources } from "../../runner/plants/inputs.ts";
import { givenScoring, type Scoring } from "../../sdk/plants/blind.ts";
import { type Option, type Options, UsageError, type Values } from "../parsing/command.ts";
import { PROVENANCE_OPTIONS } from "../project/provenance.ts";

const column = (help: string) =>
  ({ type: "string", value: "NAME", help }) as const satisfies Option;

const share = (help: string) =>
  ({ type: "number", value: "SHARE", min: 0, max: 1, help }) as const satisfies Option;

export const ID_OPTION = {
  "id-column": column("The column of ids, where it is not id or item_id"),
} as const satisfies Options;

export const PLANT_OPTIONS = {
  good: {
    type: "string",
    value: "FILE",
    help: "Answers that you know to be good, to derive plants from",
  },
  plants: {
    type: "string",
    value: "FILE",
    help: "Items whose right verdict is known, or an agent-eval manifest",
  },
  items: { type: "string", value: "FILE", help: "The real work, which needs no labels" },
} as const satisfies Options;

export const BATTERY_OPTIONS = {
  field: column("The good answers' column, where it is not named like an answer"),
  "per-kind": {
    type: "integer",
    value: "N",
    min: 1,
    help: "How many plants of each kind to derive (default: 5)",
  },
  kinds: {
    type: "strings",
    value: "KIND,KIND",
    help: `The kinds to derive (default: all): ${BATTERY_KINDS.join(", ")}`,
  },
  seed: { type: "integer", value: "N", help: "Chooses other answers to derive from (default: 0)" },
} as const satisfies Options;

export const CONCURRENCY_OPTION = {
  concurrency: {
    type: "integer",
    value: "N",
    min: 1,
    max: 1000,
    help: "How many calls to make to the model at once (default: 4)",
  },
} as const satisfies Options;

export const HTML_OPTION = {
  html: {
    type: "string",
    value: "FILE",
    help: "Write the verdict and every miss as one self-contained page",
  },
} as const satisfies Options;

export const COLUMN_OPTIONS = {
  ...ID_OPTION,
  "expected-column": column("The plants' right verdicts, where it is not expected_verdict"),
  "kind-column": column("The plants' kinds, where it is not kind"),
} as const satisfies Options;

export const CONTENT_OPTIONS = {
  omit: { type: "strings", value: "COLUMN", help: "Keep a column from the grader" },
  keep: { type: "strings", value: "COLUMN", help: "Hand out a column that looks like a label" },
} as const satisfies Options;

export const SCALE_OPTIONS = {
  scale: { type: "string", value: "MIN..MAX", help: "The range of scores (default: 0..1)" },
  threshold: {
    type: "number",
    value: "SCORE",
    help: "The least score that counts as high (default: the middle of the scale)",
  },
  "high-rejects": { type: "boolean", help: "High scores mean bad" },
} as const satisfies Options;

export const SCORING_OPTIONS = {
  ...SCALE_OPTIONS,
  "min-rate": share("The least rate, on known-bad and on known-good plants (default: 1)"),
  "min-catch": share("The least rate on known-bad plants, in place of --min-rate"),
  "min-accept": share("The least rate on known-good plants, in place of --min-rate"),
  "min-kind-rate": share("The least rate for every kind of plant by itself (default: 0)"),
  "min-lower-bound": share("The least lower end of each side's 95% interval (default: 0)"),
  "max-indecisive": share(
    "The largest share of each side's plants that the grader may abstain on (default: 0)",
  ),
  "max-unanswered": share("The largest share of real items that may have no result (default: 0)"),
  "max-rejection": share("The largest share of real items that may be rejected (default: 1)"),
  sampled: {
    type: "boolean",
    help: "The plants are real work drawn at random: estimate how much is truly good",
  },
} as const satisfies Options;

export const JUDGE_OPTIONS = {
  assertion: {
    type: "string",
    value: "NAME",
    help: "promptfoo: the judge's assertion, by metric or type, or `all`",
  },
  provider: {
    type: "string",
    value: "NAME",
    help: "promptfoo: the provider, if there are several",
  },
  prompt: { type: "string", value: "LABEL", help: "promptfoo: the prompt, if there are several" },
  scorer: {
    type: "string",
    value: "NAME",
    help: "the Inspect scorer or DeepEval metric that is the judge",
  },
  epoch: { type: "integer", value: "N", min: 1, help: "the Inspect epoch or promptfoo repeat" },
  "id-var": {
    type: "string",
    value: "NAME",
    help: "the variable or metadata field with the item's id",
  },
} as const satisfies Options;

export const RESULT_OPTIONS = {
  ...ID_OPTION,
  "score-column": column("The column of scores, where it is not score, grade or verdict"),
  "yes-means": {
    type: "string",
    choices: ["accept", "reject"],
    help: "What a score of yes or true means (default: accept)",
  },
  ...JUDGE_OPTIONS,
} as const satisfies Options;

export const resultChoices = (
  options: Partial<Values<typeof RESULT_OPTIONS & typeof SCALE_OPTIONS>>,
): ResultChoices => ({
  threshold: options.threshold,
  idColumn: options["id-column"],
  scoreColumn: options["score-column"],
  yesMeans: options["yes-means"],
  assertion: options.assertion,
  provider: options.provider,
  prompt: options.prompt,
  scorer: options.scorer,
  epoch: options.epoch,
  idVar: options["id-var"],
});

export const SEAL_OPTIONS = {
  ...PLANT_OPTIONS,
  ...BATTERY_OPTIONS,
  repeat: {
    type: "integer",
    value: "N",
    min: 1,
    max: 100,
    help: "Hand out each plant N times, to see if the grader agrees with itself",
  },
  pair: {
    type: "string",
    value: "COLUMN,COLUMN",
    help: "The grader picks the better of these two; each pair goes out in both orders",
  },
  checker: {
    type: "string",
    value: "NAME",
    required: true,
    help: "The grader, as NAME or NAME@VERSION; versions share a history",
  },
  format: {
    type: "string",
    choices: TABLE_FORMATS,
    help: "The handout's format, where it is not that of the items",
  },
  withhold: { type: "boolean", help: "Keep the plan from the service too, until the run closes" },
  ...SCORING_OPTIONS,
  ...COLUMN_OPTIONS,
  ...CONTENT_OPTIONS,
  ...PROVENANCE_OPTIONS,
} as const satisfies Options;

const RANGE = /^(-?\d+(?:\.\d+)?) ?(?:\.\.|-|:|to) ?(-?\d+(?:\.\d+)?)$/;

function parseRange(text: string): { min: number; max: number } {
  const [, min, max] = RANGE.exec(text.trim()) ?? [];
  if (Number(min) < Number(max)) return { min: Number(min), max: Number(max) };
  throw new UsageError(`--scale takes a range from low to high, such as 1..5, not ${quote(text)}.`);
}

export function scoringOf(options: Partial<Values<typeof SCORING_OPTIONS>>): Scoring {
  const range = options.scale === undefined ? {} : parseRange(options.scale);
  if (options.scale === undefined && (options.threshold ?? 0) > 1) {
    throw new UsageError(
      `--threshold ${options.threshold} is off the default scale, 0..1. Give the judge's own, as in --scale 1..5.`,
    );
  }
  return givenScoring({
    scale: { ...range, highRejects: options["high-rejects"] },
    threshold: options.threshold,
    sampled: options.sampled,
    rule: {
      minRate: options["min-rate"],
      minCatch: options["min-catch"],
      minAccept: options["min-accept"],
      minKindRate: options["min-kind-rate"],
      minLowerBound: options["min-lower-bound"],
      maxIndecisive: options["max-indecisive"],
      maxUnanswered: options["max-unanswered"],
      maxRejection: options["max-rejection"],
    },
  });
}

const listIn = (texts: readonly string[]): string[] =>
  texts
    .flatMap((text) => text.split(","))
    .map((name) => name.trim())
    .filter(Boolean);

function parsePair(text: string): [string, string] {
  const [first, second, ...more] = listIn([text]);
  if (first && second && first !== second && more.length === 0) return [first, second];
  throw new UsageError(`--pair takes two columns, such as answer_a,answer_b, not ${quote(text)}.`);
}

export function sourcesOf(
  options: Partial<Values<Omit<typeof SEAL_OPTIONS, "checker">>>,
): PlantSources {
  const { good, plants, items, field, seed, omit, keep, pair, "per-kind": perKind } = options;
  const kinds = options.kinds?.length ? (listIn(options.kinds) as BatteryKind[]) : undefined;
  if (good === undefined && (field ?? seed ?? perKind ?? kinds) !== undefined)
    throw new UsageError("--field, --per-kind, --kinds and --seed go with --good.");
  return {
    ...{ good, plants, items, field, seed, perKind, kinds, omit, keep },
    pair: pair === undefined ? undefined : parsePair(pair),
    idColumn: options["id-column"],
    expectedColumn: options["expected-column"],
    kindColumn: options["kind-column"],
  };
}
