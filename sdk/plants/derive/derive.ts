import { sha256Hex } from "../../../core/crypto/hash.ts";
import { option, ValidationError } from "../../../core/errors.ts";
import { BATTERY_KINDS, type BatteryKind } from "../../../core/kinds/plants/battery.ts";
import { mulberry32 } from "../../../core/stats/mulberry32.ts";
import { formatCount, nameSome, plural, quote } from "../../../core/text/format.ts";
import { columnKey } from "../../../core/text/words.ts";
import type { DerivedFrom, ExpectedVerdict } from "../../../schemas/plants.ts";
import { type Content, checkItems, type PlantItem, type WorkItem } from "../blind.ts";
import { type Draw, readAnswer, textOf } from "./answer.ts";
import { RECIPES } from "./kinds.ts";
import { type Pool, poolOf } from "./pool.ts";

export interface BatteryOptions {
  /** The field that holds the answer. Default: one that is named like an answer. */
  field?: string | undefined;
  /** How many plants of each kind. Default: 5. */
  perKind?: number | undefined;
  /** Default: all. */
  kinds?: readonly BatteryKind[] | undefined;
  /** Another seed chooses other answers. Default: 0, so that two runs can be compared. */
  seed?: number | undefined;
}

export interface DerivedPlant<C extends Content = Content> extends PlantItem<C> {
  expectedVerdict: ExpectedVerdict;
  kind: string;
  derivedFrom: DerivedFrom;
}

export interface Battery<C extends Content = Content> {
  plants: DerivedPlant<C>[];
  field: string;
  /** The kinds of which fewer plants were made than were asked for, and why. */
  shortfalls: { kind: BatteryKind; made: number; why: string }[];
}

/** In order of preference. `expected` and `reference` are what a grader compares an answer with. */
export const ANSWER_NAMES = [
  ...["answer", "response", "output", "completion", "reply", "actualoutput", "modeloutput"],
  ...["prediction", "generation", "solution", "summary", "translation", "claim", "code", "a"],
];
const QUESTION_NAMES = [
  "question",
  "prompt",
  "instruction",
  "query",
  "input",
  "userinput",
  "problem",
  "task",
  "request",
  "q",
];

/** The names under which a model's answer is kept. */
export const WRITTEN =
  /^(?:model|llm|actual|student|candidate|generated|predicted)?(?:answer|response|output|completion|prediction|generation)$|^generatedtext$/;

const REFERENCE = /^(?:reference|expected|gold|target|ideal|groundtruth|correct|context)/;

/** Whether a column holds what an answer is judged by, and so not the answer. */
export const isContext = (name: string): boolean =>
  QUESTION_NAMES.includes(columnKey(name)) || REFERENCE.test(columnKey(name));

const firstNamed = (fields: readonly string[], names: readonly string[]): string | undefined =>
  names.flatMap((name) => fields.filter((field) => columnKey(field) === name))[0];

export function answerField(fields: readonly string[], given: string | undefined): string {
  const field = firstNamed(fields, given === undefined ? ANSWER_NAMES : [columnKey(given)]);
  // Beside a model's response, `answer` is the reference, and spoiling that tests nothing.
  const mayBeReference = /^(?:answer|solution)$/.test(columnKey(field ?? ""));
  const isRival = (key: string): boolean =>
    WRITTEN.test(key) || (mayBeReference && key !== "a" && ANSWER_NAMES.includes(key));
  const rivals = fields.filter((other) => other === field || isRival(columnKey(other)));
  if (given === undefined && field !== undefined && rivals.length > 1)
    throw new ValidationError(
      `The answer to be graded could be in any of ${nameSome(rivals)}. Name its column with ${option("field")}.`,
    );
  if (field !== undefined) return field;
  throw new ValidationError(
    `The good answers have no column ${quote(given ?? "answer")}. They have ${nameSome(fields, 12) || "none"}. Name the one that holds the answer with ${option("field")}.`,
  );
}

/** The first `count` of a shuffle, at a cost that does not grow with the list. */
export function drawSome<T>(list: readonly T[], count: number, draw: Draw): T[] {
  const moved = new Map<number, number>();
  return Array.from({ length: Math.min(count, list.length) }, (_, at) => {
    const other = at + Math.floor(draw() * (list.length - at));
    const index = moved.get(other) ?? other;
    moved.set(other, moved.get(at) ?? at);
    return list[index] as T;
  });
}

