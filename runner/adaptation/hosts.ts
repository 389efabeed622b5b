import type { BrowserContext, Page } from "@playwright/test";

const hostOf = (url: string): string =>
  URL.canParse(url) ? new URL(url).host.replace(/^(?:localhost|\[::1\])/, "127.0.0.1") : "";

const asked = new WeakMap<BrowserContext, Set<string>>();

/** Gives a way to tell a request to a host that the test's pages have never asked for anything. */
export function outsideHosts(page: Page): (url: unknown) => boolean {
  const context = page.context();
  const hosts = asked.get(context) ?? new Set([""]);
  if (!asked.has(context)) context.on("request", (request) => hosts.add(hostOf(request.url())));
  asked.set(context, hosts.add(hostOf(page.url())));
  return (url) => !hosts.has(hostOf(`${url}`));
}
