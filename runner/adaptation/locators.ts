import type { BrowserContext, Locator, Page } from "@playwright/test";
import type { Surface } from "../../sdk/adaptation/recorder.ts";
import { Bypass } from "./bypass.ts";
import { followers, NAVIGATIONS, POINTER_ACTIONS } from "./followers.ts";
import { outsideHosts } from "./hosts.ts";
import { type Intercepted, Interceptor } from "./intercept.ts";
import { type Element, stateOf } from "./page-state.ts";
import { namesSet, onlyReads, requestStep, rewriteStep } from "./step-names.ts";

const ELEMENT_ACTIONS = [
  ...POINTER_ACTIONS,
  ...["blur", "clear", "drop", "fill", "focus", "press", "pressSequentially"],
  ...["selectOption", "setInputFiles", "type"],
];
const SCRIPTS = ["evaluate", "evaluateAll", "evaluateHandle", "$eval", "$$eval"];
const REWRITES = [
  ...["addInitScript", "addScriptTag", "addStyleTag", "exposeBinding", "exposeFunction"],
  ...["route", "routeFromHAR", "routeWebSocket", "setContent"],
];
const SETTINGS = [
  ...["addCookies", "clearCookies", "emulateMedia", "grantPermissions", "newCDPSession"],
  ...["setExtraHTTPHeaders", "setGeolocation", "setOffline", "setStorageState", "setViewportSize"],
];
const CLOCK = ["fastForward", "install", "pauseAt", "runFor", "setFixedTime", "setSystemTime"];
const STORAGE = ["clear", "removeItem", "setItem"];

const hasActed = new WeakSet<Page>();

/**
 * Runs the actor, and notes each element that it acts on, page that it opens and API that it calls.
 * Gives whether the effect may have come from a script or an API in place of the page. Outside an
 * action there is no `hasEffect`.
 */
export async function recordLocators(
  page: Page,
  surface: Surface,
  actor: () => unknown,
  hasEffect: (() => Promise<boolean>) | undefined,
  isLate = hasEffect ?? (async () => false),
): Promise<{ wentRound: boolean }> {
  if (hasEffect) hasActed.add(page);
  const bypass = new Bypass(hasEffect ?? (async () => true), () => stateOf(page));
  const follow = followers(page, surface, bypass, hasEffect, isLate);
  const interceptor = new Interceptor();
  // On the prototype, so that locators made earlier and pages opened later are covered too.
  const watch: Interceptor["replace"] = (sample, ...rest) =>
    interceptor.replace(Object.getPrototypeOf(sample), ...rest);
  const watchElements = (sample: object, elementOf: (call: Intercepted) => Element): void => {
    watch(sample, ELEMENT_ACTIONS, (call) => follow.onElement(call, elementOf(call)));
    watch(sample, ["dispatchEvent"], (call) => follow.event(call, elementOf(call)));
    watch(sample, [...SCRIPTS, "waitForFunction"], follow.script);
  };
  const recorded = (locator: Locator): Locator => {
    surface.record(String(locator));
    return locator;
  };

  // Only Chromium has sessions, and only a recent Playwright has `localStorage`.
  const session = await page
    .context()
    .newCDPSession(page)
    .catch(() => null);
  await session?.detach();
  if (session) watch(session, ["send"], follow.debugging);
  if (page.localStorage) watch(page.localStorage, STORAGE, follow.setting);
  const handle = await page.$("html").catch(() => null);
  if (handle) watchElements(handle, ({ target }) => target as Element);
  if (handle) watch(Object.getPrototypeOf(handle), SCRIPTS, follow.script);
  const element = page.locator("body");
  watchElements(element, ({ target }) => recorded(target as Locator));
  // These only read, though by a script.
  watch(element, ["allInnerTexts", "allTextContents"], ({ proceed }) => proceed());
  for (const holder of [page, page.mainFrame()]) {
    watchElements(holder, ({ target, args }) => recorded((target as Page).locator(`${args[0]}`)));
    watch(holder, NAVIGATIONS, follow.setting);
  }
  for (const holder of [page, page.mainFrame(), page.context()]) {
    watch(holder, REWRITES, follow.rewrite);
    watch(holder, SETTINGS, follow.setting);
  }
  const browser = page.context().browser();
  if (browser) watch(browser, ["newContext", "newPage"], follow.setting);
  watch(page.clock, CLOCK, follow.setting);
  watch(page.keyboard, ["press", "down", "type", "insertText"], follow.key);
  watch(page.mouse, ["click", "dblclick", "down", "up"], follow.mouse);
  watch(page.touchscreen, ["tap"], follow.mouse);
  watch(page.request, ["fetch"], follow.request);
  interceptor.replace(globalThis, ["fetch"], follow.request);
  interceptor.onRequest((request, isActors) => {
    // Before the first action, a write of unknown origin is most likely the test's.
    if (!isActors && (hasActed.has(page) || onlyReads([request]))) return;
    follow.detour(requestStep([request], Object(request).path));
    if (onlyReads([request])) return;
    const url = Object(request).origin ?? `http://${Object(request).getHeader?.("host")}`;
    if (outsideHosts(page)(url)) bypass.noteOutsideCall();
    else bypass.noteShortcut();
  });
  await interceptor.run(actor).finally(follow.stop);
  return { wentRound: bypass.wentRound };
}

/** Ends a stretch of the test that lies outside its actions, and gives the detours in it. */
export type Pause = () => Promise<string[]>;

/** Notes detours from now on. No effect is awaited here, so the page is not searched for a way round. */
export const recordDetours = (page: Page, followsAction = false): Promise<Pause> =>
  untilPaused((surface, actor) =>
    recordLocators(page, surface, actor, undefined, async () => followsAction),
  );

/** The same for a context that has no page yet. */
export const recordContext = (context: BrowserContext): Promise<Pause> =>
  untilPaused(({ record }, actor) => {
    const interceptor = new Interceptor();
    const watch = (methods: string[], stepOf: (call: Intercepted) => string): void =>
      interceptor.replace(Object.getPrototypeOf(context), methods, (call) => {
        record(stepOf(call), { isDetour: true });
        return call.proceed();
      });
    watch(REWRITES, ({ method, args }) => rewriteStep(method, args));
    watch(SETTINGS, ({ method, args }) => [method, ...namesSet(method, args[0])].join(" "));
    return interceptor.run(actor);
  });

/** The same for the writes of hooks that run before there is a context. */
export const recordWrites = (): Promise<Pause> =>
  untilPaused(({ record }, actor) => {
    const interceptor = new Interceptor();
    interceptor.onRequest((request) => {
      if (!onlyReads([request]))
        record(requestStep([request], Object(request).path), { isDetour: true });
    });
    return interceptor.run(actor);
  });

function untilPaused(
  watch: (surface: Surface, actor: () => Promise<void>) => Promise<unknown>,
): Promise<Pause> {
  const detours: string[] = [];
  const record: Surface["record"] = (step, options) => {
    if (options?.isDetour) detours.push(step);
  };
  return new Promise((started, failed) => {
    const pause = (): Promise<void> =>
      new Promise((stop) =>
        started(() => {
          stop();
          return recording.then(() => detours);
        }),
      );
    const recording = watch({ record }, pause).catch(failed);
  });
}
