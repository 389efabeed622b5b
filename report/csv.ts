import { type Reported, standingOf } from "../core/runs/reported.ts";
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

/** A run with no result gives one row that says why. One that does not stand says so in every row. */
export function verdictTable(run: Reported): Table {
  const { kind, outcome, reasons, result } = run;
  const table: Table =
    result === null
      ? { columns: ["outcome", "reason"], rows: [[outcome, reasons]] }
      : REPORTS[kind].tabulate(result);
  const standing = standingOf(run);
  if (outcome === null || standing === outcome) return table;
  return {
    columns: [...table.columns, "standing"],
    rows: table.rows.map((row) => [...row, standing]),
  };
}

export const verdictCsv = (run: Reported): string => tableCsv(verdictTable(run));
