import { LAPSES } from "../../../core/runs/standing.ts";
import type { Tone } from "../../../report/document.ts";
import { html, type Markup } from "../../../report/html/markup.ts";
import { card, heroHtml, pill } from "../../../report/html/parts.ts";
import { standingLabel, TONES } from "../../../report/standing.ts";
import { refusalOf } from "../../../report/verification.ts";
import type { Check, Verification } from "../../../schemas/bundle.ts";

const CHECK_TONES: Record<Check["status"], Tone> = {
  passed: "good",
  failed: "bad",
  skipped: "unsure",
};

export const WORKING = html`<p class="muted">Checking…</p>`.source;

const refusal = (headline: string, reasons: string[], isMishap: boolean): Markup =>
  heroHtml({
    label: "not verified",
    tone: isMishap ? "unsure" : "bad",
    about: "",
    headline,
    reasons,
    level: 2,
  });

export const refusalHtml = (reason: string): string =>
  refusal("Nothing was checked.", [reason], true).source;

const KEY_FROM_LINK =
  "The key came from the link that you followed, so this rests on the word of whoever gave you that link. To be sure, compare it with logKey in the project's catchproof.json.";

/** A sound proof of a failure is no pass, so the colour and the label are the verdict's. */
function answerHtml(verification: Verification, keyFromLink: boolean): Markup {
  const { valid, verdict, checks, caveats } = verification;
  if (!valid || !verdict) {
    const { headline, isMishap } = refusalOf(verification);
    const failed = checks.filter(({ status }) => status === "failed");
    return refusal(
      headline,
      failed.map(({ detail }) => detail),
      isMishap,
    );
  }
  const { outcome, standing, summary } = verdict;
  return heroHtml({
    label: standingLabel(standing, outcome),
    tone: TONES[standing],
    about: html`<bdi>${verdict.checker}</bdi> · ${verdict.kind} · <code>${verdict.run}</code>`,
    headline:
      standing === outcome
        ? `The proof holds, and its verdict is “${outcome}”.`
        : `The proof holds, but its verdict does not stand. ${LAPSES[standing]}`,
    reasons: [summary.headline],
    figure: summary.figure,
    context: [
      keyFromLink && html`<p class="caveat unsure">${KEY_FROM_LINK}</p>`,
      html`<p class="muted">${summary.rule}</p>`,
      caveats.map((text) => html`<p class="caveat unsure">${text}</p>`),
    ],
    level: 2,
  });
}

export function verificationHtml(verification: Verification, keyFromLink: boolean): string {
  const checks = verification.checks.map(
    ({ name, status, detail }) =>
      html`<li><p>${pill(status === "passed" ? "holds" : status, CHECK_TONES[status])}</p><p><b>${name}</b> <small>${detail}</small></p></li>`,
  );
  // After a slip, a list of skipped checks would only push the form out of sight.
  const list =
    !refusalOf(verification).isMishap &&
    card("Checks", html`<ol class="list tight">${checks}</ol>`);
  return html`${answerHtml(verification, keyFromLink)}${list}`.source;
}
