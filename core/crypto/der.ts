import { type Bytes, concat } from "./bytes.ts";

// ECDSA P-256 signatures: WebCrypto uses 64 bytes `r || s`, and Sigstore's tools use DER.

const SEQUENCE = 0x30;
const INTEGER = 0x02;

function encodeInteger(bytes: Uint8Array): Bytes {
  const first = bytes.findIndex((byte) => byte !== 0);
  const digits = bytes.subarray(first < 0 ? bytes.length - 1 : first);
  const sign = (digits[0] as number) & 0x80 ? [0] : [];
  return concat([INTEGER, sign.length + digits.length], sign, digits);
}

export function rawToDer(raw: Uint8Array): Bytes {
  const integers = concat(encodeInteger(raw.subarray(0, 32)), encodeInteger(raw.subarray(32)));
  return concat([SEQUENCE, integers.length], integers);
}

/** Null unless the bytes are the one minimal DER encoding of two 256-bit integers. */
export function derToRaw(der: Uint8Array): Bytes | null {
  const raw = new Uint8Array(64);
  let at = 2;
  for (const end of [32, 64]) {
    const length = der[at + 1] ?? 0;
    const digits = der.subarray(at + 2, at + 2 + length).subarray(-32);
    raw.set(digits, end - digits.length);
    at += 2 + length;
  }
  const again = rawToDer(raw);
  return again.length === der.length && again.every((byte, i) => byte === der[i]) ? raw : null;
}
