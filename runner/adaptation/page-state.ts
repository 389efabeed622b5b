import { setTimeout as sleep } from "node:timers/promises";
import type { ElementHandle, Frame, Locator, Page } from "@playwright/test";

export type Element = Locator | ElementHandle;

const TRIAL_MS = 1000;
const READ_MS = 3000;

/** Markup alone lacks what was typed, and what lies in a shadow root. */
const READ_STATE = `(function read(root) {
  return [...root.querySelectorAll("*")].map((one) =>
    [one.tagName, [...one.attributes].map(({ name, value }) => name + value), one.value, one.checked, one.shadowRoot && read(one.shadowRoot)]
  ).join();
})(document)`;

/**
 * What a user could see. Even a dead control takes the focus and ripples, by empty boxes inside it
 * and new styles in the head, so those do not count. Nor does what a screenshot leaves behind: a
 * style that is empty or spelt anew, and Playwright's own layer.
 */
const READ_VIEW = `[location.href.replace(/[?#]+$/, ""), document.body?.innerText.replace(/\\s/g, ""), (function read(root) {
  const isRipple = (one) => one.matches(":is(a, button, [role=button]) :is(span, div)");
  return [...root.querySelectorAll(":not(head *, x-pw-glass, input[type=hidden])")].filter((one) => !isRipple(one)).map((one) => [
    one.tagName, one.value, one.checked, one.popover && one.matches(":popover-open"), one.style?.cssText,
    [...one.attributes].map(({ name, value }) => /hover|focus|headlessui|^style$/.test(name) ? "" : name + value).join(""),
    one.shadowRoot && [one.shadowRoot.textContent, read(one.shadowRoot)],
  ]).join();
})(document)].join()`;

/** A lazy frame has no address, and would never answer. */
async function readFrames(page: Page, read: (frame: Frame) => Promise<unknown>): Promise<string> {
  const frames = page
    .context()
    .pages()
    .flatMap((each) => each.frames())
    .filter((frame) => frame.url() !== "");
  return (await Promise.all(frames.map((frame) => read(frame).catch(() => "")))).join();
}

/** This waits however long it takes, since two reads that gave up would look alike. */
export const stateOf = (page: Page): Promise<string> =>
  readFrames(page, (frame) => frame.evaluate(READ_STATE));

export const viewOf = (page: Page): Promise<string> =>
  readFrames(page, (frame) =>
    Promise.race([frame.evaluate(READ_VIEW), sleep(READ_MS, "", { ref: false })]),
  );

/** A field is known again by a number that the page keeps for it. */
const READ_FIELD = new Function(
  "[field]",
  `const ids = (window[Symbol.for("catchproof.fields")] ??= new WeakMap());
  if (field && !ids.has(field)) ids.set(field, Math.random());
  return field && { id: ids.get(field), isHovered: field.matches(":not(html):hover"), isRefused: field.matches(":user-invalid") };`,
) as (fields: unknown[]) => FocusedField;

export type FocusedField = { id: number; isHovered: boolean; isRefused: boolean } | undefined;

export const focusedField = (page: Page): Promise<FocusedField> =>
  page
    .locator(":focus:is(:read-write, select)")
    .evaluateAll(READ_FIELD)
    .catch(() => undefined);

/**
 * A click on a field only gives it the focus. A toolbar's button leaves the focus where it was, and
 * a form that is not sent moves it to the field that it refuses.
 */
export async function hasEnteredField(page: Page, before: FocusedField): Promise<boolean> {
  const field = await focusedField(page);
  return !!field && (field.isHovered || (field.id !== before?.id && !field.isRefused));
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

/** On a page with no doctype, a bare `:hover` matches only links. */
const FIND_HOVERED = `(function find(root) {
  const last = [...root.querySelectorAll("[id]:hover, :not([id]):hover")].at(-1);
  return (last?.shadowRoot && find(last.shadowRoot)) ?? last;
})(document)`;

export const underPointer = (page: Page): Promise<ElementHandle | null> =>
  page.evaluateHandle(FIND_HOVERED).then(
    (handle) => handle.asElement(),
    () => null,
  );

const HIDES_OPTION = new Function(
  "select",
  "wanted",
  `return [...(select.options ?? [])].some((option) =>
    [option.value, option.label, option.index].some((name) => wanted.includes(name)) &&
    [option, option.parentElement].some((part) => getComputedStyle(part).display === "none"));`,
) as (select: unknown, wanted: unknown[]) => boolean;

/** Playwright picks an option that the list does not show. */
export function hidesOption(select: Element, args: unknown[]): Promise<boolean> {
  const wanted = args
    .flat()
    .flatMap((one) => [one, Object(one).value, Object(one).label, Object(one).index])
    .filter((name) => /string|number/.test(typeof name));
  return (select as Locator).evaluate(HIDES_OPTION, wanted).catch(() => false);
}
