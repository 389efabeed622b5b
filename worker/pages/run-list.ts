import { validate } from "../../core/json/validate.ts";
import { formatCount } from "../../core/text/format.ts";
import { describeOrigin } from "../../report/cells.ts";
import { type Content, html, type Markup } from "../../report/html/markup.ts";
import { buttons, card, figureHtml, pill } from "../../report/html/parts.ts";
import { linkHtml } from "../../report/html/shell.ts";
import { headlineFor, TONES } from "../../report/standing.ts";
import { KindName, type Summary } from "../../schemas/common.ts";
import {
  ALL_BRANCHES,
  FiledStanding,
  type ListedRun,
  type RunList,
  RunQuery,
} from "../../schemas/lists.ts";
import type { RouteRequest } from "../http/route.ts";
import type { Links } from "./links.ts";

/** A form sends its empty fields too, and they filter nothing. */
export function filterOf({ c }: RouteRequest, fixed: Partial<RunQuery> = {}): RunQuery {
  const given = Object.entries(c.req.query()).filter(([, value]) => value !== "");
  return validate(RunQuery, { ...Object.fromEntries(given), ...fixed }, "query", "invalid_request");
}

export function headlineOf({ standing, summary, waiting, answered, total }: ListedRun): string {
  if (!summary) return `No verdict: ${formatCount(answered)} of ${formatCount(total)} answered.`;
  if (summary.waitsFor && !waiting && standing === "inconclusive")
    return "Settled: this run, or another, has since been accepted as the baseline.";
  return headlineFor(standing, summary);
}

/** As on a badge, a verdict that was taken back shows no figure. */
export const figureOf = (run: ListedRun | null): Summary["figure"] | undefined =>
  run?.standing === "withdrawn" || run?.standing === "erased" ? undefined : run?.summary?.figure;

type Here = (parameters?: Partial<RunQuery>) => string;

function runItem(run: ListedRun, links: Links, here: Here, ranked: boolean): Markup {
  const { standing, summary, branch, codeSha, sealedAt } = run;
  const about = [
    run.kind,
    ranked && run.kind === "campaign" && `design ${summary?.figure.group}`,
    branch && linkHtml({ text: branch, href: `${here({ branch })}#runs` }),
    ...describeOrigin({ codeSha, sealedAt }),
  ].filter(Boolean);
  return html`<li class="${TONES[standing]}">
    <p>${pill(standing, TONES[standing])}</p>
    <div class="stack">
      <p><a class="name" href="${links.run(run.run)}"><bdi>${run.checker}</bdi></a>${run.waiting && html` <span class="chip unsure">waits for a person</span>`}</p>
      <p>${headlineOf(run)}</p>
      <small>${about.map((part, index) => [index > 0 && " · ", part])}</small>
    </div>
    ${figureHtml(figureOf(run))}
  </li>`;
}

function filterForm(filter: RunQuery, action: string, anyChecker: boolean): Markup {
  const select = (label: string, name: "kind" | "outcome", choices: readonly string[]): Markup =>
    html`<label>${label}<select name="${name}"><option value="">any</option>
      ${choices.map((choice) => html`<option${choice === filter[name] && " selected"}>${choice}</option>`)}
    </select></label>`;
  const input = (label: string, name: "checker" | "branch"): Markup =>
    html`<label>${label}<input name="${name}" value="${filter[name] === ALL_BRANCHES ? "" : filter[name]}" maxlength="200" placeholder="any"></label>`;
  // A form drops the query of its action, so that is sent again as fields.
  const kept = [...new URL(action).searchParams].map(
    ([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`,
  );
  return html`<form class="row" action="${action}#runs" aria-label="Filter runs">
    ${kept}${select("Kind", "kind", KindName.options)}${select("Outcome", "outcome", FiledStanding.options)}
    ${anyChecker && input("Checker", "checker")}${input("Branch", "branch")}
    <label class="tick"><input type="checkbox" name="waiting" value="true"${filter.waiting && " checked"}>Waits for a person</label>
    <button>Filter</button>
  </form>`;
}

/** The runs of a project or of one checker. `here` gives this page's address with other filters. */
export function runListCard(
  { runs, next }: RunList,
  filter: RunQuery,
  links: Links,
  here: Here,
  anyChecker: boolean,
): Markup {
  const ranked = filter.order === "figure";
  const turn = (text: string, change: Partial<RunQuery>) => ({
    text,
    href: `${here({ ...filter, cursor: undefined, ...change })}#runs`,
  });
  const turns = [
    ranked && turn("Newest first", { order: "newest" }),
    !ranked &&
      runs.some(({ kind, summary }) => kind === filter.kind && summary?.figure.group) &&
      turn("Highest figure first", { order: "figure" }),
    filter.cursor !== undefined && turn("First page", {}),
    next !== null && turn("Next page", { cursor: next }),
  ].filter((link) => link !== false);
  const list: Content =
    runs.length > 0
      ? html`<ol class="list">${runs.map((run) => runItem(run, links, here, ranked))}</ol>`
      : html`<p class="muted">No run matches. <a href="${here({ branch: ALL_BRANCHES })}#runs">Show all runs</a>.</p>`;
  return card(
    ranked ? "Runs by figure, within groups that compare" : "Runs",
    [
      filterForm(filter, here(), anyChecker),
      list,
      turns.length > 0 && html`<nav class="row" aria-label="Pages of runs">${buttons(turns)}</nav>`,
    ],
    "runs",
  );
}
