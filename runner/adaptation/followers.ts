import { inspect } from "node:util";
import type { Frame, Locator, Page } from "@playwright/test";
import type { Surface } from "../../sdk/adaptation/recorder.ts";
import type { Bypass } from "./bypass.ts";
import { clickedOn, namesOf } from "./clicks.ts";
import { DeadEnds } from "./dead-ends.ts";
import { outsideHosts } from "./hosts.ts";
import { driven } from "./independence.ts";
import type { Follow, Intercepted } from "./intercept.ts";
import { LateSteps } from "./late-steps.ts";
import { type Element, hidesOption, isOffered, isUsable, underPointer } from "./page-state.ts";
import { isOutOfReach } from "./reach.ts";
import { effectOf } from "./scripts.ts";
import {
  bodyIn,
  namesSet,
  onlyReads,
  optionIn,
  placeOf,
  plainOf,
  requestStep,
  rewriteStep,
  SKIPS_TIME,
  scriptStep,
} from "./step-names.ts";

/** Playwright first checks that a pointer would land on the element. */
export const POINTER_ACTIONS = [
  ...["check", "click", "dblclick", "dragAndDrop", "dragTo"],
  ...["hover", "setChecked", "tap", "uncheck"],
];
const CLICKS = /^(?:click|tap|check|uncheck|setChecked)$/;
/** These do nothing unless the page answers them. Playwright itself sees to it that a box changes. */
const MUST_SHOW = /^(?:click|dblclick|tap|dragTo|dragAndDrop)$/;
export const NAVIGATIONS = ["goto", "reload", "goBack", "goForward"];
/** These keys only move about, or close what is in the way, and so never do an action's work. */
const MOVES = /^(?:Escape|(?:Shift\+)?Tab)$/;
const SUBMITS = /^(?:\w+\+)*(?:(?:Numpad)?Enter|Space)$/;
const GESTURES = ["button", "clickCount", "delay", "modifiers", "position"];
/** How often these come depends on the text that is typed. */
const TYPES = /^(?:Shift\+)?(?:\S|Key[A-Z]|Digit\d|Backspace|Shift)$/;
/** The commands of Chrome's debugging protocol that only look. */
const LOOKS = /\.(?:get|query|describe|capture|resolve|release|request|enable$|disable$)/;

/** How Playwright says that it found an element and could not act on it. */
const UNUSABLE =
  /element is not (?:enabled|editable|visible)|intercepts pointer events|resolved to hidden/;

export const LATE_WRITE = "a step that writes after an action's effect";

