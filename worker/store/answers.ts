import { and, eq, sql } from "drizzle-orm";
import { orm, prepared, type Statement } from "./database.ts";
import { answers } from "./schema.ts";

// A row for each answer would spend the free plan's whole day of writes on one large run.

/** SQLite's integers are signed, and the sign bit is left alone. */
const WORD_BITS = 63;

interface RunPlace {
  project: string;
  run: string;
}

const upsertWords = prepared<RunPlace & { words: string }>()(({ project, run, words }) =>
  orm
    .insert(answers)
    .select(
      sql`SELECT ${project}, ${run}, value ->> 0, value ->> 1 FROM json_each(${words}) WHERE true`,
    )
    .onConflictDoUpdate({
      target: [answers.project, answers.run, answers.word],
      // NULL breaks the column's constraint, and so undoes the whole batch.
      set: { bits: sql`CASE WHEN bits & excluded.bits THEN NULL ELSE bits | excluded.bits END` },
    }),
);

/** Fails its batch if any position was answered before. */
export function markAnswered(place: RunPlace, positions: readonly number[]): Statement {
  const words = new Map<number, bigint>();
  for (const position of positions) {
    const word = Math.floor(position / WORD_BITS);
    words.set(word, (words.get(word) ?? 0n) | (1n << BigInt(position % WORD_BITS)));
  }
  const pairs = [...words].map(([word, bits]) => `[${word},${bits}]`);
  return upsertWords({ ...place, words: `[${pairs.join(",")}]` });
}

export const selectAnswers = prepared<RunPlace>()(({ project, run }) =>
  orm
    // As text, because D1 would round a 63-bit integer.
    .select({ word: answers.word, bits: sql<string>`CAST(${answers.bits} AS TEXT)`.as("bits") })
    .from(answers)
    .where(and(eq(answers.project, project), eq(answers.run, run))),
);

export function answeredTest(
  rows: readonly { word: number; bits: string }[],
): (position: number) => boolean {
  const words = new Map(rows.map(({ word, bits }) => [word, BigInt(bits)]));
  return (position) => {
    const bits = words.get(Math.floor(position / WORD_BITS)) ?? 0n;
    return ((bits >> BigInt(position % WORD_BITS)) & 1n) === 1n;
  };
}
