import { formatCount, NOT_MEASURED, percent } from "../core/text/format.ts";
import type { Interval } from "../schemas/common.ts";
import type { Cell, Plot, Rate, Table, Tone } from "./document.ts";

/** A cell as people read it. The text is not escaped yet. */
export function cellLines(cell: Cell): readonly string[] {
  if (cell === null) return [NOT_MEASURED];
  if (typeof cell === "number") return [Number.isInteger(cell) ? formatCount(cell) : String(cell)];
  if (typeof cell === "string") return [cell];
  return "tone" in cell ? [cell.text] : cell;
}

export const toneOfCell = (cell: Cell): Tone | undefined =>
  typeof cell === "object" && cell !== null && "tone" in cell ? cell.tone : undefined;

export const shorten = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1).replace(/\p{Cs}$/u, "")}…` : text;

export const describeInterval = (interval: Interval | null): string =>
  interval ? `${percent(interval.lower)} to ${percent(interval.upper)}` : NOT_MEASURED;

export const describeCount = ({ count, total }: Rate): string =>
  `${formatCount(count)} of ${formatCount(total)}`;

/** Four significant digits, but never fewer than the whole part has. */
export const roughly = (value: number): string =>
  String(Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(4)));

/** In UTC, since a page is the same for every reader. */
export function formatTime(stated: string): string {
  const iso: string | null = new Date(stated).toJSON();
  return iso ? `${iso.slice(0, 16).replace("T", " ")} UTC` : stated;
}

const PLOT_ROWS = 11;

/** A plot where there are no pictures: evenly spaced rows, each share with a bar. */
export function plotTable({ xLabel, xs, lines }: Plot): Table {
  const count = Math.min(xs.length, PLOT_ROWS);
  const bar = (share: number): string =>
    `${"█".repeat(Math.round(share * 10)).padEnd(10, "░")} ${percent(share)}`;
  const rows = Array.from({ length: count }, (_, row) => {
    const at = Math.round((row * (xs.length - 1)) / Math.max(1, count - 1));
    return [roughly(xs[at] as number), ...lines.map(({ shares }) => bar(shares[at] as number))];
  });
  return { columns: [xLabel, ...lines.map(({ label }) => label)], rows };
}

/** Where and when a run was made, in parts, leaving out what was not stated. */
export const describeOrigin = (run: {
  branch?: string | null;
  codeSha?: string | null;
  sealedAt: string | null;
}): string[] =>
  [
    run.branch,
    run.codeSha?.replace(/^([0-9a-f]{10})[0-9a-f]+/, "$1"),
    run.sealedAt && formatTime(run.sealedAt),
  ].filter((part): part is string => Boolean(part));
