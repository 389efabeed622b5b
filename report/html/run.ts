import { isSealed, type Reported } from "../../core/runs/reported.ts";
import { formatCount, plural } from "../../core/text/format.ts";
import type { Run } from "../../schemas/api.ts";
import type { Standing } from "../../schemas/common.ts";
import type { LogStep, RunHistory } from "../../schemas/lists.ts";
import type { Action, Provenance } from "../../schemas/receipts.ts";
import { formatTime } from "../cells.ts";
import { describeRun, LOG_KEY_ADVICE, verifyCommand } from "../run.ts";
import { across } from "../svg/charts.ts";
import { blocksHtml, type Paging } from "./blocks.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { buttons, card, heroHtml, pairs, recordHtml } from "./parts.ts";
import { type Link, linkHtml, type Page } from "./shell.ts";

/** What a served page has and a saved one lacks. */
export interface RunLinks {
  /** The run's own address, as a reader may pass it on. */
  self: string;
  paging: Paging;
  checker: string;
  runsWith(standing: Standing): string;
  compare: string | undefined;
  /** Ways to check the verdict. */
  proofs: readonly Link[];
}

const STEP_NAMES: Partial<Record<Action, string>> = {
  seal: "Plan sealed",
  evidence: "Evidence submitted",
  close: "Run closed",
  reveal: "Plan revealed",
  verdict: "Verdict signed",
  decide: "Decision",
};

function provenanceHtml(provenance: Provenance, isSeal: boolean): Markup {
  const { createdAt, codeSha, branch, modelVersions, seeds, inputsHash, priceTableHash } =
    provenance;
  const code = (text: string | null | undefined): Content => text && html`<code>${text}</code>`;
  const models = Object.entries(modelVersions).map(([name, version]) => `${name}: ${version}`);
  const rows: [string, Content][] = [
    ["Stated time", formatTime(createdAt)],
    ["Commit", code(codeSha) || (isSeal && html`<span class="absent">not stated</span>`)],
    ["Branch", branch],
    ["Models", models.join(", ")],
    ["Seeds", seeds?.join(", ")],
    ["Inputs", code(inputsHash)],
    ["Price table", code(priceTableHash)],
  ];
  return pairs(rows.filter(([, value]) => value));
}

function stepHtml({ index, action, key, keyLabel, provenance }: LogStep): Markup {
  const id = html`<code title="${key}">${key.slice(0, 8)}</code>`;
  const signer =
    action === "verdict"
      ? html`the log's key ${id}`
      : html`key ${id}${keyLabel && html` (<bdi>${keyLabel}</bdi>)`}`;
  return html`<li>
    <p><b>${STEP_NAMES[action] ?? action}</b> <span class="muted">entry ${formatCount(index)} · ${signer}</span></p>
    ${provenance && provenanceHtml(provenance, action === "seal")}
  </li>`;
}

function historyCard({ steps, stepsLeftOut }: RunHistory): Markup {
  const leftOut = plural(stepsLeftOut, "entry", "entries");
  return card(
    "Order and provenance",
    html`<p class="muted">Order in the project's log shows that the seal came first. Times, commits and models are what each signer stated.</p>
      <ol class="steps">${steps.map(stepHtml)}</ol>
      ${stepsLeftOut > 0 && html`<p class="muted">The list leaves out ${leftOut} in the middle. The log has them all.</p>`}`,
    "provenance",
  );
}

const verifyCard = (url: string, proofs: readonly Link[]): Markup =>
  card(
    "Verify it yourself",
    html`<p>This page is only the server's word. The command checks every signature and the order in the log, and computes the verdict again from the evidence.</p>
      <pre>${verifyCommand(url)}</pre>
      <p class="muted">${LOG_KEY_ADVICE}</p>
      ${proofs.length > 0 && html`<p class="row">${buttons(proofs)}</p>`}`,
    "verify",
  );

function progressCard({ answered, total, state }: Run): Markup {
  const why =
    state === "open"
      ? "Nothing about the plan or the scores is shown until the run closes, so that a runner cannot probe it."
      : "Only the sealer has the plan. Until it is revealed, this run counts as abandoned.";
  return card(
    "Progress",
    html`<svg width="100%" height="12" role="img" aria-label="${answered} of ${total} answered">
        <rect class="track" width="100%" height="12" rx="6"/>
        <rect class="solid" width="${across(total === 0 ? 0 : answered / total)}" height="12" rx="6"/>
      </svg>
      <p class="muted">${why}</p>`,
  );
}

export function runPage(run: Reported, history?: RunHistory, links?: RunLinks): Page {
  const { label, tone, headline, reasons, rule, caveats, blocks } = describeRun(run);
  const sealed = isSealed(run) ? run : undefined;
  const hero = heroHtml({
    label,
    tone,
    headline,
    reasons,
    about: sealed
      ? html`${linkHtml({ text: sealed.checker, href: links?.checker })} · ${run.kind} · sealed ${formatTime(sealed.sealedAt)}`
      : `${run.kind} · unsealed`,
    figure: run.outcome ? run.summary.figure : undefined,
    context: [
      history &&
        html`<p class="row"><small>This checker's runs:</small> ${recordHtml(history.record, links?.runsWith)}
          ${links?.compare && html`<small><a href="${links.compare}">Compare with the run before</a></small>`}</p>`,
      rule && html`<p class="muted">${rule}</p>`,
      caveats.length > 0 && caveats.map((text) => html`<p class="caveat unsure">${text}</p>`),
    ],
  });
  return {
    title: `${sealed?.checker ?? run.kind}: ${label}`,
    description: headline,
    trail: sealed && [{ text: sealed.project }, { text: sealed.run, href: sealed.url }],
    main: [
      hero,
      sealed && sealed.state !== "judged" && progressCard(sealed),
      blocksHtml(blocks, links?.paging),
      history && historyCard(history),
      sealed?.state === "judged" && verifyCard(links?.self ?? sealed.url, links?.proofs ?? []),
    ],
  };
}
