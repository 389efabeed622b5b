import { and, eq, getTableColumns, type SQL, sql } from "drizzle-orm";
import { orm, prepared, type Slots } from "./database.ts";
import { lastPosition } from "./entries.ts";
import { bodies, type RunRow, runs } from "./schema.ts";

export interface RunPlace {
  project: string;
  run: string;
}

export const isRun = ({ project, run }: Slots<RunPlace>): SQL | undefined =>
  and(eq(runs.project, project), eq(runs.id, run));

export const selectRun = prepared<RunPlace>()((place) =>
  orm.select().from(runs).where(isRun(place)),
);

/** A row for each chunk of the verdict, or one with no text if there is none or the run is larger than this. */
export const selectRunWithVerdict = prepared<RunPlace & Pick<RunRow, "total" | "bytesLeft">>()(
  (place) =>
    orm
      .select({ ...getTableColumns(runs), text: bodies.text })
      .from(runs)
      .leftJoin(
        bodies,
        and(
          eq(bodies.project, runs.project),
          eq(bodies.run, runs.id),
          eq(
            bodies.digest,
            sql`CASE WHEN total <= ${place.total} AND bytesLeft >= ${place.bytesLeft} THEN verdictDigest END`,
          ),
        ),
      )
      .where(isRun(place))
      .orderBy(bodies.chunk),
);

const SEALED_COLUMNS = [
  "project",
  "id",
  "kind",
  "checker",
  "checkerName",
  "branch",
  "provenance",
  "job",
  "sealer",
  "sealDigest",
  "commitment",
  "hasPlan",
  "precedents",
  "total",
  "bytesLeft",
  "partsLeft",
  "sealedAt",
] as const;

type NewRun = Pick<RunRow, (typeof SEALED_COLUMNS)[number]>;

export const insertRun = prepared<NewRun>()((slots) => {
  const values = Object.fromEntries(
    SEALED_COLUMNS.map((name) => [name, slots[name]]),
  ) as Slots<NewRun>;
  return orm
    .insert(runs)
    .values({ ...values, state: "open", sealPosition: lastPosition(slots.project) });
});

/** The last answer closes the run, in the batch that logs it. */
export const countEvidence = prepared<
  RunPlace & { count: number; bytes: number; key: string; now: string }
>()((slots) => {
  const complete = sql`${runs.answered} + ${slots.count} = ${runs.total}`;
  return orm
    .update(runs)
    .set({
      answered: sql`${runs.answered} + ${slots.count}`,
      bytesLeft: sql`${runs.bytesLeft} - ${slots.bytes}`,
      partsLeft: sql`${runs.partsLeft} - 1`,
      selfSubmitted: sql`${runs.selfSubmitted} OR ${runs.sealer} = ${slots.key}`,
      state: sql`CASE WHEN ${complete} THEN 'closed' ELSE 'open' END`,
      closedAt: sql`CASE WHEN ${complete} THEN ${slots.now} END`,
    })
    .where(isRun(slots));
});

export const closeRun = prepared<RunPlace & { now: string }>()((slots) =>
  orm.update(runs).set({ state: "closed", closedAt: slots.now }).where(isRun(slots)),
);

/** Never refused, or evidence that used up the run's bytes would keep it from its verdict. */
export const markRevealed = prepared<RunPlace & { bytes: number }>()((place) =>
  orm
    .update(runs)
    .set({ hasPlan: 1, bytesLeft: sql`MAX(0, bytesLeft - ${place.bytes})` })
    .where(isRun(place)),
);

type VerdictColumns = Pick<
  RunRow,
  "verdictDigest" | "outcome" | "summary" | "figure" | "figureGroup" | "waiting" | "partial"
>;

/** Goes straight after the verdict's entry. */
export const recordVerdict = prepared<RunPlace & VerdictColumns>()((slots) => {
  const { verdictDigest, outcome, summary, figure, figureGroup, waiting, partial } = slots;
  const verdictPosition = lastPosition(slots.project);
  return orm
    .update(runs)
    .set({
      state: "judged",
      verdictDigest,
      outcome,
      summary,
      figure,
      figureGroup,
      waiting,
      partial,
      verdictPosition,
    })
    .where(isRun(slots))
    .returning();
});

export const recordProof = prepared<RunPlace & { proof: string; proofKey: string }>()((slots) =>
  orm.update(runs).set({ proof: slots.proof, proofKey: slots.proofKey }).where(isRun(slots)),
);

export const recordDecision = prepared<
  RunPlace & { decision: string; withdraws: number; endsWait: number }
>()((slots) =>
  orm
    .update(runs)
    .set({
      decisions: sql`json_insert(${runs.decisions}, '$[#]', json(${slots.decision}))`,
      withdrawn: sql`${runs.withdrawn} OR ${slots.withdraws}`,
      waiting: sql`${runs.waiting} AND NOT ${slots.endsWait}`,
    })
    .where(isRun(slots)),
);

/** The later runs whose plans rest on a decision about this one, and so hold a copy of it. */
const restsOn = ({ project, run }: Slots<RunPlace>): SQL =>
  sql`rowid IN (SELECT later.rowid FROM runs AS base CROSS JOIN runs AS later INDEXED BY runs_by_checker
    WHERE base.project = ${project} AND base.id = ${run}
    AND EXISTS (SELECT 1 FROM entries WHERE project = ${project} AND run = ${run} AND topic IS NOT NULL)
    AND later.project = ${project} AND later.checkerName = base.checkerName AND later.sealPosition > base.sealPosition
    AND EXISTS (SELECT 1 FROM json_each(later.precedents) CROSS JOIN entries
      WHERE entries.project = ${project} AND position = value ->> 1 AND entries.run = ${run}))`;

export const markBaselineLost = prepared<RunPlace>()((place) =>
  orm.update(runs).set({ lostBaseline: place.run }).where(restsOn(place)),
);

export const selectCopies = prepared<RunPlace>()((place) =>
  orm
    .select({ id: runs.id })
    .from(runs)
    .where(and(restsOn(place), eq(runs.erased, 0))),
);
