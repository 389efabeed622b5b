import type { PlantItem, WorkItem } from "../../sdk/plants/blind.ts";
import { fieldsOf } from "../../sdk/plants/labels.ts";
import { type Manner, mannerOf, typeOf } from "../../sdk/plants/manner.ts";
import { JsonReader } from "../files/json.ts";
import { cellText, columnKey, isDelimited, type TableFormat } from "../formats/tables/rows.ts";

/** The JSON value that a CSV cell spells, if real items have that type and never hold text. */
function typed(cell: string, { samples, blanks }: Manner): unknown {
  // CSV has one way to leave a field empty, and JSON three.
  if (cell === "" && blanks.size > 0 && !blanks.has("")) return undefined;
  if (samples.has("string")) return cell;
  const text = /^(?:true|false)$/i.test(cell.trim()) ? cell.toLowerCase() : cell;
  try {
    const [first, ...rest] = new JsonReader(text, "cell").readAll();
    return rest.length === 0 && first && samples.has(typeOf(first.value)) ? first.value : cell;
  } catch {
    return cell;
  }
}

/** Gives plants the types that the real items have, so that their own file's format does not mark them. */
export function withTypesOf(
  items: readonly WorkItem[],
  format: TableFormat,
  plants: PlantItem[],
  from: TableFormat,
): PlantItem[] {
  if (isDelimited(format) === isDelimited(from)) return plants;
  const manners = new Map(
    fieldsOf(items).map((field) => [columnKey(field), mannerOf(items, field)]),
  );
  function convert([field, value]: [string, unknown]): [string, unknown] {
    const manner = manners.get(columnKey(field));
    if (!manner) return [field, value];
    return [field, isDelimited(format) ? cellText(value) : typed(cellText(value), manner)];
  }
  return plants.map((plant) => ({
    ...plant,
    content: Object.fromEntries(Object.entries(plant.content).map(convert)),
  }));
}
