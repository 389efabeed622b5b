import { option, ValidationError } from "../../core/errors.ts";
import { parseJson } from "../../core/json/parse.ts";
import { validate } from "../../core/json/validate.ts";
import { openManifest } from "../../core/kinds/plants/manifest.ts";
import { nameSome, quote } from "../../core/text/format.ts";
import { fitsItemId } from "../../schemas/common.ts";
import { LIMITS } from "../../schemas/limits.ts";
import { type ExpectedVerdict, MAX_KIND_LENGTH, Manifest } from "../../schemas/plants.ts";
import type { PlantItem, WorkItem } from "../../sdk/plants/blind.ts";
import { ANSWER_NAMES } from "../../sdk/plants/derive/derive.ts";
import { readTextFile } from "../files/text.ts";
import {
  type ColumnSpec,
  cellError,
  cellText,
  columnsNamed,
  findColumn,
  ID_COLUMN,
  idColumnOf,
  isBlank,
  isRecord,
  type Row,
  readIds,
  type Table,
} from "../formats/tables/rows.ts";
import { verdictOfWord, winnerOf } from "../formats/tables/scores.ts";
import { parseTable } from "../formats/tables/table.ts";

const EXPECTED_COLUMN: ColumnSpec = {
  names: ["expected_verdict"],
  option: "expectedColumn",
};
const KIND_COLUMN: ColumnSpec = { names: ["plant_kind", "kind"], option: "kindColumn" };
const PLANT_ID_COLUMN: ColumnSpec = { ...ID_COLUMN, names: [...ID_COLUMN.names, "plant_id"] };

/** These often hold a reference answer instead, so they count only when they hold verdicts. */
const MAYBE_EXPECTED = ["expected", "expect", "label", "gold", "truth"];

export interface ColumnChoices {
  idColumn?: string | undefined;
  expectedColumn?: string | undefined;
  kindColumn?: string | undefined;
  /** The two columns that a pairwise grader chooses between. */
  pair?: readonly [string, string] | undefined;
}

export interface IdentifiedTable {
  table: Table;
  idColumn: string;
  ids: string[];
}

export interface PlantTable extends IdentifiedTable {
  expectedColumn: string | undefined;
  kindColumn: string | undefined;
  /** Their content is still the whole row. */
  plants: PlantItem[];
  /** Some were made by changing good answers. */
  derived: boolean;
  notes: string[];
}

function identify(table: Table, given?: string, spec = ID_COLUMN): IdentifiedTable {
  if (table.rows.length === 0) throw new ValidationError(`${table.name} has no rows.`);
  const idColumn = idColumnOf(table, given, spec);
  return { table, idColumn, ids: readIds(table, idColumn) };
}

export async function readItemFile(path: string, idColumn?: string): Promise<IdentifiedTable> {
  const headerNames = [...ID_COLUMN.names, idColumn];
  return identify(parseTable(await readTextFile(path), path, { headerNames }), idColumn);
}

export const itemsOf = ({ table, ids }: Pick<IdentifiedTable, "table" | "ids">): WorkItem[] =>
  table.rows.map(({ cells }, index) => ({
    id: ids[index] as string,
    content: Object.fromEntries(cells),
  }));

/** Good answers need no ids: they are then known by their rows. */
export async function readGoodFile(path: string, idColumn?: string, field?: string) {
  const headerNames = [...ID_COLUMN.names, ...ANSWER_NAMES.slice(0, 4), idColumn, field];
  const table = parseTable(await readTextFile(path), path, { headerNames });
  if (table.rows.length === 0) throw new ValidationError(`${path} has no rows.`);
  if (columnsNamed(table, [...ID_COLUMN.names, idColumn ?? "id"]).length > 0)
    return identify(table, idColumn);
  return { table, idColumn: undefined, ids: table.rows.map((_, index) => `row-${index + 1}`) };
}

function winnerReader(table: Table, pair: readonly [string, string]): (row: Row) => 1 | 2 {
  const absent = [...pair, "winner"].filter((name) => columnsNamed(table, [name]).length === 0);
  if (absent.length > 0) {
    throw new ValidationError(
      `${table.name} has no column ${nameSome(absent)}. With ${option("pair")}, each row needs both answers, and a winner: 1 or 2, A or B, or a column's name.`,
    );
  }
  const [column = ""] = columnsNamed(table, ["winner"]);
  return (row) => {
    const winner = winnerOf(row.cells.get(column), pair);
    if (winner === 0 || winner === 1) return winner === 0 ? 1 : 2;
    const fault = `${quote(cellText(row.cells.get(column)))} names no winner. Write 1 or 2, A or B, or a column's name, and leave ties out.`;
    throw cellError(table, row, column, fault);
  };
}

/** What `plants make` wrote of a plant's source. */
function sourceOf({ cells }: Row): Pick<PlantItem, "derivedFrom"> {
  const [id, field] = [cellText(cells.get("plant_source")), cellText(cells.get("plant_field"))];
  if (id === "" || !cells.has(field)) return {};
  return { derivedFrom: { id, field, answer: cells.get("plant_original") ?? null } };
}

