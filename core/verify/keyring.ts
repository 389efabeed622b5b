import type { Job } from "../../schemas/keyless.ts";
import { type Authority, BODIES } from "../../schemas/receipts.ts";
import { importPublicKey, type PublicKey } from "../crypto/public-key.ts";
import { refuse } from "../errors.ts";
import { validate } from "../json/validate.ts";
import type { Checkpoint } from "../log/checkpoint.ts";
import { isSignedBy, type NoteKey, noteKey, parseNote } from "../log/note.ts";
import { isOriginOf } from "../log/origin.ts";
import {
  checkBody,
  checkOrigin,
  checkScope,
  checkSignature,
  type KeyHolder,
  type ReadReceipt,
} from "../receipts/receipts.ts";

export interface ReadEntry {
  index: number;
  receipt: ReadReceipt;
  body: unknown;
}

type HeldKey = KeyHolder & { publicKey: PublicKey; revokedAt?: number; job?: Job };
type NewKey = { publicKey: string; scopes?: Authority[]; job?: Job };

/** Each key that the log has had, by its id. */
export type Signers = ReadonlyMap<string, HeldKey>;

/** The key that an entry brings into the log, if it brings one. */
export async function keyAddedBy({ receipt, body }: ReadEntry): Promise<HeldKey | null> {
  const { action } = receipt;
  if (action !== "create" && action !== "add-key" && action !== "log-key" && action !== "grant")
    return null;
  const parsed = validate(BODIES[action], body, "body");
  const key: NewKey = "key" in parsed ? parsed.key : parsed;
  const publicKey = await importPublicKey(key.publicKey);
  return { id: publicKey.id, publicKey, scopes: key.scopes ?? ["log"], job: key.job };
}

/** Replays a log's key history, so that each receipt is judged by the keys that held at its place. */
export class Keyring {
  readonly signers = new Map<string, HeldKey>();

  /** Checks that the entry's signer was allowed to sign it, and applies any change to the keys. */
  async admit(entry: ReadEntry): Promise<HeldKey> {
    const { index, receipt, body } = entry;
    const { action, keyId } = receipt;
    // A log opens with two entries, in which the first admin key and the log key name themselves.
    const opening = ["create", "log-key"][this.signers.size];
    if (opening ? action !== opening || index !== this.signers.size : action === "create")
      refuse('A log must begin with "create" and "log-key", once.');
    const project = action === "create" && validate(BODIES.create, body, "body").project;
    if (project && !isOriginOf(receipt.origin, project))
      refuse("The log's origin does not name its project.");
    const added = await keyAddedBy(entry);
    if (added) {
      // A log key may return, when a project moves back to a deployment that it once left.
      const before = this.signers.get(added.id);
      if (before && !(action === "log-key" && before.scopes.includes("log")))
        refuse(`Key ${added.id} is added twice.`);
      if (!opening && added.id === keyId) refuse(`Key ${keyId} adds itself.`);
      this.signers.set(added.id, added);
    }
    const signer = this.signers.get(keyId);
    if (!signer) refuse(`Key ${keyId} had not been added.`);
    if (signer.revokedAt !== undefined)
      refuse(`Key ${keyId} was revoked at entry ${signer.revokedAt}.`);
    checkScope(signer, action);

    if (action === "log-key" && !opening) signer.revokedAt = index;
    if (action === "revoke-key") {
      const revoked = this.signers.get(validate(BODIES[action], body, "body").key);
      if (!revoked || revoked.scopes.includes("log"))
        refuse("It revokes a key that the project does not have.");
      revoked.revokedAt ??= index;
    }
    return signer;
  }
}

/**
 * The pinned key and its successors. Trust runs forwards only, along handovers that an already
 * trusted key signed: a key that was replaced may have been replaced for a reason.
 */
export async function trustedLogKeys(
  pinned: NoteKey,
  entries: readonly ReadEntry[],
): Promise<NoteKey[]> {
  const trusted = [pinned];
  for (const entry of entries) {
    const last = (trusted.at(-1) as NoteKey).publicKey;
    if (entry.receipt.action !== "log-key" || entry.receipt.keyId !== last.id) continue;
    checkOrigin(entry.receipt, pinned.name);
    await checkSignature(entry.receipt, last);
    await checkBody(entry.receipt, entry.body);
    const next = (await keyAddedBy(entry))?.publicKey as PublicKey;
    if (next.id !== last.id) trusted.push(await noteKey(pinned.name, next));
  }
  return trusted;
}

/** A deployment that has handed its log on still signs its own copy, with the key that it gave up. */
export async function hasMoved({ origin, note }: Checkpoint, signers: Signers): Promise<boolean> {
  const key = [...signers.values()].find((held) => held.scopes.includes("log") && !held.revokedAt);
  return !!key && !(await isSignedBy(parseNote(note), [await noteKey(origin, key.publicKey)]));
}
