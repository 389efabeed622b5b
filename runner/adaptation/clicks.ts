import type { JSHandle } from "@playwright/test";
import type { Element } from "./page-state.ts";

/** A page that is drawn anew keeps the locator, and a healer's other locator keeps the element. */
interface Control {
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

/** The controls that one action has clicked. */
export class Clicks {
  readonly #controls: Control[] = [];

  add(control: Control): void {
    this.#controls.push(control);
  }

  async include({ locator, handle }: Control): Promise<boolean> {
    for (const earlier of this.#controls) {
      if (locator && locator === earlier.locator) return true;
      // Elements of different documents cannot be compared, and are not the same.
      const isSame = handle?.evaluate((one, other) => one === other, earlier.handle);
      if (await isSame?.catch(() => false)) return true;
    }
    return false;
  }
}
