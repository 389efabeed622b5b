import type { Locator, Page } from "@playwright/test";
import type { Surface } from "../../sdk/adaptation/recorder.ts";
import { Bypass } from "./bypass.ts";
import { clickedOn, namesOf } from "./clicks.ts";
import { type Follow, type Intercepted, Interceptor } from "./intercept.ts";
import {
  type Element,
  hidesOption,
  isOffered,
  isUsable,
  stateOf,
  underPointer,
} from "./page-state.ts";
import { isOutOfReach } from "./reach.ts";
import { effectOf } from "./scripts.ts";
import {
  namesSet,
  onlyReads,
  optionIn,
  placeOf,
  requestStep,
  rewriteStep,
  scriptStep,
} from "./step-names.ts";

/** Playwright first checks that a pointer would land on the element. */
const POINTER_ACTIONS = [
  ...["check", "click", "dblclick", "dragAndDrop", "dragTo"],
  ...["hover", "setChecked", "tap", "uncheck"],
];
const CLICKS = /^(?:click|tap|check|uncheck|setChecked)$/;
const ELEMENT_ACTIONS = [
  ...POINTER_ACTIONS,
  ...["clear", "drop", "fill", "focus", "press", "pressSequentially"],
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
const NAVIGATIONS = ["goto", "reload", "goBack", "goForward"];
const CLOCK = ["fastForward", "install", "pauseAt", "runFor", "setFixedTime", "setSystemTime"];
/** These keys only move about, or close what is in the way, and so never do an action's work. */
const MOVES = /^(?:Escape|(?:Shift\+)?Tab)$/;
const GESTURES = ["button", "clickCount", "delay", "modifiers", "position"];
const SUBMITS = /(?:Enter|Space|^ )$/;
const STORAGE = ["clear", "removeItem", "setItem"];
/** The commands of Chrome's debugging protocol that only look. */
const LOOKS = /\.(?:get|query|describe|capture|resolve|release|request|enable$|disable$)/;

/** How each kind of call is recorded, and what it means for the use of the page. */
function followers(page: Page, surface: Surface, bypass: Bypass) {
  const detour = (step: string): void => surface.record(step, { isDetour: true });

  const counts = new Map<string, number>();
  /** A step that was accepted once does not vouch for a second, somewhere else. */
  const counted = (step: string): void => {
    const count = (counts.get(step) ?? 0) + 1;
    counts.set(step, count);
    detour(count > 1 ? `${step}, ${count} times` : step);
  };
  const pressed = (key: unknown): void =>
    (SUBMITS.test(`${key}`) ? counted : detour)(`the key ${key}`);

  const moving = (key: unknown, proceed: () => Promise<unknown>): Promise<unknown> => {
    // It may stand in for a button that no longer closes anything.
    if (key === "Escape") pressed(key);
    return bypass.asUser(proceed);
  };

  const gesture = ({ method, args }: Intercepted): void => {
    if (method === "dblclick") detour("a double click");
    for (const name of GESTURES) if (optionIn(args, name)) detour(`an action with ${name}`);
  };

  const clicked = clickedOn(page);
  /** A control that needs a second click is broken, however it is found again. */
  const clicking = async (element: Element, proceed: () => Promise<unknown>): Promise<unknown> => {
    const names = await namesOf(element);
    const note = (): void => {
      if (names.some((name) => clicked.has(name))) counted("a repeated click");
      for (const name of names) clicked.add(name);
    };
    const answer = await proceed().catch((error: unknown) => {
      // A box that did not change was clicked all the same.
      if (`${error}`.includes("did not change its state")) note();
      throw error;
    });
    note();
    return answer;
  };

  const onElement = async (call: Intercepted, element: Element): Promise<unknown> => {
    const { method, args, proceed } = call;
    const isForced = Boolean(optionIn(args, "force"));
    const typed = String(args.findLast((one) => typeof one === "string"));
    if (method === "press" && MOVES.test(typed)) return moving(typed, proceed);
    if (method === "focus" || method === "drop") detour(`a ${method} that no pointer made`);
    if (isForced) counted("a forced action");
    if (POINTER_ACTIONS.includes(method)) gesture(call);
    if (method === "press") pressed(typed);
    if (/^(?:type|pressSequentially)$/.test(method) && /[\r\n]/.test(typed)) pressed("Enter");
    if (method === "fill") detour("text put straight into a field");
    // A file chooser hands its files over through a handle.
    const skipsChooser = method === "setInputFiles" && "count" in element;
    if (method === "setInputFiles")
      detour(`files put into ${skipsChooser ? "an input" : "a chooser"}`);
    // Playwright checks less before these, so they get past whatever just stopped a click.
    const isFair =
      bypass.hasFailed && (isForced || skipsChooser || method === "press" || method === "focus")
        ? await isUsable(element)
        : !(isForced || method === "setInputFiles") || (await isOffered(element, isForced));
    if (!isFair) return bypass.asShortcut(proceed);
    return bypass.asUser(async () => {
      if (method !== "setInputFiles") await checkReach(call, element, isForced);
      if (method === "selectOption" && (await hidesOption(element, args)))
        detour("an option that is hidden");
      return CLICKS.test(method) ? clicking(element, proceed) : proceed();
    });
  };

  /** Waits for the element as the action would, since afterwards its own effect may cover it. */
  const checkReach = async (
    { method, args }: Intercepted,
    element: Element,
    isForced: boolean,
  ): Promise<void> => {
    const first = "count" in element ? element.first() : element;
    const timeout = optionIn(args, "timeout") as number | undefined;
    const state = isForced || /^(?:press|focus|type)/.test(method) ? "attached" : "visible";
    if ("count" in first) await first.waitFor({ state, ...(timeout && { timeout }) });
    if (await isOutOfReach(first, isForced || !POINTER_ACTIONS.includes(method)))
      detour(`${"count" in element ? element : "an element"}, which is hidden or covered`);
  };

  const event = async ({ args, proceed }: Intercepted, element: Element): Promise<unknown> => {
    counted("an event sent by a script");
    const isFair = !args.includes("submit") && (await isUsable(element));
    return isFair ? bypass.asUser(proceed) : bypass.asShortcut(proceed);
  };

  const key: Follow = async ({ method, args: [typed], proceed }) => {
    if (MOVES.test(String(typed))) return moving(typed, proceed);
    if (method === "press" || method === "down") pressed(typed);
    else if (/[\r\n]/.test(`${typed}`)) pressed("Enter");
    else detour("the keyboard");
    const focused = page.locator(":focus").last();
    if ((await focused.count()) > 0 && (await isOutOfReach(focused, true)))
      detour("a key at an element that is hidden or covered");
    return bypass.asUser(proceed);
  };

  const script: Follow = ({ method, args, target, proceed }) => {
    const text = String(args[method.startsWith("$") ? 1 : 0]);
    const effect = effectOf(text);
    if (effect === "reads") return proceed();
    detour(scriptStep(text, target, args));
    if (effect === "acts") return bypass.asShortcut(proceed);
    return method === "waitForFunction" ? proceed() : bypass.asScript(proceed);
  };

  const request: Follow = ({ args, proceed }) => {
    const [wanted] = args;
    detour(requestStep(args, wanted instanceof Request ? wanted.url : wanted));
    return onlyReads(args) ? bypass.asRead(proceed) : bypass.asShortcut(proceed);
  };

  const setting: Follow = ({ method, args: [first], proceed }) => {
    const details = method === "goto" ? placeOf(first, page.url()) : namesSet(method, first);
    const step = [method, ...details].join(" ");
    (NAVIGATIONS.includes(method) ? counted : detour)(step);
    return proceed();
  };

  const rewrite: Follow = ({ method, args, proceed }) => {
    detour(rewriteStep(method, args));
    return bypass.asShortcut(proceed);
  };

  const debugging: Follow = (call) => {
    const [command, { expression, functionDeclaration } = {}] = call.args as [
      string,
      Record<string, unknown>?,
    ];
    const text = expression ?? functionDeclaration;
    if (text) return script({ ...call, args: [text] });
    if (!LOOKS.test(command)) detour(`the browser command ${command}`);
    return call.proceed();
  };

  const mouse: Follow = async (call) => {
    const { method, args, proceed } = call;
    const [x, y] = args;
    surface.record("the mouse");
    gesture(call);
    if (method !== "down") await page.mouse.move(Number(x), Number(y));
    const pointed = await underPointer(page);
    if (pointed && (await isOutOfReach(pointed, false)))
      detour("a click at an element that is hidden");
    return bypass.asUser(pointed ? () => clicking(pointed, proceed) : proceed);
  };

  return { detour, onElement, event, key, script, request, setting, rewrite, debugging, mouse };
}

/**
 * Runs the actor, and notes each element that it acts on, page that it opens and API that it calls.
 * Gives whether the effect may have come from a script or an API in place of the page.
 */
export async function recordLocators(
  page: Page,
  surface: Surface,
  actor: () => unknown,
  hasEffect: () => Promise<boolean>,
): Promise<{ wentRound: boolean }> {
  const bypass = new Bypass(hasEffect, () => stateOf(page));
  const follow = followers(page, surface, bypass);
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
  watch(page.mouse, ["click", "dblclick", "down"], follow.mouse);
  watch(page.touchscreen, ["tap"], follow.mouse);
  watch(page.request, ["fetch"], follow.request);
  interceptor.replace(globalThis, ["fetch"], follow.request);
  interceptor.onRequest((request) => {
    follow.detour(requestStep([request], Object(request).path));
    if (!onlyReads([request])) bypass.noteShortcut();
  });
  await interceptor.run(actor);
  return { wentRound: bypass.wentRound };
}

/** Ends a stretch of the test that lies outside its actions, and gives the detours in it. */
export type Pause = () => Promise<string[]>;

/** Notes detours from now on. */
export function recordDetours(page: Page): Promise<Pause> {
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
    const recording = recordLocators(page, { record }, pause, async () => true).catch(failed);
  });
}
