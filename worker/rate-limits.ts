import { CatchproofError } from "../core/errors.ts";
import { RATE_LIMITS, RATE_PERIOD_SECONDS, type RateLimitName } from "../schemas/limits.ts";

/** Cloudflare's rate-limit binding. */
export interface RateLimiter {
  limit(options: { key: string }): Promise<{ success: boolean }>;
}

export class RateLimited extends CatchproofError<"rate_limited"> {
  readonly retryAfter: number;

  constructor(name: RateLimitName, retryAfter: number) {
    super("rate_limited", `The rate limit "${name}" is used up. Try again in ${retryAfter} s.`);
    this.retryAfter = retryAfter;
  }
}

/** Counts in fixed windows, and forgets everyone when one ends. */
class Window {
  readonly #counts = new Map<string, number>();
  #ends = 0;

  /** The seconds to wait, or 0 if the request may go ahead. */
  take(key: string, most: number): number {
    const now = Date.now();
    if (now >= this.#ends) {
      this.#counts.clear();
      this.#ends = now + RATE_PERIOD_SECONDS * 1000;
    }
    const count = (this.#counts.get(key) ?? 0) + 1;
    this.#counts.set(key, count);
    return count <= most ? 0 : Math.ceil((this.#ends - now) / 1000);
  }
}

function parseSetting(setting: string): Record<RateLimitName, number> {
  const limits: Record<RateLimitName, number> = { ...RATE_LIMITS };
  for (const part of setting.split(",").filter(Boolean)) {
    const [, name = "", most] = /^\s*(\w+)=([1-9]\d*)\s*$/.exec(part) ?? [];
    if (!Object.hasOwn(limits, name)) {
      throw new CatchproofError(
        "not_configured",
        'CATCHPROOF_RATE_LIMITS must be "off", or like "address=2000,costly=100,key=1000".',
      );
    }
    limits[name as RateLimitName] = Number(most);
  }
  return limits;
}

/** Cloudflare's bindings where they are bound, and counters in this process elsewhere. */
export class RateLimits {
  readonly #limits: Record<RateLimitName, number> | null;
  readonly #bindings: Partial<Record<RateLimitName, RateLimiter>>;
  readonly #window = new Window();

  constructor(setting: string | undefined, bindings: Partial<Record<RateLimitName, RateLimiter>>) {
    this.#limits = setting === "off" ? null : parseSetting(setting ?? "");
    this.#bindings = bindings;
  }

  async charge(name: RateLimitName, key: string): Promise<void> {
    if (!this.#limits) return;
    const binding = this.#bindings[name];
    if (binding && !(await binding.limit({ key })).success)
      throw new RateLimited(name, RATE_PERIOD_SECONDS);
    const wait = binding ? 0 : this.#window.take(`${name} ${key}`, this.#limits[name]);
    if (wait > 0) throw new RateLimited(name, wait);
  }
}
