import { type Bytes, concat, equalBytes } from "../crypto/bytes.ts";
import { sha256 } from "../crypto/hash.ts";

// RFC 6962 trees. Sizes pass 2^32, so this file divides where others would shift.

export const HASH_LENGTH = 32;

export const hashLeaf = (entry: Uint8Array): Promise<Bytes> => sha256(concat([0], entry));

export const hashChildren = (left: Uint8Array, right: Uint8Array): Promise<Bytes> =>
  sha256(concat([1], left, right));

/** The leaves from `start` up to, and not including, `end`. */
export interface Span {
  start: number;
  end: number;
}

/** Where a span of two or more leaves divides: after the greatest power of two below its length. */
function middleOf({ start, end }: Span): number {
  let left = 1;
  while (left * 2 < end - start) left *= 2;
  return start + left;
}

/** Walks from the root towards a leaf. Gives the halves not entered, deepest first. */
export function descend(
  leaf: number,
  size: number,
  stop: (span: Span) => boolean,
): { reached: Span; siblings: Span[] } {
  const siblings: Span[] = [];
  let reached = { start: 0, end: size };
  while (!stop(reached)) {
    const middle = middleOf(reached);
    const left = { start: reached.start, end: middle };
    const right = { start: middle, end: reached.end };
    siblings.unshift(leaf < middle ? right : left);
    reached = leaf < middle ? left : right;
  }
  return { reached, siblings };
}

/** The spans whose hashes make an inclusion proof, in the proof's order. */
export const inclusionSpans = (index: number, size: number): Span[] =>
  descend(index, size, ({ start, end }) => end - start === 1).siblings;

export interface TreeHead {
  size: number;
  root: Bytes;
}

export const isHash = (hash: Uint8Array): boolean => hash.length === HASH_LENGTH;

export async function verifyInclusion(
  leafHash: Bytes,
  index: number,
  proof: readonly Bytes[],
  { size, root }: TreeHead,
): Promise<boolean> {
  if (!Number.isSafeInteger(index) || !Number.isSafeInteger(size)) return false;
  if (index < 0 || index >= size || !isHash(leafHash) || !proof.every(isHash)) return false;
  const spans = inclusionSpans(index, size);
  if (spans.length !== proof.length) return false;
  let hash = leafHash;
  for (const [step, { start }] of spans.entries()) {
    const sibling = proof[step] as Bytes;
    hash = await (start > index ? hashChildren(hash, sibling) : hashChildren(sibling, hash));
  }
  return equalBytes(hash, root);
}