/** How each kind of call is recorded, and what it means for the use of the page. */
export function followers(
  page: Page,
  surface: Surface,
  bypass: Bypass,
  hasEffect: (() => Promise<boolean>) | undefined,
  isLate: () => Promise<boolean>,
) {
  const detour = (step: string): void => surface.record(step, { isDetour: true });

  const isOutside = outsideHosts(page);
  const counts = new Map<string, number>();
  /** A step that was accepted once does not vouch for a second, somewhere else. */
  const counted = (step: string): void => {
    const count = (counts.get(step) ?? 0) + 1;
    counts.set(step, count);
    detour(count > 1 ? `${step}, ${count} times` : step);
  };
  const variants = new Map<string, Set<string>>();
  /** The same for a step that a test may repeat while it waits, so only new contents count. */
  const countedBy = (step: string, contents: unknown): void => {
    const seen = variants.get(step) ?? new Set();
    variants.set(step, seen.add(inspect(contents, { depth: 8 })));
    detour(seen.size > 1 ? `${step}, in ${seen.size} ways` : step);
  };
  const late = new LateSteps(page, isLate, () => counted(LATE_WRITE));
  const dead = new DeadEnds(page, hasEffect, counted);
  const pageOf = (element: Element): Page => ("count" in element ? element.page() : page);
  const beforeStep = (on: Page): Promise<void> => {
    driven.add(on);
    return dead.beforeStep(on).then(() => late.beforeStep(on));
  };
  const stop = (): Promise<void> =>
    dead
      .afterAction()
      .then(() => late.catchUp())
      .finally(() => dead.stop());
  const pressed = (key: unknown): void =>
    (TYPES.test(`${key}`) ? detour : counted)(`the key ${key}`);

  const moving = async (key: unknown, proceed: () => Promise<unknown>): Promise<unknown> => {
    // It may stand in for a button that no longer closes anything.
    if (key === "Escape") pressed(key);
    // Leaving a field may save it.
    await beforeStep(page);
    return bypass.asUser(proceed);
  };

  /** The text that is typed shows, whether or not the page answers the Enter that ends it. */
  const typing = async ({ args, proceed }: Intercepted, on: Page): Promise<unknown> => {
    const at = args.findLastIndex((one) => typeof one === "string");
    const text = `${args[at]}`;
    if (!text.endsWith("\n")) return proceed();
    args[at] = text.slice(0, -1);
    await proceed();
    return dead.asClick(() => on.keyboard.press("Enter"), true);
  };

  const gesture = ({ method, args }: Intercepted): void => {
    if (method === "dblclick") counted("a double click");
    for (const name of GESTURES.filter((one) => optionIn(args, one))) {
      const choice = /button|modifiers/.test(name) ? ` ${optionIn(args, name)}` : "";
      counted(`an action with ${name}${choice}`);
    }
  };

  const clicked = clickedOn(page);
  const used = (names: string[]): void => {
    if (names.some((name) => clicked.has(name))) counted("a repeated choice, drag or typing");
    for (const name of names) clicked.add(name);
  };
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

  /** The locator still fits such a control, so what follows is no repair of it. */
  const noteUnusable = (error: unknown): never => {
    if (UNUSABLE.test(`${error}`)) counted("a control that is hidden, covered or disabled");
    throw error;
  };

  const onElement = async (call: Intercepted, element: Element): Promise<unknown> => {
    const { method, args, proceed } = call;
    const isForced = Boolean(optionIn(args, "force"));
    const typed = String(args.findLast((one) => typeof one === "string"));
    // It only asks whether the step could be taken.
    if (POINTER_ACTIONS.includes(method) && optionIn(args, "trial"))
      return proceed().catch(noteUnusable);
    if (method === "blur") return moving("Tab", proceed);
    if (method === "press" && MOVES.test(typed)) return moving(typed, proceed);
    if (method === "focus" || method === "drop") detour(`a ${method} that no pointer made`);
    if (isForced) counted("a forced action");
    if (POINTER_ACTIONS.includes(method)) gesture(call);
    if (method === "press") pressed(typed);
    if (/^(?:type|pressSequentially)$/.test(method) && /[\r\n]/.test(typed)) pressed("Enter");
    if (method === "fill") counted("text put straight into a field");
    // A file chooser hands its files over through a handle.
    const skipsChooser = method === "setInputFiles" && "count" in element;
    if (method === "setInputFiles")
      counted(`files put into ${skipsChooser ? "an input" : "a chooser"}`);
    // Playwright checks less before these, so they get past whatever just stopped a click.
    const isFair =
      bypass.hasFailed && (isForced || skipsChooser || method === "press" || method === "focus")
        ? await isUsable(element)
        : !(isForced || method === "setInputFiles") || (await isOffered(element, isForced));
    if (!isFair) return bypass.asShortcut(proceed);
    const step = bypass.asUser(async () => {
      if (method !== "setInputFiles") await checkReach(call, element, isForced);
      if (method === "dragTo") await checkReach(call, args[0] as Locator, false);
      if (method === "dragAndDrop")
        await checkReach(call, (call.target as Page).locator(`${args[1]}`), false);
      if (method === "selectOption" && (await hidesOption(element, args)))
        detour("an option that is hidden");
      if (/^(?:selectOption|drag|type|pressSequentially)/.test(method))
        used(
          (await namesOf(element)).map(
            (name) => `${method.startsWith("drag") ? "drag" : "input"} ${name}`,
          ),
        );
      await beforeStep(pageOf(element));
      if (/^(?:type|pressSequentially)$/.test(method)) return typing(call, pageOf(element));
      if (method === "press" && SUBMITS.test(typed)) return dead.asClick(proceed, true);
      const take = MUST_SHOW.test(method) ? () => dead.asClick(proceed) : proceed;
      return CLICKS.test(method) ? clicking(element, take) : take();
    });
    return step.catch(noteUnusable);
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

  const key: Follow = async (call) => {
    const { method, args, proceed } = call;
    const [typed] = args;
    if (MOVES.test(String(typed))) return moving(typed, proceed);
    if (method === "press" || method === "down") pressed(typed);
    else if (/[\r\n]/.test(`${typed}`)) pressed("Enter");
    else detour("the keyboard");
    if (/^(?:type|insertText)$/.test(method) && `${typed}`.length > 1) used([`keyboard ${typed}`]);
    const focused = page.locator(":focus").last();
    if ((await focused.count()) > 0 && (await isOutOfReach(focused, true)))
      detour("a key at an element that is hidden or covered");
    await beforeStep(page);
    // The keyboard may be another tab's.
    const on = page
      .context()
      .pages()
      .find(({ keyboard }) => keyboard === call.target);
    if (method === "type" && on) return bypass.asUser(() => typing(call, on));
    const mustShow = method === "press" && SUBMITS.test(`${typed}`);
    return bypass.asUser(mustShow ? () => dead.asClick(proceed, true) : proceed);
  };

  const script: Follow = ({ method, args, target, proceed }) => {
    const text = String(args[method.startsWith("$") ? 1 : 0]);
    const effect = effectOf(text);
    if (effect === "reads") return proceed();
    const given = args.slice(method.startsWith("$") ? 2 : 1).slice(0, 1);
    countedBy(scriptStep(text, target, args, given), plainOf(given));
    if (effect === "acts") return bypass.asShortcut(proceed);
    return method === "waitForFunction" ? proceed() : bypass.asScript(proceed);
  };

  const request: Follow = ({ args, target, proceed }) => {
    const [wanted] = args;
    const url = wanted instanceof Request ? wanted.url : wanted;
    if (hasEffect || onlyReads(args))
      countedBy(requestStep(args, url), onlyReads(args) || bodyIn(args));
    else counted(requestStep(args, url));
    if (onlyReads(args)) return bypass.asRead(proceed);
    // Playwright's own client is made for the app under test.
    const mayAskModel = isOutside(url) && !("storageState" in Object(target));
    return mayAskModel ? bypass.asOutsideCall(proceed) : bypass.asShortcut(proceed);
  };

  const setting: Follow = ({ method, args: [first, second], target, proceed }) => {
    const details =
      method === "goto" ? placeOf(first, page.url()) : namesSet(method, first, second);
    const step = [method, ...details].join(" ");
    if (!NAVIGATIONS.includes(method)) {
      (SKIPS_TIME.test(method) ? counted : detour)(step);
      return proceed();
    }
    counted(step);
    const on = "context" in Object(target) ? (target as Page) : (target as Frame).page();
    return dead.beforeStep(on).then(proceed);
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
    if (method === "up") return dead.release(proceed);
    surface.record("the mouse");
    await beforeStep(page);
    gesture(call);
    if (method !== "down") await page.mouse.move(Number(x), Number(y));
    const pointed = await underPointer(page);
    if (pointed && (await isOutOfReach(pointed, false)))
      detour("a click at an element that is hidden");
    // What is drawn on a canvas is not in the markup.
    const draws = method === "down" && (await page.locator("canvas:hover").count()) > 0;
    const hold = (): Promise<unknown> => (draws ? proceed() : dead.hold().then(proceed));
    const step = method === "down" ? hold : () => dead.asClick(proceed);
    return bypass.asUser(pointed ? () => clicking(pointed, step) : proceed);
  };

  return {
    stop,
    detour,
    onElement,
    event,
    key,
    script,
    request,
    setting,
    rewrite,
    debugging,
    mouse,
  };
}
