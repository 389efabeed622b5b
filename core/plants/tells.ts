import { nameSome, plural } from "../text.ts";

type HasContent = { content: Record<string, unknown> };

const isFilled = (value: unknown): boolean =>
  value !== undefined && value !== null && !(typeof value === "string" && value.trim() === "");

const filledFields = ({ content }: HasContent): string[] =>
  Object.keys(content)
    .filter((field) => isFilled(content[field]))
    .sort();

/** Warns when plants can be told from real items by which fields they fill. */
export function findTells(plants: readonly HasContent[], items: readonly HasContent[]): string[] {
  if (items.length === 0) return [];
  const realShapes = new Map(
    items.map(filledFields).map((shape) => [JSON.stringify(shape), shape]),
  );
  const odd = plants.map(filledFields).filter((shape) => !realShapes.has(JSON.stringify(shape)));
  if (odd.length === 0) return [];

  const shapes = [...realShapes.values()];
  const fillers = new Map<string, number>();
  for (const field of shapes.flat()) fillers.set(field, (fillers.get(field) ?? 0) + 1);
  const onlyPlants = [...new Set(odd.flat())].filter((field) => !fillers.has(field));
  const onlyItems = [...fillers.keys()].filter(
    (field) => fillers.get(field) === shapes.length && odd.some((shape) => !shape.includes(field)),
  );
  const clues = [
    onlyPlants.length > 0 && `only plants fill ${nameSome(onlyPlants)}`,
    onlyItems.length > 0 && `only plants leave ${nameSome(onlyItems)} empty`,
  ].filter(Boolean);
  const how = clues.join(", and ") || "no real item fills the same set";
  return [
    `${plural(odd.length, "plant")} can be told from the real items by their fields: ${how}.`,
  ];
}
