import { messageOf } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { classifyCase } from "../../core/kinds/mutation/classify-case.ts";
import { IdTable, lookUp, mapIdLists } from "../../core/kinds/mutation/id-lists.ts";
import { selectionOf } from "../../core/kinds/mutation/selection.ts";
import {
  type CaseDefinition,
  type CaseEvidence,
  MutationPlan,
  type MutationPlanInput,
  type RunFailure,
} from "../../schemas/mutation.ts";
import { type Snapshot, takeSnapshot } from "../process/snapshot.ts";
import { digestSources } from "../process/sources.ts";
import type { Workspace } from "../process/workspace.ts";
import { Baseline, baselineKey } from "./baseline.ts";
import { Job, type JobSettings, noEvidence, type Tester } from "./job.ts";
import { Neighbours } from "./neighbours.ts";
import { plannedTester } from "./planned-tester.ts";
import type { StageRun } from "./stages.ts";

export interface MutationRunOptions {
  /** The project's directory, to which the plan's paths are relative. It is only read. */
  root: string;
  /** Cases to run at once, each in its own copy. */
  jobs?: number | undefined;
  /** Ends the running commands; the evidence then records an interrupted run. */
  signal?: AbortSignal | undefined;
  /** Called once the project has been copied, before any command runs. */
  onStart?(): Promise<void>;
  /** Called after each run with no edit. */
  onBaseline?(
    definition: CaseDefinition,
    baseline: Pick<CaseEvidence, "baseline" | "infrastructureErrors">,
    runs: StageRun[],
  ): void;
  onCase?(definition: CaseDefinition, evidence: CaseEvidence, runs: StageRun[]): void;
}

export interface MutationRunEvidence {
  cases: { id: string; evidence: CaseEvidence }[];
  failures: RunFailure[];
}

export type TesterFactory = (workspace: Workspace, signal: AbortSignal | undefined) => Tester;

export type GatherOptions = MutationRunOptions & { testerFor?: TesterFactory | undefined };

const INTERRUPTED = "interrupted";

function baselinesOf(cases: readonly CaseDefinition[]): (definition: CaseDefinition) => Baseline {
  const byKey = new Map<string, Baseline>();
  for (const definition of cases) {
    const key = baselineKey(definition);
    if (!byKey.has(key)) byKey.set(key, new Baseline());
    byKey.get(key)?.cases.push(definition);
  }
  return (definition) => byKey.get(baselineKey(definition)) as Baseline;
}

/** A later run with no edit may have failed, or shown more, since the case was answered. */
function withLastWord(
  evidence: CaseEvidence,
  definition: CaseDefinition,
  known: Baseline,
): CaseEvidence {
  if (evidence.baseline.kind !== "passed") return evidence;
  const { baseline, infrastructureErrors } = known.findingsFor(definition);
  const { reachingIds } = evidence.baseline;
  return {
    ...evidence,
    baseline: { ...baseline, ...(reachingIds && { reachingIds }) },
    infrastructureErrors: [...evidence.infrastructureErrors, ...infrastructureErrors],
  };
}

