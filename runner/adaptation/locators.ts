import { AsyncLocalStorage } from "node:async_hooks";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { Locator, Page } from "@playwright/test";
import type { Surface } from "../../sdk/adaptation/recorder.ts";
import { Bypass } from "./bypass.ts";
import { type Element, isOffered, isUsable, stateOf } from "./page-state.ts";

const ELEMENT_ACTIONS = [
  "check",
  "clear",
  "click",
  "dblclick",
  "dragAndDrop",
  "dragTo",
  "fill",
  "focus",
  "hover",
  "press",
  "pressSequentially",
  "selectOption",
  "setChecked",
  "setInputFiles",
  "tap",
  "type",
  "uncheck",
];

const SCRIPTS = [
  ...["evaluate", "evaluateAll", "evaluateHandle", "$eval", "$$eval"],
  ...["addScriptTag", "addStyleTag"],
];

type Describe = (target: unknown, firstArgument: unknown) => string | undefined;
/** Makes a call of the actor's, and notes what it means for the use of the page. */
type Follow = (
  call: () => Promise<unknown>,
  target: unknown,
  args: unknown[],
  method: string,
) => Promise<unknown>;
type ElementOf = (target: unknown, firstArgument: unknown) => Element;

const REWRITES = ["addInitScript", "route", "routeFromHAR", "setContent"];
/** A script that does a user's work, which may take effect long after it has returned. */
const ACTS = /\.(?:click|submit|requestSubmit|dispatchEvent|sendBeacon)\(|\bmethod["']?\s*:/;
const HTTP_REQUESTS = ["http.client.request.start", "undici:request:create"];

/**
 * "actor", or the method of Playwright's that is calling another. An app that is served from the test's
 * own process has no caller here.
 */
const caller = new AsyncLocalStorage<string>();

/** Without its host, since a test server's port differs from run to run. */
const routeOf = (url: unknown): string => new URL(String(url), "http://host").pathname;

const optionIn = (args: unknown[], name: string): unknown =>
  args.map((argument) => Object(argument)[name]).find(Boolean);

const onlyReads = (args: unknown[]): boolean =>
  /^(?:get|head)$/i.test(String(optionIn(args.toReversed(), "method") ?? "get"));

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
  const asUser: Follow = (call) => bypass.asUser(call);
  const asShortcut: Follow = (call) => bypass.asShortcut(call);
  const acts = (args: unknown[]): boolean => args.some((one) => ACTS.test(String(one)));
  const asScript: Follow = (call, _, args) =>
    acts(args) ? bypass.asShortcut(call) : bypass.asScript(call);
  const asWait: Follow = (call, _, args) => (acts(args) ? bypass.asShortcut(call) : call());
  const asRequest: Follow = (call, _, args) =>
    onlyReads(args) ? bypass.asRead(call) : bypass.asShortcut(call);
  const asEventAt =
    (elementOf: ElementOf): Follow =>
    async (call, target, args) =>
      !args.includes("submit") && (await isUsable(elementOf(target, args[0])))
        ? bypass.asUser(call)
        : bypass.asShortcut(call);
  const asActionOn =
    (elementOf: ElementOf): Follow =>
    async (call, target, args, method) => {
      const element = elementOf(target, args[0]);
      const isForced = Boolean(optionIn(args, "force"));
      // Playwright checks less before these, so they get past whatever just stopped a click.
      const isFair =
        bypass.hasFailed && (isForced || method === "press")
          ? await isUsable(element)
          : !(isForced || method === "setInputFiles") || (await isOffered(element, isForced));
      return isFair ? bypass.asUser(call) : bypass.asShortcut(call);
    };

  const undo: (() => void)[] = [];
  function replace(
    holder: object,
    methods: readonly string[],
    describe: Describe,
    follow: Follow,
  ): void {
    for (const method of methods.filter((name) => name in holder)) {
      const original = Reflect.get(holder, method);
      function followed(this: unknown, ...args: unknown[]): unknown {
        const call = (): Promise<unknown> => original.apply(this, args);
        const from = caller.getStore();
        // A locator handler runs inside the click that it unblocks.
        const isHandlers = ELEMENT_ACTIONS.includes(from ?? "") && SCRIPTS.includes(method);
        const isActors = from === "actor" || isHandlers || (!from && holder !== globalThis);
        if (!isActors) return call();
        const step = describe(this, args[0]);
        if (step) surface.record(step);
        return caller.run(method, follow, call, this, args, method);
      }
      Object.assign(holder, { [method]: followed });
      undo.push(() => Object.assign(holder, { [method]: original }));
    }
  }
  // On the prototype, so that locators made earlier and pages opened later are covered too.
  const watch: typeof replace = (sample, ...rest) =>
    replace(Object.getPrototypeOf(sample), ...rest);
  const unrecorded: Describe = () => undefined;
  const itself: ElementOf = (element) => element as Element;
  const selected = (holder: unknown, selector: unknown): Locator =>
    (holder as Page).locator(String(selector));
  const unfollowed: Follow = (call) => call();

  const handle = await page.$("html").catch(() => null);
  if (handle) {
    watch(handle, ELEMENT_ACTIONS, unrecorded, asActionOn(itself));
    watch(handle, ["dispatchEvent"], unrecorded, asEventAt(itself));
    watch(handle, SCRIPTS, unrecorded, asScript);
  }
  const element = page.locator("body");
  watch(element, ELEMENT_ACTIONS, String, asActionOn(itself));
  watch(element, ["dispatchEvent"], (locator) => `an event at ${locator}`, asEventAt(itself));
  watch(element, SCRIPTS, (locator) => `a script on ${locator}`, asScript);
  // These only read, though by a script.
  watch(element, ["allInnerTexts", "allTextContents"], unrecorded, unfollowed);
  for (const holder of [page, page.mainFrame()]) {
    watch(holder, ELEMENT_ACTIONS, (...given) => String(selected(...given)), asActionOn(selected));
    watch(
      holder,
      ["dispatchEvent"],
      (...given) => `an event at ${selected(...given)}`,
      asEventAt(selected),
    );
    watch(holder, ["goto"], (_, url) => `goto ${routeOf(url)}`, unfollowed);
    watch(holder, SCRIPTS, () => "a script in the page", asScript);
    watch(holder, ["waitForFunction"], unrecorded, asWait);
  }
  for (const holder of [page, page.context()]) watch(holder, REWRITES, unrecorded, asShortcut);
  watch(page.keyboard, ["press"], (_, key) => `key ${key}`, asUser);
  watch(page.keyboard, ["type", "insertText"], () => "the keyboard", asUser);
  watch(page.mouse, ["click", "dblclick", "down"], () => "the mouse", asUser);
  watch(page.request, ["fetch"], (_, url) => `request ${routeOf(url)}`, asRequest);
  replace(globalThis, ["fetch"], unrecorded, asRequest);
  // Clients such as axios. Their request is on its way before anything can be asked.
  const onRequest = (message: unknown): void => {
    if (caller.getStore() === "actor" && !onlyReads([(message as { request: unknown }).request]))
      bypass.noteShortcut();
  };
  for (const channel of HTTP_REQUESTS) {
    subscribe(channel, onRequest);
    undo.push(() => unsubscribe(channel, onRequest));
  }
  try {
    await caller.run("actor", actor);
    return { wentRound: bypass.wentRound };
  } finally {
    for (const restore of undo) restore();
  }
}
