import { setTimeout as sleep } from "node:timers/promises";
import type { ConsoleMessage, Page, Request, Response } from "@playwright/test";
import { LAG_MS, POLL_MS } from "./bypass.ts";
import { ContextWatch } from "./context-watch.ts";
import { writes } from "./late-steps.ts";
import { type FocusedField, focusedField, hasEnteredField, viewOf } from "./page-state.ts";
import { hasBroken, isNeeded, logsCrash, saysRefused } from "./refusals.ts";

/** How long a click's request may take while the page shows nothing. */
const SLOW_MS = 3000;
const TICK_MS = 1200;
/** As in `14:05:09` or `9 seconds ago`, since a view has no spaces. */
const TIMES = /\d\d?(?::\d\d)+|\d\d?seconds?/g;

interface Step {
  page: Page;
  hasFailed: boolean;
  /** Its requests that are still unanswered. */
  asked: Set<Request>;
  /** The reading of the answers to its writes. */
  readings: Promise<void>[];
  /** The addresses of its writes that the page gave up on, and has not sent again. */
  abandoned: Set<string>;
  /** Leaving a page aborts its requests, which is no fault. */
  leaves?: boolean;
  /** Of a click: what the page showed before it, and when it ended. */
  click?: Before & { endedAt: number };
}

interface Before {
  view: string;
  field: FocusedField;
  /** Unlike a click, a key is not there to give a field the focus. */
  isKey: boolean;
}

const entersField = async (page: Page, { field, isKey }: Before): Promise<boolean> =>
  !isKey && hasEnteredField(page, field);

const hasMetError = ({ hasFailed, abandoned, leaves }: Step): boolean =>
  hasFailed || (abandoned.size > 0 && !leaves);

/** By the test's own page, since the step that follows may belong to the next action. */
const lastSteps = new WeakMap<Page, Step>();

/**
 * Notices a step that follows one which met an error, or a click which showed nothing. The test may
 * be going round a broken control, though by a way that a user has too. A request alone is no sign
 * of life, as a page also polls and counts clicks.
 */
