import type { Bytes } from "../../core/crypto/bytes.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import type { Signer } from "../../core/crypto/keys.ts";
import { type Claim, type ReadReceipt, readReceipt } from "../../core/receipts/receipts.ts";
import { signStatement } from "../../core/receipts/sign.ts";
import type { Envelope } from "../../schemas/receipts.ts";
import { chunksOf, insertBody } from "../store/bodies.ts";
import type { Statement } from "../store/database.ts";
import {
  type Assumptions,
  insertEntry,
  insertEntryAssuming,
  type NewEntry,
} from "../store/entries.ts";

/** A receipt whose signature and body have been checked, or that the worker made. */
export interface Loggable {
  receipt: ReadReceipt;
  envelope: Envelope;
  /** The body's canonical JSON, as it is stored. */
  chunks: string[];
}

export function entryOf(
  project: string,
  { receipt, envelope }: Loggable,
  identity: string,
  topic?: string,
): NewEntry {
  const { action, run = "", keyId, digest, bodyDigest } = receipt;
  return {
    project,
    action,
    run,
    keyId,
    digest,
    bodyDigest,
    identity,
    topic: topic ?? null,
    envelope: JSON.stringify(envelope),
  };
}

/** The statements that log an entry with its body. The first gives the entry's position. */
export function append(
  entry: NewEntry,
  chunks: string[],
  assumed?: Assumptions,
): [Statement<{ position: number }>, ...Statement[]] {
  const { project, run, bodyDigest: digest } = entry;
  const insert = assumed ? insertEntryAssuming({ ...entry, ...assumed }) : insertEntry(entry);
  return [insert, ...insertBody({ project, run, digest }, chunks)];
}

export async function signOwn(
  claim: Omit<Claim, "bodyDigest">,
  body: Bytes,
  signer: Signer,
): Promise<Loggable> {
  const envelope = await signStatement({ ...claim, bodyDigest: await sha256Hex(body) }, signer);
  return { receipt: await readReceipt(envelope), envelope, chunks: chunksOf(body) };
}
