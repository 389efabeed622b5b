import type { Envelope } from "../../schemas/receipts.ts";
import { refuse } from "../errors.ts";
import { type Bytes, concat, fromBase64, utf8 } from "./bytes.ts";

/** DSSE's pre-authentication encoding: the bytes that are really signed. */
export function preAuthEncoding(payloadType: string, payload: Uint8Array): Bytes {
  const header = `DSSEv1 ${utf8(payloadType).length} ${payloadType} ${payload.length} `;
  return concat(utf8(header), payload);
}

export function payloadOf(envelope: Envelope): Bytes {
  const payload = fromBase64(envelope.payload);
  if (!payload) refuse("envelope.payload is not base64.", "invalid_request");
  return payload;
}
