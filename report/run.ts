import { KINDS } from "../core/kinds/index.ts";
import { isWithdrawal } from "../core/runs/decisions.ts";
import { isSealed, type Reported, standingOf } from "../core/runs/reported.ts";
import { plural, quote } from "../core/text/format.ts";
import type { LoggedDecision } from "../schemas/api.ts";
import type { Standing } from "../schemas/common.ts";
import { formatTime } from "./cells.ts";
import type { Block, Tone } from "./document.ts";
import { REPORTS } from "./kinds/index.ts";
import { headlineFor, standingLabel, TONES } from "./standing.ts";

/** All that is said of a run in any medium, as plain text. */
export interface RunReport {
  standing: Standing;
  /** The standing in a word or two. */
  label: string;
  tone: Tone;
  headline: string;
  reasons: readonly string[];
  rule: string | null;
  /** What weakens the verdict, whatever its kind. */
  caveats: string[];
  blocks: Block[];
}

function labelOf(run: Reported, standing: Standing): string {
  if (standing !== "unfinished") return standingLabel(standing, run.outcome);
  return isSealed(run) && run.state === "closed" ? "not revealed" : "open";
}

function caveatsOf(run: Reported): string[] {
  if (!isSealed(run)) return ["Unsealed: nothing shows that the plan came before the evidence."];
  const reusedIn = run.state === "judged" ? run.reusedIn : null;
  return [
    run.selfSubmitted &&
      "One key both sealed the plan and submitted the evidence, so the runner could have known the plan.",
    reusedIn &&
      `${plural(reusedIn, "earlier run")} used some of the same plant ids, so the checker may have seen these plants before.`,
  ].filter((caveat) => typeof caveat === "string");
}

function decisionBlocks(decisions: readonly LoggedDecision[]): Block[] {
  if (decisions.length === 0) return [];
  const rows = decisions.map(({ decision: { type, ...details }, key, at }) => [
    type,
    Object.entries(details).map(
      ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
    ),
    key.slice(0, 8),
    formatTime(at),
  ]);
  const note =
    "A decision is signed and logged. It stands beside the verdict and never rewrites it.";
  const columns = ["Decision", "Details", "Key", "Stated time"];
  return [{ type: "table", id: "decisions", title: "Decisions", note, columns, rows }];
}

export function describeRun(run: Reported): RunReport {
  const standing = standingOf(run);
  const decisions = isSealed(run) ? run.decisions : [];
  const withdrawal = decisions.find(({ decision }) => isWithdrawal(decision))?.decision;
  const { waiting, lostBaseline } = isSealed(run) ? run : {};
  const endsWait = ({ decision }: LoggedDecision) =>
    KINDS[run.kind].decisions?.endsWait(decision, run.result);
  const isWaiting = waiting ?? !(withdrawal || decisions.some(endsWait));
  const waitsFor = run.outcome && isWaiting ? run.summary.waitsFor : null;
  const warnings = [
    withdrawal && `This run was withdrawn: ${quote(String(withdrawal.reason), 1000)}`,
    lostBaseline && `This run rests on ${lostBaseline}, which has been withdrawn or erased.`,
    waitsFor && `Waits for a person: ${waitsFor}`,
  ].flatMap((text): Block[] => (text ? [{ type: "warning", text }] : []));
  const shared = {
    standing,
    label: labelOf(run, standing),
    tone: TONES[standing],
    caveats: caveatsOf(run),
  };
  if (run.outcome === null) {
    const headline = `No verdict${withdrawal ? "" : " yet"}. ${run.reasons.join(" ")}`;
    const blocks = [...warnings, ...decisionBlocks(decisions)];
    return { ...shared, headline, reasons: [], rule: null, blocks };
  }
  const { outcome, reasons, result, summary } = run;
  const own = result === null ? [] : REPORTS[run.kind].report({ outcome, reasons, result });
  return {
    ...shared,
    headline: headlineFor(standing, summary),
    reasons: reasons.filter((reason) => !summary.headline.includes(reason)),
    rule: summary.rule,
    blocks: [...warnings, ...own, ...decisionBlocks(decisions)],
  };
}

/** Safe to paste into a shell, even when a proxy lets a visitor choose the address. */
export const verifyCommand = (url: string): string =>
  `catchproof verify ${/^[\w:/.%@+-]+$/.test(url) ? url : `'${url.replaceAll("'", "%27")}'`} --log-key LOG_KEY`;

export const LOG_KEY_ADVICE =
  "Get LOG_KEY from the project's owner, or from catchproof.json in their repository. Never take it from this report or its server: whoever forged one could forge the other.";
