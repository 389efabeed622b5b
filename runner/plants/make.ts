import { option, ValidationError } from "../../core/errors.ts";
import { mulberry32 } from "../../core/stats/mulberry32.ts";
import { nameSome, quote } from "../../core/text/format.ts";
import type { WorkItem } from "../../sdk/plants/blind.ts";
import { type Answer, type Draw, pick, readAnswer } from "../../sdk/plants/derive/answer.ts";
import {
  ANSWER_NAMES,
  type DerivedPlant,
  derivedPlant,
  drawSome,
} from "../../sdk/plants/derive/derive.ts";
import { changeNumber, runningCode } from "../../sdk/plants/derive/numbers.ts";
import type { ContentChoices } from "../../sdk/plants/labels.ts";
import { screen } from "../../sdk/plants/screen.ts";
import { cellText, columnsNamed, requireColumn, type TableFormat } from "../formats/tables/rows.ts";
import { formatTable } from "../formats/tables/table.ts";
import { type IdentifiedTable, itemsOf } from "./plant-file.ts";

export const CHANGES = ["number", "comparison", "duplicate"] as const;
export type Change = (typeof CHANGES)[number];

const KINDS = { number: "wrong-value", comparison: "flipped-comparison", duplicate: "duplicate" };

/** Any item can be copied, so duplicates would otherwise crowd out the rest. */
const PLANTS_PER_DUPLICATE = 10;

const OPPOSITES = [
  ...["<|>", "<=|>", ">=|<", "≤|>", "≥|<", "==|!=", "===|!==", "at least|at most"],
  ...["more than|less than", "fewer than|more than", "greater than|less than"],
  ...["higher than|lower than", "larger than|smaller than", "longer than|shorter than"],
  ...["faster than|slower than", "increased by|decreased by", "increases by|decreases by"],
].map((terms) => terms.split("|") as [string, string]);
const OPPOSITE = new Map(
  OPPOSITES.flatMap(([a, b]) => [[a, b] as const, [b, a] as const]).reverse(),
);

/** Signs need an operand and a space on each side, so that markup and arrows are left alone. */
const COMPARISON = new RegExp(
  [...OPPOSITE.keys()]
    .map((term) => (/^\w/.test(term) ? `\\b${term}\\b` : `(?<=[\\w)\\]] )${term}(?= [\\w(-])`))
    .join("|"),
  "gi",
);

function flipComparison({ text, form, open }: Answer, draw: Draw): string | undefined {
  if (open && form !== "code") return undefined;
  const found = pick([...(form === "code" ? runningCode(text) : text).matchAll(COMPARISON)], draw);
  if (!found) return undefined;
  const other = OPPOSITE.get(found[0].toLowerCase()) as string;
  const cased = /^[A-Z]/.test(found[0]) ? other.charAt(0).toUpperCase() + other.slice(1) : other;
  return text.slice(0, found.index) + cased + text.slice(found.index + found[0].length);
}

function spoil(item: WorkItem, change: Change, fields: readonly string[], draw: Draw) {
  for (const field of drawSome(fields, fields.length, draw)) {
    const answer = readAnswer(item, field);
    if (change === "duplicate") return { field, value: answer.value };
    const text = answer.declines
      ? undefined
      : (change === "number" ? changeNumber : flipComparison)(answer, draw);
    if (text !== undefined) return { field, value: answer.wrap(text) };
  }
  return undefined;
}

export interface MakeSettings extends ContentChoices {
  /** The most known-bad plants to make. */
  count: number;
  /** The columns that may be changed. Default: those named like an answer, or else any. */
  fields: readonly string[];
  changes: readonly Change[];
  seed: number;
}

/** Derives known-bad candidates from good items, one from each at most. The seed repeats them. */
export async function makeCandidates(
  file: IdentifiedTable,
  settings: MakeSettings,
): Promise<DerivedPlant[]> {
  const { table, idColumn } = file;
  const omit = [...(settings.omit ?? []), "id", idColumn, ...columnsNamed(table, OWN_COLUMNS)];
  // A change in a label that the grader never sees would leave a good item marked as bad.
  const { items, columns } = screen([], itemsOf(file), { omit, keep: settings.keep });
  const named = settings.fields.map((name) =>
    requireColumn(table, { names: [], option: "field" }, name),
  );
  if (named.some((field) => !columns.includes(field)))
    throw new ValidationError(
      `Give ${option("field")} what may be changed: one of ${nameSome(columns, 12)}.`,
    );
  const fields =
    [named, columnsNamed(table, ANSWER_NAMES.slice(0, -2)), columns].find(
      (list) => list.length > 0,
    ) ?? [];

  const { count, changes } = settings;
  const draw = mulberry32(settings.seed);
  const made = { number: 0, comparison: 0, duplicate: 0 };
  const plants: DerivedPlant[] = [];
  for (const item of drawSome(items, items.length, draw)) {
    if (plants.length >= count) break;
    const duplicateIsDue = (made.duplicate + 1) * PLANTS_PER_DUPLICATE <= plants.length + 1;
    const rarestFirst = changes
      .filter((change) => change !== "duplicate" || duplicateIsDue || changes.length === 1)
      .sort((a, b) => made[a] - made[b]);
    for (const change of rarestFirst) {
      const spoiled = spoil(item, change, fields, draw);
      if (!spoiled) continue;
      made[change]++;
      plants.push(
        await derivedPlant(item, spoiled.field, spoiled.value, {
          kind: KINDS[change],
          expectedVerdict: "reject",
        }),
      );
      break;
    }
  }
  if (plants.length > 0) return plants;
  throw new ValidationError(
    `${table.name} has nothing of that kind that surely matters in ${nameSome(fields) || "its items"}. Name another column with ${option("field")}, or give the file as ${option("good")} for other kinds of plant.`,
  );
}

const CONTEXT = 24;

/** The stretch that differs, for a reviewer. */
export function describeChange({ content, derivedFrom: { field, answer } }: DerivedPlant): string {
  const [before, after] = [cellText(answer), cellText(content[field])];
  if (before === after) return "an exact copy";
  let same = 0;
  while (before[same] === after[same]) same++;
  const from = Math.max(0, same - CONTEXT);
  const shown = (text: string): string =>
    quote((from > 0 ? "…" : "") + text.slice(from).toWellFormed(), 2.5 * CONTEXT);
  return `${field}: ${shown(before)} became ${shown(after)}`;
}

const OWN_COLUMNS = ["id", "expected_verdict", "plant_kind", "plant_source", "plant_change"];

/** A plant file. Its `plant_` columns never reach a grader. */
export function formatPlants(plants: readonly DerivedPlant[], format: TableFormat): string {
  const rows = plants.map((plant) => ({
    id: plant.id,
    expected_verdict: plant.expectedVerdict,
    plant_kind: plant.kind,
    plant_source: plant.derivedFrom.id,
    plant_change: describeChange(plant),
    ...plant.content,
    plant_field: plant.derivedFrom.field,
    plant_original: plant.derivedFrom.answer,
  }));
  return formatTable(format, [...new Set(rows.flatMap(Object.keys))], rows);
}
