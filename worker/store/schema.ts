import { sql } from "drizzle-orm";
import {
  check,
  index,
  integer,
  primaryKey,
  real,
  sqliteTable,
  text,
  uniqueIndex,
} from "drizzle-orm/sqlite-core";
import type { KindName, Outcome, Standing } from "../../schemas/common.ts";
import type { Action, Visibility } from "../../schemas/receipts.ts";

// Columns keep their JavaScript names and plain types, so a driver's rows need no mapping.
// The migrations add what drizzle cannot express: triggers, and WITHOUT ROWID.

export const projects = sqliteTable("projects", {
  name: text().primaryKey(),
  origin: text().notNull(),
  visibility: text().$type<Visibility>().notNull(),
  /** The public key that signs checkpoints and verdicts now. */
  logKey: text().notNull(),
  state: text().$type<"live" | "frozen" | "importing">().notNull().default("live"),
  defaultBranch: text(),
});

export const keys = sqliteTable(
  "keys",
  {
    project: text().notNull(),
    id: text().notNull(),
    publicKey: text().notNull(),
    /** A JSON list. */
    scopes: text().notNull(),
    label: text().notNull(),
    addedAt: integer().notNull(),
    revokedAt: integer(),
    /** JSON, for the throwaway key of a CI job. */
    grant: text(),
  },
  (table) => [primaryKey({ columns: [table.project, table.id] })],
);

/** The log: one row for each receipt and verdict. */
export const entries = sqliteTable(
  "entries",
  {
    project: text().notNull(),
    position: integer().notNull(),
    action: text().$type<Action>().notNull(),
    /** Empty for entries about the project itself. */
    run: text().notNull(),
    keyId: text().notNull(),
    digest: text().notNull(),
    bodyDigest: text().notNull(),
    /** Equal for two requests that mean the same write. */
    identity: text().notNull(),
    /** What a decision settles. */
    topic: text(),
    envelope: text().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.project, table.position] }),
    uniqueIndex("entries_by_identity").on(table.project, table.identity),
    index("entries_by_run").on(table.project, table.run, table.position),
    index("entries_of_keys")
      .on(table.project, table.position)
      .where(sql`action IN ('create', 'add-key', 'revoke-key', 'log-key')`),
    index("entries_by_topic")
      .on(table.project, table.topic, table.position)
      .where(sql`topic IS NOT NULL`),
  ],
);

/** Canonical JSON, cut into chunks that fit D1's rows. */
export const bodies = sqliteTable(
  "bodies",
  {
    project: text().notNull(),
    run: text().notNull(),
    digest: text().notNull(),
    chunk: integer().notNull(),
    text: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.project, table.run, table.digest, table.chunk] })],
);

export const runs = sqliteTable(
  "runs",
  {
    project: text().notNull(),
    id: text().notNull(),
    kind: text().$type<KindName>().notNull(),
    checker: text().notNull(),
    checkerName: text().notNull(),
    branch: text(),
    provenance: text().notNull(),
    /** JSON: the CI job that sealed it, if one did. */
    job: text(),
    sealer: text().notNull(),
    sealPosition: integer().notNull(),
    sealDigest: text().notNull(),
    commitment: text().notNull(),
    hasPlan: integer().notNull(),
    /** JSON pairs of a topic and the position of its last decision, or null. */
    precedents: text().notNull(),
    sketch: text(),
    reusedIn: integer(),
    state: text().$type<"open" | "closed" | "judged">().notNull(),
    total: integer().notNull(),
    answered: integer().notNull().default(0),
    // What is left of the limits, so that the database enforces them without knowing them.
    bytesLeft: integer().notNull(),
    partsLeft: integer().notNull(),
    selfSubmitted: integer().notNull().default(0),
    sealedAt: text().notNull(),
    closedAt: text(),
    verdictDigest: text(),
    outcome: text().$type<Outcome>(),
    summary: text(),
    figure: real(),
    figureGroup: text(),
    waiting: integer().notNull().default(0),
    withdrawn: integer().notNull().default(0),
    erased: integer().notNull().default(0),
    verdictPosition: integer(),
    partial: integer().notNull().default(0),
    /** A run that the plan rests on, which has been withdrawn or erased. */
    lostBaseline: text(),
    /** `standingFrom`, for indexes and counts. A test holds the two together, in every case. */
    standing: text()
      .$type<Standing>()
      .notNull()
      .generatedAlwaysAs(
        sql`CASE WHEN withdrawn THEN 'withdrawn' WHEN outcome IS NULL THEN 'unfinished' WHEN outcome NOT IN ('passed', 'measured') THEN outcome WHEN erased THEN 'erased' WHEN lostBaseline IS NOT NULL THEN 'unsupported' WHEN partial THEN 'partial' ELSE outcome END`,
        { mode: "virtual" },
      ),
    decisions: text().notNull().default("[]"),
    /** The verdict's proof, kept so that reading a verdict takes one query. */
    proof: text(),
    proofKey: text(),
  },
  (table) => [
    primaryKey({ columns: [table.project, table.id] }),
    index("runs_by_seal").on(table.project, table.sealPosition),
    index("runs_by_checker").on(table.project, table.checkerName, table.sealPosition),
    index("runs_by_kind").on(table.project, table.kind, table.sealPosition),
    index("runs_by_standing").on(table.project, table.standing, table.sealPosition),
    index("runs_by_checker_standing").on(
      table.project,
      table.checkerName,
      table.standing,
      table.sealPosition,
    ),
    index("runs_by_branch")
      .on(table.project, table.branch, table.sealPosition)
      .where(sql`branch IS NOT NULL`),
    index("runs_by_checker_branch")
      .on(table.project, table.checkerName, table.branch, table.sealPosition)
      .where(sql`branch IS NOT NULL`),
    index("runs_waiting").on(table.project, table.sealPosition).where(sql`waiting = 1`),
    index("runs_by_figure")
      .on(table.project, table.kind, table.figureGroup, table.figure, table.sealPosition)
      .where(sql`figureGroup IS NOT NULL`),
    index("runs_by_sketch").on(table.project, table.sketch),
    index("runs_not_passed")
      .on(table.project, table.checkerName, table.verdictPosition)
      .where(sql`outcome IN ('failed', 'inconclusive')`),
    check("limit_runBytes", sql`bytesLeft >= 0`),
    check("limit_evidencePartsPerRun", sql`partsLeft >= 0`),
  ],
);

