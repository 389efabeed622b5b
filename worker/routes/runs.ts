import * as z from "zod/mini";
import { limitExceeded } from "../../core/errors.ts";
import { parseJson } from "../../core/json/parse.ts";
import { utf8Length } from "../../core/text/utf8-length.ts";
import { verifyBundle } from "../../core/verify/bundle.ts";
import { Run } from "../../schemas/api.ts";
import { Bundle, Verification } from "../../schemas/bundle.ts";
import { LIMITS } from "../../schemas/limits.ts";
import { type Body, Receipt } from "../../schemas/receipts.ts";
import { lifetimeOf, respond, respondJson } from "../http/respond.ts";
import { defineRoute, type Route, type RouteRequest } from "../http/route.ts";
import { bundlePieces } from "../runs/bundle.ts";
import { noSuchRun } from "../runs/records.ts";
import { readRun } from "../runs/settle.ts";
import { runEtag, runJson } from "../runs/view.ts";
import { answeredTest, selectAnswers } from "../store/answers.ts";
import { joinChunks, selectSealBody } from "../store/bodies.ts";
import { batch } from "../store/database.ts";
import { selectEntryByIdentity } from "../store/entries.ts";
import { logKeyOf } from "./projects.ts";

const RUN = "/v1/projects/:project/runs/:run";

const showsRun: Route["shows"] = (param) => `run:${param("run")}`;

const placeOf = ({ project, param }: RouteRequest) => ({
  project: project.name,
  run: param("run"),
});

/** Under the limits of a bundle that is posted, since a larger one would not fit a Worker. */
function parseBundle(pieces: string[]): unknown {
  const name = "this run's bundle (download it, and verify it locally)";
  if (pieces.reduce((bytes, piece) => bytes + utf8Length(piece), 0) > LIMITS.requestBytes)
    throw limitExceeded("requestBytes", `The size of ${name}`);
  return parseJson(pieces.splice(0).join(""), name, { depth: Number.POSITIVE_INFINITY });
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
    handle: async (request) => {
      const run = await readRun(request.project, request.param("run"));
      return respond(request, runJson(run, request.base), {
        lifetime: lifetimeOf(run.row.state),
        etag: runEtag(run.row),
      });
    },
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
      const place = placeOf(request);
      const [[entry], chunks] = await batch(request.project.database, [
        selectEntryByIdentity({ project: place.project, identity: `seal:${place.run}` }),
        selectSealBody(place),
      ]);
      if (!entry) throw noSuchRun(request.project, place.run);
      return respond(request, `{"envelope":${entry.envelope},"body":${joinChunks(chunks)}}`);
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
      const place = placeOf(request);
      const [chunks, words] = await batch(request.project.database, [
        selectSealBody(place),
        selectAnswers(place),
      ]);
      if (chunks.length === 0) throw noSuchRun(request.project, place.run);
      const { brief } = JSON.parse(joinChunks(chunks)) as Body<"seal"> & {
        brief: { ids: string[] };
      };
      const isAnswered = answeredTest(words);
      return respondJson(request, {
        ids: brief.ids.filter((_, position) => !isAnswered(position)),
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
      const pieces = await bundlePieces(request.project, run);
      const headers = { "content-disposition": `attachment; filename="${run}.bundle.json"` };
      return respond(request, pieces, { headers });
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
      const bundle = parseBundle(await bundlePieces(request.project, request.param("run")));
      return respondJson(
        request,
        await verifyBundle(bundle, { logKey: await logKeyOf(request.project) }),
      );
    },
  }),
];
