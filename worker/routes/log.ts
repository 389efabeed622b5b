import * as z from "zod/mini";
import { type Bytes, concat, utf8 } from "../../core/crypto/bytes.ts";
import { CatchproofError } from "../../core/errors.ts";
import { parseHash } from "../../core/log/checkpoint.ts";
import { entryText } from "../../core/log/entry.ts";
import {
  entryBundle,
  parseTilePath,
  TILE_HEIGHT,
  TILE_WIDTH,
  type Tile,
} from "../../core/log/tiles.ts";
import { LogPage, Proof, RunBodies } from "../../schemas/api.ts";
import type { Project } from "../deployment.ts";
import { respond, respondJson } from "../http/respond.ts";
import { defineRoute, type Route } from "../http/route.ts";
import { bodyOf } from "../http/stream.ts";
import { Tree } from "../log/tree.ts";
import { auditPage } from "../runs/audit-page.ts";
import { gatherBodies, selectRangeBodies, selectRunBodies } from "../store/bodies.ts";
import { batch, query } from "../store/database.ts";
import { selectEntryRange, selectRunEntries } from "../store/entries.ts";
import type { EntryRow } from "../store/schema.ts";
import { selectNodeRange } from "../store/tree.ts";

const LOG = "/v1/projects/:project/log";

const PAGE_HEAP = 16 * 2 ** 20;

const Count = z.coerce.number().check(z.int(), z.minimum(0));

const beyond = (tree: Tree): Error =>
  new CatchproofError("not_found", `The log has only ${tree.size} entries.`);

function pageOf(entries: EntryRow[], bodies: Map<string, string[]>): LogPage {
  return {
    entries: entries.map(({ position, envelope, bodyDigest, run, action }) => {
      const body = run === "" || action === "decide" ? bodies.get(bodyDigest)?.join("") : undefined;
      return { index: position, envelope: JSON.parse(envelope), body: body && JSON.parse(body) };
    }),
  };
}

/** Null unless the whole tile exists. */
async function readTile(
  { database, name: project }: Project,
  { level, index, width }: Tile,
): Promise<Bytes | null> {
  const range = { project, start: index * TILE_WIDTH, end: index * TILE_WIDTH + width };
  if (level === "entries") {
    const entries = await query(database, selectEntryRange(range));
    return entries.length === width
      ? entryBundle(entries.map((entry) => utf8(entryText(entry))))
      : null;
  }
  const nodes = await query(database, selectNodeRange({ ...range, level: level * TILE_HEIGHT }));
  return nodes.length === width ? concat(...nodes.map(({ hash }) => parseHash(hash))) : null;
}

export const logRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: `${LOG}/checkpoint`,
    access: "runner",
    api: {
      id: "getCheckpoint",
      summary: "The log's latest signed C2SP checkpoint",
      response: "text/plain",
    },
    handle: async (request) =>
      respond(request, (await Tree.publish(request.project)).note, {
        type: "text/plain; charset=utf-8",
      }),
  }),
  defineRoute({
    method: "GET",
    path: `${LOG}/tile/:tile{.+}`,
    access: "reader",
    api: {
      id: "getTile",
      summary: "A C2SP tile of hashes or entries, such as 0/000.p/5",
      response: "application/octet-stream",
    },
    handle: async (request) => {
      const tile = parseTilePath(request.param("tile"));
      const bytes = tile && (await readTile(request.project, tile));
      if (!bytes) throw new CatchproofError("not_found", "The log has no such tile.");
      return respond(request, bytes, { type: "application/octet-stream", lifetime: "forever" });
    },
  }),
  defineRoute({
    method: "GET",
    path: `${LOG}/entries`,
    access: "reader",
    query: z.object({
      start: z._default(Count, 0),
      limit: z._default(Count.check(z.minimum(1), z.maximum(1000)), 256),
    }),
    heap: PAGE_HEAP,
    api: { id: "listEntries", summary: "The log's signed statements, in order", response: LogPage },
    handle: async (request) => {
      const { start, limit } = request.query;
      const range = { project: request.project.name, start, end: start + limit };
      const [entries, chunks] = await batch(request.project.database, [
        selectEntryRange(range),
        selectRangeBodies(range),
      ]);
      return respondJson(request, pageOf(entries, gatherBodies(chunks)));
    },
  }),
  defineRoute({
    method: "GET",
    path: `${LOG}/runs`,
    access: "reader",
    query: z.object({ start: z._default(Count, 0) }),
    heap: PAGE_HEAP,
    api: {
      id: "listRunBodies",
      summary: "The bodies of the runs sealed from one entry on",
      response: RunBodies,
    },
    handle: async (request) =>
      respond(request, await bodyOf(await auditPage(request.project, request.query.start))),
  }),
  defineRoute({
    method: "GET",
    path: `${LOG}/keys`,
    access: "runner",
    api: {
      id: "listLogKeys",
      summary: "The handovers from each log key to the next",
      response: LogPage,
    },
    handle: async (request) => {
      const place = { project: request.project.name, run: "" };
      const [entries, chunks] = await batch(request.project.database, [
        selectRunEntries(place),
        selectRunBodies(place),
      ]);
      return respondJson(
        request,
        pageOf(
          entries.filter(({ action }) => action === "log-key"),
          gatherBodies(chunks),
        ),
      );
    },
  }),
  defineRoute({
    method: "GET",
    path: `${LOG}/inclusion`,
    access: "reader",
    query: z.object({ index: Count }),
    api: {
      id: "proveInclusion",
      summary: "An entry with its proof under the latest checkpoint",
      response: Proof,
    },
    handle: async (request) => {
      const {
        project,
        query: { index },
      } = request;
      const tree = await Tree.publish(project);
      if (index >= tree.size) throw beyond(tree);
      const [entry] = await query(
        project.database,
        selectEntryRange({ project: project.name, start: index, end: index + 1 }),
      );
      return respondJson(request, await tree.prove(entry as EntryRow));
    },
  }),
  defineRoute({
    method: "GET",
    path: `${LOG}/consistency`,
    access: "runner",
    query: z
      .object({ from: Count.check(z.minimum(1)), to: Count.check(z.minimum(1)) })
      .check(z.refine(({ from, to }) => from <= to, "from is above to")),
    api: {
      id: "proveConsistency",
      summary: "Proof that the log at one size extends the log at another",
      response: z.object({ hashes: z.array(z.string()) }),
    },
    handle: async (request) => {
      const { from, to } = request.query;
      const tree = await Tree.publish(request.project);
      if (to > tree.size) throw beyond(tree);
      return respondJson(request, {
        hashes: await tree.consistencyProof(from, to),
      });
    },
  }),
];
