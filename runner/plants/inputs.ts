import { option, ValidationError } from "../../core/errors.ts";
import { nameSome, quote } from "../../core/text/format.ts";
import type { Manifest } from "../../schemas/plants.ts";
import type { PlantItem } from "../../sdk/plants/blind.ts";
import {
  ANSWER_NAMES,
  answerField,
  type Battery,
  type BatteryOptions,
  deriveBattery,
  isContext,
  WRITTEN,
} from "../../sdk/plants/derive/derive.ts";
import { type ContentChoices, checkChoices } from "../../sdk/plants/labels.ts";
import { type Screened, screen } from "../../sdk/plants/screen.ts";
import { columnKey, columnsNamed, type Table, type TableFormat } from "../formats/tables/rows.ts";
import { withTypesOf } from "./cell-types.ts";
import {
  type ColumnChoices,
  type IdentifiedTable,
  itemsOf,
  readGoodFile,
  readItemFile,
  readPlantFile,
} from "./plant-file.ts";

export interface PlantSources extends ColumnChoices, ContentChoices, BatteryOptions {
  /** The path of a table of plants, or of an agent-eval manifest. */
  plants?: string | undefined;
  /** The path of answers that are known to be good, to derive plants from. */
  good?: string | undefined;
  /** The path of the real work. Beside a manifest, the content of all its items. */
  items?: string | undefined;
}

export interface PlantInputs extends Screened {
  /** In place of `plants`. */
  manifest?: Manifest;
  /** The format of the real work, or failing that of the good answers or the plants. */
  format: TableFormat;
  /** Some plants were made by changing good answers. */
  derived: boolean;
  /** The columns that were kept on purpose, so that sealing keeps them too. */
  keep: string[];
  /** The kinds of which the good answers gave too few plants. */
  shortfalls: Battery["shortfalls"];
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
      `${table.name} ${fault}. Beside a manifest, ${option("items")} holds exactly the manifest's items, plants included.`,
    );
  }
}

/** Good answers without their labels, so that a plant's id follows from what the grader sees. */
export async function readGoodAnswers(path: string, choices: PlantSources) {
  const file = await readGoodFile(path, choices.idColumn, choices.field);
  const { table, idColumn } = file;
  const field = answerField(
    table.columns.filter((column) => column !== idColumn),
    choices.field,
  );
  const sample = itemsOf({ ...file, table: { ...table, rows: table.rows.slice(0, 1) } });
  const everyColumn = {
    id: "",
    content: Object.fromEntries(table.columns.map((column) => [column, ""])),
  };
  const { columns, notes } = screen([], [everyColumn, ...sample], {
    omit: [...(choices.omit ?? []), "id", idColumn ?? "id"],
    keep: [...(choices.keep ?? []), field],
  });
  if (choices.field === undefined && columns.some((name) => name !== field && !isContext(name)))
    notes.push(
      `The plants change the column ${quote(field)}. If the grader judges another, name it with ${option("field")}.`,
    );
  const good = table.rows.map(({ cells }, index) => ({
    id: file.ids[index] as string,
    // Only the few that are drawn are ever read.
    get content() {
      return Object.fromEntries(
        columns.flatMap((name) => (cells.has(name) ? [[name, cells.get(name)]] : [])),
      );
    },
  }));
  return { table, good, field, columns, notes };
}

function checkNames(tables: Table[], secret: string[], sources: PlantSources): void {
  const { idColumn, keep = [] } = sources;
  if (
    idColumn !== undefined &&
    tables.every((table) => columnsNamed(table, [idColumn]).length === 0)
  )
    throw new ValidationError(
      `No file has the column ${quote(idColumn)} that ${option("idColumn")} names.`,
    );
  checkChoices(
    sources,
    tables.flatMap(({ columns }) => columns),
  );
  const forbidden = keep.find((name) => secret.map(columnKey).includes(columnKey(name)));
  if (forbidden !== undefined)
    throw new ValidationError(`Keeping ${quote(forbidden)} would show the grader the plants.`);
}

