import { setTimeout as sleep } from "node:timers/promises";

/** How long an effect may lag behind a click before a script that follows it is suspected. */
export const LAG_MS = 500;
export const POLL_MS = 25;

/** The errors of steps that could not be taken, as on an element that is not there. */
export const stepErrors = new WeakSet<object>();

type Call<Answer> = () => Promise<Answer>;

/**
 * Follows one action, to learn whether its effect could have come from anything but the page as a
 * user has it. Nothing that is done once the effect is there matters.
 */
export class Bypass {
  /** The way round may have done the work, whatever follows. */
  #isSure = false;
  /** The same, unless a use of the page follows and still finds the effect missing. */
  #isSuspected = false;
  #hasUsedPage = false;
  #hasCalledOutside = false;
  hasFailed = false;
  readonly #hasEffect: Call<boolean>;
  readonly #markup: Call<string>;

  constructor(hasEffect: Call<boolean>, markup: Call<string>) {
    this.#hasEffect = hasEffect;
    this.#markup = markup;
  }

  get wentRound(): boolean {
    return this.#isSure || this.#isSuspected;
  }

  async asUser<Answer>(call: Call<Answer>): Promise<Answer> {
    // If the call did the work, its effect may lag.
    if (this.#hasCalledOutside) await sleep(LAG_MS);
    this.#hasCalledOutside = false;
    const clears = this.#isSuspected && !(await this.#hasEffect());
    try {
      const answer = await call();
      this.#hasUsedPage = true;
      if (clears) this.#isSuspected = false;
      return answer;
    } catch (error) {
      this.hasFailed = true;
      stepErrors.add(Object(error));
      this.#isSuspected ||= !(await this.#hasEffect());
      throw error;
    }
  }

  /** A healer may read the page with a script, but not change it. */
  async asScript<Answer>(call: Call<Answer>): Promise<Answer> {
    if (await this.#effectArrives()) return call();
    this.#isSuspected = true;
    const before = await this.#markup();
    try {
      return await call();
    } finally {
      this.#isSure ||= (await this.#markup()) !== before;
    }
  }

  /** For what no user could do, such as a request that writes. */
  async asShortcut<Answer>(call: Call<Answer>): Promise<Answer> {
    this.#isSure ||= !(await this.#effectArrives());
    return call();
  }

  noteShortcut(): void {
    this.#isSure = true;
  }

  /** A healer may ask a model on another host what to click. */
  async asOutsideCall<Answer>(call: Call<Answer>): Promise<Answer> {
    if (!(await this.#effectArrives())) this.noteOutsideCall();
    return call();
  }

  noteOutsideCall(): void {
    this.#hasCalledOutside = true;
    this.#isSuspected = true;
  }

  /** After a use of the page, a request that only reads is how a test waits for the effect. */
  async asRead<Answer>(call: Call<Answer>): Promise<Answer> {
    if (!this.#hasUsedPage) this.#isSuspected ||= !(await this.#hasEffect());
    return call();
  }

  async #effectArrives(): Promise<boolean> {
    const deadline = Date.now() + (this.#hasUsedPage && !this.#isSuspected ? LAG_MS : 0);
    while (!(await this.#hasEffect())) {
      if (Date.now() >= deadline) return false;
      await sleep(POLL_MS);
    }
    return true;
  }
}
