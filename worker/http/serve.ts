import type { Context } from "hono";
import { basePath } from "hono/route";
import { CatchproofError } from "../../core/errors.ts";
import { quote } from "../../core/text.ts";
import { validate } from "../../core/validate.ts";
import type { Deployment, Project } from "../deployment.ts";
import { readJson } from "./body.ts";
import type { Route } from "./route.ts";

async function requireAdmin(c: Context, deployment: Deployment): Promise<void> {
  const token = /^Bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
  if (token !== undefined && (await deployment.isAdmin(token))) return;
  throw new CatchproofError(
    "admin_token_required",
    `The admin token is ${token === undefined ? "missing" : "wrong"}. It is the deployment's CATCHPROOF_ADMIN_TOKEN, sent as a bearer token.`,
  );
}

async function requireProject(deployment: Deployment, name: string): Promise<Project> {
  const project = await deployment.findProject(name);
  if (project) return project;
  throw new CatchproofError("not_found", `There is no project ${quote(name)} here.`);
}

function baseOf(c: Context): string {
  const { url } = c.req;
  return url.slice(0, url.indexOf("/", "https://".length)) + basePath(c).replace(/\/$/, "");
}

/** Every request passes here: who may call, then what they sent, then the handler. */
export async function serveRoute(
  route: Route,
  c: Context,
  deployment: Deployment,
): Promise<Response> {
  if (route.access === "admin") await requireAdmin(c, deployment);
  const param = (name: string): string => c.req.param(name) ?? "";
  const project = route.path.includes(":project")
    ? await requireProject(deployment, param("project"))
    : undefined;
  return route.handle({
    c,
    deployment,
    base: deployment.publicUrl ?? baseOf(c),
    project: project as Project,
    param,
    query: route.query && validate(route.query, c.req.query(), "query", "invalid_request"),
    body:
      route.body && validate(route.body, await readJson(c.req.raw), "request", "invalid_request"),
  });
}
