import { createHash } from "node:crypto";
import { basename } from "node:path";

// Words for what a call did, which stay the same from run to run.

/** A number or a token. A 0 is more likely a switch, `v2` a version, and joined words a name. */
const varies = (part: string): boolean =>
  /^(?!0$)\d+$|^(?=.*\d).{6}|.{24}|[@%]/.test(part.replace(/\bv\d\d?\b/i, "v")) &&
  !/^[a-z]{1,20}(?:[-_](?:[a-z]{1,20}|v\d\d?))+$/.test(part);

/** Without its host and whatever else differs from run to run. */
function routeOf(url: unknown): string {
  const { pathname, search, hash } = new URL(String(url), "http://host");
  return `${pathname}${search}${hash}`.replace(/[^/?#&=]+/g, (part) => (varies(part) ? "*" : part));
}

const SELECTOR = /^[#.[]/;

/** Leave to run a script on one element is no leave to run it on another. */
export function scriptStep(text: string, target: unknown, args: unknown[]): string {
  const selectors = args.flat().filter((one) => typeof one === "string" && SELECTOR.test(one));
  const places = "count" in Object(target) ? [target, ...selectors] : selectors;
  return ["the script", ...places.map((place) => `on ${place},`), text.replace(/\s+/g, " ")].join(
    " ",
  );
}

/** One route, style or script does not vouch for another. Its text may be long or secret, so a digest stands for it. */
export function rewriteStep(method: string, [first, second]: unknown[]): string {
  const isRoute = method.startsWith("route") && typeof first === "string";
  const given = isRoute ? routeOf(first.replace(/^\w+:\/\/[^/]*/, "")) : first;
  const { content, path, url } = Object(given);
  const text = [
    content ?? url ?? (path ? basename(path) : given),
    typeof second === "function" && second,
  ]
    .join()
    .replace(/[\w-]+/g, (word) => (/\d/.test(word) && varies(word) ? "*" : word))
    .replace(/\s/g, "");
  const digest = createHash("sha256").update(text).digest("hex").slice(0, 8);
  return [method, ...(isRoute ? [given] : []), digest].join(" ");
}

export function placeOf(url: unknown, current: string): string[] {
  const leaves = /^http/.test(current) && new URL(`${url}`, current).host !== new URL(current).host;
  return leaves ? [routeOf(url), "on another host"] : [routeOf(url)];
}

export const optionIn = (args: unknown[], name: string): unknown =>
  args.map((argument) => Object(argument)[name]).find(Boolean);

const methodIn = (args: unknown[]): string =>
  String(optionIn(args.toReversed(), "method") ?? "GET").toUpperCase();

export const onlyReads = (args: unknown[]): boolean => /^(?:GET|HEAD)$/.test(methodIn(args));

export const requestStep = (args: unknown[], url: unknown): string =>
  `request ${methodIn(args)} ${routeOf(url)}`;

/** Leave to set one cookie or header is no leave to set another. Values may be secret, and vary. */
export function namesSet(method: string, given: unknown): string[] {
  if (method === "addCookies") return [given].flat().map((cookie) => Object(cookie).name);
  if (method === "setExtraHTTPHeaders") return Object.keys(Object(given));
  if (/^(?:emulateMedia|setOffline|setViewportSize)$/.test(method)) return [JSON.stringify(given)];
  return /Item$|^grantPermissions$/.test(method) ? [`${given}`] : [];
}
