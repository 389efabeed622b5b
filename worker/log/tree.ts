import { toBase64 } from "../../core/crypto/bytes.ts";
import { parseCheckpoint, parseHash } from "../../core/log/checkpoint.ts";
import { contentsText } from "../../core/log/contents.ts";
import { entryHash, entryText, type Logged } from "../../core/log/entry.ts";
import {
  consistencySpans,
  Frontier,
  inclusionSpans,
  joinHashes,
  type Node,
  type NodeId,
  nodesOf,
  type Span,
} from "../../core/log/growth.ts";
import { formatProof } from "../../core/log/proof.ts";
import { signCheckpoint, signNote } from "../../core/log/sign.ts";
import type { Proof } from "../../schemas/api.ts";
import type { Project } from "../deployment.ts";
import { batch, query, type Statement } from "../store/database.ts";
import type { checkpoints, EntryRow } from "../store/schema.ts";
import {
  insertCheckpoint,
  insertNodes,
  LEAVES_PER_STEP,
  selectLastCheckpoint,
  selectNodes,
  selectUnpublished,
} from "../store/tree.ts";
import { canSign, signerFor } from "./signer.ts";

type Snapshot = readonly [(typeof checkpoints.$inferSelect)[], (Logged & { position: number })[]];

/** Reads where the tree stands. At the end of a write's batch, it saves a round trip. */
export const selectSnapshot = (project: string) =>
  [selectLastCheckpoint({ project }), selectUnpublished({ project })] as const;

const nameOf = ({ level, index }: NodeId): string => `${level}/${index}`;

/**
 * A project's Merkle tree at one size. Writes only sequence entries; whoever needs a proof hashes
 * the new ones. That is a pure function of committed rows, so racing requests need no lock.
 */
export class Tree {
  size = 0;
  /** The signed checkpoint. It must not leave the worker before `commit` has returned. */
  note = "";
  readonly #project: Project;
  /** In base64, as they are stored and as proofs give them. */
  readonly #hashes = new Map<string, string>();
  #unsaved: Statement[] = [];

  private constructor(project: Project) {
    this.#project = project;
  }

  /** The tree over every entry logged so far, not yet committed. */
  static async grow(project: Project, snapshot?: Snapshot): Promise<Tree> {
    // Without its key a log stays readable, as of its last checkpoint.
    const signer = canSign(project) ? await signerFor(project) : undefined;
    const [[last], unpublished] =
      snapshot ?? (await batch(project.database, selectSnapshot(project.name)));
    const tree = new Tree(project);
    const lastEdge = last?.frontier.split(" ") ?? [];
    tree.size = last?.size ?? 0;
    tree.note = last?.note ?? "";
    for (const [step, id] of nodesOf({ start: 0, end: tree.size }).entries()) {
      tree.#hashes.set(nameOf(id), lastEdge[step] as string);
    }
    if (!signer || unpublished.length === 0) return tree;

    const frontier = new Frontier(tree.size, lastEdge.map(parseHash));
    const finished: Node[] = [];
    for (const entry of unpublished) {
      if (entry.position !== frontier.size)
        throw new Error(`The log has a gap at ${frontier.size}.`);
      finished.push(...(await frontier.append(await entryHash(entry))));
    }
    for (const node of finished) tree.#hashes.set(nameOf(node), toBase64(node.hash));
    const { size } = frontier;
    const { note } = await signCheckpoint(
      project.origin,
      { size, root: await frontier.root() },
      signer,
    );
    const rows = JSON.stringify(
      finished.map((node) => [node.level, node.index, tree.#stored(node)]),
    );
    const edge = frontier.hashes.map(toBase64).join(" ");
    tree.size = size;
    tree.note = note;
    tree.#unsaved = [
      insertNodes({ project: project.name, rows }),
      insertCheckpoint({
        project: project.name,
        size,
        keyId: signer.publicKey.id,
        note,
        frontier: edge,
      }),
    ];
    if (unpublished.length < LEAVES_PER_STEP) return tree;
    await tree.commit();
    return Tree.grow(project);
  }

  static async publish(project: Project): Promise<Tree> {
    const tree = await Tree.grow(project);
    await tree.commit();
    return tree;
  }

  async commit(...along: Statement[]): Promise<void> {
    const statements = [...this.#unsaved, ...along];
    if (statements.length > 0) await batch(this.#project.database, statements);
    this.#unsaved = [];
  }

  /** The hashes of each list of spans, in at most one query of O(log n) rows for each. */
  async #hashesOf(proofs: Span[][]): Promise<string[][]> {
    const { database, name: project } = this.#project;
    const nodes = proofs.map((proof) => proof.map(nodesOf));
    const lacking = new Map<string, string>();
    for (const proof of nodes)
      for (const span of proof)
        for (const id of span)
          if (!this.#hashes.has(nameOf(id))) lacking.set(nameOf(id), `[${id.level},${id.index}]`);
    if (lacking.size > 0) {
      const ids = `[${[...lacking.values()]}]`;
      for (const { level, offset, hash } of await query(database, selectNodes({ project, ids }))) {
        this.#hashes.set(nameOf({ level, index: offset }), hash);
      }
    }
    // Only a span at the tree's right edge has several nodes, and many proofs share it.
    const joined = new Map<string, string>();
    const hashes: string[][] = [];
    for (const proof of nodes) {
      const path: string[] = [];
      for (const span of proof) {
        const parts = span.map((id) => this.#stored(id));
        const name = parts.join();
        if (parts.length > 1 && !joined.has(name))
          joined.set(name, toBase64(await joinHashes(parts.map(parseHash))));
        path.push(parts.length > 1 ? (joined.get(name) as string) : name);
      }
      hashes.push(path);
    }
    return hashes;
  }

  #stored(id: NodeId): string {
    const hash = this.#hashes.get(nameOf(id));
    if (!hash) throw new Error(`The log lacks the node ${nameOf(id)}.`);
    return hash;
  }

  inclusionProofs(positions: readonly number[]): Promise<string[][]> {
    if (positions.some((position) => position >= this.size)) {
      throw new Error("An entry is past the last checkpoint, and the log's key is not at hand.");
    }
    return this.#hashesOf(positions.map((position) => inclusionSpans(position, this.size)));
  }

  async consistencyProof(from: number, to: number): Promise<string[]> {
    return (await this.#hashesOf([consistencySpans(from, to)])).flat();
  }

  /** The log's word that a bundle holds these entries. Without the log's key there is none. */
  async signContents(run: string, positions: readonly number[]): Promise<string | undefined> {
    if (!canSign(this.#project)) return undefined;
    const text = contentsText(parseCheckpoint(this.note), run, positions);
    return signNote(text, this.#project.origin, await signerFor(this.#project));
  }

  async prove(entry: EntryRow): Promise<Proof> {
    const hashes = (await this.inclusionProofs([entry.position])).flat();
    return {
      envelope: JSON.parse(entry.envelope),
      entry: entryText(entry),
      tlogProof: formatProof(entry.position, hashes, this.note),
    };
  }
}