/** Runs cases on copies of a snapshot, and answers every one of them whatever happens. */
async function runCases(
  snapshot: Snapshot,
  { cases, change, baselineRuns = 2, repeat = true }: MutationPlan,
  options: GatherOptions,
): Promise<MutationRunEvidence> {
  const { jobs = 1, signal, testerFor = plannedTester } = options;
  const baselineOf = baselinesOf(cases);
  const answers = new Map<string, CaseEvidence>();
  const failures: RunFailure[] = [];
  // Most cases run the same tests, and would each hold a copy of the list.
  const table = new IdTable();
  const shareLists = (evidence: CaseEvidence): CaseEvidence =>
    mapIdLists(evidence, (ids) => lookUp(table.refer(lookUp(ids)), table.lists));

  // The jobs start together, so they can share out the first baseline's runs.
  const starters = cases.slice(0, jobs).map(baselineOf);
  const settings: JobSettings = {
    repeat,
    progress: { survivorsLeft: change?.maxSurvivors ?? 0 },
    baselineRuns: (baseline) =>
      Math.ceil(baselineRuns / (starters.filter((one) => one === baseline).length || 1)),
    onBaseline(baseline, runs) {
      const definition = baseline.cases[0] as CaseDefinition;
      options.onBaseline?.(definition, baseline.findingsFor(definition), runs);
    },
  };

  const testers: Tester[] = [];
  const neighbours = new Neighbours<CaseDefinition>();
  const idle: Job[] = [];
  const work = async (queue: Iterable<CaseDefinition>): Promise<void> => {
    let job = idle.pop();
    try {
      for (const definition of queue) {
        if (signal?.aborted) return;
        if (!job) {
          const workspace = await snapshot.checkout();
          testers.push(testerFor(workspace, signal));
          job = new Job(workspace, testers.at(-1) as Tester, settings);
        }
        const started = performance.now();
        const [evidence, runs] = await job.run(definition, baselineOf(definition));
        const ruling = jobs > 1 ? classifyCase(definition, evidence) : undefined;
        if (ruling?.verdict === "caught" && ruling.semantic)
          neighbours.add(definition, started, runs);
        if (signal?.aborted) evidence.stopped = INTERRUPTED;
        options.onCase?.(definition, evidence, runs);
        answers.set(definition.id, shareLists(evidence));
        if (evidence.cleanupErrors.length > 0) job = undefined;
      }
      if (!signal?.aborted) await job?.close();
      if (job) idle.push(job);
    } catch (error) {
      if (signal?.aborted) return;
      const { syscall, code } = error as NodeJS.ErrnoException;
      failures.push({
        kind: "infrastructure",
        message: syscall ? `The runner broke down: ${code}` : messageOf(error),
        affected: [],
      });
    }
  };
  const shared = cases.values();
  await Promise.all(starters.map(() => work(shared)));
  // With no other copy at work, and only for as long as the run can pass.
  function* suspects(): Generator<CaseDefinition> {
    for (const one of [...neighbours.suspects]) if (settings.progress.survivorsLeft >= 0) yield one;
  }
  if (neighbours.suspects.size > 0 && settings.progress.survivorsLeft >= 0) await work(suspects());
  for (const tester of testers) tester.stop?.();

  if (signal?.aborted) failures.push({ kind: "interrupted", message: "", affected: [] });
  const unrun = {
    ...noEvidence(),
    stopped: signal?.aborted ? INTERRUPTED : "the runner broke down",
  };
  const answered = cases.map((definition) => ({
    id: definition.id,
    evidence: withLastWord(answers.get(definition.id) ?? unrun, definition, baselineOf(definition)),
  }));
  return { cases: answered, failures };
}

/** Runs a plan that has been checked, or a share of one. */
export async function gatherEvidence(
  plan: MutationPlan,
  options: GatherOptions,
): Promise<MutationRunEvidence> {
  const { root, signal } = options;
  const sources = await digestSources(root);
  const snapshot = await takeSnapshot({
    root,
    carry: plan.carry,
    caches: plan.caches,
    linkPackages: plan.change !== undefined,
    signal,
  });
  try {
    signal?.throwIfAborted();
    await options.onStart?.();
    const run = await runCases(snapshot, plan, options);
    for (const { evidence } of run.cases) evidence.sources = sources;
    return run;
  } finally {
    snapshot.dispose();
  }
}

/**
 * Runs a whole plan on disposable copies of a project, and gives the evidence to classify or submit.
 *
 * @example
 * ```js
 * import { classifyCase } from "catchproof";
 * import { readMutationPlan, runMutationPlan } from "catchproof/node";
 *
 * const root = "docs/examples/mutation";
 * const plan = await readMutationPlan(`${root}/plan.json`);
 * const { cases } = await runMutationPlan(plan, { root, jobs: 2 });
 * console.log(classifyCase(plan.cases[0], cases[0].evidence).verdict);
 * ```
 */
export async function runMutationPlan(
  given: MutationPlanInput,
  options: MutationRunOptions,
): Promise<MutationRunEvidence> {
  const plan = validate(MutationPlan, given, "plan");
  selectionOf(plan);
  return gatherEvidence(plan, options);
}
