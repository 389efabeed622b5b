import { extname } from "node:path";
import { ValidationError } from "../../../core/errors.ts";
import { nameSome, quote } from "../../../core/text/format.ts";
import { JsonReader } from "../../files/json.ts";
import { readTextFile } from "../../files/text.ts";
import { type CsvOptions, parseCsv } from "./csv.ts";
import {
  cellText,
  columnKey,
  ID_COLUMN,
  isRecord,
  JsonNumber,
  lineError,
  membersToJson,
  type Table,
  type TableFormat,
} from "./rows.ts";

export interface TableOptions extends CsvOptions {
  /** Names that columns are likely to have. They tell the header from a title above it. */
  headerNames?: readonly (string | undefined)[];
  /** Also reads one JSON object of the form `{ID: VALUE}`, into `id` and this column. */
  valueColumn?: string;
}

const EXTENSIONS = new Map<string, TableFormat>([
  [".csv", "csv"],
  [".tsv", "tsv"],
  [".tab", "tsv"],
  [".json", "json"],
  [".jsonl", "jsonl"],
  [".ndjson", "jsonl"],
]);

export const formatOfPath = (path: string): TableFormat | undefined =>
  EXTENSIONS.get(extname(path).toLowerCase());

/** Takes off a Markdown code fence, as chat models write, and keeps the line numbers. */
function unfence(text: string): string {
  const opening = /^\s*```[\w-]*(?=[ \t]*[\r\n])/.exec(text)?.[0];
  const trimmed = text.trimEnd();
  if (opening === undefined || !trimmed.endsWith("```")) return text;
  return opening.replace(/[^\r\n]/g, "") + trimmed.slice(opening.length, -3);
}

const LIST_OF_ROWS =
  /^(?:results|rows|scores|samples|cases|scenarios|cells|runs|trials|evaluations)$/i;
const EMPTY_LIST = /^(?:results|items|rows|data|scores|records|plants|samples)$/i;

/** The rows that one object wraps, as in `{"results": [...]}`, unless it is a row itself. */
function unwrap(
  document: Record<string, unknown>,
  name: string,
  names: readonly string[],
  valueColumn: string | undefined,
): unknown[] {
  const keys = new Set(names.map(columnKey));
  const members = Object.entries(document);
  const isRow = (value: unknown): boolean =>
    isRecord(value) &&
    Object.entries(value).some(([key, cell]) => keys.has(columnKey(key)) && !Array.isArray(cell));
  const isScored = (value: unknown): boolean => isRow(value) && "score" in Object(value);
  // A run may have an id and a score of its own, beside those of its rows.
  const holdsRows = members.some(
    ([key, value]) =>
      Array.isArray(value) &&
      (LIST_OF_ROWS.test(key) ? value.some(isRow) : EMPTY_LIST.test(key) && value.some(isScored)),
  );
  if (isRow(document) && !holdsRows) return [document];
  const lists = members.filter(([, value]) => Array.isArray(value) && value.some(isRecord));
  if (lists.length > 1) {
    const found = nameSome(lists.map(([key]) => key));
    throw new ValidationError(
      `${name} holds several lists (${found}). Save the rows as one list, and put any error in the row that it belongs to.`,
    );
  }
  if (lists[0]) return lists[0][1] as unknown[];
  if (
    members.some(
      ([key, value]) => EMPTY_LIST.test(key) && Array.isArray(value) && value.length === 0,
    )
  )
    return [];
  if (valueColumn === undefined) return [document];
  return members.map(([id, value]) => ({
    ...(isRecord(value) ? value : { [valueColumn]: value }),
    id,
  }));
}

