import { type Bytes, concat, equalBytes } from "../crypto/bytes.ts";
import { sha256 } from "../crypto/hash.ts";

// RFC 6962 trees. Sizes pass 2^32, so this file divides where others would shift.

export const HASH_LENGTH = 32;

export const hashLeaf = (entry: Uint8Array): Promise<Bytes> => sha256(concat([0], entry));

export const hashChildren = (left: Uint8Array, right: Uint8Array): Promise<Bytes> =>
  sha256(concat([1], left, right));

export interface TreeHead {
  size: number;
  root: Bytes;
}

export const isHash = (hash: Uint8Array): boolean => hash.length === HASH_LENGTH;

const half = (count: number): number => Math.floor(count / 2);

export async function verifyInclusion(
  leafHash: Bytes,
  index: number,
  proof: readonly Bytes[],
  { size, root }: TreeHead,
): Promise<boolean> {
  if (!Number.isSafeInteger(index) || !Number.isSafeInteger(size)) return false;
  if (index < 0 || index >= size || !isHash(leafHash) || !proof.every(isHash)) return false;
  // RFC 9162, 2.1.3.2. A last node with no sibling moves up a level as it is.
  const siblings = proof.toReversed();
  let hash = leafHash;
  for (let [at, last] = [index, size - 1]; last > 0; [at, last] = [half(at), half(last)]) {
    if (at === last && at % 2 === 0) continue;
    const sibling = siblings.pop();
    if (!sibling) return false;
    hash = await (at % 2 === 1 ? hashChildren(sibling, hash) : hashChildren(hash, sibling));
  }
  return siblings.length === 0 && equalBytes(hash, root);
}
