import {
  type Envelope,
  PAYLOAD_TYPE,
  PREDICATE_TYPE,
  STATEMENT_TYPE,
  type Statement,
} from "../../schemas/receipts.ts";
import { toBase64 } from "../crypto/bytes.ts";
import { derToRaw, rawToDer } from "../crypto/der.ts";
import { signEnvelope } from "../crypto/envelope.ts";
import type { Signer } from "../crypto/keys.ts";
import type { PublicKey } from "../crypto/public-key.ts";
import { canonicalBytes } from "../json/canonical.ts";
import type { Claim, ReadReceipt } from "./receipts.ts";

export function signStatement(
  { bodyDigest, listed, subject, ...predicate }: Claim & { subject?: string | undefined },
  signer: Signer,
): Promise<Envelope> {
  const statement: Statement = {
    _type: STATEMENT_TYPE,
    subject: [
      {
        name: subject ?? predicate.action,
        digest: { sha256: bodyDigest },
        ...(listed && { annotations: { listed } }),
      },
    ],
    predicateType: PREDICATE_TYPE,
    // Through JSON, to drop members that are undefined.
    predicate: JSON.parse(JSON.stringify(predicate)),
  };
  return signEnvelope(PAYLOAD_TYPE, canonicalBytes(statement), signer);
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
