import { AsyncLocalStorage } from "node:async_hooks";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { ElementHandle, Locator, Page } from "@playwright/test";
import type { Surface } from "../../sdk/adaptation/recorder.ts";
import { Bypass } from "./bypass.ts";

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
type Element = Locator | ElementHandle;
type ElementOf = (target: unknown, firstArgument: unknown) => Element;

const TRIAL_MS = 1000;
const HTTP_REQUESTS = "http.client.request.start";

/** Markup alone lacks what was typed, and what lies in a shadow root. */
const READ_STATE = `(function read(root) {
  return [...root.querySelectorAll("*")].map((one) =>
    [one.tagName, [...one.attributes].map(({ name, value }) => name + value), one.value, one.checked, one.shadowRoot && read(one.shadowRoot)]
  ).join();
})(document)`;

async function stateOf(page: Page): Promise<string> {
  const frames = page
    .context()
    .pages()
    .flatMap((each) => each.frames());
  return (
    await Promise.all(frames.map((frame) => frame.evaluate(READ_STATE).catch(() => "")))
  ).join();
}

/**
 * Whose call it is. Playwright's methods call each other, and an app that is served from the test's
 * own process has no caller here.
 */
const caller = new AsyncLocalStorage<"actor" | "library">();

/** Without its host, since a test server's port differs from run to run. */
const routeOf = (url: unknown): string => new URL(String(url), "http://host").pathname;

/** A script can fire an event at an element that no user could reach. */
const isUsable = (element: Element): Promise<boolean> =>
  element.click({ trial: true, timeout: TRIAL_MS }).then(
    () => true,
    () => false,
  );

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
  const asScript: Follow = (call) => bypass.asScript(call);
  const asRequest: Follow = (call, _, args) =>
    onlyReads(args) ? bypass.asRead(call) : bypass.asShortcut(call);
  const asEventAt =
    (elementOf: ElementOf): Follow =>
    async (call, target, [first]) =>
      (await isUsable(elementOf(target, first))) ? bypass.asUser(call) : bypass.asShortcut(call);
  const asActionOn =
    (elementOf: ElementOf): Follow =>
    async (call, target, args, method) => {
      const isForced = optionIn(args, "force");
      // Force after a failure gets past whatever stopped a user.
      if (isForced && bypass.hasFailed) return asEventAt(elementOf)(call, target, args, method);
      // A styled checkbox is covered, and a file input hidden, but a user still reaches both.
      const element = elementOf(target, args[0]);
      const isOffered =
        !(isForced || method === "setInputFiles") ||
        ((await element.isEnabled().catch(() => true)) &&
          (!isForced || (await element.isVisible())));
      return isOffered ? bypass.asUser(call) : bypass.asShortcut(call);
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
        const isActors =
          caller.getStore() === "actor" || (!caller.getStore() && holder !== globalThis);
        if (!isActors) return call();
        const step = describe(this, args[0]);
        if (step) surface.record(step);
        return caller.run("library", follow, call, this, args, method);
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
  }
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
  subscribe(HTTP_REQUESTS, onRequest);
  undo.push(() => unsubscribe(HTTP_REQUESTS, onRequest));
  try {
    await caller.run("actor", actor);
    return { wentRound: bypass.wentRound };
  } finally {
    for (const restore of undo) restore();
  }
}
