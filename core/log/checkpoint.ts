import type { Bytes } from "../crypto/bytes.ts";
import { refuse } from "../errors.ts";
import { quote } from "../text/format.ts";
import { HASH_LENGTH, type TreeHead } from "./merkle.ts";
import { isSignedBy, type NoteKey, parseNote, strictBase64 } from "./note.ts";

export interface Checkpoint extends TreeHead {
  origin: string;
  /** The whole signed note. */
  note: string;
}

/** A decimal without leading zeros, or null. */
export function parseCount(text: string): number | null {
  return /^(0|[1-9]\d*)$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : null;
}

export function parseHash(text: string): Bytes {
  const hash = strictBase64(text);
  if (hash?.length !== HASH_LENGTH) refuse(`${quote(text)} is not a base64 SHA-256 hash.`);
  return hash;
}

/** Reads a checkpoint without checking who signed it. */
export function parseCheckpoint(note: string): Checkpoint {
  const lines = parseNote(note).text.slice(0, -1).split("\n");
  const [origin = "", count = "", root = ""] = lines;
  const size = parseCount(count);
  if (size === null || lines.length < 3 || lines.includes(""))
    refuse("The checkpoint needs three lines: origin, size and root.");
  return { origin, size, root: parseHash(root), note };
}

/** Reads a checkpoint of the log that the keys are named after, if one of them signed it. */
export async function openCheckpoint(note: string, keys: readonly NoteKey[]): Promise<Checkpoint> {
  const checkpoint = parseCheckpoint(note);
  const own = keys.filter((key) => key.name === checkpoint.origin);
  if (own.length === 0)
    refuse(
      `The checkpoint is of the log ${quote(checkpoint.origin, 200)}, which the pinned key is not for.`,
    );
  if (!(await isSignedBy(parseNote(note), own)))
    refuse("The checkpoint is not signed by the pinned log key or a successor of it.");
  return checkpoint;
}
