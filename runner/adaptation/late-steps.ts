import type { Page, Request } from "@playwright/test";

/** GraphQL posts its questions too. */
export const writes = (request: Request): boolean =>
  !/^(?:GET|HEAD|OPTIONS)$/.test(request.method()) &&
  request.resourceType() !== "ping" &&
  !/(?:"query": ?"|^(?=query))(?:\s|\\n)*(?:query\b|\{)/.test(request.postData() ?? "");

/** The requests that each page has made by itself, or more than once, as when it polls. */
const habits = new WeakMap<Page, Map<string, boolean>>();

/**
 * Notices a step that writes to the app when the action's effect is already there. It may mend what
 * the action left wrong, before any claim is checked. One that only closes a message does not count.
 */
export class LateSteps {
  #isLate = false;
  #hasStepped = false;
  readonly #page: Page;
  readonly #hasEffect: () => Promise<boolean>;
  readonly #onRequest: (request: Request) => void;

  constructor(page: Page, hasEffect: () => Promise<boolean>, onWrite: () => void) {
    this.#page = page;
    this.#hasEffect = hasEffect;
    const sent = habits.get(page) ?? new Map<string, boolean>();
    habits.set(page, sent);
    this.#onRequest = (request) => {
      if (!writes(request)) return;
      const key = `${request.url()} ${request.postData()}`.replace(/\d+/g, "");
      const isHabit = sent.get(key);
      sent.set(key, sent.has(key) || !this.#hasStepped);
      if (!this.#isLate || isHabit) return;
      this.#isLate = false;
      onWrite();
    };
    page.context().on("request", this.#onRequest);
  }

  /** To be called when a step's element is there, just before the step. */
  async beforeStep(): Promise<void> {
    this.#hasStepped = true;
    this.#isLate = await this.#hasEffect();
  }

  async stop(): Promise<void> {
    // The last step's request may still be on its way here.
    if (this.#isLate) await this.#page.evaluate("0").catch(() => {});
    this.#page.context().off("request", this.#onRequest);
  }
}
