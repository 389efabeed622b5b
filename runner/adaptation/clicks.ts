import type { Page } from "@playwright/test";
import type { Element } from "./page-state.ts";

const FIND_MS = 1000;

/** Runs in the page. Gives one name for the control itself, and one for its words and place. */
const NAMES_OF = new Function(
  "element",
  `const control = element.closest("a, button, [role=button]") ?? element;
  const ids = (window[Symbol.for("catchproof")] ??= new WeakMap());
  if (!ids.has(control)) ids.set(control, String(Math.random()));
  const place = [location.pathname, control.textContent];
  for (let node = control; node?.parentNode; node = node.parentElement ?? node.parentNode.host)
    place.push(node.tagName, [...node.parentNode.children].indexOf(node));
  return [ids.get(control), place.join()];`,
) as (element: unknown) => string[];

/**
 * The names by which a control is known again. A page that is drawn anew keeps its locator or its
 * place, and a healer's other locator keeps the element.
 */
export async function namesOf(element: Element): Promise<string[]> {
  if (!("count" in element)) return element.evaluate(NAMES_OF).catch(() => []);
  const names = await element.evaluate(NAMES_OF, null, { timeout: FIND_MS }).catch(() => []);
  return [`${element}`, ...names];
}

const clicked = new WeakMap<Page, Set<string>>();

/** The names of all that a test has clicked, in its actions or between them. */
export function clickedOn(page: Page): Set<string> {
  if (!clicked.has(page)) clicked.set(page, new Set());
  return clicked.get(page) as Set<string>;
}