export class DeadEnds {
  readonly #page: Page;
  /** Absent outside the test's actions. */
  readonly #hasEffect: (() => Promise<boolean>) | undefined;
  readonly #onDead: (step: string) => void;
  readonly #contexts = new ContextWatch((context, method) => {
    context[method]("request", this.#onRequest);
    context[method]("weberror", this.#onCrash);
    context[method]("console", this.#onLog);
    context[method]("response", this.#onResponse);
    context[method]("requestfailed", this.#onUnanswered);
  });
  #last: Step | undefined;
  readonly #pendingWrites = new Set<Request>();
  /** For each crash of the page's script, whether the effect was there by then. */
  readonly #crashes: Promise<boolean>[] = [];
  /** From when the mouse's button went down. */
  #held: Before | undefined;

  readonly #onRequest = (request: Request): void => {
    if (writes(request)) this.#pendingWrites.add(request);
    const endedAt = this.#last?.click?.endedAt ?? Infinity;
    if (Date.now() < endedAt + LAG_MS) this.#last?.asked.add(request);
    this.#last?.abandoned.delete(request.url());
    if (this.#last && opensPage(request)) this.#last.leaves = true;
  };
  readonly #onError = (): void => {
    if (this.#last) this.#last.hasFailed = true;
  };
  readonly #onCrash = (): void => {
    this.#onError();
    if (this.#last && this.#hasEffect) this.#crashes.push(this.#hasEffect());
  };
  readonly #onLog = (message: ConsoleMessage): void => {
    if (logsCrash(message)) this.#onCrash();
  };
  readonly #onResponse = (response: Response): void => {
    const step = this.#last;
    this.#settle(response.request(), response.status() >= 400);
    if (hasBroken(response) && this.#isOwn(response.request())) this.#onError();
    if (response.request().method() === "GET" || response.request().resourceType() === "ping")
      return;
    step?.readings.push(
      saysRefused(response).then((isRefused) => {
        step.hasFailed ||= isRefused;
      }),
    );
  };
  readonly #onUnanswered = (request: Request): void => {
    const reason = `${request.failure()?.errorText}`;
    const { asked, abandoned } = this.#last ?? {};
    const isAborted = /abort|cancel/i.test(reason);
    const isUnanswered = asked?.delete(request) && writes(request);
    // A page that searches as you type drops each question for the next.
    const isReplaced = [...(asked ?? [])].some((other) => other.url() === request.url());
    if (isAborted && isUnanswered && !isReplaced) abandoned?.add(request.url());
    const isLost = !isAborted && !/block/i.test(reason);
    this.#settle(request, isLost);
    if (isLost && isNeeded(request) && this.#isOwn(request)) this.#onError();
  };

  constructor(
    page: Page,
    hasEffect: (() => Promise<boolean>) | undefined,
    onDead: (step: string) => void,
  ) {
    this.#page = page;
    this.#hasEffect = hasEffect;
    this.#onDead = onDead;
    this.#last = lastSteps.get(page);
    lastSteps.delete(page);
    if (this.#last) this.#contexts.add(this.#last.page);
  }

  /** To be called when a step's element is there, just before the step. */
  async beforeStep(page: Page): Promise<void> {
    const last = this.#last;
    const isPending = !!last && (await this.#staysUnanswered(last));
    const isDead = !!last && !hasMetError(last) && (await showsNothing(last));
    await Promise.race([Promise.all(last?.readings ?? []), sleep(LAG_MS, null, { ref: false })]);
    const hasFailed = isPending || (!!last && hasMetError(last));
    if ((isDead || hasFailed) && !(await this.#hasEffect?.()))
      this.#onDead(`a step after one that ${hasFailed ? "met an error" : "showed nothing"}`);
    this.#contexts.add(page);
    this.#last = { page, hasFailed: false, asked: new Set(), readings: [], abandoned: new Set() };
  }

  async asClick<Answer>(proceed: () => Promise<Answer>, isKey = false): Promise<Answer> {
    await this.hold(isKey);
    return this.release(proceed);
  }

  /** A drag by hand is one click, from the button's going down to its release. */
  async hold(isKey = false): Promise<void> {
    const page = this.#last?.page;
    this.#held = undefined;
    if (!page || (await this.#hasEffect?.())) return;
    const [view, field] = await Promise.all([viewOf(page), focusedField(page)]);
    this.#held = { view, field, isKey };
  }

  async release<Answer>(proceed: () => Promise<Answer>): Promise<Answer> {
    const [step, before] = [this.#last, this.#held];
    this.#held = undefined;
    const answer = await proceed();
    if (step && before && !(await entersField(step.page, before)))
      step.click = { ...before, endedAt: Date.now() };
    return answer;
  }

  /** Until the page's writes are answered, the server may add to their effect or roll it back. */
  async afterAction(): Promise<void> {
    const last = this.#last;
    if (!this.#hasEffect || !last) return;
    const deadline = Date.now() + SLOW_MS;
    // An answer may start the next write, which a round trip to the page brings here.
    const catchUp = (): Promise<unknown> =>
      Promise.race([last.page.evaluate("0").catch(() => {}), sleep(LAG_MS, null, { ref: false })]);
    await catchUp();
    while (this.#pendingWrites.size > 0 && Date.now() < deadline && !last.page.isClosed()) {
      await sleep(POLL_MS);
      await catchUp();
    }
    if (this.#pendingWrites.size > 0 && !last.leaves)
      this.#onDead("a write that is still unanswered");
    // Something else, such as a timer, may then have done the work.
    if ((await Promise.all(this.#crashes)).includes(false))
      this.#onDead("a step that crashed the page's script");
    // A retry must not pass for having had better luck.
    if (hasMetError(last) && !(await this.#hasEffect())) this.#onDead("a step that met an error");
  }

  stop(): void {
    // An action's last click may show nothing and still have its effect.
    if (this.#last && this.#hasEffect) delete this.#last.click;
    if (this.#last) lastSteps.set(this.#page, this.#last);
    this.#contexts.stop();
  }

  /** A write may be refused only after the test has gone another way. */
  async #staysUnanswered({ asked, leaves }: Step): Promise<boolean> {
    const pending = [...asked].filter(writes);
    if (pending.length === 0 || leaves || !this.#hasEffect || (await this.#hasEffect()))
      return false;
    const answers = Promise.allSettled(pending.map((request) => request.response()));
    return Promise.race([answers.then(() => false), sleep(SLOW_MS, true, { ref: false })]);
  }

  /** A script or a frame from another host may be an advert's. */
  #isOwn(request: Request): boolean {
    const hostOf = (url: string): string | undefined =>
      URL.canParse(url) ? new URL(url).hostname : undefined;
    const isData = /^(?:fetch|xhr)$/.test(request.resourceType());
    return isData || hostOf(request.url()) === hostOf(this.#last?.page.url() ?? "");
  }

  #settle(request: Request, isRefused: boolean): void {
    this.#pendingWrites.delete(request);
    this.#last?.asked.delete(request);
    if (isRefused && (writes(request) || opensPage(request))) this.#onError();
  }
}

/** A frame inside the page may be an advert's. */
function opensPage(request: Request): boolean {
  try {
    return request.isNavigationRequest() && !request.frame().parentFrame();
  } catch {
    // A popup has no frame yet.
    return true;
  }
}

async function showsNothing({ page, click, asked }: Step): Promise<boolean> {
  if (!click) return false;
  const started = Date.now();
  const views = new Set([click.view]);
  let quietSince = started;
  for (;;) {
    const view = await viewOf(page);
    if (view.replace(TIMES, "") !== click.view.replace(TIMES, "")) return false;
    views.add(view);
    if (asked.size > 0 && Date.now() < started + SLOW_MS) quietSince = Date.now();
    // A time that changes once may be the user's choice, but a clock ticks again.
    const mayBeChoice = views.size === 2;
    if (Date.now() >= quietSince + LAG_MS + (mayBeChoice ? TICK_MS : 0))
      return !mayBeChoice && !(await entersField(page, click));
    await sleep(POLL_MS);
  }
}
