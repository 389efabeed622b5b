import { isWithdrawal } from "../core/runs/decisions.ts";
import { isSealed, type Reported, standingOf } from "../core/runs/reported.ts";
import { plural, quote } from "../core/text/format.ts";
import type { Standing } from "../schemas/common.ts";
import type { RunHistory } from "../schemas/lists.ts";
import { formatTime } from "./cells.ts";
import type { Block, Tone } from "./document.ts";
import type { Present } from "./kinds/adaptation-now.ts";
import { REPORTS } from "./kinds/index.ts";
import { shellWord } from "./shell.ts";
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
  /** The decisions since the verdict, and what a person should do next. */
  present: Present;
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

/** Holds blocks that stand in for a large run's result. It is a symbol, so that no JSON can bring any. */
export const STORED_BLOCKS = Symbol("stored blocks");

/** The kind's own section of the report. */
export function ownBlocks(run: Reported & { [STORED_BLOCKS]?: Block[] }): Block[] {
  const { kind, outcome, reasons, result } = run;
  if (run[STORED_BLOCKS]) return [...(REPORTS[kind].published?.(run) ?? []), ...run[STORED_BLOCKS]];
  return outcome === null || result === null
    ? []
    : REPORTS[kind].report({ outcome, reasons, result }, run);
}

export function describeRun(run: Reported, baseline?: RunHistory["baseline"]): RunReport {
  const standing = standingOf(run);
  const decisions = isSealed(run) ? run.decisions : [];
  const withdrawal = decisions.find(({ decision }) => isWithdrawal(decision));
  const { lostBaseline } = isSealed(run) ? run : {};
  const isCurrent = isSealed(run) && run.outcome !== null && !withdrawal;
  const present = (isCurrent && REPORTS[run.kind].now?.(run, baseline)) || { notes: [] };
  const warnings = [
    withdrawal &&
      `This run was withdrawn: ${quote(String(withdrawal.decision.reason), 1000)} (by key ${withdrawal.key.slice(0, 8)} on ${formatTime(withdrawal.at)})`,
    lostBaseline && `This run rests on ${lostBaseline}, which has been withdrawn or erased.`,
  ].flatMap((text): Block[] => (text ? [{ type: "warning", text }] : []));
  const shared = {
    standing,
    label: labelOf(run, standing),
    tone: TONES[standing],
    caveats: caveatsOf(run),
    present,
  };
  if (run.outcome === null) {
    const headline = `No verdict${withdrawal ? "" : " yet"}. ${run.reasons.join(" ")}`;
    return { ...shared, headline, reasons: [], rule: null, blocks: warnings };
  }
  const { outcome, reasons, summary } = run;
  const own = ownBlocks(run);
  return {
    ...shared,
    headline: present.headline ?? headlineFor(standing, summary),
    reasons:
      present.headline && outcome === "inconclusive"
        ? []
        : reasons.filter((reason) => !summary.headline.includes(reason)),
    rule: summary.rule,
    blocks: [...warnings, ...own],
  };
}

/** Safe to paste into a shell, even when a proxy lets a visitor choose the address. */
export const verifyCommand = (url: string): string =>
  `catchproof verify ${shellWord(url.replaceAll("'", "%27"))} --log-key LOG_KEY`;

/** A run's link with the log's key in its fragment, which a browser never sends to the server. */
export const linkWithKey = (url: string, logKey?: string): string =>
  logKey ? `${url}#key=${logKey}` : url;

export const LOG_KEY_ADVICE =
  "Get LOG_KEY from the project's owner, or from catchproof.json in their repository. Never take it from this report or its server: whoever forged one could forge the other.";
