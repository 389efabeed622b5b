import { sha256Hex } from "../../core/crypto/hash.ts";
import { REPORT_EDITION } from "../generated/edition.ts";
import { hasTag, lifetimeOf, respond } from "../http/respond.ts";
import type { RouteRequest } from "../http/route.ts";
import { bodyFrom } from "../http/stream.ts";
import { WORK } from "../memory.ts";
import type { RunRow } from "../store/schema.ts";
import { heapFor } from "./cost.ts";
import { readRun } from "./settle.ts";
import { runEtag, runJson } from "./view.ts";

export async function serveRunJson(request: RouteRequest, id: string): Promise<Response> {
  const { project, base, c } = request;
  const run = await readRun(project, id, !c.req.header("if-none-match"));
  const delivery = { lifetime: lifetimeOf(run.row.state), etag: runEtag(run.row) };
  if (run.row.state === "judged" && hasTag(request, delivery.etag))
    return respond(request, null, delivery);
  return respond(request, await bodyFrom(await runJson(project, run, base)), delivery);
}

/**
 * Tags a page by all that it is made from, before any body is read. Gives a 304 if the caller has it.
 * A verdict never changes, so its row stands for it.
 */
export async function unchanged(
  request: RouteRequest,
  rows: RunRow[],
  context?: unknown,
): Promise<Response | undefined> {
  if (rows.some(({ state }) => state !== "judged")) return undefined;
  const made = JSON.stringify([REPORT_EDITION, rows.map(runEtag), context]);
  const etag = (await sha256Hex(made)).slice(0, 32);
  request.etag = etag;
  if (!hasTag(request, etag)) return undefined;
  return respond(request, null, {
    lifetime: "settled",
    etag,
    headers: { "cache-control": "private, no-store" },
  });
}

/** For a page that needs the whole of these runs' verdicts. */
export async function withVerdicts(
  request: RouteRequest,
  ids: string[],
  serve: () => Promise<Response>,
): Promise<Response> {
  const rows: RunRow[] = [];
  for (const id of ids) rows.push((await readRun(request.project, id)).row);
  const heap = rows.reduce((sum, row) => sum + heapFor(row), 0);
  return (await unchanged(request, rows)) ?? WORK.spend(heap, serve);
}
