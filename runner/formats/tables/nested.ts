import { jsonIn } from "../json.ts";
import { isRecord, type Table } from "./rows.ts";

const MOST_LEVELS = 3;

const PYTHON_TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\b(?:None|nan|True|False)\b/g;

/** Python's csv module and pandas write a dict as Python would read it. */
const fromPython = (text: string): string =>
  text.replace(PYTHON_TOKEN, (token) =>
    /^["']/.test(token)
      ? JSON.stringify(token.slice(1, -1).replace(/\\(["'\\])/g, "$1"))
      : token.toLowerCase().replace(/^n.*/, "null"),
  );

/** An object, or the text of one, as in a CSV cell or a model's reply. */
function objectIn(cell: unknown): Record<string, unknown> | undefined {
  const isText = typeof cell === "string" && cell.trimStart().startsWith("{");
  const value = isText ? (jsonIn(cell) ?? jsonIn(fromPython(cell))) : cell;
  return isRecord(value) ? value : undefined;
}

/** Gives each member of an object in a cell a column of its own, such as `result.score`. */
export function withNestedColumns(table: Table): Table {
  const columns = new Set(table.columns);
  const rows = table.rows.map((row) => {
    let { cells } = row;
    const spread = (column: string, cell: unknown, level: number): void => {
      const object = objectIn(cell);
      if (!object || level > MOST_LEVELS) return;
      if (cells === row.cells) cells = new Map(cells);
      cells.set(column, object);
      for (const [member, value] of Object.entries(object)) {
        const name = `${column}.${member}`;
        if (cells.has(name)) continue;
        columns.add(name);
        cells.set(name, value);
        spread(name, value, level + 1);
      }
    };
    for (const [column, cell] of row.cells) spread(column, cell, 1);
    return cells === row.cells ? row : { ...row, cells };
  });
  return { ...table, columns: [...columns], rows };
}

/** An object's members as a table of one row, for the readers of rows. */
export function asOneRow(members: Record<string, unknown>): Table {
  const rows = [{ line: 1, cells: new Map(Object.entries(members)) }];
  return { name: "", format: "json", columns: Object.keys(members), rows };
}
