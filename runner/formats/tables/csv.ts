import { CsvError, type Options, parse } from "csv-parse/sync";
import { ValidationError } from "../../../core/errors.ts";
import { nameSome, plural, quote } from "../../../core/text/format.ts";
import { warn } from "../../files/warn.ts";
import { columnKey, lineError, type Row, type Table } from "./rows.ts";

const DELIMITERS = [",", ";", "\t", "|"];
const LINE_END = /\r\n|\r|\n/g;
/** How far down a header may be. */
const HEAD_LINES = 50;
const HEAD_BYTES = 1 << 18;

const BASE: Options = { record_delimiter: ["\r\n", "\n", "\r"], relax_column_count: true };

interface Header {
  delimiter: string;
  /** How many lines are above it. */
  above: number;
  cells: string[];
  known: number;
  filled: number;
}

const isFilled = (cell: string): boolean => cell.trim() !== "";

const linesOf = (cells: readonly string[]): number =>
  cells.reduce((lines, cell) => lines + (cell.match(LINE_END)?.length ?? 0), 1);

/** The first rows, as far as they can be read with this delimiter. */
function headRows(head: string, delimiter: string, keys: ReadonlySet<string>): Header[] {
  const rows: Header[] = [];
  let above = 0;
  const on_record = (cells: string[]): null => {
    const names = new Set(cells.map((cell) => columnKey(cell.replaceAll('"', ""))));
    const known = [...keys].filter((key) => names.has(key)).length;
    const filled = cells.filter(isFilled).length;
    if (filled > 0) rows.push({ delimiter, above, cells, known, filled });
    above += linesOf(cells);
    return null;
  };
  try {
    parse(head, { ...BASE, delimiter, relax_quotes: true, to_line: HEAD_LINES, on_record });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
  }
  return rows;
}

/** The row with most of the expected names; failing that, the first that is wider than a title. */
function findHeader(text: string, names: readonly string[]): Header | undefined {
  const declared = /^"?sep=(.)"?[,;\t]*[\r\n]/i.exec(text)?.[1];
  const keys = new Set(names.map(columnKey));
  const head = text.slice(0, HEAD_BYTES);
  const rows = (declared ? [declared] : DELIMITERS)
    .flatMap((delimiter) => headRows(head, delimiter, keys))
    .filter((row) => !declared || row.above > 0);
  const wide = (row: Header): number => Math.min(row.filled, 2);
  return rows.sort(
    (a, b) => b.known - a.known || wide(b) - wide(a) || a.above - b.above || b.filled - a.filled,
  )[0];
}

/** Whether a cell is a number, so that a row of data can be told from a title by its shape. */
const shapeOf = (cells: readonly string[]): string =>
  cells
    .map((cell) => Number(/^\s*(?:-?[\d.,]+%?|true|false|pass|fail|accept|reject)\s*$/i.test(cell)))
    .join("");

