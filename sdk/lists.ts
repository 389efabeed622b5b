import type { KindName, Standing } from "../schemas/common.ts";
import type { Comparison } from "../schemas/comparison.ts";
import type {
  CheckerList,
  CheckerStatus,
  LatestQuery,
  RunHistory,
  RunList,
} from "../schemas/lists.ts";
import { checkedRun, type Session } from "./session.ts";

export interface PageOptions {
  /** The `next` of the page before. */
  cursor?: string | null;
  /** Default 30, at most 200. */
  limit?: number;
}

export interface RunFilter extends PageOptions {
  kind?: KindName;
  /** A name without its version. */
  checker?: string;
  version?: string;
  branch?: string;
  outcome?: Standing;
  /** Only runs that wait for a person's decision. */
  waiting?: boolean;
  /** `figure` needs a kind, and ranks its runs within each group of comparable figures. */
  order?: "newest" | "figure";
}

/** These answers are the service's word. `verdict` is the call that checks a proof. */
export interface ListsApi {
  listRuns(filter?: RunFilter): Promise<RunList>;
  listCheckers(page?: PageOptions): Promise<CheckerList>;
  /** A checker's latest verdict, and the count of all its runs. */
  checker(name: string, scope?: LatestQuery): Promise<CheckerStatus>;
  /** A run's log entries with their provenance, and its checker's record. */
  history(run: string): Promise<RunHistory>;
  /** What the newer run missed and caught that the older did not, and whether by chance. */
  compare(older: string, newer: string): Promise<Comparison>;
}

function queryOf(parameters: object = {}): string {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? false) !== false);
  return given.length > 0 ? `?${new URLSearchParams(given)}` : "";
}

export const listsApi = (session: Session): ListsApi => ({
  listRuns: (filter) => session.json(`/runs${queryOf(filter)}`),
  listCheckers: (page) => session.json(`/checkers${queryOf(page)}`),
  checker: (name, scope) => session.json(`/checkers/${encodeURIComponent(name)}${queryOf(scope)}`),
  history: async (run) => session.json(`/runs/${checkedRun(run)}/history`),
  compare: async (older, newer) =>
    session.json(`/compare/${checkedRun(older)}/${checkedRun(newer)}`),
});
