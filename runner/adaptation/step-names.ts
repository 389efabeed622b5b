import { createHash } from "node:crypto";
import { basename } from "node:path";
import { unescape as unescaped } from "node:querystring";

// Words for what a call did, which stay the same from run to run.

const TOKEN = /^(?!0$)\d+$|^(?=.*\d).{6}|.{24}|[@%]|^(?=.{20})(?=.*[a-z])(?:[^A-Z]*[A-Z]){5}/;
const LETTER = String.raw`[\p{Ll}\p{Lo}\p{M}]`;
const JOINED_WORDS = new RegExp(
  String.raw`^(?:\p{Lu}(?=${LETTER}{2}))?${LETTER}{1,20}(?:[-_.](?:${LETTER}{1,20}|v\d\d?)|[-_]?\p{Lu}${LETTER}{2,20})+$`,
  "u",
);

/** A number or a token. A 0 is more likely a switch, `v2` a version, and joined words a name. */
const varies = (part: string): boolean =>
  TOKEN.test(part.replace(/\bv\d\d?\b/i, "v")) && !JOINED_WORDS.test(part);

/** Without its host and whatever else differs from run to run. */
function routeOf(url: unknown): string {
  const { pathname, search, hash } = new URL(String(url), "http://host");
  // A letter outside ASCII is escaped, but is no sign of free text.
  return `${pathname}${search}${hash}`
    .replace(/(?:%[89a-f][\da-f])+/gi, (bytes) => unescaped(bytes))
    .replace(/[^/?#&=]+/g, (part) => (varies(part) ? "*" : part));
}

const SELECTOR = /^[#.[]/;

const digestOf = (text: string): string =>
  createHash("sha256").update(text).digest("hex").slice(0, 8);

/** The top of a value, without Playwright's own objects, such as an element's handle. */
export function plainOf(value: unknown, depth = 5): unknown {
  if (typeof value === "bigint") return Number(value);
  if (typeof value !== "object" || value === null) return value;
  const inner = (one: unknown): unknown => (depth > 0 ? plainOf(one, depth - 1) : null);
  if (Array.isArray(value)) return value.map(inner);
  if (Object.getPrototypeOf(value) !== Object.prototype) return null;
  return Object.fromEntries(Object.entries(value).map(([name, one]) => [name, inner(one)]));
}

const SECRET = /key|token|auth|pass|pwd|secret|session|sid$|credential/i;

/** A word can be guessed from its digest, so one that may be secret has none. */
const isName = (name: string, text: string): boolean =>
  /^[a-z][a-zA-Z_-]{0,19}$/.test(text) &&
  !SECRET.test(name) &&
  !Object.entries(process.env).some(([variable, value]) => value === text && SECRET.test(variable));

/** A digest of the names and switches in a value. Numbers, tokens and free text may vary. */
function shapeOf(value: unknown, ownName = ""): string[] {
  if (value === undefined || value === null) return [];
  function kept(this: { name?: string }, member: string, one: unknown): unknown {
    const name = member === "value" ? `${this.name}` : member || ownName;
    return typeof one === "number" || (typeof one === "string" && !isName(name, one)) ? "*" : one;
  }
  return [digestOf(JSON.stringify(plainOf(value), kept) ?? "")];
}

/** Leave to run a script on one element, or with one name, is no leave to run it with another. */
export function scriptStep(
  text: string,
  target: unknown,
  args: unknown[],
  [given]: unknown[],
): string {
  const selectors = args.flat().filter((one) => typeof one === "string" && SELECTOR.test(one));
  const places = "count" in Object(target) ? [target, ...selectors] : selectors;
  const where = places.map((place) => `on ${place},`);
  const what = shapeOf(given).map((digest) => `with ${digest},`);
  return ["the script", ...where, ...what, text.replace(/\s+/g, " ")].join(" ");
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
  const argument = method === "addInitScript" ? shapeOf(second) : [];
  return [method, ...(isRoute ? [given] : []), digestOf(text), ...argument].join(" ");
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

export const bodyIn = (args: unknown[]): unknown =>
  ["data", "body", "form", "multipart", "params"].map((name) => optionIn(args, name)).find(Boolean);

/** A body's members and switches. Its values are mostly made up for each run. */
function membersIn(body: unknown): string[] {
  const json = typeof body === "string" ? body : JSON.stringify(plainOf(body));
  const members = [...(json ?? "").matchAll(/"([a-z_]+)": ?(true|false)?/gi)].map(
    ([member]) => member,
  );
  return members.length > 0 ? [digestOf([...new Set(members)].sort().join())] : [];
}

export const requestStep = (args: unknown[], url: unknown): string =>
  ["request", methodIn(args), routeOf(url), ...membersIn(bodyIn(args))].join(" ");

/** Leave to set one cookie or header is no leave to set another. Values may be secret, and vary. */
export function namesSet(method: string, given: unknown, value?: unknown): string[] {
  if (method === "setItem") return [`${given}`, ...shapeOf(value, `${given}`)];
  if (method === "addCookies")
    return [given]
      .flat()
      .flatMap((cookie) => [
        Object(cookie).name,
        ...shapeOf(Object(cookie).value, Object(cookie).name),
      ]);
  if (/^new(?:Context|Page)$/.test(method) && given) return [`with ${settingsStep(Object(given))}`];
  if (method === "setExtraHTTPHeaders") return Object.keys(Object(given));
  if (/^(?:emulateMedia|setOffline|setViewportSize)$/.test(method) || SKIPS_TIME.test(method))
    return [JSON.stringify(given)];
  return /Item$|^grantPermissions$/.test(method) ? [`${given}`] : [];
}

/** The settings that change what a page does, with their usual values. */
const SETTINGS: Record<string, unknown> = {
  viewport: null,
  isMobile: false,
  hasTouch: false,
  locale: "en-US",
  timezoneId: null,
  colorScheme: "light",
  reducedMotion: "no-preference",
  forcedColors: "none",
  permissions: null,
  javaScriptEnabled: true,
  bypassCSP: false,
  ignoreHTTPSErrors: false,
  offline: false,
  serviceWorkers: "allow",
};

/** Other flags, such as `--no-sandbox`, differ from machine to machine. */
const LIFTS_RULE =
  /^--(?:disable-(?:web-security|site-isolation|popup)|allow-|ignore-cert|\w+-(?:blink-)?features)[^=]*/;

/** The browser's settings that a test or its configuration chose. A digest stands for what may be secret. */
export function settingsStep(settings: Record<string, unknown>): string {
  const { baseURL, extraHTTPHeaders, httpCredentials, storageState, userAgent, args } = settings;
  const unusual = Object.entries(SETTINGS).flatMap(([name, usual]) => {
    const value = settings[name] ?? usual;
    if (value === usual) return [];
    return `${name} ${typeof value === "object" ? Object.values(Object(value)).join(" ") : value}`;
  });
  const state =
    typeof storageState === "string" ? routeOf(basename(storageState)) : shapeOf(storageState);
  const named = [
    ...unusual,
    ...[args ?? []].flat().flatMap((flag) => LIFTS_RULE.exec(`${flag}`) ?? []),
    ...Object.entries(Object(extraHTTPHeaders)).map(
      ([name, value]) => `header ${name} ${shapeOf(value, name)}`,
    ),
    baseURL && `baseURL ${routeOf(baseURL)}`,
    httpCredentials && `user ${shapeOf(Object(httpCredentials).username)}`,
    storageState && `storageState ${state}`,
    userAgent && `userAgent ${digestOf(`${userAgent}`.replace(/[\d.]+/g, ""))}`,
  ];
  return `the settings ${named.filter(Boolean).join(", ")}`;
}

export const SKIPS_TIME = /^(?:fastForward|runFor)$/;
