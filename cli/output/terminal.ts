import { formatCount, NOT_MEASURED, percent } from "../../core/text/format.ts";
import { visible } from "../../core/text/visible.ts";
import { plotTable } from "../../report/cells.ts";
import { differenceLines } from "../../report/difference.ts";
import type { Block, Cell, Finding, Rate, Table } from "../../report/document.ts";

const MOST_ROWS = 20;
const WIDEST_CELL = 160;
const BAR_WIDTH = 24;

function textOf(cell: Cell): string {
  if (cell === null) return NOT_MEASURED;
  if (typeof cell === "number")
    return Number.isInteger(cell) ? formatCount(cell) : String(Number(cell.toPrecision(6)));
  const whole = typeof cell === "string" ? cell : "text" in cell ? cell.text : cell.join(", ");
  return visible(
    whole.length > WIDEST_CELL ? `${whole.slice(0, WIDEST_CELL).toWellFormed()}…` : whole,
  );
}

/** Rows in aligned columns. */
export function align(rows: readonly (readonly Cell[])[], indent = "  "): string[] {
  const texts = rows.map((row) => row.map(textOf));
  const widths: number[] = [];
  for (const row of texts)
    for (const [at, text] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, text.length);
  return texts.map(
    (row) =>
      indent +
      row
        .map((text, at) => text.padEnd(widths[at] as number))
        .join("  ")
        .trimEnd(),
  );
}

const more = (total: number, shown = MOST_ROWS): string[] =>
  total > shown ? [`  and ${formatCount(total - shown)} more (see --json)`] : [];

/** A table too wide for a terminal becomes one short list for each row. */
function tableLines({ columns, rows }: Table): string[] {
  const shown = rows.slice(0, MOST_ROWS);
  const lines = align([columns, ...shown]);
  if (lines.every((line) => line.length <= Math.max(process.stdout.columns ?? 0, 110)))
    return [...lines, ...more(rows.length)];
  const listed = shown.flatMap(([first = "", ...rest]) => [
    `  ${textOf(first)}`,
    ...align(
      rest
        .map((cell, at) => [columns[at + 1] ?? "", cell] as const)
        .filter(([, cell]) => textOf(cell) !== ""),
      "    ",
    ),
  ]);
  return [...listed, ...more(rows.length)];
}

function rateRow({ label, count, total, rate, interval }: Rate): Cell[] {
  const range = interval
    ? `(95% interval ${percent(interval.lower)} to ${percent(interval.upper)})`
    : "";
  return [label, `${formatCount(count)}/${formatCount(total)}`, percent(rate), range];
}

function findingLines({ title, label, difference, facts = [] }: Finding): string[] {
  const onOneLine = (cell: Cell): Cell =>
    typeof cell === "string" ? cell.replace(/\s+/g, " ") : cell;
  return [
    `  ${visible(title)}${label ? `  ${visible(label.text)}` : ""}`,
    ...differenceLines(difference, WIDEST_CELL).map((line) => `    ${visible(line)}`),
    ...align(
      facts.map(([name, value]) => [name, onOneLine(value)]),
      "    ",
    ),
  ];
}

/** The first few, taken from each group in turn so that every group is seen. */
function someOf(findings: readonly Finding[], most: number): Finding[] {
  const seen = new Map<string | undefined, number>();
  const turns = findings.map(
    ({ group }) => seen.set(group, (seen.get(group) ?? 0) + 1).get(group) as number,
  );
  const lastTurn = Math.max(1, Math.floor(most / seen.size));
  return findings.filter((_, at) => (turns[at] as number) <= lastTurn).slice(0, MOST_ROWS);
}

function bodyLines(block: Exclude<Block, { text: string }>): string[] {
  switch (block.type) {
    case "facts":
      return align(block.facts);
    case "table":
      return block.rows.length === 0 ? [] : tableLines(block);
    case "plot":
      return tableLines(plotTable(block));
    case "findings": {
      const { findings, screenful } = block;
      const shown =
        screenful && findings.length > screenful
          ? someOf(findings, screenful)
          : findings.slice(0, MOST_ROWS);
      return [...shown.flatMap(findingLines), ...more(findings.length, shown.length)];
    }
    case "rates":
      return [...align(block.rates.slice(0, MOST_ROWS).map(rateRow)), ...more(block.rates.length)];
    case "histogram": {
      const tallest = Math.max(1, ...block.bins.map(({ count }) => count));
      return align(
        block.bins.map(({ from, to, count }) => [
          `${textOf(from)} to ${textOf(to)}`,
          count,
          "#".repeat(Math.ceil((count / tallest) * BAR_WIDTH)),
        ]),
      );
    }
  }
}

function blockLines(block: Block): string[] {
  if (block.type === "note") return [visible(block.text)];
  if (block.type === "warning") return [`Warning: ${visible(block.text)}`];
  const body = bodyLines(block);
  const note =
    "note" in block && block.type !== "rates" && block.note ? [`  ${visible(block.note)}`] : [];
  return body.length === 0 ? [] : [visible(block.title), ...body, ...note];
}

export const renderBlocks = (blocks: readonly Block[]): string[] =>
  blocks.map((block) => blockLines(block).join("\n")).filter(Boolean);
