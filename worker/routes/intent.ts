import { and, eq, gt } from "drizzle-orm";
import * as z from "zod/mini";
import { ValidationError } from "../../core/errors.ts";
import { baselineOf, crystallize } from "../../core/kinds/adaptation/baseline.ts";
import { checkIntentIndependence, type PastRun } from "../../core/kinds/adaptation/independence.ts";
import { baselineTopic } from "../../core/kinds/adaptation/topics.ts";
import type { Judgement } from "../../core/kinds/kind.ts";
import { checkerName } from "../../core/runs/judge.ts";
import {
  AdaptationPlan,
  type AdaptationResult,
  Baseline,
  Crystal,
  IntentReport,
} from "../../schemas/adaptation.ts";
import { Checker, type Standing } from "../../schemas/common.ts";
import { LIMITS } from "../../schemas/limits.ts";
import type { Project } from "../deployment.ts";
import { respondJson } from "../http/respond.ts";
import { defineRoute, type Route } from "../http/route.ts";
import { WORK } from "../memory.ts";
import { heapFor } from "../runs/cost.ts";
import { findRun, RunRecords } from "../runs/records.ts";
import { joinChunks, selectBody } from "../store/bodies.ts";
import { batch, orm, prepared } from "../store/database.ts";
import { selectLastDecision } from "../store/entries.ts";
import { runs } from "../store/schema.ts";

const RUNS_AT_ONCE = 100;
const BYTES_AT_ONCE = 4_000_000;

const selectAdaptations = prepared<{ project: string; after: number }>()(({ project, after }) =>
  orm
    .select({
      id: runs.id,
      checkerName: runs.checkerName,
      state: runs.state,
      commitment: runs.commitment,
      sealPosition: runs.sealPosition,
      bytesLeft: runs.bytesLeft,
    })
    .from(runs)
    .where(
      and(eq(runs.project, project), eq(runs.kind, "adaptation"), gt(runs.sealPosition, after)),
    )
    .orderBy(runs.sealPosition)
    .limit(RUNS_AT_ONCE),
);

async function* adaptationsOf({ name: project, database }: Project): AsyncGenerator<PastRun> {
  for (let after = -1; ; ) {
    const [found] = await batch(database, [selectAdaptations({ project, after })]);
    if (found.length === 0) return;
    let room = BYTES_AT_ONCE;
    const rows = found.filter(({ bytesLeft }, at) => {
      room -= LIMITS.runBytes - bytesLeft;
      return at === 0 || room > 0;
    });
    const openings = await batch(
      database,
      rows.map(({ id, commitment }) => selectBody({ project, run: id, digest: commitment })),
    );
    for (const [index, { id, checkerName: checker, state, sealPosition }] of rows.entries()) {
      // An open run's plan is shown to no one.
      const opening = state === "open" ? "" : joinChunks(openings[index] ?? []);
      const intent = opening ? AdaptationPlan.parse(JSON.parse(opening).plan) : null;
      yield { run: id, checker, intent };
      after = sealPosition;
    }
  }
}

async function judgedAdaptation(
  project: Project,
  run: string,
): Promise<Judgement<AdaptationResult> & { run: string; standing: Standing }> {
  const row = await findRun(project, run);
  const { kind, standing } = row;
  if (kind !== "adaptation") throw new ValidationError(`${run} is a ${kind} run, with no claims.`);
  const { outcome, reasons, result } = await WORK.spend(heapFor(row), async () =>
    (await RunRecords.load(project, run)).asJudged(),
  );
  return { run, standing, outcome, reasons, result: result as AdaptationResult };
}

export const intentRoutes: Route[] = [
  defineRoute({
    method: "GET",
    path: "/v1/projects/:project/baseline",
    access: "runner",
    query: z.object({ checker: Checker }),
    api: {
      id: "getBaseline",
      summary: "The baseline that a self-healing test's next plan must carry",
      response: z.object({ baseline: z.nullable(Baseline) }),
    },
    handle: async (request) => {
      const { project, query } = request;
      const topic = baselineTopic(checkerName(query.checker));
      const [[accepted]] = await batch(project.database, [
        selectLastDecision({ project: project.name, topic }),
      ]);
      const baseline = accepted ? baselineOf(await judgedAdaptation(project, accepted.run)) : null;
      return respondJson(request, { baseline });
    },
  }),
  defineRoute({
    method: "GET",
    path: "/v1/projects/:project/runs/:run/crystal",
    access: "reader",
    api: {
      id: "getCrystal",
      summary: "A passed self-healing test's steps, frozen, with its claims and their provenance",
      response: Crystal,
    },
    handle: async (request) =>
      respondJson(
        request,
        crystallize(await judgedAdaptation(request.project, request.param("run"))),
      ),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/projects/:project/intent",
    access: "reader",
    costly: true,
    heap: 64 * 2 ** 20,
    api: {
      id: "checkIntent",
      summary: "Claims in the project's history that rest on the implementation, unpromoted",
      response: IntentReport,
    },
    handle: async (request) =>
      respondJson(request, await checkIntentIndependence(adaptationsOf(request.project))),
  }),
];
