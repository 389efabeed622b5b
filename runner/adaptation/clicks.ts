import type { JSHandle } from "@playwright/test";
import type { Element } from "./page-state.ts";

/** A page that is drawn anew keeps the locator, and a healer's other locator keeps the element. */
export interface Control {
  locator: string | undefined;
  handle: JSHandle | undefined;
}

const FIND_MS = 1000;

const CONTROL_AROUND = new Function(
  "element",
  'return element.closest("a, button, [role=button]") ?? element;',
) as (element: unknown) => unknown;

export async function controlOf(element: Element): Promise<Control> {
  const isLocator = "count" in element;
  const finding = isLocator
    ? element.evaluateHandle(CONTROL_AROUND, null, { timeout: FIND_MS })
    : element.evaluateHandle(CONTROL_AROUND);
  return {
    locator: isLocator ? `${element}` : undefined,
    handle: await finding.catch(() => undefined),
  };
}

export async function isAmong(
  { locator, handle }: Control,
  others: readonly Control[],
): Promise<boolean> {
  for (const earlier of others) {
    if (locator && locator === earlier.locator) return true;
    // Elements of different documents cannot be compared, and are not the same.
    const isSame = handle?.evaluate((one, other) => one === other, earlier.handle);
    if (await isSame?.catch(() => false)) return true;
  }
  return false;
}
