import * as z from "zod/mini";
import { openApiDocument } from "../http/openapi.ts";
import { respondJson } from "../http/respond.ts";
import { defineRoute, type Route } from "../http/route.ts";
import { checkHealth } from "../store/rules.ts";
import { intentRoutes } from "./intent.ts";
import { keylessRoutes } from "./keyless.ts";
import { listRoutes } from "./lists.ts";
import { logRoutes } from "./log.ts";
import { operationRoutes } from "./operations.ts";
import { pageRoutes } from "./pages.ts";
import { projectRoutes } from "./projects.ts";
import { runRoutes } from "./runs.ts";
import { statelessRoutes } from "./stateless.ts";

const serviceRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/health",
    access: "anyone",
    api: {
      id: "health",
      summary: "Whether the secrets are set and each database has its rules and takes a write",
      response: z.object({ status: z.literal("ok") }),
    },
    handle: async (request) => {
      await Promise.all(request.deployment.databases.map(checkHealth));
      return respondJson(request, { status: "ok" });
    },
  }),
  defineRoute({
    method: "GET",
    path: "/openapi.json",
    access: "anyone",
    handle: (request) =>
      respondJson(request, openApiDocument(ROUTES, request.base), { lifetime: "brief" }),
  }),
];

export const ROUTES: readonly Route[] = [
  ...serviceRoutes,
  ...statelessRoutes,
  ...projectRoutes,
  ...keylessRoutes,
  ...runRoutes,
  ...listRoutes,
  ...logRoutes,
  ...operationRoutes,
  ...pageRoutes,
  ...intentRoutes,
];
