import { ValidationError } from "../../core/errors.ts";
import { parseJson } from "../../core/json/parse.ts";
import { validate } from "../../core/json/validate.ts";
import { openManifest } from "../../core/kinds/plants/manifest.ts";
import { quote } from "../../core/text/format.ts";
import { fitsItemId } from "../../schemas/common.ts";
import { LIMITS } from "../../schemas/limits.ts";
import { type ExpectedVerdict, MAX_KIND_LENGTH, Manifest } from "../../schemas/plants.ts";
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
} from "../files/rows.ts";
import { verdictOfWord } from "../files/scores.ts";
import { parseTable } from "../files/table.ts";
import { readTextFile } from "../files/text.ts";

export const EXPECTED_COLUMN: ColumnSpec = {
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
}

export interface IdentifiedTable {
  table: Table;
  idColumn: string;
  ids: string[];
}

export interface PlantTable extends IdentifiedTable {
  expectedColumn: string | undefined;
  kindColumn: string | undefined;
  plants: { id: string; expectedVerdict: ExpectedVerdict; kind: string }[];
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

export function holdsVerdicts(table: Table, column: string): boolean {
  const values = table.rows.map((row) => row.cells.get(column)).filter((cell) => !isBlank(cell));
  return values.length > 0 && values.every((value) => verdictOfWord(value) !== undefined);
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
  const plants = table.rows.map((row, index) => {
    const id = identified.ids[index] as string;
    if (!fitsItemId(id)) {
      const fault = `shorten the id to the limit itemIdBytes (${LIMITS.itemIdBytes}).`;
      throw cellError(table, row, identified.idColumn, fault);
    }
    return { id, expectedVerdict: expectedAt(row), kind: kindAt(row) };
  });
  const assumed = `${table.name} has no expected_verdict column, so every plant counts as known-bad.`;
  const notes = expectedColumn === undefined ? [assumed] : [];
  return { ...identified, expectedColumn, kindColumn, plants, notes };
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
