import { type Bytes, equalBytes } from "../crypto/bytes.ts";
import { sha256 } from "../crypto/hash.ts";
import { hashChildren, isHash, type TreeHead } from "./merkle.ts";

// How a tree grows, and how its proofs are made. Verifying a bundle needs none of it.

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
function descend(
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

/** A complete subtree: the `index`-th run of 2^level leaves. */
export interface NodeId {
  level: number;
  index: number;
}

export interface Node extends NodeId {
  hash: Bytes;
}

/** The complete subtrees that cover a span of the tree, largest first. */
export function nodesOf({ start, end }: Span): NodeId[] {
  const nodes: NodeId[] = [];
  for (let at = start; at < end; ) {
    let level = 0;
    let width = 1;
    for (; width * 2 <= end - at; width *= 2) level++;
    nodes.push({ level, index: at / width });
    at += width;
  }
  return nodes;
}

/** Joins the hashes of `nodesOf(span)` into the span's own. */
export async function joinHashes(hashes: readonly Bytes[]): Promise<Bytes> {
  let joined = hashes.at(-1) ?? (await sha256(""));
  for (const left of hashes.slice(0, -1).reverse()) joined = await hashChildren(left, joined);
  return joined;
}

/** The spans whose hashes make a consistency proof, in the proof's order. */
export function consistencySpans(oldSize: number, size: number): Span[] {
  const { reached, siblings } = descend(oldSize - 1, size, ({ end }) => end === oldSize);
  // A span that starts at 0 is the old tree, whose root the verifier has.
  return reached.start === 0 ? siblings : [reached, ...siblings];
}

export async function verifyConsistency(
  older: TreeHead,
  newer: TreeHead,
  proof: readonly Bytes[],
): Promise<boolean> {
  if (!Number.isSafeInteger(older.size) || !Number.isSafeInteger(newer.size)) return false;
  if (older.size < 1 || older.size > newer.size || !proof.every(isHash)) return false;
  const spans = consistencySpans(older.size, newer.size);
  if (spans.length !== proof.length) return false;
  let oldHash = older.root;
  let newHash = older.root;
  for (const [step, { start, end }] of spans.entries()) {
    const hash = proof[step] as Bytes;
    if (end === older.size) {
      oldHash = hash;
      newHash = hash;
    } else if (start >= older.size) {
      newHash = await hashChildren(newHash, hash);
    } else {
      oldHash = await hashChildren(hash, oldHash);
      newHash = await hashChildren(hash, newHash);
    }
  }
  return equalBytes(oldHash, older.root) && equalBytes(newHash, newer.root);
}

/** The right edge of a tree: enough to append leaves and to give the root. */
export class Frontier {
  size: number;
  /** The hashes of `nodesOf` the whole tree. */
  readonly hashes: Bytes[];

  constructor(size = 0, hashes: readonly Bytes[] = []) {
    this.size = size;
    this.hashes = [...hashes];
  }

  /** Gives the complete subtrees that the leaf finishes, itself first. */
  async append(leafHash: Bytes): Promise<Node[]> {
    let node: Node = { level: 0, index: this.size++, hash: leafHash };
    const finished = [node];
    while (node.index % 2 === 1) {
      const hash = await hashChildren(this.hashes.pop() as Bytes, node.hash);
      node = { level: node.level + 1, index: (node.index - 1) / 2, hash };
      finished.push(node);
    }
    this.hashes.push(node.hash);
    return finished;
  }

  root(): Promise<Bytes> {
    return joinHashes(this.hashes);
  }
}
