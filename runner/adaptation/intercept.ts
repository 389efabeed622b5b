import { AsyncLocalStorage } from "node:async_hooks";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { Page } from "@playwright/test";

/** One call that the actor makes. */
export interface Intercepted {
  /** Makes the call. */
  proceed(): Promise<unknown>;
  target: unknown;
  method: string;
  args: unknown[];
}

export type Follow = (call: Intercepted) => Promise<unknown>;

const HTTP_REQUESTS = ["http.client.request.start", "undici:request:create"];

/**
 * "actor", "follower", "app", or the method of Playwright's that is calling another. A test's code
 * has none until it declares its claims.
 */
const caller = new AsyncLocalStorage<string>();

// An app that is served from the test's own process makes requests too.
subscribe("http.server.request.start", () => caller.enterWith("app"));

/** Runs one of Catchproof's steps for a test, whose own code from there on is the actor's. */
export function betweenActors<Result>(step: () => Result): Result {
  caller.enterWith("actor");
  return caller.run("follower", step);
}

const adopted = new WeakSet<object>();

/** Playwright runs a locator handler inside some other call, but its work is the actor's. */
export function adoptLocatorHandlers(page: Page): void {
  const prototype: Page = Object.getPrototypeOf(page);
  if (adopted.has(prototype)) return;
  adopted.add(prototype);
  const original = prototype.addLocatorHandler;
  prototype.addLocatorHandler = function (locator, handler, options) {
    return original.call(this, locator, (found) => caller.run("actor", handler, found), options);
  };
}

/** Steps between an actor and the methods that it calls, for as long as it runs. */
export class Interceptor {
  readonly #undo: (() => void)[] = [];

  replace(holder: object, methods: readonly string[], follow: Follow): void {
    for (const method of methods.filter((name) => name in holder)) {
      const original = Reflect.get(holder, method);
      let isOver = false;
      function followed(this: unknown, ...args: unknown[]): unknown {
        const proceed = (): Promise<unknown> => original.apply(this, args);
        const from = caller.getStore();
        const isActors = from && from !== "app" ? from === "actor" : holder !== globalThis;
        if (!isActors || isOver) return proceed();
        const call = { proceed: () => caller.run(method, proceed), target: this, method, args };
        return caller.run("follower", follow, call);
      }
      Object.assign(holder, { [method]: followed });
      this.#undo.push(() => {
        isOver = true;
        // The test may have put a mock of its own in its place.
        if (Reflect.get(holder, method) === followed) Object.assign(holder, { [method]: original });
      });
    }
  }

  /** For clients such as axios, whose request is on its way before anything can be asked. */
  onRequest(listener: (request: unknown, isActors: boolean) => void): void {
    const onMessage = (message: unknown): void => {
      const from = caller.getStore();
      if (!from || from === "actor") listener((message as { request: unknown }).request, !!from);
    };
    for (const channel of HTTP_REQUESTS) {
      subscribe(channel, onMessage);
      this.#undo.push(() => unsubscribe(channel, onMessage));
    }
  }

  /** Runs the actor, and then puts every method back. */
  async run(actor: () => unknown): Promise<void> {
    try {
      await caller.run("actor", actor);
    } finally {
      for (const restore of this.#undo.reverse()) restore();
    }
  }
}
