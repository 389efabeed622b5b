import { canonicalPieces } from "../json/canonical.ts";
import { type Bytes, concat, toHex, utf8, utf8Pieces } from "./bytes.ts";

export async function sha256(data: Bytes | string): Promise<Bytes> {
  const bytes = typeof data === "string" ? utf8(data) : data;
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
}

export const sha256Hex = async (data: Bytes | string): Promise<string> => toHex(await sha256(data));

/** The hex SHA-256 of a value's canonical JSON. */
export const digestOf = async (value: unknown): Promise<string> =>
  // Encoded as it is written, so that none of the text stays on the heap.
  sha256Hex(concat(...Array.from(canonicalPieces(value), utf8)));

/** The hex SHA-256 of text that is in pieces. */
export const digestOfText = (pieces: readonly string[]): Promise<string> =>
  sha256Hex(utf8Pieces(pieces));
