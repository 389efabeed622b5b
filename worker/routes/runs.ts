import * as z from "zod/mini";
import { limitExceeded } from "../../core/errors.ts";
import { parseJson } from "../../core/json/parse.ts";
import { verifyBundle } from "../../core/verify/bundle.ts";
import { Run } from "../../schemas/api.ts";
import { Bundle, Verification } from "../../schemas/bundle.ts";
import type { Brief } from "../../schemas/common.ts";
import { LIMITS } from "../../schemas/limits.ts";
import { Receipt } from "../../schemas/receipts.ts";
import { respond, respondJson } from "../http/respond.ts";
import { defineRoute, type Route } from "../http/route.ts";
import { bodyFrom, type Pieces } from "../http/stream.ts";
import { WORK } from "../memory.ts";
import { openBundle } from "../runs/bundle.ts";
import { heapFor } from "../runs/cost.ts";
import { findRun, noSuchRun } from "../runs/records.ts";
import { serveRunJson } from "../runs/serve.ts";
import { answeredTest, selectAnswers } from "../store/answers.ts";
import { joinChunks, selectBody } from "../store/bodies.ts";
import { batch, query } from "../store/database.ts";
import { deferredText, sizeBodies } from "../store/deferred.ts";
import { selectEntryByIdentity } from "../store/entries.ts";
import { logKeyOf } from "./projects.ts";

const RUN = "/v1/projects/:project/runs/:run";

const showsRun: Route["shows"] = (param) => `run:${param("run")}`;

/** Under the limits of a bundle that is posted, since a larger one would not fit a Worker. */
async function parseBundle(pieces: Pieces): Promise<unknown> {
  const name = "this run's bundle (download it, and verify it locally)";
  const texts: string[] = [];
  let bytes = 0;
  for await (const piece of pieces) {
    bytes += typeof piece === "string" ? piece.length : piece.bytes;
    if (bytes > LIMITS.requestBytes) throw limitExceeded("requestBytes", `The size of ${name}`);
    texts.push(typeof piece === "string" ? piece : await piece.read());
  }
  return parseJson(texts.splice(0).join(""), name, { depth: Number.POSITIVE_INFINITY });
}

export const runRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: RUN,
    access: "reader",
    shows: showsRun,
    api: {
      id: "getRun",
      summary: "A run's verdict with its proof, or its progress",
      response: Run,
    },
    handle: (request) => serveRunJson(request, request.param("run")),
  }),
  defineRoute({
    method: "GET",
    path: `${RUN}/seal`,
    access: "runner",
    api: {
      id: "getSeal",
      summary: "A run's seal, whose brief lists the ids to answer",
      response: Receipt,
    },
    handle: async (request) => {
      const { project } = request;
      const run = request.param("run");
      const [entry] = await query(
        project.database,
        selectEntryByIdentity({ project: project.name, identity: `seal:${run}` }),
      );
      if (!entry) throw noSuchRun(project, run);
      const body = (await sizeBodies(project, [{ run, digest: entry.bodyDigest }])).flat();
      const pieces = [`{"envelope":${entry.envelope},"body":`, ...body, "}"];
      return respond(request, await bodyFrom(deferredText(project, pieces)));
    },
  }),
  defineRoute({
    method: "GET",
    path: `${RUN}/unanswered`,
    access: "runner",
    api: {
      id: "getUnanswered",
      summary: "The ids that have no answer",
      response: z.object({ ids: z.array(z.string()) }),
    },
    handle: async (request) => {
      const { project } = request;
      const row = await findRun(project, request.param("run"));
      if (row.answered === row.total) return respondJson(request, { ids: [] });
      const place = { project: project.name, run: row.id, digest: row.sealDigest };
      return WORK.spend(heapFor(row), async () => {
        const [chunks, words] = await batch(project.database, [
          selectBody(place),
          selectAnswers(place),
        ]);
        const { ids } = JSON.parse(joinChunks(chunks)).brief as Brief;
        const isAnswered = answeredTest(words);
        return respondJson(request, { ids: ids.filter((_, position) => !isAnswered(position)) });
      });
    },
  }),
  defineRoute({
    method: "GET",
    path: `${RUN}/bundle`,
    access: "reader",
    shows: showsRun,
    costly: true,
    api: {
      id: "getBundle",
      summary: "Everything about a closed run, to check offline",
      response: Bundle,
    },
    handle: async (request) => {
      const run = request.param("run");
      const { pieces } = await openBundle(request.project, run);
      const headers = { "content-disposition": `attachment; filename="${run}.bundle.json"` };
      return respond(request, await bodyFrom(pieces), { headers });
    },
  }),
  defineRoute({
    method: "GET",
    path: `${RUN}/verify`,
    access: "reader",
    shows: showsRun,
    costly: true,
    api: {
      id: "recheckRun",
      summary: "Have the worker check a closed run again",
      description:
        "It checks the stored receipts and reruns the classifier, under its own key. That is still its own word: verify the bundle for proof.",
      response: Verification,
    },
    handle: async (request) => {
      const { row, pieces } = await openBundle(request.project, request.param("run"));
      const logKey = await logKeyOf(request.project);
      return WORK.spend(4 * heapFor(row), async () =>
        respondJson(request, await verifyBundle(await parseBundle(pieces), { logKey })),
      );
    },
  }),
];
