import type { Page } from "@playwright/test";
import type { Surface } from "../../sdk/adaptation/recorder.ts";

const ELEMENT_ACTIONS = [
  "check",
  "clear",
  "click",
  "dblclick",
  "dispatchEvent",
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

/** Without its host, since a test server's port differs from run to run. */
const routeOf = (url: unknown): string => new URL(String(url), "http://host").pathname;

/** Runs the actor, and notes each element that it acts on, page that it opens and API that it calls. */
export async function recordLocators(
  page: Page,
  surface: Surface,
  actor: () => unknown,
): Promise<void> {
  const undo: (() => void)[] = [];
  function watch(sample: object, methods: readonly string[], describe: Describe): void {
    // On the prototype, so that locators made earlier and pages opened later are covered too.
    const prototype = Object.getPrototypeOf(sample);
    for (const method of methods.filter((name) => name in prototype)) {
      const original = prototype[method];
      prototype[method] = function (this: unknown, ...args: unknown[]): unknown {
        surface.record(describe(this, args[0]));
        return original.apply(this, args);
      };
      undo.push(() => Object.assign(prototype, { [method]: original }));
    }
  }
  watch(page.locator("body"), ELEMENT_ACTIONS, (locator) => String(locator));
  watch(page, ELEMENT_ACTIONS, (_, selector) => String(page.locator(String(selector))));
  watch(page, ["goto"], (_, url) => `goto ${routeOf(url)}`);
  watch(page, ["evaluate"], () => "a script in the page");
  watch(page.keyboard, ["press"], (_, key) => `key ${key}`);
  watch(page.keyboard, ["type", "insertText"], () => "the keyboard");
  watch(page.mouse, ["click", "dblclick", "down"], () => "the mouse");
  watch(page.request, ["fetch"], (_, url) => `request ${routeOf(url)}`);
  try {
    await actor();
  } finally {
    for (const restore of undo) restore();
  }
}
