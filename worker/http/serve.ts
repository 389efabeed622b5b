import type { Context } from "hono";
import { basePath } from "hono/route";
import { validate } from "../../core/json/validate.ts";
import type { Deployment, Project } from "../deployment.ts";
import { WORK } from "../memory.ts";
import { admit, rememberLink, requireAdmin } from "./access.ts";
import { readJson } from "./body.ts";
import type { Route } from "./route.ts";

function baseOf(c: Context): string {
  const { url } = c.req;
  return url.slice(0, url.indexOf("/", "https://".length)) + basePath(c).replace(/\/$/, "");
}

/** From the socket on Node and Deno, and from Cloudflare's own header where there is no socket. */
function addressOf(c: Context, header: string | undefined): string {
  // A proxy appends the address that it saw; anything before that is the caller's own claim.
  const forwarded = header && c.req.header(header)?.split(",").at(-1)?.trim();
  return (
    forwarded ||
    (c.env?.incoming?.socket?.remoteAddress ??
      c.env?.remoteAddr?.hostname ??
      c.req.header("cf-connecting-ip") ??
      "")
  );
}

/** Every request passes here: how often, then who may call, then what they sent, then the handler. */
export async function serveRoute(
  route: Route,
  c: Context,
  deployment: Deployment,
  id: string,
): Promise<Response> {
  await deployment.rateLimits.charge(
    route.costly ? "costly" : "address",
    addressOf(c, deployment.addressHeader),
  );
  if (route.access === "admin") await requireAdmin(c, deployment);
  const admission = route.path.includes(":project") ? await admit(route, c, deployment) : undefined;
  const base = deployment.publicUrl ?? baseOf(c);
  const param = (name: string): string => c.req.param(name) ?? "";
  let release = await WORK.lease(route.heap ?? 0);
  const readBody = (): Promise<unknown> =>
    readJson(c.req.raw, (lease) => {
      release = lease;
    });
  try {
    const response = await route.handle({
      id,
      c,
      deployment,
      base,
      project: admission?.project as Project,
      share: admission?.share,
      param,
      query: route.query && validate(route.query, c.req.query(), "query", "invalid_request"),
      body: route.body && validate(route.body, await readBody(), "request", "invalid_request"),
      releaseBody: () => release(),
    });
    if (admission?.fromLink && !route.api)
      rememberLink(response, base, admission, route.shows?.(param));
    return response;
  } finally {
    release();
  }
}
