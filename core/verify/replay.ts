import type { LogPage } from "../../schemas/api.ts";
import type { Action } from "../../schemas/receipts.ts";
import { equalBytes } from "../crypto/bytes.ts";
import { messageOf, refuse } from "../errors.ts";
import type { Checkpoint } from "../log/checkpoint.ts";
import { entryHash } from "../log/entry.ts";
import { Frontier } from "../log/growth.ts";
import { checkBody, checkOrigin, checkSignature, readReceipt } from "../receipts/receipts.ts";
import { Grants } from "./grants.ts";
import { Keyring, type ReadEntry } from "./keyring.ts";
import { checkSequence } from "./run.ts";

/** What the whole log holds of a run. Of the bodies, it has only the decisions'. */
export interface ReplayedRun {
  run: string;
  /** The last of its actions, decisions aside. */
  stage: Action;
  entries: [seal: ReadEntry, ...ReadEntry[]];
}

/** Replays a log from its first entry: its tree, its keys and the order within each run. */
export class Replay {
  readonly runs = new Map<string, ReplayedRun>();
  readonly faults: string[] = [];
  readonly keyring = new Keyring();
  readonly #grants = new Grants();
  readonly #origin: string;
  readonly #tree = new Frontier();

  constructor(origin: string) {
    this.#origin = origin;
  }

  get size(): number {
    return this.#tree.size;
  }

  /** Hashes and signatures are worked out side by side, and the history in order. */
  async add(page: LogPage["entries"]): Promise<void> {
    const read = page.map(async ({ index, envelope, body }) => {
      const receipt = await readReceipt(envelope);
      return { entry: { index, receipt, body }, leaf: await entryHash(receipt) };
    });
    const checks: Promise<unknown>[] = [];
    for (const { entry, leaf } of await Promise.all(read)) {
      const { index, receipt, body } = entry;
      if (index !== this.size)
        refuse(`The service gave entry ${index} where ${this.size} was due.`);
      await this.#tree.append(leaf);
      const fault = (error: unknown): void =>
        void this.faults.push(`Entry ${index}: ${messageOf(error)}`);
      try {
        checkOrigin(receipt, this.#origin);
        // A decision's body may have been erased, which only a later entry shows.
        if (receipt.run === undefined || body !== undefined) await checkBody(receipt, body);
        const { publicKey } = await this.keyring.admit(entry);
        checks.push(checkSignature(receipt, publicKey).catch(fault));
        await this.#grants.admit(entry);
      } catch (error) {
        fault(error);
      }
      try {
        if (receipt.run !== undefined) this.#follow(receipt.run, entry);
      } catch (error) {
        fault(error);
      }
    }
    await Promise.all(checks);
  }

  #follow(id: string, entry: ReadEntry): void {
    const { action } = entry.receipt;
    const run = this.runs.get(id);
    checkSequence(id, run?.stage, action);
    if (!run) this.runs.set(id, { run: id, stage: action, entries: [entry] });
    else run.entries.push(entry);
    if (run && action !== "decide") run.stage = action;
  }

  async leadsTo({ size, root }: Checkpoint): Promise<boolean> {
    return size === this.size && equalBytes(root, await this.#tree.root());
  }
}
