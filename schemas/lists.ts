import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import { RunFacts } from "./api.ts";
import { KindName, Outcome, RunId, Standing, Summary } from "./common.ts";
import { Action, KeyId, Provenance } from "./receipts.ts";

/** A move is the whole project's, so no run is filed under it. */
export const FiledStanding = z.enum(Standing.options.filter((standing) => standing !== "moved"));

export const PAGE_SIZE = { usual: 30, most: 200 } as const;

/** Git allows no branch of this name. */
export const ALL_BRANCHES = "*";

const Name = z.string().check(z.minLength(1), z.maxLength(200));

const Paging = z.object({
  cursor: described(
    z.optional(z.string().check(z.maxLength(1000))),
    "The `next` of the page before.",
  ),
  limit: z._default(
    z.coerce.number<number | string>().check(z.int(), z.minimum(1), z.maximum(PAGE_SIZE.most)),
    PAGE_SIZE.usual,
  ),
});

export const RunQuery = z
  .extend(Paging, {
    kind: z.optional(KindName),
    checker: described(z.optional(Name), "A checker's name, without its version."),
    version: described(z.optional(Name), "One version of that checker."),
    branch: z.optional(Name),
    outcome: z.optional(FiledStanding),
    waiting: described(
      z.optional(z.literal("true")),
      "Only runs that wait for a person's decision.",
    ),
    order: described(
      z._default(z.enum(["newest", "figure"]), "newest"),
      "`figure` ranks one kind's runs within each group of comparable figures.",
    ),
  })
  .check(
    z.refine(({ order, kind }) => order !== "figure" || kind !== undefined, {
      path: ["kind"],
      message: "figures compare only within one kind, so name it",
    }),
    z.refine(({ version, checker }) => version === undefined || checker !== undefined, {
      path: ["checker"],
      message: "a version needs a checker",
    }),
  );
export type RunQuery = z.infer<typeof RunQuery>;

export const CheckerQuery = Paging;
export type CheckerQuery = z.infer<typeof CheckerQuery>;

/** Narrows what counts as a checker's latest verdict. */
export const LatestQuery = z.object({
  kind: z.optional(KindName),
  branch: described(z.optional(Name), "Default: the project's default branch. `*` means all."),
});
export type LatestQuery = z.infer<typeof LatestQuery>;

export const ListedRun = named(
  "ListedRun",
  z.extend(
    z.pick(RunFacts, {
      run: true,
      kind: true,
      checker: true,
      url: true,
      answered: true,
      total: true,
      sealedAt: true,
    }),
    {
      branch: z.nullable(z.string()),
      codeSha: z.nullable(z.string()),
      standing: Standing,
      outcome: described(z.nullable(Outcome), "Withdrawal leaves it as it was."),
      summary: z.nullable(Summary),
      waiting: described(z.boolean(), "A person still has to decide something."),
    },
  ),
);
export type ListedRun = z.infer<typeof ListedRun>;

const Next = described(z.nullable(z.string()), "The cursor of the next page; null on the last.");

export const RunList = named("RunList", z.object({ runs: z.array(ListedRun), next: Next }));
export type RunList = z.infer<typeof RunList>;

export const TrackRecord = named(
  "TrackRecord",
  z.object({
    runs: z.record(Standing, z.int()),
    withdrawnFailures: described(z.int(), "The withdrawn runs that had failed."),
  }),
  "A checker's runs, counted by standing.",
);
export type TrackRecord = z.infer<typeof TrackRecord>;

export const CheckerStatus = named(
  "CheckerStatus",
  z.object({
    checker: z.string(),
    url: z.string(),
    branch: described(z.nullable(z.string()), "The branch that `latest` follows; null for all."),
    record: described(TrackRecord, "On every branch."),
    branchRecord: described(TrackRecord, "On `branch` alone."),
    latest: described(
      z.nullable(ListedRun),
      "The verdict that speaks for the checker now, even if withdrawn: the last sealed, unless an earlier one did worse after it, or one of another kind stands worse. A partial pass replaces no verdict.",
    ),
    newer: described(z.int(), "Runs sealed after it, which have no verdict. Counted up to 100."),
    unfinished: described(z.int(), "Those, and earlier open or abandoned runs, counted likewise."),
  }),
);
export type CheckerStatus = z.infer<typeof CheckerStatus>;

export const CheckerList = named(
  "CheckerList",
  z.object({ checkers: z.array(CheckerStatus), next: Next }),
);
export type CheckerList = z.infer<typeof CheckerList>;

export const LogStep = z.object({
  index: z.int(),
  action: Action,
  key: KeyId,
  keyLabel: z.string(),
  provenance: z.nullable(Provenance),
});
export type LogStep = z.infer<typeof LogStep>;

export const RunHistory = named(
  "RunHistory",
  z.object({
    steps: described(z.array(LogStep), "The run's log entries, in order."),
    stepsLeftOut: described(z.int(), "A long run gives only its first and last entries."),
    record: TrackRecord,
    previous: described(
      z.nullable(RunId),
      "The checker's last verdict of this kind that can be compared: on the same branch, or else on the default one.",
    ),
    baseline: described(
      z.nullable(
        z.object({ run: RunId, isNewer: described(z.boolean(), "It was sealed after this run.") }),
      ),
      "A self-healing test's baseline now.",
    ),
  }),
);
export type RunHistory = z.infer<typeof RunHistory>;
