import type { Bytes } from "../core/crypto/bytes.ts";
import { ValidationError } from "../core/errors.ts";
import {
  type Checkpoint,
  openCheckpoint,
  parseCheckpoint,
  parseHash,
} from "../core/log/checkpoint.ts";
import { entryHash } from "../core/log/entry.ts";
import { verifyConsistency } from "../core/log/growth.ts";
import { verifyInclusion } from "../core/log/merkle.ts";
import type { NoteKey } from "../core/log/note.ts";
import { parseProof } from "../core/log/proof.ts";
import { type Claim, readReceipt } from "../core/receipts/receipts.ts";
import { trustedLogKeys } from "../core/verify/keyring.ts";
import type { LogPage, Proof } from "../schemas/api.ts";
import { ApiError, LogConflictError, ProofError } from "./errors.ts";

/** Where the largest checkpoint seen of each log is kept, as its signed text. */
export interface CheckpointStore {
  get(origin: string): string | undefined | Promise<string | undefined>;
  set(origin: string, checkpoint: string): unknown;
}

/** Reads a path under the project's `/log`. */
export interface LogReader {
  text(path: string): Promise<string>;
  json<Answer>(path: string): Promise<Answer>;
}

/** Holds a service to its log: each checkpoint must be signed, and consistent with the last. */
export class LogWatch {
  readonly #log: LogReader;
  readonly #store: CheckpointStore;
  readonly #pinned: NoteKey;
  #trusted: NoteKey[];
  #turn: Promise<unknown> = Promise.resolve();

  constructor(log: LogReader, pinned: NoteKey, store: CheckpointStore = new Map()) {
    this.#log = log;
    this.#store = store;
    this.#pinned = pinned;
    this.#trusted = [pinned];
  }

  async checkProof(
    proof: Proof | undefined,
    claim: Pick<Claim, "action" | "run" | "bodyDigest">,
  ): Promise<void> {
    try {
      if (!proof?.envelope) throw new ValidationError("It has no proof.");
      const receipt = await readReceipt(proof.envelope);
      if (
        receipt.action !== claim.action ||
        receipt.run !== claim.run ||
        receipt.bodyDigest !== claim.bodyDigest
      ) {
        throw new ValidationError("Its proof is of something else.");
      }
      const { index, hashes, checkpoint: note } = parseProof(String(proof.tlogProof));
      const checkpoint = await this.#open(note);
      if (!(await verifyInclusion(await entryHash(receipt), index, hashes, checkpoint))) {
        throw new ValidationError("Its proof does not lead to the checkpoint.");
      }
      await this.#inTurn(() => this.#remember(checkpoint));
    } catch (error) {
      if (!(error instanceof ValidationError)) throw error;
      throw new ProofError(
        "bad_proof",
        `The ${claim.action} of ${claim.run} cannot be trusted. ${error.message}`,
      );
    }
  }

  /** The log as it stands, which must extend the checkpoint remembered. */
  latest(): Promise<{ checkpoint: Checkpoint; remembered: Checkpoint | null }> {
    return this.#inTurn(async () => {
      const remembered = await this.remembered();
      const checkpoint = await this.#open(await this.#log.text("/checkpoint"));
      if (remembered && checkpoint.size < remembered.size) throw shrank(remembered, checkpoint);
      await this.#remember(checkpoint);
      return { checkpoint, remembered };
    });
  }

  /** Checks a checkpoint's signature, following any handovers from the pinned key. */
  async #open(note: string): Promise<Checkpoint> {
    const known = await openCheckpoint(note, this.#trusted).catch(() => null);
    if (known) return known;
    const { entries } = await this.#log.json<LogPage>("/keys");
    const handovers = await Promise.all(
      entries.map(async ({ index, envelope, body }) => ({
        index,
        body,
        receipt: await readReceipt(envelope),
      })),
    );
    this.#trusted = await trustedLogKeys(this.#pinned, handovers);
    return openCheckpoint(note, this.#trusted);
  }

  /** One at a time, so that two checkpoints are never both judged against the same older one. */
  #inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  async remembered(): Promise<Checkpoint | null> {
    const note = await this.#store.get(this.#pinned.name);
    return note === undefined ? null : parseCheckpoint(note);
  }

  async #remember(offered: Checkpoint): Promise<void> {
    const remembered = await this.remembered();
    if (remembered) {
      // A stored verdict comes with the checkpoint of its day, which may be the smaller.
      const [older, newer] =
        offered.size < remembered.size ? [offered, remembered] : [remembered, offered];
      if (!(await verifyConsistency(older, newer, await this.#consistencyProof(older, newer)))) {
        throw new LogConflictError(
          "log_forked",
          `The log ${offered.origin} has forked: its checkpoint of ${offered.size} entries is not of the same history as the one of ${remembered.size} seen before.`,
          remembered.note,
          offered.note,
        );
      }
      if (offered.size <= remembered.size) return;
    }
    await this.#store.set(offered.origin, offered.note);
  }

  async #consistencyProof(older: Checkpoint, newer: Checkpoint): Promise<Bytes[]> {
    if (older.size === newer.size) return [];
    try {
      const { hashes } = await this.#log.json<{ hashes: string[] }>(
        `/consistency?from=${older.size}&to=${newer.size}`,
      );
      return hashes.map(parseHash);
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "not_found")) throw error;
      const now = await this.#open(await this.#log.text("/checkpoint"));
      throw now.size < newer.size ? shrank(newer, now) : error;
    }
  }
}

const shrank = (before: Checkpoint, now: Checkpoint): LogConflictError =>
  new LogConflictError(
    "log_shrank",
    `The log ${now.origin} has shrunk from ${before.size} entries to ${now.size}. It may have been restored from a backup.`,
    before.note,
    now.note,
  );
