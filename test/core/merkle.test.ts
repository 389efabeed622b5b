import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { fromBase64, fromHex, toBase64, toHex, utf8 } from "../../core/crypto/bytes.ts";
import { generateKey, importSigner } from "../../core/crypto/keys.ts";
import { openCheckpoint, parseCheckpoint } from "../../core/log/checkpoint.ts";
import {
  consistencySpans,
  Frontier,
  inclusionSpans,
  joinHashes,
  nodesOf,
  verifyConsistency,
} from "../../core/log/growth.ts";
import { hashLeaf, verifyInclusion } from "../../core/log/merkle.ts";
import {
  formatNoteKey,
  isSignedBy,
  noteKey,
  parseNote,
  parseNoteKey,
} from "../../core/log/note.ts";
import { formatProof, parseProof } from "../../core/log/proof.ts";
import { signCheckpoint } from "../../core/log/sign.ts";
import { parseTilePath } from "../../core/log/tiles.ts";
import { describeShared, readShared } from "../support/shared.ts";

describeShared("transparency log vectors", () => {
  const vectors = JSON.parse(readShared("proofs/rfc6962/merkle.json"));
  const hashes = (proof) => (proof ?? []).map(fromBase64);

  it("gives the root at each size", async () => {
    const tree = new Frontier();
    const roots = [toHex(await tree.root())];
    for (const leaf of vectors.leavesHex) {
      await tree.append(await hashLeaf(fromHex(leaf)));
      roots.push(toHex(await tree.root()));
    }
    expect(roots).toEqual(vectors.rootsHexBySize);
  });

  it.each(vectors.inclusion)(
    "$name",
    async ({ leafHash, leafIdx, proof, treeSize, root, wantErr }) => {
      const head = { size: Number(treeSize), root: fromBase64(root) };
      expect(
        await verifyInclusion(fromBase64(leafHash), Number(leafIdx), hashes(proof), head),
      ).toBe(!wantErr);
    },
  );

  it.each(vectors.consistency)("$name", async ({ size1, size2, root1, root2, proof, wantErr }) => {
    const head = (size, root) => ({ size: Number(size), root: fromBase64(root) });
    expect(await verifyConsistency(head(size1, root1), head(size2, root2), hashes(proof))).toBe(
      !wantErr,
    );
  });

  it("opens the signed-note examples", async () => {
    const read = (name) => readShared(`proofs/signed-note/${name}`);
    const key = await parseNoteKey(read("example.vkey"));
    expect(formatNoteKey(key)).toBe(read("example.vkey").trim());
    expect(await isSignedBy(parseNote(read("example.note")), [key])).toBe(true);
    expect(await isSignedBy(parseNote(read("example.note").replace("This", "That")), [key])).toBe(
      false,
    );
    expect(parseNote(read("parse-only-blank-line.note")).text).toMatch(
      /sole:\n\ned è subito sera\.\n$/,
    );
    expect(parseCheckpoint(read("parse-only.checkpoint")).size).toBe(20852163);
  });

  it("verifies a real Rekor v2 proof, past its witnesses' lines", async () => {
    const read = (name) => readShared(`proofs/rekor-v2/${name}`);
    const proof = parseProof(read("entry.tlog-proof"));
    const head = await openCheckpoint(proof.checkpoint, [await parseNoteKey(read("log.vkey"))]);
    const includes = async (entry) =>
      verifyInclusion(await hashLeaf(utf8(entry)), proof.index, proof.hashes, head);
    expect(proof.checkpoint).toBe(read("checkpoint"));
    expect(formatProof(proof.index, proof.hashes.map(toBase64), proof.checkpoint)).toBe(
      read("entry.tlog-proof"),
    );
    expect([await includes(read("entry")), await includes(`${read("entry")} `)]).toEqual([
      true,
      false,
    ]);
  });
});

describe("every proof up to 64 leaves", async () => {
  const digest = (...parts) =>
    new Uint8Array(createHash("sha256").update(Buffer.concat(parts)).digest());
  const leaves = Array.from({ length: 64 }, (_, at) => digest(Buffer.from([0, at])));

  /** RFC 6962's own recursion, to hold the frontier against. */
  function rootOf(part) {
    if (part.length === 1) return part[0];
    const split = 2 ** Math.floor(Math.log2(part.length - 1));
    return digest(Buffer.from([1]), rootOf(part.slice(0, split)), rootOf(part.slice(split)));
  }

  const nodes = new Map();
  const tree = new Frontier();
  for (const leaf of leaves) {
    for (const { level, index, hash } of await tree.append(leaf))
      nodes.set(`${level}/${index}`, hash);
  }
  const prove = (spans) =>
    Promise.all(
      spans.map((span) =>
        joinHashes(nodesOf(span).map(({ level, index }) => nodes.get(`${level}/${index}`))),
      ),
    );
  const heads = leaves.map((_, at) => ({ size: at + 1, root: rootOf(leaves.slice(0, at + 1)) }));

  /** Whether the proof verifies, then whether each damaged copy does. */
  function trials(proof, verify) {
    const changed = proof.map((hash, at) => proof.with(at, hash.with(0, hash[0] ^ 1)));
    return Promise.all([proof, ...changed, [...proof, leaves[0]]].map(verify));
  }

  it.each(heads)("verifies at size $size, and fails with any one hash changed", async (head) => {
    const outcomes = await Promise.all(
      heads
        .slice(0, head.size)
        .flatMap((older, index) => [
          prove(inclusionSpans(index, head.size)).then((proof) =>
            trials(proof, (each) => verifyInclusion(leaves[index], index, each, head)),
          ),
          prove(consistencySpans(older.size, head.size)).then((proof) =>
            trials(proof, (each) => verifyConsistency(older, head, each)),
          ),
        ]),
    );
    for (const outcome of outcomes) expect(outcome).toEqual(outcome.map((_, at) => at === 0));
  });
});

it("opens a checkpoint only under its own key and origin, byte for byte", async () => {
  const [signer, other] = await Promise.all(
    [0, 1].map(async () => importSigner((await generateKey()).privateKey)),
  );
  const { note } = await signCheckpoint("log", { size: 3, root: new Uint8Array(32) }, signer);
  const key = await noteKey("log", signer.publicKey);
  expect((await openCheckpoint(note, [key])).size).toBe(3);
  await expect(openCheckpoint(note, [await noteKey("log", other.publicKey)])).rejects.toThrow(
    /not signed/,
  );
  await expect(openCheckpoint(note, [await noteKey("other", signer.publicKey)])).rejects.toThrow(
    /not for/,
  );
  await expect(openCheckpoint(note.replace("\n3\n", "\n4\n"), [key])).rejects.toThrow(/not signed/);
  await expect(openCheckpoint(note.replace("\n3\n", "\n03\n"), [key])).rejects.toThrow(
    /three lines/,
  );
  await expect(openCheckpoint(note.replaceAll("\n", "\r\n"), [key])).rejects.toThrow(
    /line endings/,
  );
});

it.each([
  ["0/005", { level: 0, index: 5, width: 256 }],
  ["1/x001/000.p/7", { level: 1, index: 1000, width: 7 }],
  ["entries/000.p/255", { level: "entries", index: 0, width: 255 }],
  ...["0/5", "00/005", "64/000", "0/x000/005", "0/000.p/0", "0/000.p/256", "0/000.p/07"].map(
    (path) => [path, null],
  ),
])("reads the tile path %s", (path, tile) => {
  expect(parseTilePath(path)).toEqual(tile);
});