/** A grader finds no answer in a plant that has it under another name, and rejects it for that. */
function checkAnswerNames(plants: Table, work: Table, { columns }: Screened, field?: string): void {
  const onlyIn = (own: Table, other: Table): string[] =>
    columnsNamed(own, columns).filter((name) => columnsNamed(other, [name]).length === 0);
  const lacking = onlyIn(work, plants).filter(
    (name) =>
      name === field || WRITTEN.test(columnKey(name)) || ANSWER_NAMES.includes(columnKey(name)),
  );
  const extra = onlyIn(plants, work);
  if (lacking.length > 0 && extra.length > 0)
    throw new ValidationError(
      `${plants.name} has ${nameSome(extra)} and no ${nameSome(lacking)}, which ${work.name} has. A grader would reject the plants for that alone, so give the columns the same names.`,
    );
}

/**
 * Reads plants, good answers and real work, and parts what a grader may see from what it may not.
 *
 * @example
 * ```js
 * import { readPlantInputs } from "catchproof/node";
 *
 * const { plants, items } = await readPlantInputs({
 *   plants: "docs/examples/plants/plants.csv",
 *   items: "docs/examples/plants/items.csv",
 * });
 * console.log(plants[0], items.length);
 * ```
 */
export async function readPlantInputs(sources: PlantSources): Promise<PlantInputs> {
  if (sources.plants === undefined && sources.good === undefined)
    throw new ValidationError(
      `Give good answers with ${option("good")}, or plants with ${option("plants")}.`,
    );
  const read =
    sources.plants === undefined ? undefined : await readPlantFile(sources.plants, sources);
  const [manifest, file] =
    read && "manifest" in read ? [read.manifest, undefined] : [undefined, read];
  if (sources.good !== undefined && (manifest || sources.pair))
    throw new ValidationError(
      `Plants from ${option("good")} cannot join ${manifest ? "a manifest" : "pairs"}.`,
    );
  const work =
    sources.items === undefined ? undefined : await readItemFile(sources.items, sources.idColumn);
  if (manifest && work) checkCovers(manifest, work);
  const answers =
    sources.good === undefined ? undefined : await readGoodAnswers(sources.good, sources);
  const battery =
    answers && (await deriveBattery(answers.good, { ...sources, field: answers.field }));

  const tables = [work, answers, file].flatMap((each) => each?.table ?? []);
  const secret = ["id", work?.idColumn, file?.idColumn, file?.expectedColumn].flatMap(
    (name) => name ?? [],
  );
  checkNames(tables, secret, sources);
  const items = work ? itemsOf(work) : [];
  const model = work
    ? { table: work.table, items }
    : battery && { table: answers.table, items: battery.plants };
  const typed = (plants: PlantItem[] = [], from?: Table): PlantItem[] =>
    model && from ? withTypesOf(model.items, model.table.format, plants, from.format) : plants;
  const written = new Set(file?.ids);
  const plants = [
    ...typed(file?.plants, file?.table),
    ...typed(
      battery?.plants.filter(({ id }) => !written.has(id)),
      answers?.table,
    ),
  ];

  const keep = [...(sources.keep ?? []), ...(sources.pair ?? [])];
  const kind =
    file?.kindColumn !== undefined && !keep.map(columnKey).includes(columnKey(file.kindColumn));
  const omit = [...(sources.omit ?? []), ...secret, ...(kind ? [file.kindColumn as string] : [])];
  const screened = screen(plants, items, { omit, keep });
  if (file && model) checkAnswerNames(file.table, model.table, screened, answers?.field);
  return {
    ...screened,
    ...(manifest && { manifest }),
    format: tables[0]?.format ?? "jsonl",
    derived: battery !== undefined || file?.derived === true,
    keep: keep.filter((name) => screened.columns.map(columnKey).includes(columnKey(name))),
    shortfalls: battery?.shortfalls ?? [],
    notes: [...new Set([file, answers, screened].flatMap((each) => each?.notes ?? []))],
  };
}
