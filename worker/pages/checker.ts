import { toBase64, utf8 } from "../../core/crypto/bytes.ts";
import { CatchproofError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import { formatTime } from "../../report/cells.ts";
import { html, type Markup } from "../../report/html/markup.ts";
import { card, heroHtml, recordHtml } from "../../report/html/parts.ts";
import { markdownLink } from "../../report/markdown.ts";
import { atLeast, checkerBadge, toneOfChecker } from "../../report/svg/badge.ts";
import type { CheckerStatus, LatestQuery } from "../../schemas/lists.ts";
import { respond } from "../http/respond.ts";
import type { RouteRequest } from "../http/route.ts";
import { type Form, Links } from "./links.ts";
import { listRuns, readChecker } from "./queries.ts";
import { filterOf, headlineOf, runListCard } from "./run-list.ts";
import { send, sendPage } from "./send.ts";
import { trendCard } from "./trend.ts";

export const describeNewer = ({ latest, newer }: CheckerStatus): string | null =>
  latest && newer > 0
    ? `${atLeast(newer)} ${newer === 1 ? "run" : "runs"} sealed since then ${newer === 1 ? "has" : "have"} no verdict.`
    : null;

function badgeCard(status: CheckerStatus, links: Links, scope: LatestQuery): Markup {
  const image = `!${markdownLink("Catchproof", links.checker(status.checker, "svg", scope))}`;
  const snippet = markdownLink("IMAGE", links.checker(status.checker, undefined, scope)).replace(
    "IMAGE",
    () => image,
  );
  return card(
    "Badge and link",
    html`<p><img alt="The checker's badge" height="20" src="data:image/svg+xml;base64,${toBase64(utf8(checkerBadge(status)))}"></p>
      <pre>${snippet}</pre>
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
  if (form === "svg") return send(request, form, checkerBadge(status), "brief");
  return redirectToLatest(request, status, form);
}

export async function serveChecker(
  request: RouteRequest,
  name: string,
  form: Form,
): Promise<Response> {
  if (form !== "html" && form !== "json") return serveLatest(request, name, form);
  const filter = filterOf(request, { checker: name });
  const scope = { kind: filter.kind, branch: filter.branch };
  const status = await readChecker(request, name, scope);
  if (form === "json") return send(request, form, JSON.stringify(status), "never");

  const list = await listRuns(request, filter);
  const links = new Links(request);
  const here = (parameters = {}): string =>
    links.checker(name, undefined, { ...parameters, checker: undefined });
  const { latest, record } = status;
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
    figure: latest?.summary?.figure,
    context: [
      html`<p class="row"><small>All its runs:</small> ${recordHtml(record, (outcome) => `${here({ outcome })}#runs`)}</p>`,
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
        filter.order === "newest" && trendCard(list.runs, links),
        runListCard(list, filter, links, here, false),
        badgeCard(status, links, scope),
      ],
    },
    "never",
  );
}
