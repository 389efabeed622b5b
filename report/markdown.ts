import { isSealed, type Reported } from "../core/runs/reported.ts";
import { formatCount, percent, plural } from "../core/text/format.ts";
import { visible } from "../core/text/visible.ts";
import type { RunHistory } from "../schemas/lists.ts";
import {
  cellLines,
  describeCount,
  describeInterval,
  plotTable,
  roughly,
  shorten,
} from "./cells.ts";
import { differenceLines } from "./difference.ts";
import type { Block, Cell, Finding, Table, Tone } from "./document.ts";
import { describeSource } from "./provenance.ts";
import { describeRun, LOG_KEY_ADVICE, linkWithKey, verifyCommand } from "./run.ts";
import { describeRecord } from "./standing.ts";

const ROWS_SHOWN = 20;
const FINDINGS_SHOWN = 10;
const LINES_IN_A_CELL = 8;
/** GitHub refuses a comment of more than 65,536 characters. */
const MOST_BLOCK_CHARACTERS = 30_000;

export const TONE_MARKS: Record<Tone, string> = {
  good: "✅",
  bad: "❌",
  unsure: "⚠️",
  neutral: "📊",
};

/** Text that GitHub shows as it is: no markup, link, mention, issue reference or emoji. */
export function markdownText(text: string, most = 1200): string {
  return (
    visible(shorten(text.trim(), most))
      .replace(/[\\`*[\]<>|~&$#]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi, "\\$&")
      .replace(/^[-+=]|(?<=^\d+)[.)](?= |$)/, "\\$&")
      // GitHub finds these after parsing, where backslashes are gone, so a word joiner splits them.
      .replace(/(?<![a-z\d])@|@(?=[\w-]+\.[a-z])|#(?=\d)|(?<!\w):(?=[\w+-]+:)/gi, "$&&#8288;")
  );
}

export const markdownLink = (text: string, url: string): string =>
  `[${markdownText(text)}](${url.replace(/[\s()<>\\]/g, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, "0")}`)})`;

function cellMarkdown(cell: Cell): string {
  const lines = cellLines(cell);
  const shown = lines.slice(0, LINES_IN_A_CELL).map((line) => markdownText(line, 240));
  return [...shown, ...(lines.length > shown.length ? ["…"] : [])].join("<br>");
}

function tableMarkdown({ columns, rows }: Table, total = rows.length): string {
  const line = (cells: readonly Cell[]): string => `| ${cells.map(cellMarkdown).join(" | ")} |`;
  const shown = rows.slice(0, ROWS_SHOWN).map(line);
  const table = [line(columns), `|${" --- |".repeat(columns.length)}`, ...shown].join("\n");
  const rest = total - shown.length;
  return rest > 0 ? `${table}\n\n…and ${formatCount(rest)} more.` : table;
}

function findingMarkdown({ title, label, difference, facts = [] }: Finding): string {
  const lines = differenceLines(difference, 400).map(visible);
  return [
    `**${markdownText(title, 240)}**${label ? ` · ${markdownText(label.text)}` : ""}`,
    // Each line starts with its sign, so none can close the fence.
    lines.length > 0 && `\`\`\`diff\n${lines.join("\n")}\n\`\`\``,
    markdownList(
      facts.map(([name, value]) => `${name}: ${cellLines(value).join(", ").replace(/\s+/g, " ")}`),
    ),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function findingsMarkdown(findings: readonly Finding[], total = findings.length): string {
  const shown = findings.slice(0, FINDINGS_SHOWN).map(findingMarkdown);
  const rest = total - shown.length;
  return [...shown, ...(rest > 0 ? [`…and ${formatCount(rest)} more.`] : [])].join("\n\n");
}

function tableOf(block: Exclude<Block, { text: string } | { type: "findings" }>): Table {
  switch (block.type) {
    case "plot":
      return plotTable(block);
    case "table":
      return block;
    case "facts":
      return { columns: ["Measure", "Value"], rows: block.facts };
    case "rates":
      return {
        columns: ["Group", "Count", "Rate", "95% interval"],
        rows: block.rates.map((rate) => [
          rate.label,
          describeCount(rate),
          percent(rate.rate),
          describeInterval(rate.interval),
        ]),
      };
    case "histogram": {
      const tallest = block.bins.reduce((most, { count }) => Math.max(most, count), 1);
      return {
        columns: ["Range", "Count", "Shape"],
        rows: block.bins.map(({ from, to, count }) => [
          `${roughly(from)} to ${roughly(to)}`,
          count,
          "█".repeat(Math.ceil((count / tallest) * 20)),
        ]),
      };
    }
  }
}

function blockMarkdown(block: Block): string {
  if (block.type === "note") return markdownText(block.text);
  if (block.type === "warning") return `> ${TONE_MARKS.unsure} ${markdownText(block.text)}`;
  const note = "note" in block && block.note ? [markdownText(block.note)] : [];
  const body =
    block.type === "findings"
      ? findingsMarkdown(block.findings, block.excerpt?.total)
      : tableMarkdown(tableOf(block), block.excerpt?.total);
  return [`#### ${markdownText(block.title)}`, ...note, body].join("\n\n");
}

/** One paragraph for each block that fits a comment. */
export function blocksMarkdown(blocks: readonly Block[]): string[] {
  let room = MOST_BLOCK_CHARACTERS;
  const fitting = blocks.map(blockMarkdown).filter(({ length }) => {
    if (length > room) return false;
    room -= length;
    return true;
  });
  const rest = blocks.length - fitting.length;
  return rest > 0 ? [...fitting, `${plural(rest, "section")} did not fit here.`] : fitting;
}

export const markdownList = (items: readonly string[]): string =>
  items.map((item) => `- ${markdownText(item, 500)}`).join("\n");

export const markdownDocument = (
  paragraphs: readonly (string | false | null | undefined)[],
): string => `${paragraphs.filter(Boolean).join("\n\n")}\n`;

/** A run, for a pull request or a job summary. */
export function verdictMarkdown(
  run: Reported,
  { record, baseline, logKey }: Partial<RunHistory> & { logKey?: string } = {},
): string {
  const { label, tone, headline, reasons, rule, caveats, present, blocks } = describeRun(
    run,
    baseline,
  );
  const subject = isSealed(run) ? run.checker : run.kind;
  const rest = reasons.length - ROWS_SHOWN;
  return markdownDocument([
    `### ${TONE_MARKS[tone]} ${markdownText(subject)}: ${label}`,
    `**${markdownText(headline)}**`,
    markdownList([
      ...reasons.slice(0, ROWS_SHOWN),
      ...(rest > 0 ? [`and ${formatCount(rest)} more`] : []),
    ]),
    markdownList(present.notes),
    present.next && `Waits for a person: ${present.next.text}\n\n    ${present.next.command}`,
    rule && markdownText(rule),
    record && `This checker's runs: ${describeRecord(record)}.`,
    isSealed(run) && run.job && markdownText(describeSource(run.job)),
    ...caveats.map((caveat) => `> ${caveat}`),
    ...blocksMarkdown(blocks),
    isSealed(run) && markdownLink("Full report", linkWithKey(run.url, logKey)),
    isSealed(run) &&
      run.state === "judged" &&
      `Check it yourself. ${LOG_KEY_ADVICE}\n\n    ${visible(verifyCommand(run.url))}`,
  ]);
}
