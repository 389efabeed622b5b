import type { Interval } from "../schemas/common.ts";

// A kind describes its report with these blocks, in plain text. Each medium (HTML, Markdown,
// CSV, the terminal) has one renderer, so users' text is escaped in one place for each.

export type Tone = "good" | "bad" | "unsure" | "neutral";

/** Null reads "not measured". A list holds ids, shown one to a line. */
export type Cell = string | number | null | readonly string[] | { text: string; tone: Tone };

export interface Table {
  columns: readonly string[];
  rows: readonly (readonly Cell[])[];
}

export interface Rate {
  label: string;
  count: number;
  total: number;
  rate: number | null;
  interval: Interval | null;
  /** The least rate that passes, if a rule applies to this row. */
  least?: number;
}

export type Block =
  | { type: "note"; text: string }
  | { type: "warning"; text: string }
  | { type: "facts"; title: string; facts: readonly (readonly [label: string, value: Cell])[] }
  /** Renderers page long tables, so a kind lists every row, the ones that matter first. */
  | ({ type: "table"; id: string; title: string; note?: string } & Table)
  | { type: "rates"; title: string; note?: string; rates: readonly Rate[] }
  | {
      type: "histogram";
      title: string;
      note?: string;
      bins: readonly { from: number; to: number; count: number }[];
    };
