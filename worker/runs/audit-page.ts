import { sql } from "drizzle-orm";
import { LIMITS } from "../../schemas/limits.ts";
import type { Project } from "../deployment.ts";
import { compile, query } from "../store/database.ts";

const RUNS_PER_PAGE = 200;
const PAGE_CHARACTERS = 1_000_000;
/** A run with more plan and evidence than this is left to its bundle, and its bodies are not even measured. */
const SMALL_RUN_BYTES = 200_000;

/** Until a run has its verdict, only its seal may be shown. */
const SHOWN = sql.raw(`bodies.project = runs.project AND bodies.run = runs.id
  AND (runs.state = 'judged' OR bodies.digest = runs.sealDigest)`);

/** The bodies of the small runs sealed from `start` on, as the JSON of `RunBodies`. */
export async function auditPage({ name, database }: Project, start: number): Promise<string> {
  const sized = await query(
    database,
    compile<{ id: string; sealPosition: number; size: number | null }>(sql`SELECT id, sealPosition,
      CASE WHEN bytesLeft > ${LIMITS.runBytes - SMALL_RUN_BYTES} AND NOT EXISTS (SELECT 1 FROM bodies WHERE ${SHOWN} AND chunk > 0)
        THEN (SELECT SUM(length(text)) FROM bodies WHERE ${SHOWN}) END AS size
      FROM runs INDEXED BY runs_by_seal WHERE project = ${name} AND sealPosition >= ${start}
      ORDER BY sealPosition LIMIT ${RUNS_PER_PAGE + 1}`),
  );
  let count = 0;
  for (let room = PAGE_CHARACTERS; room > 0 && count < Math.min(sized.length, RUNS_PER_PAGE); )
    room -= sized[count++]?.size ?? 0;
  const ids = sized.slice(0, count).flatMap(({ id, size }) => (size === null ? [] : [id]));
  const rows = await query(
    database,
    compile<{ run: string; digest: string; text: string }>(sql`SELECT run, digest, text
      FROM json_each(${JSON.stringify(ids)}) CROSS JOIN runs CROSS JOIN bodies
      WHERE runs.project = ${name} AND runs.id = value AND ${SHOWN} AND chunk = 0`),
  );
  const members = new Map(ids.map((id): [string, string[]] => [id, []]));
  for (const { run, digest, text } of rows) members.get(run)?.push(`"${digest}":${text}`);
  const runs = [...members].map(([run, bodies]) => `{"run":"${run}","bodies":{${bodies}}}`);
  return `{"runs":[${runs}],"next":${sized[count]?.sealPosition ?? null}}`;
}
