import { isSuccess } from "../../core/runs/standing.ts";
import { UNFINISHED_COUNTED } from "../../report/svg/badge.ts";
import { Standing } from "../../schemas/common.ts";
import { ALL_BRANCHES, type LatestQuery, type TrackRecord } from "../../schemas/lists.ts";
import type { Project } from "../deployment.ts";
import {
  type LatestRow,
  NO_BRANCH,
  type Series,
  selectLatest,
  selectTallies,
  type TallyRow,
} from "../store/checkers.ts";
import { batch, query } from "../store/database.ts";

/** In order of preference. */
export const defaultBranches = ({ defaultBranch }: Project): string[] =>
  defaultBranch === null ? ["main", "master"] : [defaultBranch];

export function recordOf(tallies: readonly TallyRow[]): TrackRecord {
  const runs = Object.fromEntries(Standing.options.map((standing) => [standing, 0]));
  const record = { runs, withdrawnFailures: 0 } as TrackRecord;
  for (const { standing, failed, runs: count } of tallies) {
    record.runs[standing] += count;
    if (standing === "withdrawn" && failed) record.withdrawnFailures += count;
  }
  return record;
}

/** A checker that names no branches, or never ran where a default is only guessed, follows them all. */
function branchToFollow(project: Project, tallies: readonly TallyRow[]): string {
  const runsOn = (name: string): number =>
    tallies.reduce((sum, { branch, runs }) => sum + (branch === name ? runs : 0), 0);
  if (runsOn(NO_BRANCH) === runsOn(ALL_BRANCHES)) return ALL_BRANCHES;
  return project.defaultBranch ?? defaultBranches(project).find(runsOn) ?? ALL_BRANCHES;
}

const badness = ({ standing }: LatestRow): number =>
  standing === "failed" ? 2 : Number(!isSuccess(standing));

export interface CheckerState {
  checker: string;
  branch: string | null;
  record: TrackRecord;
  branchRecord: TrackRecord;
  latest: LatestRow | undefined;
  newer: number;
  unfinished: number;
}

/** How checkers stand, in order of name. Of several kinds under one name, the worst speaks. */
export async function checkerStates(
  project: Project,
  which: Parameters<typeof selectTallies>[1],
  asked: LatestQuery = {},
): Promise<CheckerState[]> {
  const isUsual = !asked.branch || defaultBranches(project).includes(asked.branch);
  const named = asked.branch ? [asked.branch] : defaultBranches(project);
  const branches = isUsual ? [NO_BRANCH, ...named] : named;
  const rows = await query(project.database, selectTallies(project.name, which, branches));
  const checkers = [...new Set(rows.map(({ checkerName }) => checkerName))].map((checker) => {
    const own = rows.filter(({ checkerName }) => checkerName === checker);
    const followed = asked.branch ?? branchToFollow(project, own);
    const on = (name: string): TallyRow[] => own.filter(({ branch }) => branch === name);
    const counted = on(followed).filter(({ kind }) => kind === (asked.kind ?? kind));
    const branch = followed === ALL_BRANCHES ? null : followed;
    const kinds = [...new Set(counted.map(({ kind }) => kind))];
    // A run that names no branch may be of this one, so it can spoil a pass but never give one.
    const unplaced = branch === null || !isUsual ? [] : on(NO_BRANCH);
    const strays = [...new Set(unplaced.map(({ kind }) => kind))].filter(
      (kind) => kind === (asked.kind ?? kind) && !kinds.includes(kind),
    );
    return { checker, branch, kinds, strays, all: on(ALL_BRANCHES), counted };
  });
  const series = checkers.flatMap(({ checker, kinds, strays, branch }) => [
    ...kinds.map((kind): Series => [checker, kind, branch, isUsual]),
    ...strays.map((kind): Series => [checker, kind, NO_BRANCH, true]),
  ]);
  const select = (onBranch: boolean) =>
    selectLatest(
      project.name,
      series.filter(([, , branch]) => Boolean(branch) === onBranch),
      { onBranch, mostCounted: UNFINISHED_COUNTED },
    );
  const found = (await batch(project.database, [select(true), select(false)]))
    .flat()
    .sort((a, b) => badness(b) - badness(a) || b.sealPosition - a.sealPosition);

  return checkers.map(({ checker, branch, kinds, all, counted }) => {
    const speaking = found.filter(
      (row) => row.checkerName === checker && (kinds.includes(row.kind) || badness(row) > 0),
    );
    const silent = kinds.filter((kind) => !speaking.some((row) => row.kind === kind));
    const newer =
      speaking.reduce((sum, row) => sum + row.newer, 0) +
      recordOf(counted.filter(({ kind }) => silent.includes(kind))).runs.unfinished;
    const branchRecord = recordOf(counted);
    return {
      checker,
      branch,
      record: recordOf(all),
      branchRecord,
      latest: speaking[0],
      newer: Math.min(newer, UNFINISHED_COUNTED),
      unfinished: Math.min(Math.max(branchRecord.runs.unfinished, newer), UNFINISHED_COUNTED),
    };
  });
}
