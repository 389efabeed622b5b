import { nameSome, plural } from "../../core/text/format.ts";
import type { PlantItem, WorkItem } from "./blind.ts";
import { isFilled, isPlain, type Manner, typeOf } from "./manner.ts";

const DEEPEST = 4;

/** The paths of the filled fields, such as `meta.source`. A list's elements share its path. */
function filledFields({ content }: WorkItem): string[] {
  const paths = new Set<string>();
  function visit(value: unknown, prefix: string, depth: number): void {
    if (depth > DEEPEST) return;
    if (Array.isArray(value)) for (const element of value) visit(element, prefix, depth + 1);
    if (depth > 0 && !isPlain(value)) return;
    for (const [field, member] of Object.entries(value as object)) {
      if (!isFilled(member)) continue;
      paths.add(prefix + field);
      visit(member, `${prefix}${field}.`, depth + 1);
    }
  }
  visit(content, "", 0);
  return [...paths].sort();
}

/** How many of `marked` fill a set of fields that none of `others` fills, and what shows it. */
function tellApart(
  marked: readonly WorkItem[],
  others: readonly WorkItem[],
  who: string,
): { count: number; clues: string } {
  const usual = new Map(others.map(filledFields).map((shape) => [JSON.stringify(shape), shape]));
  const odd = marked.map(filledFields).filter((shape) => !usual.has(JSON.stringify(shape)));
  const fillers = new Map<string, number>();
  for (const field of [...usual.values()].flat()) fillers.set(field, (fillers.get(field) ?? 0) + 1);
  const extra = [...new Set(odd.flat())].filter((field) => !fillers.has(field));
  const lacking = [...fillers.keys()].filter(
    (field) => fillers.get(field) === usual.size && odd.some((shape) => !shape.includes(field)),
  );
  const clues = [
    extra.length > 0 && `only ${who} fill ${nameSome(extra)}`,
    lacking.length > 0 && `only ${who} leave ${nameSome(lacking)} empty`,
  ];
  return { count: odd.length, clues: clues.filter(Boolean).join(", and ") };
}

/**
 * Warns when plants can be told from real items by which fields they fill; with no real items,
 * when the known-bad ones can be told from the known-good.
 */
export function byFields(plants: readonly PlantItem[], items: readonly WorkItem[]): string[] {
  if (items.length > 0) {
    const { count, clues } = tellApart(plants, items, "plants");
    const how = clues || "no real item fills the same set";
    return count === 0
      ? []
      : [`${plural(count, "plant")} can be told from the real items by their fields: ${how}.`];
  }
  const good = plants.filter(({ expectedVerdict }) => expectedVerdict === "accept");
  if (good.length === 0) return [];
  const bad = plants.filter(({ expectedVerdict }) => expectedVerdict !== "accept");
  const { count, clues } = tellApart(bad, good, "known-bad plants");
  return clues === ""
    ? []
    : [
        `${plural(count, "known-bad plant")} can be told from the known-good ones by their fields: ${clues}.`,
      ];
}

function byType(plants: readonly PlantItem[], manners: ReadonlyMap<string, Manner>): string[] {
  const odd = [...manners].filter(
    ([field, { samples }]) =>
      samples.size > 0 &&
      plants.some(
        ({ content }) => isFilled(content[field]) && !samples.has(typeOf(content[field])),
      ),
  );
  if (odd.length === 0) return [];
  return [
    `Plants can be told from the real items by the type of ${nameSome(odd.map(([field]) => field))}, such as text where the items have numbers.`,
  ];
}

/** A copy counts twice towards the interval, and an item that is handed out twice stands out. */
export function byCopy(
  plants: readonly PlantItem[],
  items: readonly WorkItem[],
  columns: string[],
): string[] {
  if (columns.length === 0) return [];
  // A pair is the same pair in either order.
  const inOrder = (values: string[]): string[] => (plants[0]?.winner ? values.sort() : values);
  const textOf = ({ content }: WorkItem): string =>
    inOrder(columns.map((name) => JSON.stringify(content[name]))).join();
  const seen = new Set(items.map(textOf));
  const copies = plants
    .filter(({ kind }) => kind !== "duplicate")
    .filter((plant) => seen.size === seen.add(textOf(plant)).size)
    .map(({ id }) => id);
  if (copies.length === 0) return [];
  return [
    `${plural(copies.length, "plant has", "plants have")} the same content as a real item or an earlier plant: ${nameSome(copies)}. A copy stands out, and is no fresh test of the grader.`,
  ];
}

/** Warns of whatever lets a grader pick out the plants without judging them. */
export function findGiveaways(
  plants: readonly PlantItem[],
  items: readonly WorkItem[],
  columns: string[],
  manners: ReadonlyMap<string, Manner>,
): string[] {
  // A derived plant's answer is meant to be odd, and may be empty.
  const unspoiled = plants.map(({ derivedFrom: from, ...plant }) =>
    from ? { ...plant, content: { ...plant.content, [from.field]: from.answer } } : plant,
  );
  return [
    ...byType(unspoiled, manners),
    ...byCopy(plants, items, columns),
    ...byFields(unspoiled, items),
  ];
}