function holdsVerdicts(table: Table, column: string): boolean {
  const values = table.rows.map((row) => row.cells.get(column)).filter((cell) => !isBlank(cell));
  return values.length > 0 && values.every((value) => verdictOfWord(value) !== undefined);
}

function assumedVerdicts(table: Table, ids: string[], column: string | undefined): string[] {
  if (column === undefined) {
    const [other] = columnsNamed(table, ["verdict", ...MAYBE_EXPECTED]);
    const advice = other
      ? ` If ${quote(other)} says which are good, write accept or reject in it, and name it expected_verdict.`
      : "";
    return [
      `${table.name} has no expected_verdict column, so every plant counts as known-bad.${advice}`,
    ];
  }
  const blank = ids.filter((_, at) => isBlank(table.rows[at]?.cells.get(column)));
  if (blank.length === 0) return [];
  return [`${table.name}: ${column} is empty for ${nameSome(blank)}, so known-bad is assumed.`];
}

function toPlantTable(table: Table, choices: ColumnChoices): PlantTable {
  const identified = identify(table, choices.idColumn, PLANT_ID_COLUMN);
  const likely = columnsNamed(table, MAYBE_EXPECTED).filter((name) => holdsVerdicts(table, name));
  const expectedColumn =
    findColumn(table, EXPECTED_COLUMN, choices.expectedColumn) ??
    findColumn(table, { ...EXPECTED_COLUMN, names: ["expected_verdict", ...likely] });
  const kindColumn = findColumn(table, KIND_COLUMN, choices.kindColumn);

  const expectedAt = (row: Row): ExpectedVerdict => {
    if (expectedColumn === undefined || isBlank(row.cells.get(expectedColumn))) return "reject";
    const cell = row.cells.get(expectedColumn);
    const verdict = verdictOfWord(cell);
    if (verdict) return verdict;
    const fault = `${quote(cellText(cell))} is not a verdict. Write reject for a known-bad plant, or accept for a known-good one.`;
    throw cellError(table, row, expectedColumn, fault);
  };
  const kindAt = (row: Row): string => {
    if (kindColumn === undefined) return "unspecified";
    const kind = cellText(row.cells.get(kindColumn)).trim() || "unspecified";
    if (kind.length <= MAX_KIND_LENGTH) return kind;
    throw cellError(table, row, kindColumn, `shorten the kind to ${MAX_KIND_LENGTH} characters.`);
  };
  const winnerAt = choices.pair && winnerReader(table, choices.pair);
  const plants = table.rows.map((row, index): PlantItem => {
    const id = identified.ids[index] as string;
    if (!fitsItemId(id)) {
      const fault = `shorten the id to the limit itemIdBytes (${LIMITS.itemIdBytes}).`;
      throw cellError(table, row, identified.idColumn, fault);
    }
    const label = winnerAt ? { winner: winnerAt(row) } : { expectedVerdict: expectedAt(row) };
    return {
      id,
      ...label,
      kind: kindAt(row),
      content: Object.fromEntries(row.cells),
      ...sourceOf(row),
    };
  });
  const notes = winnerAt ? [] : assumedVerdicts(table, identified.ids, expectedColumn);
  const derived = table.rows.some(({ cells }) => !isBlank(cells.get("plant_source")));
  return { ...identified, expectedColumn, kindColumn, plants, derived, notes };
}

/** A manifest by itself, or the `{items, manifest}` that `seedPlants` gives. */
async function manifestIn(text: string, path: string): Promise<Manifest | undefined> {
  if (!/^\s*\{/.test(text) || !text.includes('"itemIds"')) return undefined;
  let document: Record<string, unknown>;
  try {
    document = JSON.parse(text);
  } catch {
    // JSON Lines, or damage that the table reader will place.
    return undefined;
  }
  const found = isRecord(document.manifest) ? document.manifest : document;
  if (!("itemIds" in found && "plants" in found)) return undefined;
  parseJson(text, path);
  const manifest = validate(Manifest, found, `${path}: manifest`);
  await openManifest(manifest);
  return manifest;
}

/** Reads a table of plants, or a ready agent-eval manifest. */
export async function readPlantFile(
  path: string,
  choices: ColumnChoices = {},
): Promise<PlantTable | { manifest: Manifest }> {
  const text = await readTextFile(path);
  const manifest = await manifestIn(text, path);
  if (manifest) return { manifest };
  const { idColumn, expectedColumn, kindColumn } = choices;
  const usual = [PLANT_ID_COLUMN, EXPECTED_COLUMN, KIND_COLUMN].flatMap((spec) => spec.names);
  const headerNames = [...usual, idColumn, expectedColumn, kindColumn];
  return toPlantTable(parseTable(text, path, { headerNames }), choices);
}
