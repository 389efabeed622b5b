import { csvPieces, verdictTable } from "../../report/csv.ts";
import { runPage } from "../../report/html/run.ts";
import { verdictMarkdown } from "../../report/markdown.ts";
import { runBadge } from "../../report/svg/badge.ts";
import { lifetimeOf, respond } from "../http/respond.ts";
import type { RouteRequest } from "../http/route.ts";
import { readRun } from "../runs/settle.ts";
import { runEtag, runJson, takeView } from "../runs/view.ts";
import { type Form, Links } from "./links.ts";
import { readHistory } from "./queries.ts";
import { runLinks } from "./run-links.ts";
import { type SectionQuery, send, sendPage } from "./send.ts";

export const FORM_NAMES = [
  ["json", "JSON"],
  ["md", "Markdown"],
  ["csv", "CSV"],
  ["svg", "Badge"],
] as const;

export async function serveRun(
  request: RouteRequest<unknown, SectionQuery>,
  id: string,
  form: Form,
): Promise<Response> {
  const { base, project } = request;
  const settled = await readRun(project, id);
  const { row } = settled;
  const lifetime = lifetimeOf(row.state);
  if (form === "json")
    return respond(request, runJson(settled, base), { lifetime, etag: runEtag(row) });

  const run = takeView(settled, base);
  if (form === "csv") return send(request, form, csvPieces(verdictTable(run)), lifetime);
  if (form === "svg") return send(request, form, runBadge(run), lifetime);
  const history = await readHistory(request, row);
  if (form === "md") return send(request, form, verdictMarkdown(run, history), lifetime);

  const links = new Links(request);
  const page = runPage(run, history, runLinks(request, row, history));
  const trail = request.share
    ? [{ text: project.name }, { text: id }]
    : links.trail(row.checkerName, { text: id });
  const footer = FORM_NAMES.map(([other, text]) => ({ text, href: links.run(id, other) }));
  return sendPage(request, { ...page, trail, footer }, lifetime);
}
