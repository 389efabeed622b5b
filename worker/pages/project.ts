import { html, type Markup } from "../../report/html/markup.ts";
import { buttons, card, figureHtml, pill, recordHtml } from "../../report/html/parts.ts";
import { toneOfChecker } from "../../report/svg/badge.ts";
import { type CheckerList, type CheckerStatus, PAGE_SIZE } from "../../schemas/lists.ts";
import type { RouteRequest } from "../http/route.ts";
import { describeNewer } from "./checker.ts";
import { Links } from "./links.ts";
import { listCheckers, listRuns } from "./queries.ts";
import { figureOf, filterOf, runListCard } from "./run-list.ts";
import { sendPage } from "./send.ts";

function checkerItem(status: CheckerStatus, links: Links): Markup {
  const { checker, latest, branch, branchRecord } = status;
  const tone = toneOfChecker(status);
  const newer = describeNewer(status);
  return html`<li class="${tone}">
    <p>${pill(latest?.standing ?? "no verdict", tone)}</p>
    <div class="stack">
      <p><a class="name" href="${links.checker(checker)}"><bdi>${checker}</bdi></a>${newer && html` <small>${newer}</small>`}</p>
      <p class="row">${branch && html`<small>On <bdi>${branch}</bdi>:</small>`}${recordHtml(branchRecord, (outcome) => `${links.checker(checker, undefined, { branch, outcome })}#runs`)}</p>
    </div>
    ${figureHtml(figureOf(latest))}
  </li>`;
}

const checkersCard = ({ checkers, next }: CheckerList, links: Links): Markup =>
  card(
    "Checkers, each with its latest verdict",
    html`<ul class="list">${checkers.map((status) => checkerItem(status, links))}</ul>
      ${next && html`<p class="row">${buttons([{ text: "More checkers", href: links.project({ checkers: next }) }])}</p>`}`,
  );

const EMPTY = card(
  "No runs yet",
  html`<p>Give Catchproof some answers that you know to be good, and see which wrong ones fool your judge:</p>
    <pre>catchproof check --good answers.jsonl -- python judge.py</pre>
    <p>Or, on a branch, see whether the tests would notice if the changed lines were wrong:</p>
    <pre>catchproof mutate</pre>`,
);

export async function serveProject(request: RouteRequest): Promise<Response> {
  const { name, origin } = request.project;
  const links = new Links(request);
  const filter = filterOf(request);
  const [checkers, runs] = await Promise.all([
    listCheckers(request, { cursor: request.c.req.query("checkers"), limit: PAGE_SIZE.usual }),
    listRuns(request, filter),
  ]);
  const lists = [
    checkersCard(checkers, links),
    runListCard(runs, filter, links, (parameters) => links.project(parameters), true),
  ];
  return sendPage(
    request,
    {
      title: name,
      description: `The checkers and runs of ${name}.`,
      trail: links.trail(),
      footer: [
        { text: "Runs as JSON", href: links.api("/runs") },
        { text: "Log checkpoint", href: links.api("/log/checkpoint") },
      ],
      main: [
        html`<div><h1>${name}</h1><p class="muted">Every run is in the append-only log <code>${origin}</code>.</p></div>`,
        checkers.checkers.length + runs.runs.length > 0 ? lists : EMPTY,
      ],
    },
    "never",
  );
}
