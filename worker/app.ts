import type { Hono } from "hono";
import type { Environment } from "./deployment.ts";
import { VERIFIER_SCRIPT } from "./generated/verifier.ts";
import { routerFor } from "./router.ts";

/**
 * The whole service, which can be mounted under any path of another Hono app. It takes its bindings
 * from each request, as on Cloudflare, unless they are given here.
 *
 * @example
 * ```js
 * import { createApp } from "catchproof/worker";
 * import { Hono } from "hono";
 *
 * export default new Hono().route("/catchproof", createApp());
 * ```
 */
export function createApp(environment?: Environment): Hono {
  return routerFor((c) => environment ?? c.env ?? {}, VERIFIER_SCRIPT);
}
