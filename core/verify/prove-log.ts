import type { Bundle } from "../../schemas/bundle.ts";
import type { PublicKey } from "../crypto/keys.ts";
import { messageOf, ValidationError } from "../errors.ts";
import { openCheckpoint, parseHash } from "../log/checkpoint.ts";
import { entryHash } from "../log/entry.ts";
import { verifyInclusion } from "../log/merkle.ts";
import { parseNoteKey } from "../log/note.ts";
import {
  checkBody,
  checkOrigin,
  checkSignature,
  type KeyHolder,
  readReceipt,
} from "../receipts/receipts.ts";
import { formatCount, plural, quote } from "../text/format.ts";
import type { Checker } from "./checks.ts";
import { Keyring, keyAddedBy, type ReadEntry, trustedLogKeys } from "./keyring.ts";

export interface ProvenLog {
  entries: readonly ReadEntry[];
  signers: ReadonlyMap<ReadEntry, KeyHolder>;
}

async function eachEntry<Entry extends { index: number }>(
  entries: readonly Entry[],
  work: (entry: Entry) => unknown,
): Promise<void> {
  for (const entry of entries) {
    try {
      await work(entry);
    } catch (error) {
      throw new ValidationError(`Entry ${entry.index}: ${messageOf(error)}`);
    }
  }
}

/** Who signed what, and that the log holds it, in this order. */
export async function proveLog(
  bundle: Bundle,
  logKey: string | undefined,
  check: Checker,
): Promise<ProvenLog> {
  let pinned!: Awaited<ReturnType<typeof parseNoteKey>>;
  await check("pinned-key", async () => {
    if (!logKey)
      throw new ValidationError(
        "No log key was given. A key that comes with the bundle proves nothing: get it from the project's owner.",
      );
    pinned = await parseNoteKey(logKey);
    if (pinned.name !== bundle.origin)
      throw new ValidationError(
        `The key is for the log ${quote(pinned.name, 200)}, and the bundle is from ${bundle.origin}.`,
      );
    return `The key that you gave is for ${bundle.origin}.`;
  });

  const entries: (ReadEntry & { proof: string[] })[] = [];
  await check("signatures", async () => {
    const keys = new Map<string, PublicKey>();
    await eachEntry(bundle.entries, async ({ index, envelope, body, proof }) => {
      const entry = { index, receipt: await readReceipt(envelope), body, proof };
      const added = await keyAddedBy(entry);
      if (added) keys.set(added.publicKey.id, added.publicKey);
      const key = keys.get(entry.receipt.keyId);
      if (!key)
        throw new ValidationError(`No earlier entry has the key ${quote(entry.receipt.keyId)}.`);
      await checkSignature(entry.receipt, key);
      checkOrigin(entry.receipt, bundle.origin);
      entries.push(entry);
    });
    return `${plural(entries.length, "statement")} carry valid signatures for this log.`;
  });
  await check("erased", () => {
    const erasure = entries.find(({ receipt }) => receipt.action === "erase");
    if (!erasure) return "Nothing that the verdict needs has been erased.";
    throw new ValidationError(
      `The contents of ${erasure.receipt.run} were erased at entry ${erasure.index}, so this verdict can no longer be recomputed.`,
    );
  });
  await check("bodies", async () => {
    await eachEntry(entries, ({ receipt, body }) => checkBody(receipt, body));
    return "Each body has the digest that was signed.";
  });

  let head!: Awaited<ReturnType<typeof openCheckpoint>>;
  await check("checkpoint", async () => {
    head = await openCheckpoint(bundle.checkpoint, await trustedLogKeys(pinned, entries));
    return `The log signed a tree of ${formatCount(head.size)} entries.`;
  });
  await check("inclusion", async () => {
    await eachEntry(entries, async ({ index, receipt, proof }) => {
      if (!(await verifyInclusion(await entryHash(receipt), index, proof.map(parseHash), head))) {
        throw new ValidationError("Its proof does not lead to the checkpoint.");
      }
    });
    return "Each statement is in that tree, at its stated place.";
  });

  const signers = new Map<ReadEntry, KeyHolder>();
  await check("key-history", async () => {
    const keyring = new Keyring();
    await eachEntry(entries, async (entry) => signers.set(entry, await keyring.admit(entry)));
    return "Each signer held the right scope at its place in the log.";
  });
  return { entries, signers };
}
