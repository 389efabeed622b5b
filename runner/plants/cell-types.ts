import { nameSome } from "../../core/text/format.ts";
import type { Content } from "../../sdk/plants/blind.ts";
import { JsonReader } from "../files/json.ts";
import { cellText, isBlank, isDelimited, isRecord, JsonNumber, type Table } from "../files/rows.ts";

// Plants are written in the manner of the real items, so that a grader cannot tell them apart
// by the file that they came from. Real items are never changed.

function typeOf(value: unknown): string {
  if (value instanceof JsonNumber) return "number";
  return Array.isArray(value) ? "array" : typeof value;
}

interface Manner {
  /** One real value of each type that the field takes. */
  samples: Map<string, unknown>;
  /** The ways in which real items leave it empty: undefined, null or "". */
  blanks: Set<unknown>;
}

function mannerOf(items: Table, column: string): Manner {
  const manner: Manner = { samples: new Map(), blanks: new Set() };
  for (const { cells } of items.rows) {
    const value = cells.get(column);
    if (value === undefined || value === null || value === "") manner.blanks.add(value);
    else manner.samples.set(typeOf(value), value);
  }
  return manner;
}

/** The JSON value that a CSV cell spells, if real items have that type and never hold text. */
function typed(cell: string, { samples }: Manner): unknown {
  if (samples.has("string")) return cell;
  const text = /^(?:true|false)$/i.test(cell.trim()) ? cell.toLowerCase() : cell;
  try {
    const [first, ...rest] = new JsonReader(text, "cell").readAll();
    return rest.length === 0 && first && samples.has(typeOf(first.value)) ? first.value : cell;
  } catch {
    return cell;
  }
}

function inOrderOf(sample: unknown, value: unknown): unknown {
  if (Array.isArray(sample) && Array.isArray(value)) {
    return value.map((element) => inOrderOf(sample[0], element));
  }
  if (!isRecord(sample) || !isRecord(value)) return value;
  const shared = Object.keys(sample).filter((key) => Object.hasOwn(value, key));
  const names = [...new Set([...shared, ...Object.keys(value)])];
  return Object.fromEntries(names.map((key) => [key, inOrderOf(sample[key], value[key])]));
}

function conformValue(value: unknown, manner: Manner, plants: Table, items: Table): unknown {
  if (isDelimited(items.format)) return cellText(value);
  const fromCsv = isDelimited(plants.format);
  // CSV has one way to leave a field empty, and JSON three.
  const unspoken = value === undefined || value === null || (fromCsv && value === "");
  if (unspoken)
    return manner.blanks.size > 0 && !manner.blanks.has(value) ? [...manner.blanks][0] : value;
  const read = fromCsv ? typed(value as string, manner) : value;
  return inOrderOf(manner.samples.get(typeOf(read)), read);
}

/** Rewrites the plants' contents, and warns of the fields whose type still marks them. */
export function conformPlants(
  contents: readonly Content[],
  columns: readonly string[],
  plants: Table,
  items: Table,
): { contents: Content[]; warnings: string[] } {
  const manners = columns.map((column) => [column, mannerOf(items, column)] as const);
  const shared = new Set(columns);
  const odd = new Set<string>();
  const conformed = contents.map((content) => {
    // An empty field that only plants have would mark them as surely as a filled one.
    const members = new Map(
      Object.entries(content).filter(([column, value]) => shared.has(column) || !isBlank(value)),
    );
    for (const [column, manner] of manners) {
      const value = conformValue(members.get(column), manner, plants, items);
      if (value === undefined) members.delete(column);
      else members.set(column, value);
      const { samples } = manner;
      if (!isBlank(value) && samples.size > 0 && !samples.has(typeOf(value))) odd.add(column);
    }
    return Object.fromEntries(members);
  });
  const warning = `Plants can be told from the real items by the type of ${nameSome([...odd])}, such as text where the items have numbers.`;
  return { contents: conformed, warnings: odd.size > 0 ? [warning] : [] };
}
