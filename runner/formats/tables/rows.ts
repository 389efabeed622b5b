import { option, ValidationError } from "../../../core/errors.ts";
import { nameSome, quote } from "../../../core/text/format.ts";
import { columnKey } from "../../../core/text/words.ts";

export const TABLE_FORMATS = ["csv", "tsv", "json", "jsonl"] as const;
export type TableFormat = (typeof TABLE_FORMATS)[number];

export interface Row {
  /** Where the row starts in its file, from 1. */
  line: number;
  /** Text in CSV; any JSON value otherwise, and then a row may lack a column. */
  cells: Map<string, unknown>;
}

export interface Table {
  /** The file's name, for messages. */
  name: string;
  format: TableFormat;
  columns: string[];
  rows: Row[];
  /** Separated by semicolons, as spreadsheets do where the comma is the decimal mark. */
  semicolons?: boolean;
  /** The text stops without a line end, so its last cell may have been cut short. */
  endsAbruptly?: boolean;
  /** The JSON object that holds the list of rows. */
  wrapper?: Record<string, unknown>;
}

/** A JSON number that JavaScript would spell otherwise, such as `1.0` or a 20-digit id. */
export class JsonNumber {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  toString(): string {
    return this.text;
  }

  toJSON(): number {
    return Number(this.text);
  }
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" &&
  value !== null &&
  !Array.isArray(value) &&
  !(value instanceof JsonNumber);

export const isDelimited = (format: TableFormat): boolean => format === "csv" || format === "tsv";

/** JSON.stringify, but numbers keep the spelling that they were read with. */
export function toJson(value: unknown): string {
  if (value instanceof JsonNumber) return value.text;
  if (Array.isArray(value)) return `[${value.map(toJson).join(",")}]`;
  return isRecord(value) ? membersToJson(Object.entries(value)) : (JSON.stringify(value) ?? "null");
}

export const membersToJson = (members: readonly (readonly [string, unknown])[]): string =>
  `{${members.map(([name, value]) => `${JSON.stringify(name)}:${toJson(value)}`).join(",")}}`;

/** A value as a CSV cell would hold it. */
export function cellText(value: unknown): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" ? value : toJson(value);
}

export const isBlank = (value: unknown): boolean => cellText(value).trim() === "";

export const lineError = (name: string, line: number, fault: string): ValidationError =>
  new ValidationError(`${name}, line ${line}: ${fault}`);

export const cellError = (table: Table, row: Row, column: string, fault: string): ValidationError =>
  new ValidationError(`${table.name}, line ${row.line}, column ${quote(column)}: ${fault}`);

export { columnKey };

export interface ColumnSpec {
  /** The usual names. The first is the proper one, and wins when several are present. */
  names: readonly string[];
  /** The option that names another column, such as `idColumn`. */
  option: string;
}

export const ID_COLUMN: ColumnSpec = { names: ["id", "item_id"], option: "idColumn" };

export function columnsNamed(table: Table, names: readonly string[]): string[] {
  const keys = new Set(names.map(columnKey));
  return table.columns.filter((column) => keys.has(columnKey(column)));
}

function missingColumn(table: Table, name: string, spec: ColumnSpec): ValidationError {
  return new ValidationError(
    `${table.name} has no column ${quote(name)}. Its columns are ${nameSome(table.columns, 12)}. Name the right one with ${option(spec.option)}, or add a header row if there is none.`,
  );
}

/** The column that the user named, which must exist, or else the one with a usual name. */
export function findColumn(table: Table, spec: ColumnSpec, given?: string): string | undefined {
  if (given !== undefined && table.columns.includes(given)) return given;
  const names = given === undefined ? spec.names : [given];
  const proper = columnsNamed(table, names.slice(0, 1));
  const found = proper.length > 0 ? proper : columnsNamed(table, names);
  if (found.length > 1) {
    throw new ValidationError(
      `${table.name} has the columns ${nameSome(found)}. Say which one to read with ${option(spec.option)}.`,
    );
  }
  if (given !== undefined && found.length === 0) throw missingColumn(table, given, spec);
  return found[0];
}

export function requireColumn(table: Table, spec: ColumnSpec, given?: string): string {
  const column = findColumn(table, spec, given);
  if (column === undefined) throw missingColumn(table, spec.names[0] as string, spec);
  return column;
}

