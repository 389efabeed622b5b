import { BUNDLE_FORMAT, Bundle } from "../../schemas/bundle.ts";
import type { PublicKey } from "../crypto/public-key.ts";
import { messageOf, refuse } from "../errors.ts";
import { validate } from "../json/validate.ts";
import { type Checkpoint, openCheckpoint, parseHash } from "../log/checkpoint.ts";
import { contentsText } from "../log/contents.ts";
import { entryHash } from "../log/entry.ts";
import { verifyInclusion } from "../log/merkle.ts";
import { isSignedBy, type NoteKey, parseNote, parseNoteKey } from "../log/note.ts";
import { checkBody, checkOrigin, checkSignature, readReceipt } from "../receipts/receipts.ts";
import { formatCount, plural, quote } from "../text/format.ts";
import type { Found } from "./bundle.ts";
import { Keyring, keyAddedBy, type ReadEntry, type Signers, trustedLogKeys } from "./keyring.ts";

// Who signed what, and that the log holds it.

type Entry = ReadEntry & { proof: string[] };
type Head = Checkpoint & { trusted: NoteKey[] };

async function each<E extends { index: number }>(entries: E[], work: (entry: E) => unknown) {
  for (const entry of entries) {
    try {
      await work(entry);
    } catch (error) {
      refuse(`Entry ${entry.index}: ${messageOf(error)}`);
    }
  }
}

export function format(input: unknown, run: string | undefined): Found<Bundle> {
  const name = (input as { format?: unknown } | null)?.format;
  if (typeof name !== "string") refuse("This is not a Catchproof bundle.");
  if (name !== BUNDLE_FORMAT)
    refuse(`This release cannot read the format ${quote(name)}. Upgrade Catchproof.`);
  const bundle = validate(Bundle, input, "bundle");
  if (bundle.entries.some(({ index }, at) => index <= (bundle.entries[at - 1]?.index ?? -1)))
    refuse("The entries are not in the log's order.");
  if (run !== undefined && run !== bundle.run)
    refuse(`This is the bundle of ${bundle.run}, not of ${run}.`);
  return [BUNDLE_FORMAT, bundle];
}

export async function pinnedKey({ origin }: Bundle, logKey?: string): Promise<Found<NoteKey>> {
  if (!logKey)
    refuse(
      "No log key was given. A key that comes with the bundle proves nothing: get it from the project's owner.",
    );
  const key = await parseNoteKey(logKey);
  if (key.name === origin) return [`The key that you gave is for ${origin}.`, key];
  refuse(`The key is for the log ${quote(key.name, 200)}, and the bundle is from ${origin}.`);
}

export async function signatures(bundle: Bundle): Promise<Found<Entry[]>> {
  const keys = new Map<string, PublicKey>();
  const entries: Entry[] = [];
  await each(bundle.entries, async ({ index, envelope, body, proof }) => {
    const receipt = await readReceipt(envelope);
    const added = await keyAddedBy({ index, receipt, body });
    if (added) keys.set(added.id, added.publicKey);
    const key = keys.get(receipt.keyId);
    if (!key) refuse(`No earlier entry has the key ${quote(receipt.keyId)}.`);
    await checkSignature(receipt, key);
    checkOrigin(receipt, bundle.origin);
    entries.push({ index, receipt, body, proof });
  });
  return [`${plural(entries.length, "statement")} carry valid signatures for this log.`, entries];
}

export function nothingErased(entries: Entry[]): Found {
  const erasure = entries.find(({ receipt }) => receipt.action === "erase");
  if (!erasure) return ["Nothing that the verdict needs has been erased."];
  refuse(
    `The contents of ${erasure.receipt.run} were erased at entry ${erasure.index}, so this verdict can no longer be recomputed.`,
  );
}

export async function bodies(entries: Entry[]): Promise<Found> {
  await each(entries, ({ receipt, body }) =>
    checkBody(receipt, body).catch(() =>
      refuse(`The ${receipt.action} was altered after it was signed.`),
    ),
  );
  return ["Each body has the digest that was signed."];
}

export async function checkpoint(
  bundle: Bundle,
  pinned: NoteKey,
  entries: Entry[],
): Promise<Found<Head>> {
  const trusted = await trustedLogKeys(pinned, entries);
  const head = await openCheckpoint(bundle.checkpoint, trusted);
  return [`The log signed a tree of ${formatCount(head.size)} entries.`, { ...head, trusted }];
}

export async function inclusion(entries: Entry[], head: Head): Promise<Found> {
  await each(entries, async ({ index, receipt, proof }) => {
    if (!(await verifyInclusion(await entryHash(receipt), index, proof.map(parseHash), head)))
      refuse("Its proof does not lead to the checkpoint.");
  });
  return ["Each statement is in that tree, at its stated place."];
}

export async function keyHistory(entries: Entry[]): Promise<Found<Signers>> {
  const keyring = new Keyring();
  await each(entries, (entry) => keyring.admit(entry));
  return ["Each signer held the right scope at its place in the log.", keyring.signers];
}

/** Without this, whoever passes a bundle on could take a withdrawal or a revocation out of it. */
export async function contents(
  { contents, run, entries }: Bundle,
  head: Head,
  verdict: ReadEntry,
): Promise<Found<boolean>> {
  if (contents === undefined) {
    if (verdict.receipt.listed) refuse("The log's signed list of the entries has been removed.");
    return ["This older verdict needs no signed list of entries, and the bundle has none.", false];
  }
  const note = parseNote(contents);
  if (!(await isSignedBy(note, head.trusted))) refuse("The log did not sign the list of entries.");
  const indices = entries.map(({ index }) => index);
  if (note.text !== contentsText(head, run, indices))
    refuse("The entries are not the ones that the log listed. One may have been taken out.");
  return ["The log signed this list of entries, so none has been taken out.", true];
}
