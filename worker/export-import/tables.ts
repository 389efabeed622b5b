import { getTableColumns, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { ExportTable } from "../../schemas/move.ts";
import { answers, bodies, entries, keys, marks, runs, shares } from "../store/schema.ts";

export interface MovedTable {
  table: SQLiteTable & { project: SQLiteColumn };
  /** The primary key, after the project. */
  order: SQLiteColumn[];
  /** About how many bytes a row takes. */
  weight: SQL;
  only?: SQL;
}

/** What a move copies. The tree and the tallies are worked out again from these. */
export const MOVED_TABLES: Record<ExportTable, MovedTable> = {
  keys: { table: keys, order: [keys.id], weight: sql`1`, only: sql`${keys.scopes} != '["log"]'` },
  entries: { table: entries, order: [entries.position], weight: sql`length(${entries.envelope})` },
  bodies: {
    table: bodies,
    order: [bodies.run, bodies.digest, bodies.chunk],
    weight: sql`length(${bodies.text})`,
  },
  runs: {
    table: runs,
    order: [runs.id],
    weight: sql`length(${runs.decisions}) + length(${runs.precedents}) + length(${runs.provenance})`,
  },
  answers: { table: answers, order: [answers.run, answers.word], weight: sql`1` },
  marks: { table: marks, order: [marks.mark, marks.sketch], weight: sql`1` },
  shares: { table: shares, order: [shares.id], weight: sql`1` },
};

export const movedColumns = ({ table }: MovedTable): SQLiteColumn[] =>
  Object.values(getTableColumns(table)).filter(
    (column) => column.name !== "project" && !column.generated,
  );

/** These 63-bit integers travel as text, which JSON would not round. */
export const travelsAsText = (column: SQLiteColumn): boolean => column === answers.bits;

const NEW_COLUMNS: SQLiteColumn[] = [
  runs.verdictPosition,
  runs.partial,
  runs.lostBaseline,
  runs.job,
  keys.grant,
  shares.label,
];

/** An export of the first release lacks these. */
export const isNewColumn = (column: SQLiteColumn): boolean => NEW_COLUMNS.includes(column);
