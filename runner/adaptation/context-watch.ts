import type { BrowserContext, Page } from "@playwright/test";

type Listen = (context: BrowserContext, method: "on" | "off") => void;

/** Keeps the same listeners on each browser context that a test uses, once each. */
export class ContextWatch {
  readonly #contexts = new Set<BrowserContext>();
  readonly #listen: Listen;

  constructor(listen: Listen) {
    this.#listen = listen;
  }

  add(page: Page): void {
    if (!this.#contexts.has(page.context())) this.#listen(page.context(), "on");
    this.#contexts.add(page.context());
  }

  stop(): void {
    for (const context of this.#contexts) this.#listen(context, "off");
  }
}
