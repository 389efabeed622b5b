import { runPage } from "../../report/html/run.ts";
import { verdictMarkdown } from "../../report/markdown.ts";
import { runBadge } from "../../report/svg/badge.ts";
import { lifetimeOf } from "../http/respond.ts";
import type { RouteRequest } from "../http/route.ts";
import { serveRunJson, unchanged } from "../runs/serve.ts";
import { readRun } from "../runs/settle.ts";
import { readCsv, readReport } from "../runs/stored-report.ts";
import { viewWithout } from "../runs/view.ts";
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
  const { base, project, query } = request;
  if (form === "json") return serveRunJson(request, id);
  const settled = await readRun(project, id);
  const { row } = settled;
  const lifetime = lifetimeOf(row.state);
  if (form === "svg") return send(request, form, runBadge(viewWithout(row, base)), lifetime);
  if (form === "csv")
    return (
      (await unchanged(request, [row])) ??
      send(request, form, await readCsv(project, settled), lifetime)
    );

  const history = await readHistory(request, row);
  const kept = await unchanged(request, [row], history);
  if (kept) return kept;
  const run = await readReport(project, settled, base, form === "md" ? { page: 1 } : query);
  if (form === "md") return send(request, form, verdictMarkdown(run, history), lifetime);

  const links = new Links(request);
  const page = runPage(run, history, runLinks(request, row, history));
  const trail = request.share
    ? [{ text: project.name }, { text: id }]
    : links.trail(row.checkerName, { text: id });
  const footer = FORM_NAMES.map(([other, text]) => ({ text, href: links.run(id, other) }));
  return sendPage(request, { ...page, trail, footer }, lifetime);
}
