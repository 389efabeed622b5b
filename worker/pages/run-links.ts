import { COMPARABLE } from "../../core/compare/trials.ts";
import type { RunLinks } from "../../report/html/run.ts";
import { ALL_BRANCHES, type RunHistory } from "../../schemas/lists.ts";
import type { RouteRequest } from "../http/route.ts";
import type { RunRow } from "../store/schema.ts";
import { Links } from "./links.ts";
import type { SectionQuery } from "./send.ts";

/** Where a run's page leads. The reader of a shared link is offered only what that link opens. */
export function runLinks(
  request: RouteRequest<unknown, SectionQuery>,
  { id, kind, checkerName, branch }: RunRow,
  { previous }: RunHistory,
): RunLinks {
  const links = new Links(request);
  const own: RunLinks = {
    self: links.run(id, "html", { token: request.share }),
    paging: { ...request.query, href: (section, page) => links.run(id, "html", { section, page }) },
    bundle: links.api(`/runs/${id}/bundle`),
  };
  if (request.share) return own;
  const project: RunLinks["project"] = {
    checker: links.checker(checkerName),
    branch: links.checker(checkerName, undefined, { branch }),
    runsWith: (outcome) =>
      `${links.checker(checkerName, undefined, { outcome, branch: ALL_BRANCHES })}#runs`,
    compare: previous && COMPARABLE[kind] ? links.comparison(previous, id) : undefined,
    run: (other) => links.run(other),
  };
  return { ...own, project };
}
