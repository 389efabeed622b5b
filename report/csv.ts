import type { Reported } from "../core/runs/reported.ts";
import { visible } from "../core/text/visible.ts";
import { cellLines } from "./cells.ts";
import type { Cell, Table } from "./document.ts";
import { REPORTS } from "./kinds/index.ts";

/** Where a spreadsheet could start a cell, which in some locales is after a semicolon too. */
const FORMULA_START = /(^|[;\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

function field(cell: Cell): string {
  if (typeof cell === "number") return String(cell);
  const text = cellLines(cell).map(visible).join("\n").replace(FORMULA_START, "$1'");
  return /[",;\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const line = (cells: readonly Cell[]): string => `${cells.map(field).join(",")}\r\n`;

/** RFC 4180. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function* csvPieces({ columns, rows }: Table): Generator<string> {
  yield line(columns);
  for (const row of rows) yield line(row);
}

export const tableCsv = (table: Table): string => [...csvPieces(table)].join("");

/** A run with no result gives one row that says why. */
export function verdictTable({ kind, outcome, reasons, result }: Reported): Table {
  if (result !== null) return REPORTS[kind].tabulate(result);
  return { columns: ["outcome", "reason"], rows: [[outcome, reasons]] };
}

export const verdictCsv = (run: Reported): string => tableCsv(verdictTable(run));
