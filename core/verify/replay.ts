import type { LogPage } from "../../schemas/api.ts";
import type { Outcome } from "../../schemas/common.ts";
import type { Action } from "../../schemas/receipts.ts";
import { equalBytes } from "../crypto/bytes.ts";
import { messageOf, ValidationError } from "../errors.ts";
import type { Checkpoint } from "../log/checkpoint.ts";
import { entryHash } from "../log/entry.ts";
import { Frontier } from "../log/merkle.ts";
import { checkBody, checkOrigin, checkSignature, readReceipt } from "../receipts/receipts.ts";
import { Keyring, type ReadEntry } from "./keyring.ts";
import { checkSequence } from "./run.ts";

/** What the whole log holds of a run. */
export interface ReplayedRun {
  run: string;
  seal: { index: number; bodyDigest: string; at: string };
  /** The last of its actions, decisions aside. */
  stage: Action;
  /** The digests of its receipts and its verdict, in order. */
  digests: string[];
  decisions: ReadEntry[];
  verdict?: { bodyDigest: string; outcome: Outcome };
}

/** Replays a log from its first entry: its tree, its keys and the order within each run. */
export class Replay {
  readonly runs = new Map<string, ReplayedRun>();
  readonly faults: string[] = [];
  /** Each entry's digest, by its index. */
  readonly digests: string[] = [];
  readonly #origin: string;
  readonly #tree = new Frontier();
  readonly #keyring = new Keyring();

  constructor(origin: string) {
    this.#origin = origin;
  }

  get size(): number {
    return this.#tree.size;
  }

  async add({ index, envelope, body }: LogPage["entries"][number]): Promise<void> {
    if (index !== this.size)
      throw new ValidationError(`The service gave entry ${index} where ${this.size} was due.`);
    const receipt = await readReceipt(envelope);
    await this.#tree.append(await entryHash(receipt));
    this.digests.push(receipt.digest);
    const entry = { index, receipt, body };
    try {
      checkOrigin(receipt, this.#origin);
      // A decision's body may have been erased, which only a later entry shows.
      if (receipt.run === undefined || body !== undefined) await checkBody(receipt, body);
      const signer = await this.#keyring.admit(entry);
      await checkSignature(receipt, signer.publicKey);
    } catch (error) {
      this.faults.push(`Entry ${index}: ${messageOf(error)}`);
    }

    if (receipt.run !== undefined) this.#follow(receipt.run, entry);
  }

  #follow(id: string, entry: ReadEntry): void {
    const { action, digest, bodyDigest, provenance, outcome } = entry.receipt;
    const run = this.runs.get(id);
    try {
      checkSequence(id, run?.stage, action);
    } catch (error) {
      this.faults.push(`Entry ${entry.index}: ${messageOf(error)}`);
      return;
    }
    if (!run) {
      const seal = { index: entry.index, bodyDigest, at: provenance?.createdAt as string };
      this.runs.set(id, { run: id, seal, stage: action, digests: [digest], decisions: [] });
    } else if (action === "decide") {
      run.decisions.push(entry);
    } else {
      if (outcome) run.verdict = { bodyDigest, outcome };
      run.stage = action;
      run.digests.push(digest);
    }
  }

  async leadsTo({ size, root }: Checkpoint): Promise<boolean> {
    return size === this.size && equalBytes(root, await this.#tree.root());
  }
}
