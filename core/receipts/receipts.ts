import type { Outcome } from "../../schemas/common.ts";
import { LIMITS } from "../../schemas/limits.ts";
import {
  type Action,
  type Envelope,
  PAYLOAD_TYPE,
  PREDICATE_TYPE,
  type Provenance,
  type Scope,
  STATEMENT_TYPE,
  Statement,
} from "../../schemas/receipts.ts";
import { type Bytes, fromBase64, fromUtf8, toBase64 } from "../crypto/bytes.ts";
import { derToRaw, rawToDer } from "../crypto/der.ts";
import { payloadOf, preAuthEncoding, signEnvelope } from "../crypto/dsse.ts";
import { sha256Hex } from "../crypto/hash.ts";
import type { PublicKey, Signer } from "../crypto/keys.ts";
import { limitExceeded, ValidationError } from "../errors.ts";
import { canonicalBytes } from "../json/canonical.ts";
import { parseJson } from "../json/parse.ts";
import { validate } from "../json/validate.ts";

/** The worker's own key holds `log`, which no receipt can grant. */
export type Authority = Scope | "log";

/** Who may sign each action (any one scope will do), and whether it is about a run. */
export const ACTION_RULES: Record<Action, { scopes: readonly Authority[]; aboutRun: boolean }> = {
  create: { scopes: ["admin"], aboutRun: false },
  "add-key": { scopes: ["admin"], aboutRun: false },
  "revoke-key": { scopes: ["admin"], aboutRun: false },
  "log-key": { scopes: ["log"], aboutRun: false },
  seal: { scopes: ["seal"], aboutRun: true },
  evidence: { scopes: ["submit"], aboutRun: true },
  close: { scopes: ["seal", "admin"], aboutRun: true },
  reveal: { scopes: ["seal", "admin"], aboutRun: true },
  verdict: { scopes: ["log"], aboutRun: true },
  decide: { scopes: ["decide"], aboutRun: true },
  erase: { scopes: ["admin"], aboutRun: true },
  share: { scopes: ["admin"], aboutRun: false },
  unshare: { scopes: ["admin"], aboutRun: false },
  freeze: { scopes: ["admin"], aboutRun: false },
};

export interface KeyHolder {
  id: string;
  scopes: readonly Authority[];
}

export function checkScope(key: KeyHolder, action: Action): void {
  const needed = ACTION_RULES[action].scopes;
  if (needed.some((scope) => key.scopes.includes(scope))) return;
  throw new ValidationError(
    `Key ${key.id} cannot sign "${action}": that needs the scope ${needed.join(" or ")}, and it has ${key.scopes.join(", ")}.`,
    "wrong_scope",
  );
}

/** An admin may stand in, or a run whose sealer lost its key could never end. */
export function checkSealer(key: KeyHolder, sealer: string, run: string): void {
  if (key.id === sealer || key.scopes.includes("admin")) return;
  throw new ValidationError(`${run} was sealed by key ${sealer}, not by ${key.id}.`, "not_sealer");
}

export interface Claim {
  origin: string;
  action: Action;
  run?: string;
  outcome?: Outcome;
  provenance?: Provenance;
  bodyDigest: string;
}

export function signStatement(
  { bodyDigest, ...predicate }: Claim,
  signer: Signer,
): Promise<Envelope> {
  const statement: Statement = {
    _type: STATEMENT_TYPE,
    subject: [{ name: predicate.action, digest: { sha256: bodyDigest } }],
    predicateType: PREDICATE_TYPE,
    // Through JSON, to drop members that are undefined.
    predicate: JSON.parse(JSON.stringify(predicate)),
  };
  return signEnvelope(PAYLOAD_TYPE, canonicalBytes(statement), signer);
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
  if (envelope.payload.length > (LIMITS.statementBytes / 3) * 4) {
    throw limitExceeded("statementBytes", "The statement");
  }
  const [first, ...others] = envelope.signatures;
  if (!first?.keyid || others.length > 0) {
    throw misshapen("A receipt's envelope needs exactly one signature, with its keyid.");
  }
  const signature = fromBase64(first.sig);
  if (!signature) throw new ValidationError("The signature is not base64.", "bad_signature");
  const payload = payloadOf(envelope);
  const text = fromUtf8(payload);
  if (text === null) throw misshapen("The statement is not UTF-8.");
  const statement = validate(
    Statement,
    parseJson(text, "The statement"),
    "statement",
    "invalid_request",
  );

  const { action, run, provenance } = statement.predicate;
  const { aboutRun, scopes } = ACTION_RULES[action];
  if (aboutRun !== (run !== undefined)) {
    throw misshapen(
      `statement.predicate.run must be ${aboutRun ? "given" : "absent"} for "${action}".`,
    );
  }
  if ((action === "verdict") !== (statement.predicate.outcome !== undefined)) {
    throw misshapen(
      "statement.predicate.outcome belongs to a verdict, which the worker alone signs.",
    );
  }
  if (!provenance && !scopes.includes("log"))
    throw misshapen("statement.predicate.provenance is missing.");
  return {
    ...statement.predicate,
    bodyDigest: statement.subject[0].digest.sha256,
    digest: await sha256Hex(preAuthEncoding(PAYLOAD_TYPE, payload)),
    keyId: first.keyid,
    payload,
    signature,
  };
}

export async function checkSignature(receipt: ReadReceipt, key: PublicKey): Promise<void> {
  const signed = preAuthEncoding(PAYLOAD_TYPE, receipt.payload);
  if (key.id === receipt.keyId && (await key.verify(signed, receipt.signature))) return;
  throw new ValidationError(
    `The signature was not made by key ${key.id} over this statement.`,
    "bad_signature",
  );
}

export function checkOrigin(receipt: ReadReceipt, origin: string): void {
  if (receipt.origin === origin) return;
  throw new ValidationError(
    `The receipt is for the log ${receipt.origin}, not ${origin}.`,
    "wrong_origin",
  );
}

/** Gives the body's canonical JSON, if that is what the statement signs. */
export async function checkBody(receipt: Pick<Claim, "bodyDigest">, body: unknown): Promise<Bytes> {
  if (body === undefined) throw misshapen("The receipt has no body.");
  const bytes = canonicalBytes(body);
  const digest = await sha256Hex(bytes);
  if (digest === receipt.bodyDigest) return bytes;
  throw new ValidationError(
    `The body's canonical JSON has the digest ${digest}, but the statement signs ${receipt.bodyDigest}.`,
    "digest_mismatch",
  );
}

/** The one spelling that is stored, and that other people's verifiers take: padded base64, DER. */
export function normalEnvelope(
  { payload, signature, keyId }: ReadReceipt,
  key: PublicKey,
): Envelope {
  const isRaw = key.algorithm === "p256" && !derToRaw(signature);
  const sig = toBase64(isRaw ? rawToDer(signature) : signature);
  return {
    payloadType: PAYLOAD_TYPE,
    payload: toBase64(payload),
    signatures: [{ keyid: keyId, sig }],
  };
}
