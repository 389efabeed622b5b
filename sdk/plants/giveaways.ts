import { nameSome, plural } from "../../core/kinds/wording.ts";

interface Described {
  content: Record<string, unknown>;
  expectedVerdict?: string;
}

const DEEPEST = 4;

const isFilled = (value: unknown): boolean =>
  value !== undefined && value !== null && !(typeof value === "string" && value.trim() === "");

const isPlain = (value: unknown): value is Record<string, unknown> =>
  isFilled(value) && Object.getPrototypeOf(value) === Object.prototype;

/** The paths of the filled fields, such as `meta.source`. A list's elements share its path. */
function filledFields({ content }: Described): string[] {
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
  marked: readonly Described[],
  others: readonly Described[],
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
export function findTells(plants: readonly Described[], items: readonly Described[]): string[] {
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
