import type { Outcome } from "../../schemas/common.ts";
import { LIMITS } from "../../schemas/limits.ts";
import {
  ACTION_RULES,
  type Action,
  type Authority,
  type Envelope,
  PAYLOAD_TYPE,
  type Provenance,
  Statement,
} from "../../schemas/receipts.ts";
import { type Bytes, fromBase64, fromUtf8 } from "../crypto/bytes.ts";
import { payloadOf, preAuthEncoding } from "../crypto/dsse.ts";
import { sha256Hex } from "../crypto/hash.ts";
import type { PublicKey } from "../crypto/public-key.ts";
import { limitExceeded, refuse, ValidationError } from "../errors.ts";
import { canonicalBytes } from "../json/canonical.ts";
import { parseJson } from "../json/parse.ts";
import { validate } from "../json/validate.ts";

export interface KeyHolder {
  id: string;
  scopes: readonly Authority[];
}

export function checkScope(key: KeyHolder, action: Action): void {
  const needed = ACTION_RULES[action].scopes;
  if (needed.some((scope) => key.scopes.includes(scope))) return;
  refuse(
    `Key ${key.id} cannot sign "${action}": that needs the scope ${needed.join(" or ")}, and it has ${key.scopes.join(", ")}.`,
    "wrong_scope",
  );
}

/** An admin may stand in, or a run whose sealer lost its key could never end. */
export function checkSealer(key: KeyHolder, sealer: string, run: string): void {
  if (key.id === sealer || key.scopes.includes("admin")) return;
  refuse(`${run} was sealed by key ${sealer}, not by ${key.id}.`, "not_sealer");
}

export interface Claim {
  origin: string;
  action: Action;
  run?: string;
  outcome?: Outcome;
  provenance?: Provenance;
  bodyDigest: string;
  /** In a verdict: its bundles must carry the log's signed list of their entries. */
  listed?: boolean;
}

/** What an envelope says. None of it is vouched for until `checkSignature` passes. */
export interface ReadReceipt extends Claim {
  /** Names the receipt: the SHA-256 of the signed bytes. */
  digest: string;
  keyId: string;
  payload: Bytes;
  signature: Bytes;
}

const misshapen = (message: string): ValidationError =>
  new ValidationError(message, "invalid_request");

export async function readReceipt(envelope: Envelope): Promise<ReadReceipt> {
  if (envelope.payloadType !== PAYLOAD_TYPE)
    throw misshapen(`envelope.payloadType must be ${PAYLOAD_TYPE}.`);
  if (envelope.payload.length > (LIMITS.statementBytes / 3) * 4)
    throw limitExceeded("statementBytes", "The statement");
  const [first, ...others] = envelope.signatures;
  if (!first?.keyid || others.length > 0)
    throw misshapen("A receipt's envelope needs exactly one signature, with its keyid.");
  const signature = fromBase64(first.sig);
  if (!signature) refuse("The signature is not base64.", "bad_signature");
  const payload = payloadOf(envelope);
  const text = fromUtf8(payload);
  if (text === null) throw misshapen("The statement is not UTF-8.");
  const parsed = parseJson(text, "The statement");
  const statement = validate(Statement, parsed, "statement", "invalid_request");
  return {
    ...statement.predicate,
    bodyDigest: statement.subject[0].digest.sha256,
    listed: statement.subject[0].annotations?.listed,
    digest: await sha256Hex(preAuthEncoding(PAYLOAD_TYPE, payload)),
    keyId: first.keyid,
    payload,
    signature,
  };
}

export async function checkSignature(receipt: ReadReceipt, key: PublicKey): Promise<void> {
  const signed = preAuthEncoding(PAYLOAD_TYPE, receipt.payload);
  if (key.id === receipt.keyId && (await key.verify(signed, receipt.signature))) return;
  refuse(`The signature was not made by key ${key.id} over this statement.`, "bad_signature");
}

export function checkOrigin(receipt: ReadReceipt, origin: string): void {
  if (receipt.origin === origin) return;
  refuse(`The receipt is for the log ${receipt.origin}, not ${origin}.`, "wrong_origin");
}

/** Gives the body's canonical JSON, if that is what the statement signs. */
export async function checkBody(receipt: Pick<Claim, "bodyDigest">, body: unknown): Promise<Bytes> {
  if (body === undefined) throw misshapen("The receipt has no body.");
  const bytes = canonicalBytes(body);
  const digest = await sha256Hex(bytes);
  if (digest === receipt.bodyDigest) return bytes;
  refuse(
    `The body's canonical JSON has the digest ${digest}, but the statement signs ${receipt.bodyDigest}.`,
    "digest_mismatch",
  );
}
