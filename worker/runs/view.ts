import { KINDS } from "../../core/kinds/index.ts";
import { formatCount, plural } from "../../core/text/format.ts";
import type { PendingRun, Run, RunFacts } from "../../schemas/api.ts";
import type { RunRow } from "../store/schema.ts";
import type { SettledRun } from "./settle.ts";

export const projectUrl = (base: string, project: string): string => `${base}/p/${project}`;

export const runUrl = (base: string, project: string, run: string): string =>
  `${projectUrl(base, project)}/runs/${run}`;

export const isWaiting = ({ waiting, standing }: Pick<RunRow, "waiting" | "standing">): boolean =>
  waiting === 1 && standing !== "withdrawn";

export function factsOf(row: RunRow, base: string): RunFacts {
  const { project, id: run, kind, checker, answered, total, sealedAt, closedAt, sealer } = row;
  return {
    project,
    run,
    kind,
    checker,
    url: runUrl(base, project, run),
    answered,
    total,
    sealedAt,
    closedAt,
    sealer,
    selfSubmitted: row.selfSubmitted === 1,
    provenance: JSON.parse(row.provenance),
    decisions: JSON.parse(row.decisions),
    standing: row.standing,
    lostBaseline: row.lostBaseline,
    waiting: isWaiting(row),
  };
}

/** Built from public columns alone: nothing here may depend on the secret plan. */
function pendingRun(row: RunRow, base: string): PendingRun {
  const progress = `${formatCount(row.answered)} of ${plural(row.total, KINDS[row.kind].unit)} answered`;
  const state = row.state === "open" ? "open" : "closed";
  const reason =
    state === "open"
      ? `The run is open, with ${progress}.`
      : `The run is closed, with ${progress}, and its sealer has not revealed the plan.`;
  return { ...factsOf(row, base), state, outcome: null, reasons: [reason], result: null };
}

/** All that a judged run says beside its verdict, as JSON that lacks its closing brace. */
function headOf(row: RunRow, base: string): string {
  const { run: _run, kind: _kind, checker: _checker, ...facts } = factsOf(row, base);
  const unsigned = JSON.stringify({ state: "judged", ...facts, reusedIn: row.reusedIn });
  return `${unsigned.slice(0, -1)},"summary":${row.summary},"proof":${row.proof}`;
}

/** The run as pieces of JSON. The stored verdict is spliced in as it is, since it can be megabytes. */
export function runJson({ row, verdict }: SettledRun, base: string): string[] {
  if (verdict === null) return [JSON.stringify(pendingRun(row, base))];
  const members = verdict.map((chunk, index) => (index === 0 ? chunk.slice(1) : chunk));
  return [headOf(row, base), ",", ...members];
}

const takeText = (chunks: string[]): string => chunks.splice(0).join("");

/** Empties the run of its verdict, since a Worker has no room for that beside the parsed one. */
export function takeView({ row, verdict }: SettledRun, base: string): Run {
  if (verdict === null) return pendingRun(row, base);
  // Parsed apart, because the dash in a checkpoint would double the size of all the text.
  return { ...JSON.parse(`${headOf(row, base)}}`), ...JSON.parse(takeText(verdict)) };
}

/** Changes with a verdict's decisions, which only grow, with its baseline, and with the key behind its proof. */
export const runEtag = ({ verdictDigest, decisions, proofKey, lostBaseline }: RunRow): string =>
  `${verdictDigest?.slice(0, 24)}-${decisions.length}-${proofKey?.slice(0, 8)}-${lostBaseline}`;
