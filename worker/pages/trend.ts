import { percent, plural } from "../../core/text/format.ts";
import { formatTime, roughly } from "../../report/cells.ts";
import { html, type Markup } from "../../report/html/markup.ts";
import { card, figureInterval, isShare, markPath } from "../../report/html/parts.ts";
import { TONES } from "../../report/standing.ts";
import { across } from "../../report/svg/charts.ts";
import type { Summary } from "../../schemas/common.ts";
import type { ListedRun } from "../../schemas/lists.ts";
import type { Links } from "./links.ts";

type Figure = Summary["figure"];

export const RUNS_IN_TREND = 100;
/** With more, their marks would overlap. */
const MARKED_RUNS = 30;
const [TOP, BOTTOM] = [12, 192];
/** Runs with no figure to plot keep their place in a row under the axis, so that gaps show. */
const UNPLOTTED = BOTTOM + 26;

function rangeOf(figures: readonly Figure[]): [number, number] {
  const values = figures.flatMap(({ value, interval }) => [
    value as number,
    ...Object.values(interval ?? {}),
  ]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (low >= 0 && high <= 1) return [Math.min(Math.floor(low * 5) / 5, 0.8), 1];
  return low === high ? [low - 1, high + 1] : [low, high];
}

/** Runs, newest first, drawn from oldest to newest with a line for each branch. Null if fewer than two. */
export function trendCard(newestFirst: readonly ListedRun[], links: Links): Markup | null {
  const model = newestFirst.find(({ summary }) => typeof summary?.figure.value === "number")
    ?.summary?.figure;
  if (!model || newestFirst.length < 2) return null;
  const runs = newestFirst.toReversed();
  const figures = runs.map(({ summary }) => {
    const figure = summary?.figure;
    return figure?.label === model.label && figure.group === model.group && figure.value !== null
      ? figure
      : null;
  });
  const [low, high] = rangeOf(figures.filter((figure) => figure !== null));
  const x = (index: number): string => across((index + 0.5) / runs.length);
  const y = (value: number): string =>
    (BOTTOM - ((value - low) / (high - low)) * (BOTTOM - TOP)).toFixed(1);

  const grid = [0, 0.25, 0.5, 0.75, 1].map((share) => {
    const value = low + share * (high - low);
    return html`<line class="grid" x2="100%" y1="${y(value)}" y2="${y(value)}"/>
      <text x="-8" y="${y(value)}" dy="4" text-anchor="end">${isShare(model) ? percent(value) : roughly(value)}</text>`;
  });
  const lastOnBranch = new Map<string | null, number>();
  const joins = runs.map(({ branch }, index) => {
    const from = lastOnBranch.get(branch) ?? -1;
    lastOnBranch.set(branch, index);
    const [before, figure] = [figures[from], figures[index]];
    return (
      figure &&
      before &&
      html`<line class="join" x1="${x(from)}" x2="${x(index)}" y1="${y(before.value as number)}" y2="${y(figure.value as number)}"/>`
    );
  });
  const [onlyBranch] = lastOnBranch.keys();
  const where =
    lastOnBranch.size > 1
      ? ", with a line for each branch"
      : onlyBranch && html` on <bdi>${onlyBranch}</bdi>`;
  const points = runs.map(({ run, checker, standing, summary, branch, sealedAt }, index) => {
    const figure = figures[index];
    const interval = figure && figureInterval(figure);
    const told = [checker, branch, standing, summary?.figure.text, interval, formatTime(sealedAt)]
      .filter(Boolean)
      .join(", ");
    // The list under the chart has the same links, so the keyboard passes these by.
    return html`<a class="${TONES[standing]}" href="${links.run(run)}" tabindex="-1"><title>${told}</title>
      ${figure?.interval && html`<line class="whisker" opacity=".45" x1="${x(index)}" x2="${x(index)}" y1="${y(figure.interval.lower)}" y2="${y(figure.interval.upper)}"/>`}
      <svg x="${x(index)}" y="${figure ? y(figure.value as number) : UNPLOTTED}"><g class="point"><circle class="dot" r="8"/>${markPath(TONES[standing])}</g></svg>
    </a>`;
  });
  const unplotted = figures.filter((figure) => figure === null).length;
  const floor = (unplotted > 0 ? UNPLOTTED : BOTTOM) + 26;
  const day = (run: ListedRun | undefined): string | undefined => run?.sealedAt.slice(0, 10);
  return card(
    `Trend: ${model.label}`,
    html`<p class="muted">The last ${plural(runs.length, "run")}${where}, oldest first.${figures.some((figure) => figure?.interval) && " The upright lines are 95% intervals."}
        ${unplotted > 0 && ` Under the axis: ${plural(unplotted, "run")} with no figure that compares.`}</p>
      <div class="trend${runs.length > MARKED_RUNS && " dense"}"><svg width="100%" height="${floor + 4}" aria-hidden="true">
        ${grid}${joins}${points}
        <text y="${floor}">${day(runs[0])}</text><text x="100%" y="${floor}" text-anchor="end">${day(runs.at(-1))}</text>
      </svg></div>`,
  );
}
