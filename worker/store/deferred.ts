import { sql } from "drizzle-orm";
import { CatchproofError } from "../../core/errors.ts";
import type { Project } from "../deployment.ts";
import type { Deferred } from "../http/stream.ts";
import { CHUNK_BYTES } from "./bodies.ts";
import { compile, query } from "./database.ts";

export interface BodyPlace {
  run: string;
  digest: string;
}

interface Chunk extends BodyPlace {
  chunk: number;
  bytes: number;
  /** Characters to leave off its start. */
  skip?: number;
}

/** Text, or a stored chunk that has not been read. */
export type StoredPiece = string | Chunk;

const wanted = (project: string, places: unknown[][]) =>
  sql`json_each(${JSON.stringify(places)}) CROSS JOIN bodies
    WHERE project = ${project} AND run = value ->> 0 AND digest = value ->> 1`;

/** The chunks of each body, without their text. An erased body has none. */
export async function sizeBodies(
  { name, database }: Project,
  places: readonly BodyPlace[],
): Promise<Chunk[][]> {
  const from = wanted(
    name,
    places.map(({ run, digest }) => [run, digest]),
  );
  const rows = await query(
    database,
    compile<Chunk & { key: number }>(
      sql`SELECT key, run, digest, chunk, length(CAST(text AS BLOB)) AS bytes FROM ${from} ORDER BY key, chunk`,
    ),
  );
  return places.map((_, at) => rows.filter(({ key }) => key === at));
}

async function readPieces({ name, database }: Project, pieces: StoredPiece[]): Promise<string> {
  const chunks = pieces.filter((piece) => typeof piece !== "string");
  if (chunks.length === 0) return pieces.join("");
  const from = wanted(
    name,
    chunks.map(({ run, digest, chunk }) => [run, digest, chunk]),
  );
  const rows = await query(
    database,
    compile<{ key: number; text: string }>(
      sql`SELECT key, text FROM ${from} AND chunk = value ->> 2`,
    ),
  );
  if (rows.length < chunks.length)
    throw new CatchproofError("erased", "The run was erased while it was being read.");
  const texts = new Map(rows.map(({ key, text }) => [chunks[key], text]));
  return pieces
    .map((piece) => (typeof piece === "string" ? piece : texts.get(piece)?.slice(piece.skip)))
    .join("");
}

/** Groups pieces into reads of about one chunk each. */
export function deferredText(project: Project, pieces: readonly StoredPiece[]): Deferred[] {
  const groups: { bytes: number; pieces: StoredPiece[] }[] = [];
  for (const piece of pieces) {
    const bytes = typeof piece === "string" ? piece.length : piece.bytes;
    const last = groups.at(-1);
    if (last && last.bytes + bytes <= CHUNK_BYTES * 1.1) {
      last.bytes += bytes;
      last.pieces.push(piece);
    } else groups.push({ bytes, pieces: [piece] });
  }
  return groups.map(({ bytes, pieces }) => ({ bytes, read: () => readPieces(project, pieces) }));
}
