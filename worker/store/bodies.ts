import { and, eq, type SQL, sql } from "drizzle-orm";
import { fromUtf8 } from "../../core/crypto/bytes.ts";
import { orm, prepared, type Statement } from "./database.ts";
import { bodies } from "./schema.ts";

/** A D1 row holds 2,000,000 bytes. Well under that, a wide character makes less text wide. */
export const CHUNK_BYTES = 600_000;

interface Place {
  project: string;
  run: string;
  digest: string;
}

const insertChunk = prepared<typeof bodies.$inferInsert>()(
  ({ project, run, digest, chunk, text }) =>
    orm.insert(bodies).values({ project, run, digest, chunk, text }).onConflictDoNothing(),
);

export function chunksOf(bytes: Uint8Array): string[] {
  const chunks: string[] = [];
  for (let start = 0; start < bytes.length; ) {
    let end = start + CHUNK_BYTES;
    // A cut inside a character would corrupt both chunks.
    while ((bytes[end] ?? 0) >> 6 === 0b10) end--;
    chunks.push(fromUtf8(bytes.subarray(start, end)) as string);
    start = end;
  }
  return chunks;
}

export const insertBody = (place: Place, chunks: readonly string[]): Statement[] =>
  chunks.map((text, chunk) => insertChunk({ ...place, chunk, text }));

const selectChunks = (where: SQL | undefined) =>
  orm
    .select({ digest: bodies.digest, chunk: bodies.chunk, text: bodies.text })
    .from(bodies)
    .where(where)
    .orderBy(bodies.run, bodies.digest, bodies.chunk);

export const selectBody = prepared<Place>()(({ project, run, digest }) =>
  selectChunks(and(eq(bodies.project, project), eq(bodies.run, run), eq(bodies.digest, digest))),
);

/** This includes a secret plan. Only a run with a verdict may show it. */
export const selectRunBodies = prepared<Omit<Place, "digest">>()(({ project, run }) =>
  selectChunks(and(eq(bodies.project, project), eq(bodies.run, run))),
);

/** Nothing if the run has more than `most` ids. */
export const selectSealBody = prepared<Omit<Place, "digest"> & { most: number }>()(
  ({ project, run, most }) => {
    const digest = sql`(SELECT sealDigest FROM runs WHERE project = ${project} AND id = ${run} AND total <= ${most})`;
    return selectChunks(
      and(eq(bodies.project, project), eq(bodies.run, run), eq(bodies.digest, digest)),
    );
  },
);

/** The small bodies in a stretch of the log that an auditor replays: key changes and decisions. */
export const selectRangeBodies = prepared<{ project: string; start: number; end: number }>()(
  ({ project, start, end }) =>
    selectChunks(sql`${bodies.project} = ${project} AND (${bodies.run}, ${bodies.digest}) IN (
    SELECT run, bodyDigest FROM entries WHERE project = ${project}
    AND position >= ${start} AND position < ${end} AND (run = '' OR action = 'decide'))`),
);

export const joinChunks = (chunks: readonly { text: string | null }[]): string =>
  chunks.map((chunk) => chunk.text).join("");

/** Each body's chunks, by its digest. */
export function gatherBodies(
  rows: readonly { digest: string; chunk: number; text: string }[],
): Map<string, string[]> {
  const bodies = new Map<string, string[]>();
  for (const { digest, chunk, text } of rows) {
    // Two runs may hold the same body, so a first chunk starts afresh.
    if (chunk === 0) bodies.set(digest, [text]);
    else bodies.get(digest)?.push(text);
  }
  return bodies;
}
