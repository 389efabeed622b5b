import type { Page, Request } from "@playwright/test";
import { LAG_MS } from "./bypass.ts";
import { ContextWatch } from "./context-watch.ts";

const QUERY = /(?:"query": ?"|^(?=query))(?:\s|\\n)*(?:query[\s\\({]|\{)/;
const MUTATION = /(?:"query": ?"|\})(?:\s|\\n)*mutation[\s\\({]/;

/** GraphQL posts its questions too, perhaps in one batch with a write. */
const onlyAsks = (body: string): boolean => QUERY.test(body) && !MUTATION.test(body);

export const writes = (request: Request): boolean =>
  !/^(?:GET|HEAD|OPTIONS)$/.test(request.method()) &&
  request.resourceType() !== "ping" &&
  !onlyAsks(request.postData() ?? "");

/** What only keeps a socket open. */
const HEARTBEAT = /^\d*$|\b(?:ping|pong|heartbeat)\b/i;

interface Traffic {
  /** The requests that the page makes by itself: again after a pause, with no step between. */
  habits: Set<string>;
  /** When each kind of request first came since the last step. */
  sinceLastStep: Map<string, number>;
  contexts: ContextWatch;
  /** A write may come after its action has ended, so each watch lasts until the next begins. */
  onWrite?: (text: string) => void;
}

const traffic = new WeakMap<Page, Traffic>();

function watchTraffic(page: Page): Traffic {
  const watchSockets = (tab: Page): Page =>
    tab.on("websocket", (socket) =>
      socket.on("framesent", ({ payload }) => {
        if (!HEARTBEAT.test(`${payload}`)) seen.onWrite?.(`${socket.url()} ${payload}`);
      }),
    );
  const contexts = new ContextWatch((context) => {
    context.on("page", watchSockets).pages().forEach(watchSockets);
    context.on("request", (request) => {
      if (writes(request)) seen.onWrite?.(`${request.url()} ${request.postData()}`);
    });
  });
  const seen: Traffic = { habits: new Set(), sinceLastStep: new Map(), contexts };
  traffic.set(page, seen);
  contexts.add(page);
  page.on("framenavigated", (frame) => frame.parentFrame() ?? seen.sinceLastStep.clear());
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
  readonly #hasEffect: () => Promise<boolean>;

  constructor(page: Page, hasEffect: () => Promise<boolean>, onWrite: () => void) {
    this.#page = page;
    this.#hasEffect = hasEffect;
    const seen = traffic.get(page) ?? watchTraffic(page);
    this.#traffic = seen;
    seen.onWrite = (text) => {
      const kind = text.replace(/\d+/g, "");
      const firstAt = seen.sinceLastStep.get(kind) ?? Date.now();
      // One click may send several at once, each with another id.
      if (Date.now() - firstAt > LAG_MS) seen.habits.add(kind);
      seen.sinceLastStep.set(kind, firstAt);
      if (!this.#isLate || seen.habits.has(kind)) return;
      this.#isLate = false;
      onWrite();
    };
  }

  /** To be called when a step's element is there, just before the step. */
  async beforeStep(page: Page): Promise<void> {
    this.#page = page;
    this.#traffic.contexts.add(page);
    this.#traffic.sinceLastStep.clear();
    this.#isLate = await this.#hasEffect();
  }

  /** The last step's request may still be on its way here. */
  async catchUp(): Promise<void> {
    if (this.#isLate) await this.#page.evaluate("0").catch(() => {});
  }
}
