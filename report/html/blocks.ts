import { formatCount } from "../../core/text/format.ts";
import { cellLines, toneOfCell } from "../cells.ts";
import type { Block, Cell, Excerpt, Table } from "../document.ts";
import { FINDINGS_PER_PAGE, listIn, type PagedList, ROWS_PER_PAGE } from "../paging.ts";
import { histogramChart, ratesChart } from "../svg/charts.ts";
import { plotChart } from "../svg/plot.ts";
import { findingsHtml } from "./findings.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { buttons, card, pairs, warning } from "./parts.ts";

/** Which page of which long section to show. A saved report has no paging, and shows every row. */
export interface Paging {
  section?: string | undefined;
  page: number;
  href(section: string, page: number): string;
}

function cellHtml(cell: Cell): Markup {
  const lines = cellLines(cell).map(
    (line, index) => html`${index > 0 && html`<br>`}<bdi>${line}</bdi>`,
  );
  const tone = toneOfCell(cell);
  if (tone) return html`<span class="toned ${tone}">${lines}</span>`;
  return cell === null ? html`<span class="absent">${lines}</span>` : html`${lines}`;
}

const widthOf = (cell: Cell): number =>
  cellLines(cell).reduce((most, { length }) => Math.max(most, length), 0);

/** In characters. A column with a longer cell wraps. */
const SHORT_CELL = 24;
/** How many characters fit across a card. */
const ROOM = { tablet: 86, phone: 40 };

/** The widest screen that cannot hold the columns. There, each row is a list of labelled values. */
function stackedOn(columns: readonly string[], widths: readonly number[]): string | undefined {
  const needed = columns.reduce((sum, name, at) => {
    const width = Math.max(widthOf(name.split(" ")), Math.min(widths[at] ?? 0, SHORT_CELL));
    return sum + width + 1;
  }, 0);
  return Object.entries(ROOM).find(([, room]) => needed > room)?.[0];
}

function tableHtml(title: string, { columns, rows }: Table): Markup {
  const cells = columns.map((_, at) => rows.map((row) => row[at] ?? null));
  const widths = cells.map((own) =>
    own.reduce<number>((most, cell) => Math.max(most, widthOf(cell)), 0),
  );
  const classes = cells.map((own, at) => {
    if (at > 0 && own.every((cell) => !cell || typeof cell === "number")) return "short number";
    return (widths[at] ?? 0) > SHORT_CELL ? "wide" : "short";
  });
  const screen = stackedOn(columns, widths);
  const cellAt = (cell: Cell, at: number): Markup =>
    html`<td class="${classes[at]}"${screen && cell !== "" && html` data-label="${columns[at]}"`}>${cellHtml(cell)}</td>`;
  return html`<div class="scroll" role="group" aria-label="${title}" tabindex="0"><table${screen && html` class="stacked-${screen}"`}>
    <thead><tr>${columns.map((name, at) => html`<th scope="col" class="${classes[at]}">${name}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row.map(cellAt)}</tr>`)}</tbody>
  </table></div>`;
}

function paged<Row>(
  { id, title, excerpt }: { id: string; title: string; excerpt?: Excerpt | undefined },
  rows: readonly Row[],
  paging: Paging | undefined,
  render: (rows: readonly Row[]) => Markup,
  perPage = ROWS_PER_PAGE,
): Content {
  const total = excerpt?.total ?? rows.length;
  if (!paging || total <= perPage) return render(rows);
  const last = Math.ceil(total / perPage);
  const page = paging.section === id ? Math.min(paging.page, last) : 1;
  const start = (page - 1) * perPage;
  const shown = excerpt ? rows : rows.slice(start, start + perPage);
  const links = Object.entries({ First: 1, Previous: page - 1, Next: page + 1, Last: last })
    .filter(([, to]) => to >= 1 && to <= last && to !== page)
    .map(([text, to]) => ({ text, href: `${paging.href(id, to)}#${id}` }));
  return html`${render(shown)}<nav class="row spread" aria-label="Pages of ${title}">
    <small>${formatCount(start + 1)} to ${formatCount(start + shown.length)} of ${formatCount(total)}</small>
    <span class="row">${buttons(links)}</span>
  </nav>`;
}

/** Short values stand side by side as figures; sentences need a line each. */
function factsHtml(facts: Extract<Block, { type: "facts" }>["facts"]): Markup {
  if (facts.some(([, value]) => widthOf(value) > 20 || cellLines(value).length > 1))
    return pairs(facts.map(([label, value]) => [label, cellHtml(value)]));
  return html`<dl class="facts">${facts.map(([label, value]) => html`<div><dt>${label}</dt><dd>${cellHtml(value)}</dd></div>`)}</dl>`;
}

function blockHtml(block: Block, index: number, paging: Paging | undefined): Markup {
  if (block.type === "note") return html`<p class="muted">${block.text}</p>`;
  if (block.type === "warning") return warning(block.text);
  if (block.type === "facts") return card(block.title, factsHtml(block.facts));
  const { title } = block;
  const note = block.note && html`<p class="muted">${block.note}</p>`;
  if (block.type === "histogram") return card(title, [note, histogramChart(block)]);
  if (block.type === "plot") return card(title, [note, plotChart(title, block)]);
  if (block.type === "findings")
    return card(
      title,
      [note, paged(block, block.findings, paging, findingsHtml, FINDINGS_PER_PAGE)],
      block.id,
    );
  if (block.type === "rates") {
    const { id } = listIn(block, index) as PagedList;
    return card(title, [note, paged({ ...block, id }, block.rates, paging, ratesChart)], id);
  }
  const { columns } = block;
  const table = paged(block, block.rows, paging, (rows) => tableHtml(title, { columns, rows }));
  return card(title, [note, table], block.id);
}

export const blocksHtml = (blocks: readonly Block[], paging?: Paging): Markup[] =>
  blocks.map((block, index) => blockHtml(block, index, paging));
