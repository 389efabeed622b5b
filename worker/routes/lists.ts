import { Comparison } from "../../schemas/comparison.ts";
import {
  CheckerList,
  CheckerQuery,
  CheckerStatus,
  LatestQuery,
  RunHistory,
  RunList,
  RunQuery,
} from "../../schemas/lists.ts";
import { respondJson } from "../http/respond.ts";
import { defineRoute, type Route } from "../http/route.ts";
import { serveComparison } from "../pages/comparison.ts";
import { listCheckers, listRuns, readChecker, readHistory } from "../pages/queries.ts";
import { noSuchRun } from "../runs/records.ts";
import { withVerdicts } from "../runs/serve.ts";
import { query } from "../store/database.ts";
import { selectRun } from "../store/runs.ts";

const PROJECT = "/v1/projects/:project";

export const listRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: `${PROJECT}/runs`,
    access: "reader",
    query: RunQuery,
    api: { id: "listRuns", summary: "A page of a project's runs", response: RunList },
    handle: async (request) => respondJson(request, await listRuns(request, request.query)),
  }),
  defineRoute({
    method: "GET",
    path: `${PROJECT}/runs/:run/history`,
    access: "reader",
    api: {
      id: "getRunHistory",
      summary: "A run's log entries with their provenance, and its checker's record",
      response: RunHistory,
    },
    handle: async (request) => {
      const { project } = request;
      const run = request.param("run");
      const [row] = await query(project.database, selectRun({ project: project.name, run }));
      if (!row) throw noSuchRun(project, run);
      return respondJson(request, await readHistory(request, row));
    },
  }),
  defineRoute({
    method: "GET",
    path: `${PROJECT}/checkers`,
    access: "reader",
    query: CheckerQuery,
    api: { id: "listCheckers", summary: "A page of a project's checkers", response: CheckerList },
    handle: async (request) => respondJson(request, await listCheckers(request, request.query)),
  }),
  defineRoute({
    method: "GET",
    path: `${PROJECT}/checkers/:checker`,
    access: "reader",
    query: LatestQuery,
    api: {
      id: "getChecker",
      summary: "A checker's latest verdict and record",
      response: CheckerStatus,
    },
    handle: async (request) =>
      respondJson(request, await readChecker(request, request.param("checker"), request.query)),
  }),
  defineRoute({
    method: "GET",
    path: `${PROJECT}/compare/:older/:newer`,
    access: "reader",
    api: {
      id: "compareRuns",
      summary: "What the newer run missed and caught that the older did not",
      response: Comparison,
    },
    handle: (request) =>
      withVerdicts(request, [request.param("older"), request.param("newer")], () =>
        serveComparison(request, request.param("older"), request.param("newer"), "json"),
      ),
  }),
];
