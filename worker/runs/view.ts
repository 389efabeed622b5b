import { KINDS } from "../../core/kinds/index.ts";
import { formatCount, plural } from "../../core/text/format.ts";
import type { PendingRun, Run, RunFacts } from "../../schemas/api.ts";
import type { Project } from "../deployment.ts";
import type { Deferred } from "../http/stream.ts";
import { joinChunks, selectBody } from "../store/bodies.ts";
import { query } from "../store/database.ts";
import { deferredText, sizeBodies } from "../store/deferred.ts";
import type { RunRow } from "../store/schema.ts";
import { wasErased } from "./records.ts";
import type { SettledRun } from "./settle.ts";

export const projectUrl = (base: string, project: string): string => `${base}/p/${project}`;

export const runUrl = (base: string, project: string, run: string): string =>
  `${projectUrl(base, project)}/runs/${run}`;

export const isWaiting = ({ waiting, standing }: Pick<RunRow, "waiting" | "standing">): boolean =>
  waiting === 1 && standing !== "withdrawn";

/** The facts that a verdict does not repeat. */
function unsignedFacts(row: RunRow, base: string): Omit<RunFacts, "run" | "kind" | "checker"> {
  const { project, answered, total, sealedAt, closedAt, sealer } = row;
  return {
    project,
    url: runUrl(base, project, row.id),
    answered,
    total,
    sealedAt,
    closedAt,
    sealer,
    selfSubmitted: row.selfSubmitted === 1,
    provenance: JSON.parse(row.provenance),
    job: JSON.parse(row.job ?? "null"),
    decisions: JSON.parse(row.decisions),
    standing: row.standing,
    lostBaseline: row.lostBaseline,
    waiting: isWaiting(row),
  };
}

export const factsOf = (row: RunRow, base: string): RunFacts => ({
  run: row.id,
  kind: row.kind,
  checker: row.checker,
  ...unsignedFacts(row, base),
});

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
  const facts = JSON.stringify(unsignedFacts(row, base)).slice(1, -1);
  return `{"state":"judged",${facts},"reusedIn":${row.reusedIn},"summary":${row.summary},"proof":${row.proof}`;
}

/** The run as pieces of JSON. The stored verdict is spliced in as it is, since it can be megabytes. */
export async function runJson(
  project: Project,
  { row, verdict }: SettledRun,
  base: string,
): Promise<(string | Deferred)[]> {
  if (row.state !== "judged") return [JSON.stringify(pendingRun(row, base))];
  if (verdict) return [`${headOf(row, base)},${verdict.join("").slice(1)}`];
  const [[first, ...rest] = []] = await sizeBodies(project, [
    { run: row.id, digest: row.verdictDigest as string },
  ]);
  if (!first) throw wasErased(row);
  return deferredText(project, [`${headOf(row, base)},`, { ...first, skip: 1 }, ...rest]);
}

/** The run as its row tells it, with no reasons and no result. */
export function viewWithout(row: RunRow, base: string): Run {
  if (row.state !== "judged") return pendingRun(row, base);
  const { id: run, kind, checker, outcome } = row;
  return {
    ...JSON.parse(`${headOf(row, base)}}`),
    run,
    kind,
    checker,
    outcome,
    reasons: [],
    result: null,
  };
}

/** The whole run. For one that is not small, the caller holds a lease. */
export async function readView(
  { name, database }: Project,
  { row }: SettledRun,
  base: string,
): Promise<Run> {
  if (row.verdictDigest === null) return viewWithout(row, base);
  const place = { project: name, run: row.id, digest: row.verdictDigest };
  const text = await query(database, selectBody(place)).then((chunks) =>
    joinChunks(chunks.splice(0)),
  );
  if (text === "") throw wasErased(row);
  return { ...viewWithout(row, base), ...JSON.parse(text) };
}

/** Changes with a verdict's decisions, which only grow, with its standing, and with the key behind its proof. */
export const runEtag = ({
  verdictDigest,
  decisions,
  proofKey,
  lostBaseline,
  standing,
  answered,
  state,
}: RunRow): string =>
  `${verdictDigest?.slice(0, 24) ?? state + answered}-${decisions.length}-${proofKey?.slice(0, 8)}-${lostBaseline}-${standing}`;
