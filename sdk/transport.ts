import { messageOf, ValidationError } from "../core/errors.ts";
import { quote } from "../core/text/format.ts";
import type { Problem } from "../schemas/problems.ts";
import { ApiError, NetworkError, TimeoutError } from "./errors.ts";

export interface TransportOptions {
  url: string;
  /** For each attempt. Default: 60 seconds. */
  timeoutMs?: number;
  /** Further attempts after a failure that may pass. Every request is safe to repeat. Default: 4. */
  retries?: number;
  /** Stops requests, and the waits between them. */
  signal?: AbortSignal;
  onRetry?: (error: Error, waitMs: number) => void;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface Call {
  /** JSON text. With it, the request is a POST. */
  body?: string;
  token?: string;
}

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 120_000;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524];

/** Cloudflare answers for a Worker that it has stopped, with one of these codes. */
const HOST_ERRORS: Record<string, string> = {
  1027: "The account has used the free plan's requests for the day.",
  1102: "Cloudflare stopped the Worker at its limit of CPU time or memory. The free plan fits only small runs.",
};

type Attempt = { text: string } | { error: Error; passing: boolean; waitMs?: number };

function baseUrl(url: string): string {
  if (/^https?:\/\/[^/]/i.test(url) && URL.canParse(url)) return url.replace(/\/+$/, "");
  throw new ValidationError(
    `The service's URL must begin with http:// or https://, and ${quote(String(url))} does not.`,
  );
}

function problemIn(text: string): Problem | null {
  try {
    const problem = JSON.parse(text);
    return typeof problem.code === "string" && typeof problem.detail === "string" ? problem : null;
  } catch {
    return null;
  }
}

/** `Retry-After` is seconds or a date. */
function waitAskedFor(response: Response): number | undefined {
  const header = response.headers.get("retry-after") ?? "";
  const waitMs = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(waitMs) ? undefined : waitMs;
}

function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
  });
}

/** HTTP with timeouts, typed errors, and retries with backoff. */
export class Transport {
  readonly url: string;
  readonly #options: TransportOptions;

  constructor(options: TransportOptions) {
    this.url = baseUrl(options.url);
    this.#options = options;
  }

  async text(path: string, call: Call = {}): Promise<string> {
    const { retries = 4, signal, onRetry } = this.#options;
    for (let attempt = 0; ; attempt++) {
      signal?.throwIfAborted();
      const answer = await this.#attempt(this.url + path, call);
      if ("text" in answer) return answer.text;
      // Jitter keeps runners that failed together from coming back together.
      const backoff = Math.min(FIRST_WAIT_MS * 2 ** attempt, 30_000) * (0.5 + Math.random() / 2);
      const waitMs = Math.max(answer.waitMs ?? 0, backoff);
      if (!answer.passing || attempt >= retries || waitMs > LONGEST_WAIT_MS) throw answer.error;
      onRetry?.(answer.error, waitMs);
      await sleep(waitMs, signal);
    }
  }

  async json<Answer>(path: string, call?: Call): Promise<Answer> {
    const text = await this.text(path, call);
    try {
      return JSON.parse(text);
    } catch {
      throw new NetworkError(
        "bad_response",
        `${this.url} did not answer with JSON. Is it a Catchproof service?`,
      );
    }
  }

  async #attempt(url: string, { body, token }: Call): Promise<Attempt> {
    const { timeoutMs = 60_000, signal, fetch: send = fetch } = this.#options;
    const stopper = new AbortController();
    const stop = (): void => stopper.abort();
    const timer = setTimeout(stop, timeoutMs);
    signal?.addEventListener("abort", stop);
    try {
      // A browser's cache could answer with a run as it was before a decision.
      const headers = {
        "cache-control": "no-cache",
        ...(body !== undefined && { "content-type": "application/json" }),
        ...(token !== undefined && { authorization: `Bearer ${token}` }),
      };
      const response = await send(url, {
        method: body === undefined ? "GET" : "POST",
        headers,
        body,
        signal: stopper.signal,
      });
      const text = await response.text();
      if (response.ok) return { text };
      const problem = problemIn(text);
      const hint =
        HOST_ERRORS[/\berror(?: code:?|-code\W+)? ?(1027|1102)\b/i.exec(text)?.[1] ?? ""];
      return {
        error: problem
          ? new ApiError(problem)
          : new NetworkError(
              "bad_response",
              `${this.url} answered with HTTP ${response.status}, and not as a Catchproof service does.${hint ? ` ${hint}` : ""}`,
            ),
        passing: PASSING_STATUSES.includes(response.status) && problem?.code !== "not_configured",
        waitMs: waitAskedFor(response),
      };
    } catch (cause) {
      signal?.throwIfAborted();
      const reason = messageOf((cause as Error).cause ?? cause) || messageOf(cause);
      const error = stopper.signal.aborted
        ? new TimeoutError(`${this.url} did not answer within ${timeoutMs / 1000} s.`)
        : new NetworkError("network", `Cannot reach ${this.url}: ${reason}.`, { cause });
      return { error, passing: true };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
    }
  }
}
