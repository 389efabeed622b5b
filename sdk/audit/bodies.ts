import { validate } from "../../core/json/validate.ts";
import { checkBody } from "../../core/receipts/receipts.ts";
import type { ReadEntry } from "../../core/verify/keyring.ts";
import type { ReplayedRun } from "../../core/verify/replay.ts";
import type { Openings } from "../../core/verify/run.ts";
import { RunBodies } from "../../schemas/api.ts";
import { Bundle } from "../../schemas/bundle.ts";
import type { Receipt } from "../../schemas/receipts.ts";
import { ApiError } from "../errors.ts";
import type { Session } from "../session.ts";

/** Fetches runs' bodies in the order of their seals: small ones many at a time, large ones alone. */
export class Bodies {
  readonly #session: Session;
  #page = new Map<string, Record<string, unknown>>();
  #next: number | null = 0;

  constructor(session: Session) {
    this.#session = session;
  }

  async #inPage({ run, entries: [seal] }: ReplayedRun) {
    if (this.#next !== null && seal.index >= this.#next) {
      const answer = await this.#session.json(`/log/runs?start=${seal.index}`).catch((error) => {
        // A service of the first release has no such route.
        if (error instanceof ApiError && error.code === "not_found")
          return { runs: [], next: null };
        throw error;
      });
      const { runs, next } = validate(RunBodies, answer, "bodies");
      this.#page = new Map(runs.map(({ run, bodies }) => [run, bodies]));
      this.#next = next;
    }
    return this.#page.get(run);
  }

  async seal(logged: ReplayedRun): Promise<unknown> {
    const { receipt } = logged.entries[0];
    const body =
      (await this.#inPage(logged))?.[receipt.bodyDigest] ??
      (await this.#session.json<Receipt>(`/runs/${logged.run}/seal`)).body;
    await checkBody(receipt, body);
    return body;
  }

  /** The log's own entries, each with the body that it signs. Nothing else of a bundle is believed. */
  async all(logged: ReplayedRun): Promise<{ entries: ReadEntry[]; openings: Openings }> {
    const { run } = logged;
    const small = await this.#inPage(logged);
    const bundle = small ? null : await this.#session.json(`/runs/${run}/bundle`);
    const { entries = [], openings = [] } = small ? {} : validate(Bundle, bundle, "bundle");
    const byIndex = new Map(entries.map(({ index, body }) => [index, body]));
    const filled = logged.entries.map(async ({ index, receipt, body: known }) => {
      const body = known ?? (small ? small[receipt.bodyDigest] : byIndex.get(index));
      await checkBody(receipt, body);
      return { index, receipt, body };
    });
    const whole = await Promise.all(filled);
    const { commitment } = (whole[0]?.body ?? {}) as { commitment: string };
    const isHeld = small && !whole.some(({ receipt }) => receipt.action === "reveal");
    return { entries: whole, openings: isHeld ? [{ run, opening: small[commitment] }] : openings };
  }
}
