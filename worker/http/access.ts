import type { Context } from "hono";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { CatchproofError } from "../../core/errors.ts";
import { LONGEST_TOKEN_SECONDS, parseToken, SHARE_PREFIX } from "../../core/receipts/token.ts";
import { hasExpired } from "../ci-sign-in/grant.ts";
import type { Deployment, Project } from "../deployment.ts";
import { storedPublicKey } from "../public-keys.ts";
import { describeShares } from "../receipts/share.ts";
import { query } from "../store/database.ts";
import { selectKey } from "../store/projects.ts";
import { selectShare } from "../store/shares.ts";
import type { Route } from "./route.ts";

/** The scope that a token's key needs. For the other routes, any of the project's keys will do. */
const SCOPE_FOR: Partial<Record<Route["access"], string>> = { reader: "read", owner: "admin" };

const CLOCK_SKEW_SECONDS = 300;
const MOST_COOKIES = 4;
const COOKIE = /(?:^|; *)catchproof_(?:token|link)=([\w.-]+)/g;

const bearerOf = (c: Context): string | undefined =>
  /^Bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1];

export async function requireAdmin(c: Context, deployment: Deployment): Promise<void> {
  const token = bearerOf(c);
  if (token !== undefined && (await deployment.isAdmin(token))) return;
  throw new CatchproofError(
    "admin_token_required",
    `The admin token is ${token === undefined ? "missing" : "wrong"}. It is the deployment's CATCHPROOF_ADMIN_TOKEN, sent as a bearer token.`,
  );
}

async function tokenAdmits(
  text: string,
  route: Route,
  { name, database }: Project,
): Promise<boolean> {
  const token = parseToken(text);
  if (token?.project !== name) return false;
  if (token.only && (route.access === "owner" || route.access === "signer")) return false;
  const secondsLeft = token.expires - Date.now() / 1000;
  if (secondsLeft <= 0 || secondsLeft > LONGEST_TOKEN_SECONDS + CLOCK_SKEW_SECONDS) return false;
  const [key] = await query(database, selectKey({ project: name, id: token.key }));
  if (!key || key.revokedAt !== null || hasExpired(key)) return false;
  const scopes: string[] = JSON.parse(key.scopes);
  const needed = SCOPE_FOR[route.access];
  if (scopes.includes("log") || (needed !== undefined && !scopes.includes(needed))) return false;
  return token.isSignedBy(await storedPublicKey(key.publicKey));
}

async function shareAdmits(
  secret: string,
  route: Route,
  project: Project,
  c: Context,
): Promise<boolean> {
  const target = route.shows?.((name) => c.req.param(name) ?? "");
  // A frozen copy would never hear that a link was revoked.
  if (target === undefined || project.state !== "live") return false;
  const [share] = await query(
    project.database,
    selectShare({ project: project.name, id: await sha256Hex(secret) }),
  );
  if (share?.target !== target) return false;
  return (await describeShares(project, [share]))[0]?.revoked === false;
}

export interface Admission {
  project: Project;
  /** The credential that let the caller in, if it came in the address. */
  fromLink?: string;
  /** The secret of the shared link that let the caller in, which opens nothing else. */
  share?: string;
}

/** Finds the project that a path names. A private one does not exist for a stranger. */
export async function admit(route: Route, c: Context, deployment: Deployment): Promise<Admission> {
  const project = await deployment.findProject(c.req.param("project") ?? "");
  if (project?.visibility === "public" && route.access !== "owner") return { project };
  if (project) {
    const link = c.req.query("token");
    const cookies = [...(c.req.header("cookie") ?? "").matchAll(COOKIE)]
      .slice(0, MOST_COOKIES)
      .map(([, value]) => value);
    for (const credential of [bearerOf(c), link, ...cookies]) {
      if (credential === undefined) continue;
      const admitted = await (credential.startsWith(SHARE_PREFIX)
        ? shareAdmits(credential, route, project, c)
        : tokenAdmits(credential, route, project));
      if (!admitted) continue;
      const share = credential.startsWith(SHARE_PREFIX) ? credential : undefined;
      return { project, share, fromLink: credential === link ? link : undefined };
    }
  }
  if (project?.visibility === "public")
    throw new CatchproofError(
      "token_required",
      "This needs a token signed by one of the project's admin keys.",
    );
  throw new CatchproofError(
    "not_found",
    "There is no such project here, or it is private and your token or link does not open this.",
  );
}

/**
 * Keeps a link's credential for the browser's session, so that the page's own links work. A shared
 * run's cookie goes only to that run's addresses, so any number of them leave a token alone.
 */
export function rememberLink(
  response: Response,
  base: string,
  { project, fromLink = "" }: Admission,
  target: string | undefined,
): void {
  const { pathname, protocol } = new URL(`${base}/`);
  const flags = `HttpOnly; SameSite=Lax${protocol === "https:" ? "; Secure" : ""}`;
  const isShare = fromLink.startsWith(SHARE_PREFIX);
  if (isShare && !target?.startsWith("run:")) return;
  const place = isShare ? `/runs/${target?.slice("run:".length)}` : "";
  const [page, api] = ["p", "v1/projects"].map(
    (area) => `${pathname}${area}/${project.name}${place}`,
  );
  const forms = isShare ? ["json", "md", "csv", "svg"].map((form) => `${page}.${form}`) : [];
  for (const path of [page, api, ...forms]) {
    response.headers.append(
      "set-cookie",
      `catchproof_${isShare ? "link" : "token"}=${fromLink}; Path=${path}; ${flags}`,
    );
  }
}
