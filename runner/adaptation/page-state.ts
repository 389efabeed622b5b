import { setTimeout as sleep } from "node:timers/promises";
import type { ElementHandle, Locator, Page } from "@playwright/test";

export type Element = Locator | ElementHandle;

const TRIAL_MS = 1000;
const COVER_MS = 3000;

/** Markup alone lacks what was typed, and what lies in a shadow root. */
const READ_STATE = `(function read(root) {
  return [...root.querySelectorAll("*")].map((one) =>
    [one.tagName, [...one.attributes].map(({ name, value }) => name + value), one.value, one.checked, one.shadowRoot && read(one.shadowRoot)]
  ).join();
})(document)`;

export async function stateOf(page: Page): Promise<string> {
  const frames = page
    .context()
    .pages()
    .flatMap((each) => each.frames());
  return (
    await Promise.all(frames.map((frame) => frame.evaluate(READ_STATE).catch(() => "")))
  ).join();
}

/** A script can fire an event at an element that no user could reach. */
export const isUsable = (element: Element): Promise<boolean> =>
  element.click({ trial: true, timeout: TRIAL_MS }).then(
    () => true,
    () => false,
  );

/** A styled checkbox is covered, and a file input may be hidden, but a user still reaches both. */
export async function isOffered(element: Element, mustShow: boolean): Promise<boolean> {
  const isEnabled = await element.isEnabled().catch(() => true);
  return isEnabled && (!mustShow || (await element.isVisible()));
}

/** Whether a layer that fills the window lies over an element, as a dialog's backdrop or an error screen does. */
const IS_UNDER_LAYER = new Function(
  "element",
  `const parentOf = (node) => node.parentElement ?? node.getRootNode().host;
  const around = new Set();
  for (let node = element; node; node = parentOf(node)) around.add(node);
  const box = element.getBoundingClientRect();
  const at = (x, y) => element.getRootNode().elementFromPoint(x, y);
  const own = box.width > 0 && at(box.x + box.width / 2, box.y + box.height / 2);
  for (let node = own || at(innerWidth / 2, innerHeight / 2); node && !around.has(node); node = parentOf(node)) {
    const { width, height } = node.getBoundingClientRect();
    const floats = (own ? /fixed|absolute/ : /fixed/).test(getComputedStyle(node).position);
    if (node.matches(":modal") || (floats && width * height > 0.9 * innerWidth * innerHeight)) return true;
  }
  return false;`,
) as () => boolean;

/** Playwright types into a field that no user can see. Undefined if the element is not there. */
export async function isCovered(element: Element): Promise<boolean | undefined> {
  if ("count" in element && (await element.count().catch(() => 0)) !== 1) return undefined;
  const look = (): Promise<boolean | undefined> =>
    ("count" in element
      ? element.evaluate(IS_UNDER_LAYER, undefined, { timeout: TRIAL_MS })
      : element.evaluate(IS_UNDER_LAYER)
    ).catch(() => undefined);
  // A user would wait for a spinner to go.
  for (const deadline = Date.now() + COVER_MS; ; await sleep(100)) {
    const covered = await look();
    if (!covered || Date.now() > deadline) return covered;
  }
}
