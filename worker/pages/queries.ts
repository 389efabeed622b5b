import * as z from "zod/mini";
import { fromBase64, fromUtf8, toBase64Url, utf8 } from "../../core/crypto/bytes.ts";
import { CatchproofError, ValidationError } from "../../core/errors.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { readReceipt } from "../../core/receipts/receipts.ts";
import { checkerName } from "../../core/runs/judge.ts";
import { quote } from "../../core/text/format.ts";
import type {
  CheckerList,
  CheckerQuery,
  CheckerStatus,
  LatestQuery,
  ListedRun,
  RunHistory,
  RunList,
  RunQuery,
} from "../../schemas/lists.ts";
import type { RouteRequest } from "../http/route.ts";
import { type CheckerState, checkerStates, defaultBranches, recordOf } from "../runs/checkers.ts";
import { standingIn } from "../runs/settle.ts";
import { isWaiting, runUrl } from "../runs/view.ts";
import { selectBaseline } from "../store/baselines.ts";
import { selectPrevious, selectTallies } from "../store/checkers.ts";
import { batch, query } from "../store/database.ts";
import { type ListedRow, ORDERS, selectRuns, selectSteps } from "../store/lists.ts";
import type { RunRow } from "../store/schema.ts";
import { checkerUrl } from "./links.ts";

// What pages and the API's lists both read. It comes from public columns alone, never from a plan.

const CURSORS = {
  newest: z.tuple([z.int()]),
  figure: z.tuple([z.string(), z.number(), z.int()]),
  checkers: z.tuple([z.string()]),
};

function readCursor<Shape extends z.ZodMiniType>(shape: Shape, cursor: string): z.output<Shape> {
  try {
    return shape.parse(JSON.parse(fromUtf8(fromBase64(cursor) ?? new Uint8Array()) ?? ""));
  } catch {
    throw new ValidationError(
      "query.cursor: this is not a cursor that this list gave.",
      "invalid_request",
    );
  }
}

function pageOf<Row>(
  rows: Row[],
  limit: number,
  placeOf: (row: Row) => unknown[],
): [Row[], string | null] {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return [rows.slice(0, limit), last ? toBase64Url(utf8(JSON.stringify(placeOf(last)))) : null];
}

function listedRun({ base, project }: RouteRequest, row: ListedRow): ListedRun {
  const { id, kind, checker, branch, sealedAt, answered, total, outcome } = row;
  return {
    run: id,
    kind,
    checker,
    url: runUrl(base, project.name, id),
    standing: standingIn(project, row),
    outcome,
    summary: row.summary === null ? null : JSON.parse(row.summary),
    waiting: isWaiting(row),
    answered,
    total,
    branch,
    codeSha: JSON.parse(row.job ?? "null")?.commit ?? JSON.parse(row.provenance).codeSha ?? null,
    sealedAt,
  };
}

/** Lists show a checker as `NAME@VERSION`, so people filter by that too. */
function splitVersion(filter: RunQuery): RunQuery {
  const { checker: given = "", version } = filter;
  const checker = checkerName(given);
  if (checker === given || version !== undefined) return filter;
  return { ...filter, checker, version: given.slice(checker.length + 1) };
}

export async function listRuns(request: RouteRequest, filter: RunQuery): Promise<RunList> {
  const { database, name } = request.project;
  const after = filter.cursor ? readCursor(CURSORS[filter.order], filter.cursor) : undefined;
  const [rows, next] = pageOf(
    await query(database, selectRuns(name, splitVersion(filter), after)),
    filter.limit,
    (row) => ORDERS[filter.order].map((column) => row[column]),
  );
  return { runs: rows.map((row) => listedRun(request, row)), next };
}

const statusOf = (request: RouteRequest, { latest, ...state }: CheckerState): CheckerStatus => ({
  ...state,
  url: checkerUrl(request.base, request.project.name, state.checker),
  latest: latest ? listedRun(request, latest) : null,
});

export async function listCheckers(
  request: RouteRequest,
  { cursor, limit }: CheckerQuery,
): Promise<CheckerList> {
  const [after] = cursor ? readCursor(CURSORS.checkers, cursor) : [""];
  const [rows, next] = pageOf(
    await checkerStates(request.project, { after, limit }),
    limit,
    (row) => [row.checker],
  );
  return { checkers: rows.map((row) => statusOf(request, row)), next };
}

export async function readChecker(
  request: RouteRequest,
  name: string,
  filter: LatestQuery,
): Promise<CheckerStatus> {
  const { project } = request;
  const [row] = await checkerStates(project, { name }, filter);
  if (row) return statusOf(request, row);
  const hint = name.lastIndexOf("@") > 0 ? " Give its name without the version." : "";
  throw new CatchproofError(
    "not_found",
    `The project ${project.name} has no checker ${quote(name)}.${hint}`,
  );
}

/** The baseline of a run's checker, for the kinds that have one. */
export async function readBaseline(
  { project }: RouteRequest,
  run: ListedRun | null,
): Promise<string | undefined> {
  const topic = run && KINDS[run.kind].decisions?.baselineTopic(checkerName(run.checker));
  if (!topic) return undefined;
  const [baseline] = await query(project.database, selectBaseline(project.name, topic));
  return baseline?.id;
}

export async function readHistory({ project }: RouteRequest, run: RunRow): Promise<RunHistory> {
  const topic = KINDS[run.kind].decisions?.baselineTopic(run.checkerName) ?? null;
  const [rows, tallies, [previous], [baseline]] = await batch(project.database, [
    selectSteps(run),
    selectTallies(project.name, { name: run.checkerName }),
    selectPrevious(run, defaultBranches(project)),
    selectBaseline(project.name, topic),
  ]);
  const steps = rows.map(async ({ position, action, keyId, label, envelope }) => ({
    index: position,
    action,
    key: keyId,
    keyLabel: label,
    provenance: (await readReceipt(JSON.parse(envelope))).provenance ?? null,
  }));
  return {
    steps: await Promise.all(steps),
    stepsLeftOut: (rows[0]?.total ?? 0) - rows.length,
    record: recordOf(tallies),
    previous: previous?.id ?? null,
    baseline: baseline
      ? { run: baseline.id, isNewer: baseline.sealPosition > run.sealPosition }
      : null,
  };
}
