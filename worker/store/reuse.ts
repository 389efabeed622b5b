import { sql } from "drizzle-orm";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { orm, prepared, type Statement } from "./database.ts";
import { isRun, type RunPlace } from "./runs.ts";
import { marks, runs } from "./schema.ts";

/** Up to this many ids are compared exactly. Larger sets that share much share their lowest hashes. */
const SAMPLE = 500;

/** Two 32-bit multiplicative hashes. They only pick and compare a sample, and are never shown. */
function markOf(id: string): number {
  let high = 0x811c9dc5;
  let low = 0x9e3779b9;
  for (let index = 0; index < id.length; index++) {
    high = Math.imul(high ^ id.charCodeAt(index), 0x01000193);
    low = Math.imul((low ^ (low >>> 15)) + id.charCodeAt(index), 0x85ebca6b);
  }
  return (low >>> 0) * 2 ** 21 + (high >>> 11);
}

type Sampled = RunPlace & { sample: string; sketch: string };

const insertMarks = prepared<Sampled>()(({ project, sample, sketch }) =>
  orm
    .insert(marks)
    .select(sql`SELECT ${project}, value, ${sketch} FROM json_each(${sample}) WHERE true`)
    .onConflictDoNothing(),
);

// Another key's open runs are left out, or a sealer could probe their secret plans.
const countEarlierRuns = prepared<Sampled>()((slots) =>
  orm
    .update(runs)
    .set({
      sketch: slots.sketch,
      reusedIn: sql`(SELECT COUNT(*) FROM runs AS earlier INDEXED BY runs_by_sketch
        WHERE earlier.project = ${slots.project}
        AND earlier.sketch IN (SELECT sketch FROM marks WHERE project = ${slots.project}
          AND mark IN (SELECT value FROM json_each(${slots.sample})))
        AND earlier.sealPosition < runs.sealPosition
        AND (earlier.state = 'judged' OR earlier.sealer = runs.sealer))`,
    })
    .where(isRun(slots)),
);

/** Stands where a run's sketch would, on the mark of a plant that has been published. */
const DISCLOSED = "disclosed";

const lowestMarks = (ids: readonly string[], most = SAMPLE): string =>
  JSON.stringify(
    Array.from(
      Float64Array.from(ids, markOf).sort().subarray(0, most),
      (mark) => `m${mark.toString(36)}`,
    ),
  );

/** The marks outlive an erasure, as the copies that others took of the plants do. */
export const recordDisclosure = (place: RunPlace, ids: readonly string[]): Statement[] =>
  ids.length > 0
    ? [insertMarks({ ...place, sample: lowestMarks(ids, ids.length), sketch: DISCLOSED })]
    : [];

/** How many of a run's sampled plants have been disclosed. */
export const selectDisclosed = prepared<RunPlace>()((place) =>
  orm
    .select({ count: sql<number>`COUNT(*)`.as("count") })
    .from(marks)
    .where(
      sql`${marks.project} = ${place.project} AND ${marks.sketch} = ${DISCLOSED} AND EXISTS (SELECT 1 FROM marks AS own
        WHERE own.project = marks.project AND own.mark = marks.mark
        AND own.sketch = (SELECT sketch FROM runs WHERE project = ${place.project} AND id = ${place.run}))`,
    ),
);

/** Notes a run's plant ids, and counts the earlier runs that used some of them. */
export async function recordReuse(
  place: RunPlace,
  ids: readonly string[] | undefined,
): Promise<Statement[]> {
  if (!ids) return [];
  const sample = lowestMarks(ids);
  const values = { ...place, sample, sketch: (await sha256Hex(sample)).slice(0, 32) };
  return [insertMarks(values), countEarlierRuns(values)];
}
