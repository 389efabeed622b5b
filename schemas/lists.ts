import * as z from "zod";
import { RunFacts } from "./api.ts";
import { KindName, Outcome, RunId, Summary } from "./common.ts";
import { Action, KeyId, Provenance } from "./receipts.ts";

export const Standing = z
  .enum([...Outcome.options, "unfinished", "withdrawn"])
  .describe("A run's outcome, unless it is withdrawn or unfinished (open, or never revealed).");
export type Standing = z.infer<typeof Standing>;

export const PAGE_SIZE = { usual: 30, most: 200 } as const;

const Name = z.string().min(1).max(200);

const Paging = z.object({
  cursor: z.string().max(1000).optional().describe("The `next` of the page before."),
  limit: z.coerce
    .number<number | string>()
    .int()
    .min(1)
    .max(PAGE_SIZE.most)
    .default(PAGE_SIZE.usual),
});

export const RunQuery = Paging.extend({
  kind: KindName.optional(),
  checker: Name.optional().describe("A checker's name, without its version."),
  version: Name.optional().describe("One version of that checker."),
  branch: Name.optional(),
  outcome: Standing.optional(),
  waiting: z.literal("true").optional().describe("Only runs that wait for a person's decision."),
  order: z
    .enum(["newest", "figure"])
    .default("newest")
    .describe("`figure` ranks one kind's runs within each group of comparable figures."),
})
  .refine(({ order, kind }) => order !== "figure" || kind !== undefined, {
    path: ["kind"],
    message: "figures compare only within one kind, so name it",
  })
  .refine(({ version, checker }) => version === undefined || checker !== undefined, {
    path: ["checker"],
    message: "a version needs a checker",
  });
export type RunQuery = z.infer<typeof RunQuery>;

export const CheckerQuery = Paging;
export type CheckerQuery = z.infer<typeof CheckerQuery>;

/** Narrows what counts as a checker's latest verdict. */
export const LatestQuery = z.object({ kind: KindName.optional(), branch: Name.optional() });
export type LatestQuery = z.infer<typeof LatestQuery>;

export const ListedRun = RunFacts.pick({
  run: true,
  kind: true,
  checker: true,
  url: true,
  answered: true,
  total: true,
  sealedAt: true,
})
  .extend({
    branch: z.string().nullable(),
    codeSha: z.string().nullable(),
    standing: Standing,
    outcome: Outcome.nullable().describe("Withdrawal leaves it as it was."),
    summary: Summary.nullable(),
    waiting: z.boolean().describe("A person still has to decide something."),
  })
  .meta({ id: "ListedRun" });
export type ListedRun = z.infer<typeof ListedRun>;

const Next = z.string().nullable().describe("The cursor of the next page; null on the last.");

export const RunList = z.object({ runs: z.array(ListedRun), next: Next }).meta({ id: "RunList" });
export type RunList = z.infer<typeof RunList>;

export const TrackRecord = z
  .object({
    runs: z.record(Standing, z.int()),
    withdrawnFailures: z.int().describe("The withdrawn runs that had failed."),
  })
  .meta({ id: "TrackRecord", description: "All of a checker's runs, on every branch." });
export type TrackRecord = z.infer<typeof TrackRecord>;

export const CheckerStatus = z
  .object({
    checker: z.string(),
    url: z.string(),
    record: TrackRecord,
    latest: ListedRun.nullable().describe("The last sealed run with a verdict, even if withdrawn."),
    newer: z.int().describe("Runs sealed after it, which have no verdict. Counted up to 100."),
    unfinished: z.int().describe("Those, and earlier open or abandoned runs, counted likewise."),
  })
  .meta({ id: "CheckerStatus" });
export type CheckerStatus = z.infer<typeof CheckerStatus>;

export const CheckerList = z
  .object({ checkers: z.array(CheckerStatus), next: Next })
  .meta({ id: "CheckerList" });
export type CheckerList = z.infer<typeof CheckerList>;

export const LogStep = z.object({
  index: z.int(),
  action: Action,
  key: KeyId,
  keyLabel: z.string(),
  provenance: Provenance.nullable(),
});
export type LogStep = z.infer<typeof LogStep>;

export const RunHistory = z
  .object({
    steps: z.array(LogStep).describe("The run's log entries, in order."),
    stepsLeftOut: z.int().describe("A long run gives only its first and last entries."),
    record: TrackRecord,
    previous: RunId.nullable().describe("The checker's verdict of this kind before this one."),
  })
  .meta({ id: "RunHistory" });
export type RunHistory = z.infer<typeof RunHistory>;
