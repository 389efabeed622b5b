import type { Page, Request } from "@playwright/test";
import { LAG_MS } from "./bypass.ts";
import { ContextWatch } from "./context-watch.ts";

/** GraphQL posts its questions too. */
export const writes = (request: Request): boolean =>
  !/^(?:GET|HEAD|OPTIONS)$/.test(request.method()) &&
  request.resourceType() !== "ping" &&
  !/(?:"query": ?"|^(?=query))(?:\s|\\n)*(?:query[\s\\({]|\{)/.test(request.postData() ?? "");

/** What only keeps a socket open. */
const HEARTBEAT = /^\d*$|\b(?:ping|pong|heartbeat)\b/i;

interface Traffic {
  /** The requests that the page makes by itself: before any step, or again after a pause with no step. */
  habits: Set<string>;
  /** When each kind of request first came since then. */
  sinceLastStep: Map<string, number> | null;
  /** A socket outlives an action, so its messages go to whoever watches the page now. */
  onWrite?: ((text: string) => void) | undefined;
}

const traffic = new WeakMap<Page, Traffic>();

function watchTraffic(page: Page): Traffic {
  const seen: Traffic = { habits: new Set(), sinceLastStep: null };
  traffic.set(page, seen);
  page.on("websocket", (socket) =>
    socket.on("framesent", ({ payload }) => {
      if (!HEARTBEAT.test(`${payload}`)) seen.onWrite?.(`${socket.url()} ${payload}`);
    }),
  );
  return seen;
}

/**
 * Notices a step that writes to the app when the action's effect is already there. It may mend what
 * the action left wrong, before any claim is checked. One that only closes a message does not count.
 */
export class LateSteps {
  #isLate = false;
  #page: Page;
  readonly #traffic: Traffic;
  readonly #contexts = new ContextWatch((context, method) =>
    context[method]("request", this.#onRequest),
  );
  readonly #hasEffect: () => Promise<boolean>;
  readonly #onRequest = (request: Request): void => {
    if (writes(request)) this.#traffic.onWrite?.(`${request.url()} ${request.postData()}`);
  };

  constructor(page: Page, hasEffect: () => Promise<boolean>, onWrite: () => void) {
    this.#page = page;
    this.#hasEffect = hasEffect;
    const seen = traffic.get(page) ?? watchTraffic(page);
    this.#traffic = seen;
    seen.onWrite = (text) => {
      const kind = text.replace(/\d+/g, "");
      const firstAt = seen.sinceLastStep?.get(kind) ?? Date.now();
      // One click may send several at once, each with another id.
      if (!seen.sinceLastStep || Date.now() - firstAt > LAG_MS) seen.habits.add(kind);
      seen.sinceLastStep?.set(kind, firstAt);
      if (!this.#isLate || seen.habits.has(kind)) return;
      this.#isLate = false;
      onWrite();
    };
    this.#contexts.add(page);
  }

  /** To be called when a step's element is there, just before the step. */
  async beforeStep(page: Page): Promise<void> {
    this.#page = page;
    this.#contexts.add(page);
    this.#traffic.sinceLastStep = new Map();
    this.#isLate = await this.#hasEffect();
  }

  async stop(): Promise<void> {
    // The last step's request may still be on its way here.
    if (this.#isLate) await this.#page.evaluate("0").catch(() => {});
    this.#contexts.stop();
    this.#traffic.onWrite = undefined;
  }
}