/** The id follows from all else, so that the same id always means the same plant. */
export async function derivedPlant<C extends Content>(
  source: WorkItem<C>,
  field: string,
  answer: unknown,
  label: { kind: string; expectedVerdict: ExpectedVerdict },
): Promise<DerivedPlant<C>> {
  const content = { ...source.content, [field]: answer };
  const members = Object.entries(content).sort(([a], [b]) => (a < b ? -1 : 1));
  const digest = await sha256Hex(JSON.stringify([source.id, label.kind, members]));
  const derivedFrom = { id: source.id, field, answer: source.content[field] ?? null };
  return { id: `${label.kind}-${digest.slice(0, 10)}`, ...label, content, derivedFrom };
}

const LEAST_POOL = 500;

async function deriveKind(
  kind: BatteryKind,
  pool: Pool,
  field: string,
  count: number,
  seed: number,
) {
  const { make, expectedVerdict } = RECIPES[kind];
  // A stream of its own, so that a kind's plants do not depend on which other kinds are made.
  const draw = mulberry32(seed + 7919 * (1 + BATTERY_KINDS.indexOf(kind)));
  const plants = new Map<string, DerivedPlant>();
  let turn = 0;
  const next = (wordings: readonly string[]): string => wordings[turn % wordings.length] as string;
  for (const answer of drawSome(pool.answers, pool.answers.length, draw)) {
    if (plants.size === count) break;
    const made = make({ answer, pool, draw, next });
    if (made === undefined) continue;
    turn++;
    const plant = await derivedPlant(answer.item, field, made, { kind, expectedVerdict });
    plants.set(JSON.stringify(plant.content), plant);
  }
  return [...plants.values()];
}

function whyFew(kind: BatteryKind, made: number, { answers }: Pool): string {
  if (made === answers.length)
    return `there ${made === 1 ? "is" : "are"} only ${plural(made, "good answer")}`;
  const declining = answers.filter(({ declines }) => declines).length;
  const refusals =
    declining > 0 && RECIPES[kind].expectedVerdict === "reject"
      ? `; ${formatCount(declining)} of the ${formatCount(answers.length)} read are refusals or say nothing, so saying less would not be wrong`
      : "";
  return `that takes ${RECIPES[kind].needs}${refusals}`;
}

/**
 * Derives known-bad and known-good plants from answers that are known to be good. Where a kind
 * cannot be sure of a plant's verdict it makes none, and `shortfalls` says why.
 *
 * @example
 * ```js
 * import { deriveBattery } from "catchproof";
 *
 * const { plants } = await deriveBattery([
 *   { id: "a", content: { question: "What is 6 times 7?", answer: "It is 42." } },
 *   { id: "b", content: { question: "What is 9 plus 8?", answer: "That makes 17." } },
 * ]);
 * console.log(plants.map(({ kind, content }) => `${kind}: ${content.answer}`));
 * ```
 */
export async function deriveBattery<C extends Content>(
  good: readonly WorkItem<C>[],
  options: BatteryOptions = {},
): Promise<Battery<C>> {
  const { perKind = 5, kinds = BATTERY_KINDS, seed = 0 } = options;
  if (!Number.isInteger(perKind) || perKind < 1)
    throw new ValidationError(`Give ${option("perKind")} a whole number of at least 1.`);
  const unknown = kinds.find((kind) => !BATTERY_KINDS.includes(kind));
  if (unknown !== undefined)
    throw new ValidationError(
      `There is no kind ${quote(unknown)}. Choose from ${BATTERY_KINDS.join(", ")}.`,
    );

  const drawn = drawSome(good, Math.max(LEAST_POOL, 10 * perKind), mulberry32(seed));
  checkItems(drawn, "good");
  const fields = [...new Set(drawn.flatMap(({ content }) => Object.keys(content)))];
  const field = answerField(fields, options.field);
  const others = fields.filter((other) => other !== field);
  const question =
    firstNamed(others, QUESTION_NAMES) ?? (others.length === 1 ? others[0] : undefined);
  const answered = drawn.filter(({ content }) => textOf(content[field]).trim() !== "");
  if (answered.length === 0)
    throw new ValidationError(`Every good answer's ${quote(field)} is empty.`);
  const pool = poolOf(answered.map((item) => readAnswer(item, field, question)));

  const battery: Battery = { plants: [], field, shortfalls: [] };
  for (const kind of BATTERY_KINDS.filter((each) => kinds.includes(each))) {
    const plants = await deriveKind(kind, pool, field, perKind, seed);
    battery.plants = battery.plants.concat(plants);
    const made = plants.length;
    if (made < perKind) battery.shortfalls.push({ kind, made, why: whyFew(kind, made, pool) });
  }
  return battery as Battery<C>;
}
