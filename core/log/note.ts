import {
  type Bytes,
  concat,
  equalBytes,
  fromBase64,
  toBase64,
  toHex,
  utf8,
} from "../crypto/bytes.ts";
import { sha256 } from "../crypto/hash.ts";
import { type PublicKey, publicKeyOfPoint } from "../crypto/public-key.ts";
import { refuse } from "../errors.ts";

// C2SP signed notes: text, an empty line, and one line for each signature.

const ED25519 = 1;
const MAX_SIGNATURES = 100;
const NAME = /^[^\s+]+$/u;

/** A named Ed25519 key. Its text form is a verifier key, `name+hash+base64`. */
export interface NoteKey {
  name: string;
  hash: Bytes;
  publicKey: PublicKey;
}

export async function noteKey(name: string, publicKey: PublicKey): Promise<NoteKey> {
  if (publicKey.algorithm !== "ed25519") refuse("A log key must be Ed25519.", "invalid_key");
  const hash = await sha256(concat(utf8(`${name}\n`), [ED25519], publicKey.raw));
  return { name, hash: hash.slice(0, 4), publicKey };
}

export const formatNoteKey = ({ name, hash, publicKey }: NoteKey): string =>
  `${name}+${toHex(hash)}+${toBase64(concat([ED25519], publicKey.raw))}`;

export async function parseNoteKey(text: string): Promise<NoteKey> {
  const [, name = "", hash, encoded = ""] =
    /^([^+]+)\+([0-9a-f]{8})\+(.+)$/.exec(text.trim()) ?? [];
  const bytes = strictBase64(encoded);
  if (NAME.test(name) && bytes?.length === 33 && bytes[0] === ED25519) {
    const key = await noteKey(name, await publicKeyOfPoint("ed25519", bytes.subarray(1)));
    if (toHex(key.hash) === hash) return key;
  }
  refuse(
    "The log key is damaged or is not a log key. It has the form ORIGIN+8 hex digits+base64, as `logKey` in catchproof.json has.",
    "invalid_key",
  );
}

/** Standard, padded base64 only, so that a value has one spelling. */
export function strictBase64(text: string): Bytes | null {
  const bytes = fromBase64(text);
  return bytes && toBase64(bytes) === text ? bytes : null;
}

export interface Note {
  text: string;
  signatures: { name: string; keyHash: Bytes; signature: Bytes }[];
}

/** Splits a note. It checks no signature. */
export function parseNote(note: string): Note {
  const flaw = (fault: string): never => refuse(`The signed note ${fault}.`);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what the format forbids
  if (/[\0-\x09\x0b-\x1f]/.test(note) || !note.isWellFormed())
    flaw("holds a control character; its line endings may have been converted");
  const split = note.lastIndexOf("\n\n");
  const lines = note.slice(split + 2).split("\n");
  if (split < 0 || lines.pop() !== "" || lines.length === 0) flaw("has no signature lines");
  if (lines.length > MAX_SIGNATURES) flaw("has too many signatures");
  const signatures = lines.map((line) => {
    const [, name = "", encoded = ""] = /^— (\S+) (\S+)$/u.exec(line) ?? [];
    const bytes = strictBase64(encoded);
    if (!NAME.test(name) || !bytes || bytes.length < 5)
      return flaw("has a malformed signature line");
    return { name, keyHash: bytes.slice(0, 4), signature: bytes.slice(4) };
  });
  return { text: note.slice(0, split + 1), signatures };
}

/** Whether one of the keys signed the note. A bad signature by any of them spoils it. */
export async function isSignedBy(note: Note, keys: readonly NoteKey[]): Promise<boolean> {
  let signed = false;
  for (const { name, keyHash, signature } of note.signatures) {
    const key = keys.find(
      (candidate) => candidate.name === name && equalBytes(candidate.hash, keyHash),
    );
    if (!key) continue;
    if (!(await key.publicKey.verify(utf8(note.text), signature))) return false;
    signed = true;
  }
  return signed;
}
