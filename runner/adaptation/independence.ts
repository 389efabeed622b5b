import { AsyncLocalStorage } from "node:async_hooks";
import type { Frame, Locator, Page } from "@playwright/test";

// A page may say "Saved" though the server refused. What reads the page that the actor drives is
// therefore no second witness. Another page, or what a script reads of the app's storage, may be.

/** Pages, locators and their assertions all read through these methods of a frame. */
const READS =
  /^(?:is(?:Checked|Disabled|Editable|Enabled|Hidden|Visible)|inner(?:HTML|Text)|textContent|inputValue|getAttribute|content|title|\$\$?(?:eval)?|waitForSelector|_expect|_queryCount)$/;
/** These of a locator go past its frame. */
const LOCATOR_READS = /^(?:evaluate(?:Handle)?|ariaSnapshot|boundingBox|waitFor)$/;
const SCRIPTS = /^(?:evaluate(?:Handle)?|waitForFunction)$/;

/** The test's own page, and any other on which it has acted. */
export const driven = new WeakSet<Page>();

const asking = new AsyncLocalStorage<{ hasRead: boolean }>();
const watched = new WeakSet<object>();

function watchReads(prototype: object, reads: RegExp): void {
  if (watched.has(prototype)) return;
  watched.add(prototype);
  for (const method of Object.getOwnPropertyNames(prototype)) {
    if (!reads.test(method) && !SCRIPTS.test(method)) continue;
    const original = Reflect.get(prototype, method);
    Reflect.set(
      prototype,
      method,
      function (this: Frame | Locator | Page, ...args: unknown[]): unknown {
        const asker = asking.getStore();
        if (asker && driven.has("page" in this ? this.page() : this))
          asker.hasRead ||= reads.test(method) || /(?<![\w/])document\./.test(`${args[0]}`);
        return original.apply(this, args);
      },
    );
  }
}

/** Makes an observer's or a claim's function fail if it reads the actor's page. */
export function apartFrom(page: Page) {
  driven.add(page);
  watchReads(Object.getPrototypeOf(page), /^ariaSnapshot$/);
  watchReads(Object.getPrototypeOf(page.mainFrame()), READS);
  watchReads(Object.getPrototypeOf(page.locator("body")), LOCATOR_READS);
  return <Answer>(question: () => Answer | Promise<Answer>) =>
    async (): Promise<Answer> => {
      const asker = { hasRead: false };
      const answer = await asking.run(asker, question);
      if (!asker.hasRead) return answer;
      throw new Error(
        "it reads the page that the test drives, which may show what never happened. Ask the system itself, and check the page with expect in the test",
      );
    };
}
