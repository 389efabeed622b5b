import { type Context, Hono } from "hono";
import { basePath } from "hono/route";
import { CatchproofError } from "../core/errors.ts";
import { Deployment, type Environment } from "./deployment.ts";
import { drain } from "./http/body.ts";
import { logRequest } from "./http/log.ts";
import { problemOf, problemResponse, retryAfter } from "./http/problem.ts";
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

async function refuse(c: Context, error: unknown, requestId: string): Promise<Response> {
  const problem = problemOf(error, requestId);
  const forPerson = c.req.method === "GET" && c.req.header("accept")?.includes("text/html");
  const response = forPerson
    ? await problemPage(problem, basePath(c).replace(/\/$/, ""), c.req.path)
    : problemResponse(problem);
  const wait = retryAfter(error);
  if (wait !== undefined) response.headers.set("retry-after", String(wait));
  response.headers.set("x-request-id", requestId);
  return response;
}

/** The app, over whichever bindings each request has. */
export function routerFor(bindingsOf: (c: Context) => Environment, verifierScript?: string): Hono {
  // Only finished values are kept: a Worker cannot wait on another request's promise.
  const deployments = new WeakMap<Environment, Deployment>();
  async function deploymentOf(bindings: Environment): Promise<Deployment> {
    const made = deployments.get(bindings) ?? (await Deployment.from(bindings, verifierScript));
    if (!deployments.has(bindings)) deployments.set(bindings, made);
    return deployments.get(bindings) as Deployment;
  }

  async function handle(route: Route, c: Context): Promise<Response> {
    const bindings = bindingsOf(c);
    const requestId = crypto.randomUUID();
    const started = Date.now();
    let error: unknown;
    let response: Response;
    try {
      response = await serveRoute(route, c, await deploymentOf(bindings), requestId);
    } catch (thrown) {
      error = thrown;
      response = await refuse(c, error, requestId);
    }
    if (route.method === "POST" && (error || !route.body)) await drain(c.req.raw);
    const { status } = response;
    // Turning a request away for lack of memory is no failure.
    const failed = status >= 500 && !(error instanceof CatchproofError && error.code === "busy");
    if (failed || bindings.CATCHPROOF_LOG === "requests") {
      logRequest({
        requestId,
        method: route.method,
        route: route.path,
        status,
        ms: Date.now() - started,
        error,
      });
    }
    return response;
  }

  const app = new Hono();
  for (const route of ROUTES) app.on(route.method, route.path, (c) => handle(route, c));
  app.options("/v1/*", () => new Response(null, { status: 204, headers: PREFLIGHT_HEADERS }));
  app.notFound((c) =>
    refuse(
      c,
      new CatchproofError("not_found", "There is no such route. /openapi.json lists them."),
      crypto.randomUUID(),
    ),
  );
  return app;
}