/** Each checker's runs, counted by triggers: under their own branch, and under `*`. */
export const tallies = sqliteTable(
  "tallies",
  {
    project: text().notNull(),
    branch: text().notNull(),
    checkerName: text().notNull(),
    kind: text().$type<KindName>().notNull(),
    standing: text().$type<Standing>().notNull(),
    /** The signed outcome is "failed", whatever the standing. */
    failed: integer().notNull(),
    runs: integer().notNull(),
  },
  ({ project, branch, checkerName, kind, standing, failed }) => [
    primaryKey({ columns: [project, branch, checkerName, kind, standing, failed] }),
  ],
);

/** Large runs' reports, cut into pages. They are made from the verdict, and can be made again. */
export const reports = sqliteTable(
  "reports",
  {
    project: text().notNull(),
    run: text().notNull(),
    /** Names the code that made it. */
    edition: text().notNull(),
    name: text().notNull(),
    chunk: integer().notNull(),
    text: text().notNull(),
  },
  ({ project, run, edition, name, chunk }) => [
    primaryKey({ columns: [project, run, edition, name, chunk] }),
  ],
);

/** Which of a run's ids are answered: a bitmap over the brief, 63 positions to a row. */
export const answers = sqliteTable(
  "answers",
  {
    project: text().notNull(),
    run: text().notNull(),
    word: integer().notNull(),
    bits: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.project, table.run, table.word] })],
);

/** A sample of the hashed plant ids of each distinct set, to notice their reuse. */
export const marks = sqliteTable(
  "marks",
  { project: text().notNull(), mark: text().notNull(), sketch: text().notNull() },
  (table) => [primaryKey({ columns: [table.project, table.mark, table.sketch] })],
);

/** The links that open one run or badge of a private project. */
export const shares = sqliteTable(
  "shares",
  {
    project: text().notNull(),
    id: text().notNull(),
    target: text().notNull(),
    revoked: integer().notNull().default(0),
    label: text(),
  },
  (table) => [primaryKey({ columns: [table.project, table.id] })],
);

/** The hashes of complete subtrees, in base64. */
export const nodes = sqliteTable(
  "nodes",
  {
    project: text().notNull(),
    level: integer().notNull(),
    offset: integer().notNull(),
    hash: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.project, table.level, table.offset] })],
);

export const checkpoints = sqliteTable(
  "checkpoints",
  {
    project: text().notNull(),
    size: integer().notNull(),
    keyId: text().notNull(),
    note: text().notNull(),
    /** The tree's right edge: base64 hashes, separated by spaces. */
    frontier: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.project, table.size] })],
);

export type ProjectRow = typeof projects.$inferSelect;
export type KeyRow = typeof keys.$inferSelect;
export type EntryRow = typeof entries.$inferSelect;
export type RunRow = typeof runs.$inferSelect;
