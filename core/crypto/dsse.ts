import type { Envelope } from "../../schemas/receipts.ts";
import { ValidationError } from "../errors.ts";
import { type Bytes, concat, fromBase64, toBase64, utf8 } from "./bytes.ts";
import type { PublicKey, Signer } from "./keys.ts";

/** DSSE's pre-authentication encoding: the bytes that are really signed. */
export function preAuthEncoding(payloadType: string, payload: Uint8Array): Bytes {
  const header = `DSSEv1 ${utf8(payloadType).length} ${payloadType} ${payload.length} `;
  return concat(utf8(header), payload);
}

export async function signEnvelope(
  payloadType: string,
  payload: Bytes,
  signer: Signer,
): Promise<Envelope> {
  const sig = toBase64(await signer.sign(preAuthEncoding(payloadType, payload)));
  return {
    payloadType,
    payload: toBase64(payload),
    signatures: [{ keyid: signer.publicKey.id, sig }],
  };
}

export function payloadOf(envelope: Envelope): Bytes {
  const payload = fromBase64(envelope.payload);
  if (!payload) throw new ValidationError("envelope.payload is not base64.", "invalid_request");
  return payload;
}

/** The payload, if any of the envelope's signatures is the key's; otherwise null. */
export async function verifyEnvelope(envelope: Envelope, key: PublicKey): Promise<Bytes | null> {
  const payload = payloadOf(envelope);
  const signed = preAuthEncoding(envelope.payloadType, payload);
  for (const { sig } of envelope.signatures) {
    const signature = fromBase64(sig);
    if (signature && (await key.verify(signed, signature))) return payload;
  }
  return null;
}
