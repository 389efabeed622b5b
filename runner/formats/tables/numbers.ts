import { quote } from "../../../core/text/format.ts";
import { cellError, cellText, isRecord, type Row, type Table } from "./rows.ts";

const PLAIN = /^[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?$/;
const DECIMAL_COMMA = /^[-+]?\d*,\d+(?:e[-+]?\d+)?$/;
/** Either a thousand and more, or a number with three decimals. */
const TWO_WAYS = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED_BY_COMMAS = /^[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$/;
const GROUPED_BY_POINTS = /^[-+]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?$/;

/** What programs and spreadsheets write where there is no value. */
const NO_VALUE = /^(?:|-+|[–—?]|n\/?a|<na>|nan|null|none|nil|undefined|#[a-z/0]+[!?]?)$/;

/** A cell's text with its case, padding and typographic digits and signs made plain. */
export const plainText = (value: unknown): string =>
  cellText(value).normalize("NFKC").trim().toLowerCase().replace("−", "-");

export const meansNoValue = (text: string): boolean => NO_VALUE.test(text);

/** What programs write in a column of errors when there was none. */
export const meansNoError = (cell: unknown): boolean =>
  (isRecord(cell) && Object.values(cell).every((flag) => flag === false || flag === null)) ||
  /^(?:|-+|[–—]|n\/?a|<na>|nan|null|none|nil|undefined|false|no(?: errors?)?|0(?:\.0)?|\[\]|\{\})$/.test(
    plainText(cell),
  );

export interface Quantity {
  /** For `85%`, 85. */
  value: number;
  percent: boolean;
}

const digitsOf = (text: string): string => (text.endsWith("%") ? text.slice(0, -1).trim() : text);

/** Which decimal mark a column uses, judged by the cells that can be read only one way. */
function decimalMark(table: Table, column: string): "." | "," | undefined {
  const clear = table.rows
    .map((row) => digitsOf(plainText(row.cells.get(column))))
    .filter((text) => !TWO_WAYS.test(text));
  const comma = clear.some((text) => DECIMAL_COMMA.test(text) || GROUPED_BY_POINTS.test(text));
  const point = clear.some(
    (text) => (PLAIN.test(text) && text.includes(".")) || GROUPED_BY_COMMAS.test(text),
  );
  if (comma !== point) return comma ? "," : ".";
  return undefined;
}

/** Reads a column's cells as numbers or percentages. Any other cell gives undefined. */
export function quantityReader(table: Table, column: string): (row: Row) => Quantity | undefined {
  let found: { mark: ReturnType<typeof decimalMark> } | undefined;

  const numberOf = (text: string, row: Row): number => {
    if (TWO_WAYS.test(text) && typeof row.cells.get(column) === "string") {
      found ??= { mark: decimalMark(table, column) };
      const written = text.includes(",") ? "," : ".";
      if (written !== (found.mark ?? (table.semicolons && written === "," ? "," : "."))) {
        const [whole, decimal] = [text.replace(/[.,]/, ""), Number(text.replace(",", "."))];
        const fault = `${quote(text)} may mean ${whole} or ${decimal}. Write it as one of those.`;
        throw cellError(table, row, column, fault);
      }
    }
    if (PLAIN.test(text)) return Number(text);
    if (DECIMAL_COMMA.test(text)) return Number(text.replace(",", "."));
    if (GROUPED_BY_COMMAS.test(text)) return Number(text.replaceAll(",", ""));
    if (GROUPED_BY_POINTS.test(text)) return Number(text.replaceAll(".", "").replace(",", "."));
    return Number.NaN;
  };

  return (row) => {
    const text = plainText(row.cells.get(column));
    const value = numberOf(digitsOf(text), row);
    // Adding zero turns -0 into 0.
    return Number.isFinite(value) ? { value: value + 0, percent: text.endsWith("%") } : undefined;
  };
}

/** Moves the decimal point, since 57.1 / 100 is not 0.571. */
export function fromPercent(value: number): number {
  const [digits, exponent] = value.toExponential().split("e");
  return Number(`${digits}e${Number(exponent) - 2}`);
}

/** Reads a column of numbers with no declared scale. `85%` is 0.85 and true is 1; a blank is null, never 0. */
export function numberReader(table: Table, column: string): (row: Row) => number | null {
  const quantityAt = quantityReader(table, column);
  const hasPercent = table.rows.some(({ cells }) => cellText(cells.get(column)).includes("%"));
  return (row) => {
    const quantity = quantityAt(row);
    if (quantity && hasPercent && !quantity.percent && quantity.value > 1) {
      const fault = `${quantity.value} may be a percentage, as others here are. Write them all alike.`;
      throw cellError(table, row, column, fault);
    }
    if (quantity) return quantity.percent ? fromPercent(quantity.value) : quantity.value;
    const cell = row.cells.get(column);
    if (meansNoValue(plainText(cell))) return null;
    if (/^(?:true|false)$/.test(plainText(cell))) return Number(plainText(cell) === "true");
    const fault = `${quote(cellText(cell))} is not a number. If there is none, leave it empty.`;
    throw cellError(table, row, column, fault);
  };
}
