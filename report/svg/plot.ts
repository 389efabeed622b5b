import { percent } from "../../core/text/format.ts";
import { plotTable, roughly } from "../cells.ts";
import type { Plot } from "../document.ts";
import { html, type Markup } from "../html/markup.ts";
import { across, axisLabel } from "./charts.ts";

const TOP = 34;
const HEIGHT = 160;
/** The second line is dashed too, for readers who cannot tell the colours apart. */
const STYLES = ["neutral", "unsure dashed"];

export function plotChart(title: string, plot: Plot): Markup {
  const { xLabel, xs, lines, marks = [] } = plot;
  const ends = [xs[0] ?? 0, xs.at(-1) ?? 0, ...marks.map(({ x }) => x)];
  const from = Math.min(...ends);
  const span = Math.max(...ends) - from || 1;
  const place = (x: number): number => (x - from) / span;
  const grid = [0, 0.5, 1].map((share) => {
    const y = TOP + (1 - share) * HEIGHT;
    return html`<line class="grid" x2="100%" y1="${y}" y2="${y}"/><text x="-8" y="${y + 4}" text-anchor="end">${percent(share)}</text>`;
  });
  const curves = lines.map(({ shares }, line) => {
    const points = xs.map(
      (x, at) => `${place(x).toFixed(4)},${(1 - (shares[at] as number)).toFixed(4)}`,
    );
    return html`<polyline class="curve ${STYLES[line]}" points="${points.join(" ")}"/>`;
  });
  const uprights = marks.map(({ x, label }, row) => {
    const y = 12 + (row % 2) * 15;
    const anchor = place(x) < 0.2 ? "start" : place(x) > 0.8 ? "end" : "middle";
    return html`<line class="least" x1="${across(place(x))}" x2="${across(place(x))}" y1="${y + 4}" y2="${TOP + HEIGHT}"/>
      <text x="${across(place(x))}" y="${y}" text-anchor="${anchor}">${label}</text>`;
  });
  const told = plotTable(plot).rows.map((row) => row.join(" ").replace(/[█░]+ /g, ""));
  return html`<div class="trend"><svg width="100%" height="${TOP + HEIGHT + 38}" role="img" aria-label="${title}. ${told.join("; ")}">
      ${grid}${uprights}
      <svg y="${TOP}" width="100%" height="${HEIGHT}" viewBox="0 0 1 1" preserveAspectRatio="none">${curves}</svg>
      ${[0, 0.25, 0.5, 0.75, 1].map((at) => axisLabel(at, TOP + HEIGHT + 17, roughly(from + at * span)))}
      ${axisLabel(0.5, TOP + HEIGHT + 35, xLabel)}
    </svg></div>
    <p class="row">${lines.map(({ label }, line) => html`<small class="key ${STYLES[line]}">${label}</small>`)}</p>`;
}
