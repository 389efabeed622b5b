import { isSealed, type Reported, standingOf } from "../../core/runs/reported.ts";
import { LAPSES } from "../../core/runs/standing.ts";
import { visible } from "../../core/text/visible.ts";
import type { Standing, Summary } from "../../schemas/common.ts";
import type { CheckerStatus } from "../../schemas/lists.ts";
import { shorten } from "../cells.ts";
import type { Tone } from "../document.ts";
import { html } from "../html/markup.ts";
import { describeRecord, TONES } from "../standing.ts";

interface Badge {
  label: string;
  message: string;
  tone: Tone;
  detail?: string;
}

const COLOURS: Record<Tone, string> = {
  good: "#1a7f37",
  bad: "#cf222e",
  unsure: "#9a6700",
  neutral: "#2b5fd9",
};

export const UNFINISHED_COUNTED = 100;

/** Near enough to Verdana at 11px; `textLength` makes up the difference in any font. */
function widthOf(text: string): number {
  let width = 0;
  for (const char of text) {
    if (" .,:;/|!'()fijlrtI".includes(char)) width += 4;
    else width += "mwMW@%".includes(char) || char > "\u2e7f" ? 10.5 : 6.9;
  }
  return Math.ceil(width);
}

function badgeSvg({ label, message, tone, detail }: Badge): string {
  const [name, value] = [label, message].map((text) => shorten(visible(text), 60)) as [
    string,
    string,
  ];
  const [left, right] = [widthOf(name) + 12, widthOf(value) + 12];
  const title = `${name}: ${value}${detail ? `. ${detail}` : ""}`;
  return html`<svg xmlns="http://www.w3.org/2000/svg" width="${left + right}" height="20" role="img" aria-label="${title}">
    <title>${title}</title>
    <clipPath id="round"><rect width="${left + right}" height="20" rx="3"/></clipPath>
    <g clip-path="url(#round)">
      <rect width="${left}" height="20" fill="#4b5563"/>
      <rect x="${left}" width="${right}" height="20" fill="${COLOURS[tone]}"/>
    </g>
    <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
      <text x="6" y="14" textLength="${left - 12}">${name}</text>
      <text x="${left + 6}" y="14" textLength="${right - 12}">${value}</text>
    </g>
  </svg>`.source;
}

/** A verdict that no longer counts shows no figure. */
function badgeOf(standing: Standing, summary: Summary | null): Badge {
  const shown =
    summary && (standing === "partial" || !LAPSES[standing]) ? `${summary.figure.text} · ` : "";
  const label = summary?.figure.label ?? "catchproof";
  return { label, message: shown + standing, tone: TONES[standing] };
}

export function runBadge(run: Reported): string {
  const badge = badgeOf(standingOf(run), run.outcome ? run.summary : null);
  return badgeSvg(isSealed(run) ? badge : { ...badge, message: `${badge.message}, unsealed` });
}

/** A pass that later runs have left behind without a verdict is no longer shown as one. */
export const toneOfChecker = ({ latest, newer }: CheckerStatus): Tone =>
  latest && (newer === 0 || latest.standing === "failed") ? TONES[latest.standing] : "unsure";

export const atLeast = (count: number): string =>
  `${count}${count >= UNFINISHED_COUNTED ? "+" : ""}`;

export function checkerBadge(status: CheckerStatus): string {
  const { latest, unfinished, record } = status;
  const { label, message } = latest
    ? badgeOf(latest.standing, latest.summary)
    : { label: "catchproof", message: "no verdict" };
  // Among all branches, the last verdict speaks only for its own.
  const place = !status.branch && latest?.branch ? ` on ${latest.branch}` : "";
  // A long message is cut, so the branch comes last.
  const rest =
    unfinished > 0 ? `, ${atLeast(unfinished)} unfinished${place && `; last${place}`}` : place;
  return badgeSvg({
    label,
    message: message + rest,
    tone: toneOfChecker(status),
    detail: `${status.branch ? `On ${visible(status.branch)}. ` : ""}All runs: ${describeRecord(record)}.`,
  });
}