function parseJsonTable(text: string, name: string, names: string[], valueColumn?: string): Table {
  const reader = new JsonReader(text, name);
  const documents = reader.readAll();
  const columns = new Set<string>();
  let listed = false;
  let wrapper: Table["wrapper"];
  const rows = documents.flatMap(({ line: start, value }) => {
    const alone = documents.length === 1 && isRecord(value);
    const list = alone ? unwrap(value, name, names, valueColumn) : [value].flat();
    listed ||= list[0] !== value;
    if (alone && Object.values(value).includes(list)) wrapper = value;
    return list.map((record) => {
      const line = reader.lines.get(record) ?? start;
      if (!isRecord(record)) {
        const found = quote(cellText(record) || "null", 40);
        throw lineError(name, line, `expected an object for each row, but found ${found}.`);
      }
      const cells = new Map(Object.entries(record));
      for (const column of cells.keys()) columns.add(column);
      return { line, cells };
    });
  });
  return {
    name,
    format: listed ? "json" : "jsonl",
    columns: [...columns],
    rows,
    ...(wrapper && { wrapper }),
  };
}

/** Reads CSV, TSV, JSON or JSON Lines. The content decides which, whatever the file is called. */
export function parseTable(source: string, name: string, options: TableOptions = {}): Table {
  const text = unfence(source);
  if (text.trim() === "") throw new ValidationError(`${name} is empty.`);
  const names = (options.headerNames ?? ID_COLUMN.names).filter((given) => given !== undefined);
  // Only a brace, a list of objects or a comment opens JSON: "[Draft] Scores" is a title.
  const json = /^\s*(?:\{|\/\/|\[\s*(?:[[\]{"/\d]|$))/.test(text);
  return json
    ? parseJsonTable(text, name, names, options.valueColumn)
    : parseCsv(text, name, names, options);
}

/** Numbers keep their spelling, so that ids and handouts come out as they went in. */
export async function readTable(path: string, options?: TableOptions): Promise<Table> {
  return parseTable(await readTextFile(path), path, options);
}

function plain(value: unknown): unknown {
  if (value instanceof JsonNumber) {
    const number = Number(value.text);
    return /^-?\d+$/.test(value.text) && !Number.isSafeInteger(number) ? value.text : number;
  }
  if (Array.isArray(value)) return value.map(plain);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, plain(member)]));
}

/**
 * Reads a CSV, TSV, JSON or JSON Lines file as people save it. Cells are text in CSV and plain
 * values in JSON, where an integer too long for a number is given as its digits.
 *
 * @example
 * ```js
 * import { readTable } from "catchproof/node";
 *
 * const { rows } = await readTable("docs/examples/judges/plants.csv");
 * console.log(rows.map(({ line, cells }) => [line, cells.get("answer")]));
 * ```
 */
export async function readPlainTable(path: string, options?: TableOptions): Promise<Table> {
  const { wrapper: _, ...table } = await readTable(path, options);
  for (const { cells } of table.rows)
    for (const [column, cell] of cells) cells.set(column, plain(cell));
  return table;
}

/** Cells are written exactly, formulas included: these files are data for a program. */
function csvCell(value: unknown): string {
  const text = cellText(value);
  return /[",;|\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Writes the given columns of each row, in that order. */
export function formatTable(
  format: TableFormat,
  columns: readonly string[],
  rows: readonly Readonly<Record<string, unknown>>[],
): string {
  const valueIn = (row: Readonly<Record<string, unknown>>, column: string): unknown =>
    Object.hasOwn(row, column) ? row[column] : undefined;
  if (format === "csv" || format === "tsv") {
    const lines = [columns, ...rows.map((row) => columns.map((column) => valueIn(row, column)))];
    const delimiter = format === "csv" ? "," : "\t";
    return lines.map((cells) => `${cells.map(csvCell).join(delimiter)}\n`).join("");
  }
  const rank = new Map(columns.map((column, index) => [column, index]));
  const objects = rows.map((row) =>
    membersToJson(
      Object.entries(row)
        .filter(([column, value]) => rank.has(column) && value !== undefined)
        .sort(([a], [b]) => (rank.get(a) as number) - (rank.get(b) as number)),
    ),
  );
  if (format === "jsonl") return objects.map((object) => `${object}\n`).join("");
  return `[\n${objects.map((object) => `  ${object}`).join(",\n")}\n]\n`;
}
