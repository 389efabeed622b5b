import type { Locator, Page } from "@playwright/test";
import type { Surface } from "../../sdk/adaptation/recorder.ts";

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

type Describe = (target: unknown, firstArgument: unknown) => string;
/** Makes a call of the actor's, and notes what it means for the use of the page. */
type Follow = (
  call: () => Promise<unknown>,
  target: unknown,
  firstArgument: unknown,
) => Promise<unknown>;

/** Without its host, since a test server's port differs from run to run. */
const routeOf = (url: unknown): string => new URL(String(url), "http://host").pathname;

/** A script can fire an event at an element that no user could reach. */
const isUsable = (element: Locator): Promise<boolean> =>
  element.isVisible().then(
    (isShown) => isShown && element.isEnabled(),
    () => false,
  );

/**
 * Runs the actor, and notes each element that it acts on, page that it opens and API that it calls.
 * Gives whether it turned to a script or an API where it had not used the page, or had failed to.
 */
export async function recordLocators(
  page: Page,
  surface: Surface,
  actor: () => unknown,
): Promise<{ wentRound: boolean }> {
  let usedPage: boolean | undefined;
  let wentRound = false;
  const asUser: Follow = async (call) => {
    usedPage = false;
    const answer = await call();
    [usedPage, wentRound] = [true, false];
    return answer;
  };
  const asVisit: Follow = (call) => {
    usedPage ??= true;
    return call();
  };
  const asScript: Follow = (call) => {
    wentRound ||= !usedPage;
    return call();
  };
  const asEventAt =
    (elementOf: (target: unknown, firstArgument: unknown) => Locator): Follow =>
    async (call, target, first) => {
      if (await isUsable(elementOf(target, first))) return asUser(call, target, first);
      usedPage = false;
      return asScript(call, target, first);
    };

  const undo: (() => void)[] = [];
  function watch(
    sample: object,
    methods: readonly string[],
    describe: Describe,
    follow = asUser,
  ): void {
    // On the prototype, so that locators made earlier and pages opened later are covered too.
    const prototype = Object.getPrototypeOf(sample);
    for (const method of methods.filter((name) => name in prototype)) {
      const original = prototype[method];
      prototype[method] = function (this: unknown, ...args: unknown[]): unknown {
        surface.record(describe(this, args[0]));
        return follow(() => original.apply(this, args), this, args[0]);
      };
      undo.push(() => Object.assign(prototype, { [method]: original }));
    }
  }
  const element = page.locator("body");
  const selected = (_: unknown, selector: unknown): Locator => page.locator(String(selector));
  watch(element, ELEMENT_ACTIONS, String);
  watch(
    element,
    ["dispatchEvent"],
    (locator) => `an event at ${locator}`,
    asEventAt((locator) => locator as Locator),
  );
  watch(element, ["evaluate", "evaluateAll"], (locator) => `a script on ${locator}`, asScript);
  watch(page, ELEMENT_ACTIONS, (...given) => String(selected(...given)));
  watch(
    page,
    ["dispatchEvent"],
    (...given) => `an event at ${selected(...given)}`,
    asEventAt(selected),
  );
  watch(page, ["goto"], (_, url) => `goto ${routeOf(url)}`, asVisit);
  watch(page, ["evaluate", "$eval", "$$eval"], () => "a script in the page", asScript);
  watch(page.keyboard, ["press"], (_, key) => `key ${key}`);
  watch(page.keyboard, ["type", "insertText"], () => "the keyboard");
  watch(page.mouse, ["click", "dblclick", "down"], () => "the mouse");
  watch(page.request, ["fetch"], (_, url) => `request ${routeOf(url)}`, asScript);
  try {
    await actor();
    return { wentRound };
  } finally {
    for (const restore of undo) restore();
  }
}
