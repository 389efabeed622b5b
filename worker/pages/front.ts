import { html } from "../../report/html/markup.ts";
import { buttons, card, pairs } from "../../report/html/parts.ts";
import type { RouteRequest } from "../http/route.ts";
import { projectUrl } from "../runs/view.ts";
import { query } from "../store/database.ts";
import { selectPublicProjects } from "../store/lists.ts";
import { sendPage } from "./send.ts";

const QUESTION = "Would your checker have noticed a wrong answer?";
const PURPOSE =
  "A green check says that a grader, judge or test suite found nothing. Catchproof shows whether it could have found anything, and gives a verdict that a stranger can confirm.";

const STEPS = [
  [
    "1. Seal the plan",
    "Which items are planted, or which edits must fail a test, goes into an append-only log before any result exists.",
  ],
  [
    "2. Submit evidence",
    "The runner sends signed scores and test results, never a verdict. What is missing is never a pass.",
  ],
  [
    "3. Recompute",
    "A pure function gives the verdict. Anyone with the run's bundle and the log's key can compute it again, offline.",
  ],
] as const;

const KINDS = [
  ["plants", "Does a grader or judge reject known-bad answers hidden among real ones?"],
  ["mutation", "Does a test suite fail, in the declared way, when the code is broken?"],
  ["repro", "Does a regression test fail before the fix and pass after it?"],
  ["adaptation", "Did a self-healing UI test adapt to a change, or hide a fault?"],
  ["campaign", "How are scores spread over scenarios and judges, and what is missing?"],
] as const;

const PROJECTS_SHOWN = 60;

export async function serveFront(request: RouteRequest): Promise<Response> {
  const { base, deployment } = request;
  const select = selectPublicProjects(PROJECTS_SHOWN + 1);
  const found = await Promise.all(deployment.databases.map((database) => query(database, select)));
  const projects = found.flat().sort((a, b) => (a.name < b.name ? -1 : 1));
  const links = projects
    .slice(0, PROJECTS_SHOWN)
    .map(({ name }) => ({ text: name, href: projectUrl(base, name) }));
  const main = [
    html`<div class="stack intro"><h1>${QUESTION}</h1><p>${PURPOSE}</p></div>`,
    html`<div class="columns">${STEPS.map(([title, text]) => card(title, html`<p>${text}</p>`))}</div>`,
    links.length > 0 &&
      card(
        "Public projects",
        html`<p class="row">${buttons(links)}${projects.length > links.length && html`<small>and more</small>`}</p>`,
      ),
    card("Five kinds of run", pairs(KINDS)),
    card(
      "Start a project",
      html`<p>It takes this service's admin token, in <code>CATCHPROOF_ADMIN_TOKEN</code>.</p>
        <pre>catchproof init --url ${base} --project my-project</pre>
        <p class="muted">Were you sent a verdict? <a href="${base}/verify">Verify its bundle in your browser</a>.</p>`,
    ),
  ];
  return sendPage(request, { title: QUESTION, description: PURPOSE, main }, "brief");
}