/** One `idColumn` serves all the files of a command, so a file may have a usual name instead. */
export function idColumnOf(table: Table, given?: string, spec = ID_COLUMN): string {
  const named = given !== undefined && columnsNamed(table, [given]).length > 0;
  return (named ? undefined : findColumn(table, spec)) ?? requireColumn(table, spec, given);
}

/** A cell that names something, such as an id. It stays text: `007` is not 7. */
export function nameAt(table: Table, row: Row, column: string): string {
  const value = row.cells.get(column);
  if (isRecord(value) || Array.isArray(value)) {
    throw cellError(table, row, column, "expected text or a number, not a list or an object.");
  }
  const name = cellText(value).trim();
  if (name === "") throw cellError(table, row, column, "it is empty. Fill it or remove the row.");
  return name;
}

export const TOTALS =
  /^_*(?:(?:grand |sub)?totals?|sum(?:mary)?|(?:(?:m[ai]cro|weighted|overall)[ _-])?(?:average|avg|mean)|overall|all)(?:[ _-](?:scores?|accuracy|results?))?_*[.:]?(?: \(.*\))?$/i;
const SPREAD = /^(?:st\.?d(?:ev)?|std[ _.-]?(?:dev|err)|stderr|sd|variance):?$/i;
const OTHER_SUMMARY = /^(?:count|n|median|min|max|\d\d%):?$/i;

const amountIn = (row: Row, column: string): number =>
  Number(cellText(row.cells.get(column)).replace(",", ".").replace("%", "").trim() || Number.NaN);

/** A name such as `sum` is not enough: the cells must add up those above, or be blank under text. */
function isTotal(
  row: Row,
  above: Row[],
  column: string,
  others: string[],
  isSure: boolean,
): boolean {
  const textIn = (name: string): string => cellText(row.cells.get(name)).trim();
  if (!TOTALS.test(textIn(column)) || !others.every((name) => /^[-\d.,%\s]*$/.test(textIn(name))))
    return false;
  return others.some((name) => {
    const amounts = above.map((each) => amountIn(each, name)).filter(Number.isFinite);
    if (textIn(name) === "") {
      return (
        others.length > 1 &&
        amounts.length === 0 &&
        !above.some(({ cells }) => isBlank(cells.get(name)))
      );
    }
    const [shown, sum] = [amountIn(row, name), amounts.reduce((total, each) => total + each, 0)];
    const rounding = 0.5 / 10 ** Math.max(1, /[.,](\d+)/.exec(textIn(name))?.[1]?.length ?? 0);
    const addsUp = [sum, sum / amounts.length].some((total) => Math.abs(total - shown) <= rounding);
    return addsUp && (isSure || !amounts.includes(shown) || /^[A-Z]|total/.test(textIn(column)));
  });
}

/** Looks among the last rows, as many as have names such as `mean` and `std`. */
export function refuseTotals(table: Table, column: string): void {
  const { rows } = table;
  if (!isDelimited(table.format)) return;
  const isNamed = (row: Row, ...patterns: RegExp[]): boolean =>
    patterns.some((pattern) => pattern.test(cellText(row.cells.get(column)).trim()));
  const start = rows.findLastIndex((row) => !isNamed(row, TOTALS, SPREAD, OTHER_SUMMARY)) + 1;
  const footer = rows.slice(start, start + 20);
  const others = table.columns.filter((name) => name !== column);
  const hasSpread = footer.some((row) => isNamed(row, SPREAD));
  const total = footer.find((row, at) =>
    [start, start + at].some(
      (end) => end > 0 && isTotal(row, rows.slice(0, end), column, others, hasSpread),
    ),
  );
  const summary = total ?? (hasSpread && footer.length > 1 && start > 0 ? footer[0] : undefined);
  if (summary)
    throw cellError(
      table,
      summary,
      column,
      "this looks like a row of totals. Remove or rename it.",
    );
}

/** Every row's id, in order. Each must be there, and differ from the others. */
export function readIds(table: Table, column: string, known?: ReadonlySet<string>): string[] {
  if (!known?.has(cellText(table.rows.at(-1)?.cells.get(column)))) refuseTotals(table, column);
  const lines = new Map<string, number>();
  return table.rows.map((row) => {
    const id = nameAt(table, row, column);
    // Two spellings of one accented name look alike everywhere.
    const first = lines.get(id.normalize());
    if (first !== undefined) {
      const fault = `the id ${quote(id)} is also on line ${first}. Keep one row for each id.`;
      throw cellError(table, row, column, fault);
    }
    lines.set(id.normalize(), row.line);
    return id;
  });
}
