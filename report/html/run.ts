import { isSealed, type Reported } from "../../core/runs/reported.ts";
import { formatCount, plural } from "../../core/text/format.ts";
import type { Run } from "../../schemas/api.ts";
import type { Standing } from "../../schemas/common.ts";
import { branchOf, type Job } from "../../schemas/keyless.ts";
import type { LogStep, RunHistory } from "../../schemas/lists.ts";
import type { Action, Provenance } from "../../schemas/receipts.ts";
import { describeOrigin, formatTime } from "../cells.ts";
import type { Present } from "../kinds/adaptation-now.ts";
import { describeDrift, describeSource } from "../provenance.ts";
import { describeRun, LOG_KEY_ADVICE, verifyCommand } from "../run.ts";
import { across } from "../svg/charts.ts";
import { blocksHtml, type Paging } from "./blocks.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { buttons, card, heroHtml, pairs, recordHtml } from "./parts.ts";
import { linkHtml, type Page } from "./shell.ts";

/** What a served page has and a saved one lacks. */
export interface RunLinks {
  /** The run's own address, as a reader may pass it on. */
  self: string;
  paging: Paging;
  bundle: string;
  /** The rest lead to other pages of the project, which a shared link does not open. */
  project?: {
    checker: string;
    branch: string | undefined;
    runsWith(standing: Standing): string;
    compare: string | undefined;
    run(id: string): string;
  };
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

function historyCard({ steps, stepsLeftOut }: RunHistory, job?: Job | null): Markup {
  const leftOut = plural(stepsLeftOut, "entry", "entries");
  const originsOf = (wanted: Action): Provenance[] =>
    steps.flatMap(({ action, provenance }) => (action === wanted && provenance) || []);
  const drift = describeDrift(originsOf("seal")[0] ?? {}, originsOf("evidence"));
  return card(
    "Order and provenance",
    html`<p>${describeSource(job)}</p>
      ${drift && html`<p><b>${drift}</b></p>`}
      <p class="muted">Order in the project's log shows that the seal came first. Below, times, commits and models are what each signer stated.</p>
      <ol class="steps">${steps.map(stepHtml)}</ol>
      ${stepsLeftOut > 0 && html`<p class="muted">The list leaves out ${leftOut} in the middle. The log has them all.</p>`}`,
    "provenance",
  );
}

/** A form with no action keeps the address's fragment, and with it the key, which a link cannot. */
const VERIFY_BUTTON = html`<form><button name="verify" value="true">Verify in your browser</button></form>`;

const verifyCard = (url: string, bundle?: string): Markup =>
  card(
    "Verify it yourself",
    html`<p>This page is only the server's word. The command checks every signature and the order in the log, and computes the verdict again from the evidence.</p>
      <pre>${verifyCommand(url)}</pre>
      <p class="muted">${LOG_KEY_ADVICE}</p>
      ${bundle && html`<p class="row">${buttons([{ text: "Download the bundle", href: bundle }])}</p>`}`,
    "verify",
  );

function progressCard({ run, answered, total, state }: Run): Markup {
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
      <p class="muted">${why}</p>
      <p>Its sealer can end it as it stands, and get a verdict:</p>
      <pre>catchproof close ${run}</pre>`,
  );
}

export const baselineHtml = (run: string, href?: string): Markup =>
  html`<p>The test's baseline is now ${linkHtml({ text: run, href })}.</p>`;

function presentHtml({ notes, next }: Present, baseline: Content): Content[] {
  const todo =
    next && html`<p><b>Waits for a person.</b> ${next.text}</p><pre>${next.command}</pre>`;
  return [notes.map((note) => html`<p>${note}</p>`), todo, baseline].flat().filter(Boolean);
}

export function runPage(run: Reported, history?: RunHistory, links?: RunLinks): Page {
  const { standing, label, tone, headline, reasons, rule, caveats, present, blocks } = describeRun(
    run,
    history?.baseline,
  );
  const project = links?.project;
  const sealed = isSealed(run) ? run : undefined;
  const { branch, codeSha } = sealed?.job
    ? { branch: branchOf(sealed.job), codeSha: sealed.job.commit }
    : (sealed?.provenance ?? {});
  const baseline = history?.baseline?.run === sealed?.run ? undefined : history?.baseline?.run;
  const hero = heroHtml({
    label,
    tone,
    headline,
    reasons,
    about: sealed
      ? [
          linkHtml({ text: sealed.checker, href: project?.checker }),
          ` · ${run.kind}`,
          branch && [" · ", linkHtml({ text: branch, href: project?.branch })],
          describeOrigin({ codeSha, sealedAt: sealed.sealedAt }).map((part) => ` · ${part}`),
        ]
      : `${run.kind} · unsealed`,
    figure: run.outcome ? run.summary.figure : undefined,
    context: [
      ...presentHtml(present, baseline && baselineHtml(baseline, project?.run(baseline))),
      history &&
        html`<p class="row"><small>This checker's runs${branch && ", on all branches"}:</small> ${recordHtml(history.record, project?.runsWith)}</p>`,
      rule && html`<p class="muted">${rule}</p>`,
      caveats.length > 0 && caveats.map((text) => html`<p class="caveat unsure">${text}</p>`),
      links &&
        sealed?.state === "judged" &&
        html`<div class="row">${VERIFY_BUTTON}${project?.compare && buttons([{ text: "Compare with the run before", href: project.compare }])}</div>`,
    ],
  });
  return {
    title: `${sealed?.checker ?? run.kind}: ${label}`,
    description: headline,
    trail: sealed && [{ text: sealed.project }, { text: sealed.run, href: sealed.url }],
    main: [
      hero,
      sealed && standing === "unfinished" && progressCard(sealed),
      blocksHtml(blocks, links?.paging),
      history && historyCard(history, sealed?.job),
      sealed?.state === "judged" && verifyCard(links?.self ?? sealed.url, links?.bundle),
    ],
  };
}
