import { type Context, Hono } from "hono";
import { CatchproofError } from "../core/errors.ts";
import { Deployment, type Environment } from "./deployment.ts";
import { problemOf, problemResponse } from "./http/problem.ts";
import { COMMON_HEADERS } from "./http/respond.ts";
import type { Route } from "./http/route.ts";
import { serveRoute } from "./http/serve.ts";
import { problemPage } from "./pages/send.ts";
import { ROUTES } from "./routes/index.ts";

const PREFLIGHT_HEADERS = {
  ...COMMON_HEADERS,
  "access-control-allow-headers": "authorization, cache-control, content-type, content-encoding",
  "access-control-max-age": "86400",
};

function refuse(c: Context, error: unknown, route?: Route): Response | Promise<Response> {
  const problem = problemOf(error);
  const forPerson = !route?.api && c.req.header("accept")?.includes("text/html");
  return forPerson ? problemPage(problem) : problemResponse(problem);
}

/**
 * The whole service. It takes its bindings from each request, as on Cloudflare, unless they are
 * given here. It can be mounted under any path of another Hono app.
 */
export function createApp(environment?: Environment): Hono {
  // Only finished values are kept: a Worker cannot wait on another request's promise.
  const deployments = new WeakMap<Environment, Deployment>();
  async function deploymentOf(bindings: Environment): Promise<Deployment> {
    const deployment = deployments.get(bindings) ?? (await Deployment.from(bindings));
    deployments.set(bindings, deployment);
    return deployment;
  }

  const app = new Hono();
  for (const route of ROUTES) {
    app.on(route.method, route.path, async (c) => {
      try {
        return await serveRoute(route, c, await deploymentOf(environment ?? c.env ?? {}));
      } catch (error) {
        return refuse(c, error, route);
      }
    });
  }
  app.options("/v1/*", () => new Response(null, { status: 204, headers: PREFLIGHT_HEADERS }));
  app.notFound((c) =>
    refuse(
      c,
      new CatchproofError("not_found", "There is no such route. /openapi.json lists them."),
    ),
  );
  return app;
}
