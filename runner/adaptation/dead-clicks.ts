import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserContext, Page, Request, Response } from "@playwright/test";
import { LAG_MS, POLL_MS } from "./bypass.ts";
import { writes } from "./late-steps.ts";
import { isEditing, viewOf } from "./page-state.ts";

/** How long a click's request may take before the click is given the benefit of the doubt. */
const SLOW_MS = 3000;
/** A number that changes again within this time is a clock or a countdown. */
const TICK_MS = 1100;

interface Click {
  page: Page;
  /** What the page showed before it. */
  view: string;
  endedAt: number;
  /** Its requests that are still unanswered. */
  asked: Set<Request>;
  hasFailed: boolean;
  isOnField?: boolean;
}

/** By the test's own page, since the step that follows may belong to the next action. */
const lastClicks = new WeakMap<Page, Click>();

/**
 * Notices a step that follows a click which led nowhere. The test may be going round a broken
 * control, though by a way that a user has too. A request alone is no sign of life, as a page also
 * polls and counts clicks.
 */
export class DeadClicks {
  readonly #page: Page;
  /** Absent outside the test's actions. */
  readonly #hasEffect: (() => Promise<boolean>) | undefined;
  readonly #onDead: (step: string) => void;
  readonly #contexts = new Set<BrowserContext>();
  #click: Click | undefined;

  readonly #onRequest = (request: Request): void => {
    if (this.#click && Date.now() < this.#click.endedAt + LAG_MS) this.#click.asked.add(request);
  };
  readonly #onError = (): void => {
    if (this.#click) this.#click.hasFailed = true;
  };
  readonly #onResponse = (response: Response): void =>
    this.#settle(response.request(), response.status() >= 400);
  // Leaving a page aborts its requests, which is no fault.
  readonly #onUnanswered = (request: Request): void =>
    this.#settle(request, !/abort|cancel|block/i.test(`${request.failure()?.errorText}`));

  constructor(
    page: Page,
    hasEffect: (() => Promise<boolean>) | undefined,
    onDead: (step: string) => void,
  ) {
    this.#page = page;
    this.#hasEffect = hasEffect;
    this.#onDead = onDead;
    this.#click = lastClicks.get(page);
    lastClicks.delete(page);
    if (this.#click) this.#watch(this.#click.page);
  }

  async asClick<Answer>(page: Page, proceed: () => Promise<Answer>): Promise<Answer> {
    if (await this.#hasEffect?.()) return proceed();
    this.#watch(page);
    const view = await viewOf(page);
    const click: Click = { page, view, endedAt: Infinity, asked: new Set(), hasFailed: false };
    this.#click = click;
    try {
      const answer = await proceed();
      click.isOnField = await isEditing(page);
      return answer;
    } catch (error) {
      this.#click = undefined;
      throw error;
    } finally {
      click.endedAt = Date.now();
    }
  }

  /** To be called when a step's element is there, just before the step. */
  async beforeStep(): Promise<void> {
    const click = this.#click;
    // A locator handler takes its steps in the middle of a click.
    if (!click || click.endedAt === Infinity) return;
    const isDead = await showsNothing(click);
    this.#click = undefined;
    if ((isDead || click.hasFailed) && !(await this.#hasEffect?.()))
      this.#onDead(
        `a step after a click that ${click.hasFailed ? "met an error" : "showed nothing"}`,
      );
  }

  stop(): void {
    if (this.#click && !this.#hasEffect) lastClicks.set(this.#page, this.#click);
    for (const context of this.#contexts) this.#listen(context, "off");
  }

  #settle(request: Request, isRefused: boolean): void {
    if (this.#click?.asked.delete(request) && isRefused && writes(request)) this.#onError();
  }

  #watch(page: Page): void {
    if (!this.#contexts.has(page.context())) this.#listen(page.context(), "on");
    this.#contexts.add(page.context());
  }

  #listen(context: BrowserContext, method: "on" | "off"): void {
    context[method]("request", this.#onRequest);
    context[method]("weberror", this.#onError);
    context[method]("response", this.#onResponse);
    context[method]("requestfailed", this.#onUnanswered);
  }
}

const withoutNumbers = (view: string): string => view.replace(/\d+/g, "");

async function showsNothing({ page, view, asked, isOnField }: Click): Promise<boolean> {
  const started = Date.now();
  let [shown, changes, quietSince] = [view, 0, started];
  while (!isOnField && Date.now() < started + SLOW_MS) {
    const now = await viewOf(page);
    if (withoutNumbers(now) !== withoutNumbers(view)) break;
    if (now !== shown) changes++;
    if (asked.size > 0 || (now !== shown && changes === 1)) quietSince = Date.now();
    shown = now;
    if (Date.now() >= quietSince + (changes === 1 ? TICK_MS : LAG_MS)) return changes !== 1;
    await sleep(POLL_MS);
  }
  return false;
}
