import { canonicalBytes } from "../json/canonical.ts";
import { type Bytes, toHex, utf8 } from "./bytes.ts";

export async function sha256(data: Bytes | string): Promise<Bytes> {
  const bytes = typeof data === "string" ? utf8(data) : data;
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
}

export const sha256Hex = async (data: Bytes | string): Promise<string> => toHex(await sha256(data));

/** The hex SHA-256 of a value's canonical JSON. */
export const digestOf = async (value: unknown): Promise<string> => sha256Hex(canonicalBytes(value));
