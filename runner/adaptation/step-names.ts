// Words for what a call did, which stay the same from run to run.

/** Without its host, numbers and tokens, which differ from run to run. A 0 is more likely a switch. */
function routeOf(url: unknown): string {
  const { pathname, search, hash } = new URL(String(url), "http://host");
  return `${pathname}${search}${hash}`.replace(/[^/?#&=]+/g, (part) =>
    /^(?!0$)\d+$|^(?=.*\d).{6}|.{24}|[@%]/.test(part) ? "*" : part,
  );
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
