import { ValidationError } from "../../core/errors.ts";
import { nameSome, plural, quote } from "../../core/text/format.ts";
import type { Manifest } from "../../schemas/plants.ts";
import type { Content, PlantItem, WorkItem } from "../../sdk/plants/blind.ts";
import { columnKey, columnsNamed, type Table, type TableFormat, toJson } from "../files/rows.ts";
import { conformPlants } from "./cell-types.ts";
import { type ContentChoices, chooseContent } from "./labels.ts";
import {
  type ColumnChoices,
  type IdentifiedTable,
  type PlantTable,
  readItemFile,
  readPlantFile,
} from "./plant-file.ts";

export interface PlantSources extends ColumnChoices, ContentChoices {
  /** The path of a table of plants, or of an agent-eval manifest. */
  plants: string;
  /** The path of the real work. Beside a manifest, the content of all its items. */
  items?: string | undefined;
}

export interface PlantInputs {
  /** Empty beside a manifest. */
  plants: PlantItem[];
  items: WorkItem[];
  manifest?: Manifest;
  /** The fields that the grader will see, in order. */
  columns: string[];
  /** The format of the real work, or failing that of the plants. */
  format: TableFormat;
  notes: string[];
  warnings: string[];
}

/** `names` gives the field that each column of the table is handed out as. */
const contentsOf = (table: Table, names: ReadonlyMap<string, string>): Content[] =>
  table.rows.map(({ cells }) =>
    Object.fromEntries(
      [...cells].flatMap(([column, value]) =>
        names.has(column) ? [[names.get(column), value]] : [],
      ),
    ),
  );

/** A plant's `Answer` is the items' `answer`. */
function spellAsItems(columns: string[], itemColumns: string[]): Map<string, string> {
  const own = new Set(columns);
  const free = itemColumns.filter((column) => !own.has(column));
  const spelling = new Map(free.map((column) => [columnKey(column), column]));
  const shared = new Set(itemColumns);
  return new Map(
    columns.map((column) => {
      if (shared.has(column)) return [column, column];
      const name = spelling.get(columnKey(column)) ?? column;
      spelling.delete(columnKey(column));
      return [column, name];
    }),
  );
}

function checkCovers(manifest: Manifest, { table, ids }: IdentifiedTable): void {
  const [given, sealed] = [new Set(ids), new Set(manifest.itemIds)];
  const absent = manifest.itemIds.filter((id) => !given.has(id));
  const foreign = ids.filter((id) => !sealed.has(id));
  const fault =
    (absent.length > 0 && `lacks ${nameSome(absent)}`) ||
    (foreign.length > 0 && `also has ${nameSome(foreign)}`);
  if (fault) {
    throw new ValidationError(
      `${table.name} ${fault}. Beside a manifest, --items holds exactly the manifest's items, plants included.`,
    );
  }
}

function notesOn(plants: PlantTable | undefined, columns: string[], withheld: string[]): string[] {
  return [
    ...(plants?.notes ?? []),
    withheld.length > 0 &&
      `Kept from the grader, as labels or notes: ${nameSome(withheld, 12)}. --keep COLUMN hands one out.`,
    columns.length === 0 && "The items have no content, so the handout holds only ids.",
  ].filter((note) => typeof note === "string");
}

/** A copy counts twice towards the interval, and an item that is handed out twice stands out. */
function copiesAmong(plants: PlantItem[], items: WorkItem[], columns: string[]): string[] {
  if (columns.length === 0) return [];
  const textOf = ({ content }: WorkItem): string => toJson(columns.map((name) => content[name]));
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

/** Reads the plants and the real work, and parts what the grader may see from what it may not. */
export async function readPlantInputs(sources: PlantSources): Promise<PlantInputs> {
  const file = await readPlantFile(sources.plants, sources);
  const plants = "manifest" in file ? undefined : file;
  const { idColumn } = sources;
  const work =
    sources.items === undefined ? undefined : await readItemFile(sources.items, idColumn);
  const has = (name: string): boolean =>
    [plants, work].some((read) => read && columnsNamed(read.table, [name]).length > 0);
  if (idColumn !== undefined && !has(idColumn)) {
    throw new ValidationError(`No file has the column ${quote(idColumn)} that --id-column names.`);
  }

  const { isContent, withheld } = chooseContent(plants, work, sources);
  const itemColumns = work?.table.columns.filter(isContent) ?? [];
  const plantNames = spellAsItems(plants?.table.columns.filter(isContent) ?? [], itemColumns);
  const columns = [...new Set([...itemColumns, ...plantNames.values()])];
  const itemNames = new Map(itemColumns.map((column) => [column, column]));
  const items = (work ? contentsOf(work.table, itemNames) : []).map((content, index) => ({
    id: work?.ids[index] as string,
    content,
  }));
  const format = (work ?? plants)?.table.format ?? "jsonl";
  const common = { items, columns, format, notes: notesOn(plants, columns, withheld) };

  if ("manifest" in file) {
    if (work) checkCovers(file.manifest, work);
    return { ...common, plants: [], manifest: file.manifest, warnings: [] };
  }
  const written = contentsOf(file.table, plantNames);
  const { contents, warnings } = work
    ? conformPlants(written, itemColumns, file.table, work.table)
    : { contents: written, warnings: [] };
  const planted = file.plants.map((plant, index) => ({
    ...plant,
    content: contents[index] as Content,
  }));
  return {
    ...common,
    plants: planted,
    warnings: [...warnings, ...copiesAmong(planted, items, columns)],
  };
}
