import { formatCount, percent } from "../../core/text/format.ts";
import { describeCount, describeInterval, roughly } from "../cells.ts";
import type { Block, Rate, Tone } from "../document.ts";
import { html, type Markup } from "../html/markup.ts";

// Charts place things across by percentages, so they fit any width and their text keeps its size.

export const across = (share: number): string => `${(share * 100).toFixed(2)}%`;

function toneOf({ rate, least }: Rate): Tone {
  if (rate === null || least === undefined) return "neutral";
  return rate >= least ? "good" : "bad";
}

function rateBar({ rate, interval, least }: Rate): Markup {
  const upright = (kind: string, at: number, from: number): Markup =>
    html`<line class="${kind}" x1="${across(at)}" x2="${across(at)}" y1="${from}" y2="${28 - from}"/>`;
  const whisker =
    interval &&
    html`<line class="whisker" x1="${across(interval.lower)}" x2="${across(interval.upper)}" y1="14" y2="14"/>
      ${upright("whisker", interval.lower, 9)}${upright("whisker", interval.upper, 9)}`;
  return html`<svg width="100%" height="28" aria-hidden="true">
    <rect class="track" y="5" width="100%" height="18" rx="4"/>
    ${rate !== null && html`<rect class="fill" y="5" width="${across(rate)}" height="18" rx="4"/>`}
    ${least !== undefined && upright("least", least, 0)}
    ${whisker}
    ${rate !== null && html`<circle class="solid" cx="${across(rate)}" cy="14" r="5"/>`}
  </svg>`;
}

function rateRow(rate: Rate): Markup {
  const figures =
    rate.rate === null
      ? html`<span class="absent">${percent(null)}</span>`
      : html`<b>${percent(rate.rate)}</b> <span class="muted">· ${describeCount(rate)}</span>
          ${rate.interval && html` <small>${describeInterval(rate.interval)}</small>`}`;
  return html`<div class="rate ${toneOf(rate)}"><bdi>${rate.label}</bdi>${rateBar(rate)}<div>${figures}</div></div>`;
}

export const axisLabel = (share: number, y: number, text: string): Markup =>
  html`<text x="${across(share)}" y="${y}" text-anchor="${share === 0 ? "start" : share === 1 ? "end" : "middle"}">${text}</text>`;

export function ratesChart(rates: readonly Rate[]): Markup {
  const least = rates.find((rate) => rate.least !== undefined)?.least;
  return html`<div>
    ${rates.map(rateRow)}
    <div class="rate axis" aria-hidden="true">
      <span></span>
      <svg width="100%" height="14">${[0, 0.25, 0.5, 0.75, 1].map((at) => axisLabel(at, 10, percent(at)))}</svg>
    </div>
    ${least !== undefined && html`<small>The dashed line is the least rate that passes: ${percent(least)}.</small>`}
  </div>`;
}

const TOP = 18;
const FLOOR = 150;
/** With more bars than this, their counts would overlap on a phone. */
const LABELLED_BARS = 12;

export function histogramChart({ title, bins }: Extract<Block, { type: "histogram" }>): Markup {
  const tallest = bins.reduce((most, { count }) => Math.max(most, count), 1);
  const told = bins.map(
    ({ from, to, count }) => `${roughly(from)} to ${roughly(to)}: ${formatCount(count)}`,
  );
  const width = 1 / bins.length;
  const bars = bins.map(({ count }, index) => {
    if (count === 0) return null;
    // One low score among thousands is what a reader looks for, so it stays visible.
    const height = Math.max(2, Math.round((count / tallest) * (FLOOR - TOP)));
    const labelled = bins.length <= LABELLED_BARS || count === tallest;
    const short = count < 10_000 ? count : `${Math.round(count / 1000)}k`;
    return html`<rect class="solid" x="${across((index + 0.05) * width)}" width="${across(0.9 * width)}" y="${FLOOR - height}" height="${height}" rx="2"><title>${told[index]}</title></rect>
      ${labelled && axisLabel((index + 0.5) * width, FLOOR - height - 5, String(short))}`;
  });
  const edges = [...bins.map(({ from }) => from), ...bins.slice(-1).map(({ to }) => to)];
  const mostTicks = edges.every((edge) => roughly(edge).length <= 3) ? 8 : 5;
  const stride = Math.ceil(bins.length / mostTicks);
  const ticks = edges.map(
    (edge, index) =>
      (index === bins.length || (index % stride === 0 && index + stride <= bins.length)) &&
      axisLabel(index / bins.length, FLOOR + 17, roughly(edge)),
  );
  return html`<svg width="100%" height="${FLOOR + 22}" role="img" aria-label="${title}. ${told.join("; ")}">
    ${bars}<line class="grid" x2="100%" y1="${FLOOR}" y2="${FLOOR}"/>${bins.length > 0 && ticks}
  </svg>`;
}
