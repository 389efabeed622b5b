import { BODIES } from "../../schemas/receipts.ts";
import { importPublicKey, type PublicKey } from "../crypto/keys.ts";
import { ValidationError } from "../errors.ts";
import { validate } from "../json/validate.ts";
import { type NoteKey, noteKey } from "../log/note.ts";
import { isOriginOf } from "../log/origin.ts";
import {
  type Authority,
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

/** The key that an entry brings into the log, if it brings one. */
export async function keyAddedBy({
  receipt,
  body,
}: ReadEntry): Promise<{ publicKey: PublicKey; scopes: readonly Authority[] } | null> {
  const { action } = receipt;
  if (action === "log-key") {
    return {
      publicKey: await importPublicKey(validate(BODIES[action], body, "body").publicKey),
      scopes: ["log"],
    };
  }
  if (action !== "create" && action !== "add-key") return null;
  const key =
    action === "create"
      ? validate(BODIES.create, body, "body").key
      : validate(BODIES[action], body, "body");
  return { publicKey: await importPublicKey(key.publicKey), scopes: key.scopes };
}

/** Replays a log's key history, so that each receipt is judged by the keys that held at its place. */
export class Keyring {
  readonly #keys = new Map<string, KeyHolder & { publicKey: PublicKey; revokedAt?: number }>();

  /** Checks that the entry's signer was allowed to sign it, and applies any change to the keys. */
  async admit(entry: ReadEntry): Promise<KeyHolder & { publicKey: PublicKey }> {
    const { index, receipt, body } = entry;
    const { action, keyId } = receipt;
    // A log opens with two entries, in which the first admin key and the log key name themselves.
    const opening = ["create", "log-key"][this.#keys.size];
    if (opening ? action !== opening || index !== this.#keys.size : action === "create") {
      throw new ValidationError('A log must begin with "create" and "log-key", once.');
    }
    if (
      action === "create" &&
      !isOriginOf(receipt.origin, validate(BODIES.create, body, "body").project)
    ) {
      throw new ValidationError("The log's origin does not name its project.");
    }
    const added = await keyAddedBy(entry);
    if (added) {
      // A log key may return, when a project moves back to a deployment that it once left.
      const before = this.#keys.get(added.publicKey.id);
      if (before && !(action === "log-key" && before.scopes.includes("log")))
        throw new ValidationError(`Key ${added.publicKey.id} is added twice.`);
      if (!opening && added.publicKey.id === keyId)
        throw new ValidationError(`Key ${keyId} adds itself.`);
      this.#keys.set(added.publicKey.id, { id: added.publicKey.id, ...added });
    }
    const signer = this.#keys.get(keyId);
    if (!signer) throw new ValidationError(`Key ${keyId} had not been added.`);
    if (signer.revokedAt !== undefined)
      throw new ValidationError(`Key ${keyId} was revoked at entry ${signer.revokedAt}.`);
    checkScope(signer, action);

    if (action === "log-key" && !opening) signer.revokedAt = index;
    if (action === "revoke-key") {
      const revoked = this.#keys.get(validate(BODIES[action], body, "body").key);
      if (!revoked || revoked.scopes.includes("log"))
        throw new ValidationError("It revokes a key that the project does not have.");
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
