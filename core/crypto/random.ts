import type { Bytes } from "./bytes.ts";

/** The most that one call of getRandomValues gives. */
const QUOTA = 65_536;

export function randomBytes(length: number): Bytes {
  const bytes = new Uint8Array(length);
  for (let start = 0; start < length; start += QUOTA) {
    crypto.getRandomValues(bytes.subarray(start, start + QUOTA));
  }
  return bytes;
}

// Crockford's alphabet: one case, and no letters that pass for digits.
const ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

/** Five bits to a character. */
export function toBase32(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => ALPHABET[byte % 32]).join("");
}

export const randomName = (length: number): string => toBase32(randomBytes(length));

/** A log's name. Its random part keeps receipts from being replayed to a project of the same name elsewhere. */
export const newOrigin = (project: string): string => `catchproof/${project}/${randomName(24)}`;
