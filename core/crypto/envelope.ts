import type { Envelope } from "../../schemas/receipts.ts";
import { type Bytes, fromBase64, toBase64 } from "./bytes.ts";
import { payloadOf, preAuthEncoding } from "./dsse.ts";
import type { Signer } from "./keys.ts";
import type { PublicKey } from "./public-key.ts";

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
