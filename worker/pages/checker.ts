import { toBase64, utf8 } from "../../core/crypto/bytes.ts";
import { CatchproofError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import { formatTime } from "../../report/cells.ts";
import { html, type Markup } from "../../report/html/markup.ts";
import { card, heroHtml, recordHtml } from "../../report/html/parts.ts";
import { baselineHtml } from "../../report/html/run.ts";
import { markdownLink } from "../../report/markdown.ts";
import { shellWord } from "../../report/shell.ts";
import { describeRecord } from "../../report/standing.ts";
import { atLeast, checkerBadge, toneOfChecker } from "../../report/svg/badge.ts";
import { ALL_BRANCHES, type CheckerStatus, type LatestQuery } from "../../schemas/lists.ts";
import { respond } from "../http/respond.ts";
import type { RouteRequest } from "../http/route.ts";
import { type Form, Links } from "./links.ts";
import { listRuns, readBaseline, readChecker } from "./queries.ts";
import { figureOf, filterOf, headlineOf, runListCard } from "./run-list.ts";
import { send, sendPage } from "./send.ts";
import { RUNS_IN_TREND, trendCard } from "./trend.ts";

export const describeNewer = ({ latest, newer }: CheckerStatus): string | null =>
  latest && newer > 0
    ? `${atLeast(newer)} ${newer === 1 ? "run" : "runs"} sealed since then ${newer === 1 ? "has" : "have"} no verdict.`
    : null;

/** A README's reader has no token, so a private project's badge needs a link of its own. */
function badgeHelp({ checker }: CheckerStatus): Markup {
  return html`<p class="muted">This project is private, so its badge needs a shared link. This command prints one:</p>
    <pre>catchproof share badge ${shellWord(checker)}</pre>`;
}

function badgeCard(
  status: CheckerStatus,
  links: Links,
  scope: LatestQuery,
  isPublic: boolean,
): Markup {
  const image = `!${markdownLink("Catchproof", links.checker(status.checker, "svg", scope))}`;
  const snippet = markdownLink("IMAGE", links.checker(status.checker, undefined, scope)).replace(
    "IMAGE",
    () => image,
  );
  return card(
    "Badge and link",
    html`<p><img alt="The checker's badge" height="20" src="data:image/svg+xml;base64,${toBase64(utf8(checkerBadge(status)))}"></p>
      ${isPublic ? html`<pre>${snippet}</pre>` : badgeHelp(status)}
      <p class="muted">This address always leads to the latest verdict:</p>
      <pre>${links.latest(status.checker, scope)}</pre>`,
  );
}

function redirectToLatest(
  request: RouteRequest,
  { checker, latest }: CheckerStatus,
  form: Form,
): Response {
  if (!latest)
    throw new CatchproofError(
      "not_found",
      `The checker ${quote(checker)} has no such verdict yet.`,
    );
  return respond(request, "", {
    status: 302,
    headers: { location: new Links(request).run(latest.run, form) },
  });
}

export async function serveLatest(
  request: RouteRequest,
  name: string,
  form: Form,
): Promise<Response> {
  const status = await readChecker(request, name, filterOf(request, { checker: name }));
  if (form === "svg") return send(request, form, checkerBadge(status), "settled");
  return redirectToLatest(request, status, form);
}

export async function serveChecker(
  request: RouteRequest,
  name: string,
  form: Form,
): Promise<Response> {
  if (form !== "html" && form !== "json") return serveLatest(request, name, form);
  const filter = filterOf(request, { checker: name });
  // A page that lists every branch still leads with the default one. Its form sends an empty field.
  const listsAll =
    form === "html" && (filter.branch === ALL_BRANCHES || request.c.req.query("branch") === "");
  const scope = { kind: filter.kind, branch: listsAll ? undefined : filter.branch };
  const status = await readChecker(request, name, scope);
  if (form === "json") return send(request, form, JSON.stringify(status), "never");

  const branch = status.branch ?? ALL_BRANCHES;
  const listed = { ...filter, branch: listsAll ? ALL_BRANCHES : branch };
  const { latest, branchRecord } = status;
  const [list, trend, baseline] = await Promise.all([
    listRuns(request, listed),
    listRuns(request, {
      checker: name,
      branch: listed.branch,
      kind: latest?.kind,
      order: "newest",
      limit: RUNS_IN_TREND,
    }),
    readBaseline(request, latest),
  ]);
  const links = new Links(request);
  const here = (parameters = {}): string =>
    links.checker(name, undefined, { ...parameters, checker: undefined });
  const where = status.branch && html` on <bdi>${status.branch}</bdi>`;
  const newer = describeNewer(status);
  const headline = latest ? headlineOf(latest) : "This checker has no verdict yet.";
  const hero = heroHtml({
    label: latest?.standing ?? "no verdict",
    tone: toneOfChecker(status),
    about: latest
      ? html`<a href="${links.run(latest.run)}">Latest verdict${where}</a> · <bdi>${latest.checker}</bdi> · sealed ${formatTime(latest.sealedAt)}`
      : html`<bdi>${name}</bdi>${where}`,
    headline,
    figure: figureOf(latest),
    context: [
      latest?.waiting &&
        html`<p><b>Waits for a person.</b> <a href="${links.run(latest.run)}">See what to run</a>.</p>`,
      baseline && baselineHtml(baseline, links.run(baseline)),
      html`<p class="row"><small>${where ? html`Runs${where}` : "All its runs"}:</small> ${recordHtml(branchRecord, (outcome) => `${here({ ...scope, branch, outcome })}#runs`)}</p>`,
      where &&
        html`<p><small><a href="${here({ ...scope, branch: ALL_BRANCHES })}">On all branches</a>: ${describeRecord(status.record)}.</small></p>`,
      latest?.summary && html`<p class="muted">${latest.summary.rule}</p>`,
      newer && html`<p class="caveat unsure">${newer}</p>`,
    ],
  });
  return sendPage(
    request,
    {
      title: name,
      description: headline,
      trail: links.trail(name),
      footer: [{ text: "JSON", href: links.checker(name, "json", scope) }],
      main: [
        hero,
        trendCard(trend.runs, links),
        runListCard(list, listed, links, here, false),
        badgeCard(status, links, scope, request.project.visibility === "public"),
      ],
    },
    "never",
  );
}
