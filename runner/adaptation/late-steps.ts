import type { Page, Request } from "@playwright/test";

/**
 * Notices a step that writes to the app when the action's effect is already there. It may mend what
 * the action left wrong, before any claim is checked. One that only closes a message does not count.
 */
export class LateSteps {
  #isLate = false;
  readonly #page: Page;
  readonly #hasEffect: () => Promise<boolean>;
  readonly #onRequest: (request: Request) => void;

  constructor(page: Page, hasEffect: () => Promise<boolean>, onWrite: () => void) {
    this.#page = page;
    this.#hasEffect = hasEffect;
    this.#onRequest = (request) => {
      const writes = !/^(?:GET|HEAD|OPTIONS)$/.test(request.method());
      if (!this.#isLate || !writes || request.resourceType() === "ping") return;
      this.#isLate = false;
      onWrite();
    };
    page.context().on("request", this.#onRequest);
  }

  /** To be called when a step's element is there, just before the step. */
  async beforeStep(): Promise<void> {
    this.#isLate = await this.#hasEffect();
  }

  async stop(): Promise<void> {
    // The last step's request may still be on its way here.
    if (this.#isLate) await this.#page.evaluate("0").catch(() => {});
    this.#page.context().off("request", this.#onRequest);
  }
}