/** A title may stand above the header. Rows may not, since they would be lost. */
function checkAbove(
  text: string,
  name: string,
  header: Header,
  keys: readonly string[],
  rows: Line[],
): void {
  const above = headRows(
    text.slice(0, HEAD_BYTES),
    header.delimiter,
    new Set(keys.map(columnKey)),
  ).filter((row) => row.above < header.above && !/^"?sep=/i.test(row.cells[0] ?? ""));
  const shape = shapeOf(rows[0]?.cells ?? []);
  const data = above.find(
    (row, index) =>
      row.filled > 1 &&
      ((above[index - 1]?.known ?? 0) > 0 ||
        (shape.includes("1") &&
          shapeOf(row.cells) === shape &&
          row.above + 1 === (above[index + 1] ?? header).above)),
  );
  if (data) {
    const fault = `this row stands above the header on line ${header.above + 1}. Give the file one header, at its top.`;
    throw lineError(name, data.above + 1, fault);
  }
  if (above.length === 0) return;
  const title = nameSome(
    above.map(({ cells }) => cells.filter(isFilled).join(header.delimiter)),
    3,
  );
  warn(
    `${name}: the header is on line ${header.above + 1}. What stands above it was not read: ${title}`,
  );
}

function skipLines(text: string, count: number): string {
  const ends = text.matchAll(LINE_END);
  let start = 0;
  for (let line = 0; line < count; line++) {
    const end = ends.next().value;
    if (end) start = end.index + end[0].length;
  }
  return text.slice(start);
}

interface Line {
  line: number;
  cells: string[];
}

function splitRecords(text: string, name: string, header: Header, lenient = false): Line[] {
  const { delimiter, cells: names, above } = header;
  // Spaces are content, unless the header shows that one follows every delimiter.
  const ltrim =
    delimiter !== "\t" && names.length > 1 && names.slice(1).every((cell) => /^( |$)/.test(cell));
  const records: Line[] = [];
  let line = above + 1;
  const badQuote = (): ValidationError =>
    lineError(
      name,
      line,
      'a quote is opened and not closed properly. If the file was not cut short, put the cell in quotes and double the quotes inside it ("").',
    );
  const on_record = (cells: string[]): null => {
    // A stray quote that runs over a line end would swallow the rows after it.
    if (lenient && cells.some((cell) => cell.startsWith('"') && /[\r\n]/.test(cell))) {
      throw badQuote();
    }
    if (cells.some(isFilled)) records.push({ line, cells });
    line += linesOf(cells);
    return null;
  };
  try {
    const spaced = ltrim && names.slice(1).some(isFilled);
    parse(text, { ...BASE, delimiter, ltrim: spaced, relax_quotes: lenient, on_record });
    return records;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (lenient || error.code === "CSV_QUOTE_NOT_CLOSED") throw badQuote();
    return splitRecords(text, name, header, true);
  }
}

function toRow({ line, cells }: Line, names: readonly string[], name: string): Row {
  const width = names.findLastIndex(isFilled) + 1;
  const used = cells.findLastIndex(isFilled) + 1;
  if (cells.length < width || used > width) {
    const remedy =
      used > width
        ? "Put quotes around a cell that holds the separator or a decimal comma."
        : "If the file was not cut short, add the missing separators or remove the line.";
    const count = plural(used > width ? used : cells.length, "cell");
    throw lineError(name, line, `it has ${count}, but the header names ${width}. ${remedy}`);
  }
  const row: Row = { line, cells: new Map() };
  for (const [index, column] of names.entries()) {
    const cell = cells[index] ?? "";
    if (column !== "") row.cells.set(column, cell);
    // An unnamed first column is the row number that pandas and R write.
    else if (isFilled(cell) && !(index === 0 && /^\d+$/.test(cell))) {
      throw lineError(name, line, `column ${index + 1} holds ${quote(cell)} but has no name.`);
    }
  }
  return row;
}

/** Two columns with no header, as a shell script prints them, if the first cell is a known id. */
function impliedHeader(
  text: string,
  headerNames: readonly string[],
  { ids, valueColumn }: CsvOptions,
): Header | undefined {
  const [, id, delimiter] = /^\s*([^\s,;|]+)([,;\t| ])[^,;\t|\r\n]*(?:[\r\n]|$)/.exec(text) ?? [];
  if (!id || !delimiter || !ids?.has(id) || valueColumn === undefined) return undefined;
  if (headerNames.some((name) => columnKey(name) === columnKey(id))) return undefined;
  return { delimiter, above: 0, cells: ["id", valueColumn], known: 2, filled: 2 };
}

export interface CsvOptions {
  /** The ids that rows may have. With them, a table of ids and `valueColumn` needs no header. */
  ids?: ReadonlySet<string> | undefined;
  valueColumn?: string | undefined;
}

export function parseCsv(
  text: string,
  name: string,
  headerNames: readonly string[],
  options: CsvOptions = {},
): Table {
  const implied = impliedHeader(text, headerNames, options);
  const header = implied ?? findHeader(text, headerNames);
  if (!header) throw new ValidationError(`${name} has no header row that can be read.`);
  const records = splitRecords(skipLines(text, header.above), name, header);
  const names = ((implied ?? records.shift())?.cells ?? []).map((cell) => cell.trim());
  const columns = new Set<string>();
  for (const column of names.filter(isFilled)) {
    if (columns.size === columns.add(column).size) {
      const fault = `two columns are named ${quote(column)}. Rename or remove one.`;
      throw lineError(name, header.above + 1, fault);
    }
  }
  // Files that were joined end to end repeat their header.
  const isHeader = ({ cells, line }: Line): boolean => {
    if (!names.includes((cells[0] as string).trim())) return false;
    const own = cells.map((cell) => cell.trim());
    if (
      !own.every((cell) => names.includes(cell) || cell === "") ||
      !names.every((column) => own.includes(column) || column === "")
    )
      return false;
    if (names.every((column, index) => column === (own[index] ?? ""))) return true;
    throw lineError(
      name,
      line,
      "the header is repeated in another order. Give the rows below it the order of those above.",
    );
  };
  if (header.above > 0) checkAbove(text, name, header, headerNames, records);
  return {
    name,
    format: header.delimiter === "\t" ? "tsv" : "csv",
    columns: [...columns],
    rows: records.filter((record) => !isHeader(record)).map((line) => toRow(line, names, name)),
    semicolons: header.delimiter === ";",
    endsAbruptly: !/[\r\n"]/.test(text.slice(-1)),
  };
}
