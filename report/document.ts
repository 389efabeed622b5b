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

/** One thing that got past a checker: a missed plant, or a surviving mutant. */
export interface Finding {
  /** Neighbours with the same group stand under one heading, such as a file or a kind of plant. */
  group?: string;
  /** Such as `path:line`, or a plant's id. */
  title: string;
  /** A few words beside the title. */
  label?: { text: string; tone: Tone };
  /** Whole texts: renderers show the stretch that differs. Null is a text that does not exist. */
  difference?: { before: string | null; after: string | null };
  /** Shown under the difference. Text keeps its line breaks, and is cut where it is long. */
  facts?: readonly (readonly [label: string, value: Cell])[];
}

/** Shares from 0 to 1, against some quantity. */
export interface Plot {
  xLabel: string;
  /** In rising order. */
  xs: readonly number[];
  /** One or two lines, each with a share for every x. */
  lines: readonly { label: string; shares: readonly number[] }[];
  marks?: readonly { x: number; label: string }[];
}

/** Says that a block holds only some of its list: those from `start` on, out of `total`. */
export interface Excerpt {
  id: string;
  start: number;
  total: number;
}

export type Block = Content & { excerpt?: Excerpt };

type Content =
  | { type: "note"; text: string }
  | { type: "warning"; text: string }
  | { type: "facts"; title: string; facts: readonly (readonly [label: string, value: Cell])[] }
  /** Renderers page long tables, so a kind lists every row, the ones that matter first. */
  | ({ type: "table"; id: string; title: string; note?: string } & Table)
  | {
      type: "findings";
      id: string;
      title: string;
      note?: string;
      findings: readonly Finding[];
      /** A terminal shows about this many, and some of every group. */
      screenful?: number;
    }
  | ({ type: "plot"; title: string; note?: string } & Plot)
  | { type: "rates"; title: string; note?: string; rates: readonly Rate[] }
  | {
      type: "histogram";
      title: string;
      note?: string;
      bins: readonly { from: number; to: number; count: number }[];
    };
