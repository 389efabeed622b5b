import { CatchproofError } from "../core/errors.ts";

// Requests share an isolate's 128 MB. Whatever needs much of it takes a lease first.

const MiB = 1024 * 1024;
const POLL_MS = 10;
/** A Worker whose caller hangs up may never reach its `finally`, so every lease ends by itself. */
const LEASE_MS = 60_000;

export type Release = () => void;

export class Budget {
  readonly #leases = new Set<{ bytes: number; until: number }>();
  readonly #capacity: number;
  readonly #free: number;

  /** A lease of up to `free` bytes is not counted. One above `capacity` is granted when it is alone. */
  constructor(capacity: number, free: number) {
    this.#capacity = capacity;
    this.#free = free;
  }

  isFree(bytes: number): boolean {
    return bytes <= this.#free;
  }

  #hasRoom(bytes: number): boolean {
    let used = 0;
    for (const lease of this.#leases) {
      if (lease.until < Date.now()) this.#leases.delete(lease);
      else used += lease.bytes;
    }
    return used === 0 || used + bytes <= this.#capacity;
  }

  /** Waits by polling, since a Worker cannot wait on another request's promise. */
  async lease(bytes: number, patienceMs = 25_000): Promise<Release> {
    if (this.isFree(bytes)) return () => {};
    for (const deadline = Date.now() + patienceMs; !this.#hasRoom(bytes); ) {
      if (Date.now() >= deadline)
        throw new CatchproofError("busy", "Other large requests are using the memory. Try again.");
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
    const lease = { bytes, until: Date.now() + LEASE_MS };
    this.#leases.add(lease);
    return () => void this.#leases.delete(lease);
  }

  async spend<Result>(bytes: number, work: () => Promise<Result>): Promise<Result> {
    const release = await this.lease(bytes);
    try {
      return await work();
    } finally {
      release();
    }
  }
}

/** For parsing, classifying and rendering. No caller's pace decides how long it is held. */
export const WORK = new Budget(64 * MiB, MiB / 2);

/** For bytes on their way in or out. A slow caller can hold this, and so it is kept apart. */
export const TRANSFER = new Budget(20 * MiB, 64 * 1024);

/** How long a caller may take over one leased piece of a body or an answer. */
export const STALL_MS = 30_000;

/** The most heap that a byte of JSON becomes, as in `[{},{}]`, with its validated copy. */
export const HEAP_PER_BYTE = 32;
