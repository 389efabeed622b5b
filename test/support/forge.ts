import { toBase64 } from "../../core/crypto/bytes.ts";
import { digestOf } from "../../core/crypto/hash.ts";
import { parseCheckpoint } from "../../core/log/checkpoint.ts";
import { contentsText } from "../../core/log/contents.ts";
import { entryHash } from "../../core/log/entry.ts";
import { Frontier, inclusionSpans, joinHashes, nodesOf } from "../../core/log/growth.ts";
import { signCheckpoint, signNote } from "../../core/log/sign.ts";
import { readReceipt } from "../../core/receipts/receipts.ts";
import { signStatement } from "../../core/receipts/sign.ts";

// What an operator who holds the log's key could do. Everything made here is correctly signed.

/** The entry with another body, signed again. */
export async function resign(entry, changes, signer) {
  const { origin, action, run, provenance, outcome, listed } = await readReceipt(entry.envelope);
  const body = { ...entry.body, ...changes };
  const claim = {
    origin,
    action,
    run,
    provenance,
    listed,
    outcome: outcome && body.outcome,
    bodyDigest: await digestOf(body),
  };
  return { ...entry, body, envelope: await signStatement(claim, signer) };
}

/** The bundle over a new log that holds these entries, in this order. */
export async function relog(bundle, entries, signer) {
  const tree = new Frontier();
  const nodes = new Map();
  for (const { envelope } of entries) {
    for (const { level, index, hash } of await tree.append(
      await entryHash(await readReceipt(envelope)),
    ))
      nodes.set(`${level}/${index}`, hash);
  }
  const hashOf = (span) =>
    joinHashes(nodesOf(span).map(({ level, index }) => nodes.get(`${level}/${index}`)));
  const prove = async (entry, index) => ({
    ...entry,
    index,
    proof: (await Promise.all(inclusionSpans(index, tree.size).map(hashOf))).map(toBase64),
  });
  const { note } = await signCheckpoint(
    bundle.origin,
    { size: tree.size, root: await tree.root() },
    signer,
  );
  const proven = await Promise.all(entries.map(prove));
  return relist({ ...bundle, checkpoint: note, entries: proven }, signer);
}

/** The bundle with a list of whichever entries it holds. */
export async function relist(bundle, signer) {
  const indices = bundle.entries.map(({ index }) => index);
  const text = contentsText(parseCheckpoint(bundle.checkpoint), bundle.run, indices);
  return { ...bundle, contents: await signNote(text, bundle.origin, signer) };
}
