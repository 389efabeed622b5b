import { setTimeout as sleep } from "node:timers/promises";
import type { Page, Request, Response } from "@playwright/test";
import { LAG_MS, POLL_MS } from "./bypass.ts";
import { writes } from "./late-steps.ts";
import { isEditing, stateOf } from "./page-state.ts";

/**
 * Notices a step that follows a click which led nowhere, while the action's effect is missing. The
 * test may be going round a broken control, though by a way that a user has too.
 */
export class DeadClicks {
  /** The page as it was before the last click. */
  #before: string | null = null;
  #hasAsked = false;
  #hasFailed = false;
  readonly #page: Page;
  readonly #hasEffect: () => Promise<boolean>;
  readonly #onDead: (step: string) => void;

  readonly #onRequest = (): void => {
    this.#hasAsked = true;
  };
  readonly #onError = (): void => {
    this.#hasFailed = true;
  };
  readonly #onResponse = (response: Response): void => {
    this.#hasFailed ||= response.status() >= 400 && writes(response.request());
  };
  // Leaving a page aborts its requests, which is no fault.
  readonly #onUnanswered = (request: Request): void => {
    this.#hasFailed ||= writes(request) && !/abort|cancel/i.test(`${request.failure()?.errorText}`);
  };

  constructor(page: Page, hasEffect: () => Promise<boolean>, onDead: (step: string) => void) {
    this.#page = page;
    this.#hasEffect = hasEffect;
    this.#onDead = onDead;
    this.#listen("on");
  }

  async asClick<Answer>(click: () => Promise<Answer>): Promise<Answer> {
    const before = (await this.#hasEffect()) ? null : await stateOf(this.#page, true);
    this.#hasAsked = this.#hasFailed = false;
    const answer = await click();
    this.#before = before;
    return answer;
  }

  /** To be called when a step's element is there, just before the step. */
  async beforeStep(): Promise<void> {
    const before = this.#before;
    this.#before = null;
    if (before === null) return;
    const isDead = await this.#staysAs(before);
    if ((isDead || this.#hasFailed) && !(await this.#hasEffect()))
      this.#onDead(`a step after a click that ${this.#hasFailed ? "met an error" : "did nothing"}`);
  }

  stop(): void {
    this.#listen("off");
  }

  async #staysAs(before: string): Promise<boolean> {
    if (await isEditing(this.#page)) return false;
    const deadline = Date.now() + LAG_MS;
    while (!this.#hasAsked && (await stateOf(this.#page, true)) === before) {
      if (Date.now() >= deadline) return true;
      await sleep(POLL_MS);
    }
    return false;
  }

  #listen(method: "on" | "off"): void {
    const context = this.#page.context();
    context[method]("request", this.#onRequest);
    context[method]("weberror", this.#onError);
    context[method]("response", this.#onResponse);
    context[method]("requestfailed", this.#onUnanswered);
  }
}
