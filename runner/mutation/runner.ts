import { messageOf } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { definitionFault } from "../../core/kinds/mutation/definition.ts";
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
import type { Workspace } from "../process/workspace.ts";
import { type Baseline, baselineKey, judgeBaseline } from "./baseline.ts";
import { applyEdits, messageIn } from "./edits.ts";
import { runStages, type StageRun } from "./stages.ts";

export interface RunOptions {
  /** Cases to run at once, each in its own copy. */
  jobs?: number | undefined;
  /** Ends the running commands; the evidence then records an interrupted run. */
  signal?: AbortSignal | undefined;
  onBaseline?(definition: CaseDefinition, baseline: Baseline, runs: StageRun[]): void;
  onCase?(definition: CaseDefinition, evidence: CaseEvidence, runs: StageRun[]): void;
}

export interface RunEvidence {
  cases: { id: string; evidence: CaseEvidence }[];
  failures: RunFailure[];
}

const INTERRUPTED = "interrupted";

const noEvidence = (): CaseEvidence => ({
  baseline: { kind: "unavailable" },
  mutation: { kind: "unchanged" },
  stages: [],
  infrastructureErrors: [],
  cleanupErrors: [],
  stopped: null,
});

class Runner {
  readonly #baselines = new Map<string, Promise<Baseline>>();
  readonly #baselineRuns: number;
  readonly #options: RunOptions;

  constructor(baselineRuns: number, options: RunOptions) {
    this.#baselineRuns = baselineRuns;
    this.#options = options;
  }

  async #measureBaseline(workspace: Workspace, definition: CaseDefinition): Promise<Baseline> {
    const unreplayed = { ...definition, replay: undefined };
    for (let round = 1; ; round++) {
      const runs = await runStages(workspace, unreplayed, this.#options.signal);
      workspace.restore();
      const judged = judgeBaseline(runs, round);
      if (judged.baseline.kind === "passed" && round < this.#baselineRuns) continue;
      this.#options.onBaseline?.(definition, judged, runs);
      return judged;
    }
  }

  #baseline(workspace: Workspace, definition: CaseDefinition): Promise<Baseline> {
    const key = baselineKey(definition);
    const baseline = this.#baselines.get(key) ?? this.#measureBaseline(workspace, definition);
    this.#baselines.set(key, baseline);
    return baseline;
  }

  /** Fills in `evidence` as it goes, so that an error leaves what was learnt before it. */
  async #attempt(
    workspace: Workspace,
    definition: CaseDefinition,
    evidence: CaseEvidence,
  ): Promise<StageRun[]> {
    Object.assign(evidence, structuredClone(await this.#baseline(workspace, definition)));
    if (evidence.baseline.kind !== "passed") return [];
    const { mutation, isUndone } = applyEdits(workspace, definition.edits);
    evidence.mutation = mutation;
    if (definition.edits.length > 0 && mutation.kind !== "changed") return [];
    const runs = await runStages(workspace, definition, this.#options.signal);
    evidence.stages = runs.map(({ stage }) => stage);
    if (isUndone()) evidence.mutation = { kind: "unchanged", message: "a command undid it" };
    return runs;
  }

  async run(workspace: Workspace, definition: CaseDefinition): Promise<CaseEvidence> {
    const evidence = noEvidence();
    let runs: StageRun[] = [];
    try {
      if (!definitionFault(definition)) runs = await this.#attempt(workspace, definition, evidence);
    } catch (error) {
      evidence.infrastructureErrors.push(messageIn(workspace, error));
    }
    try {
      workspace.restore();
    } catch (error) {
      evidence.cleanupErrors.push(messageIn(workspace, error));
    }
    if (this.#options.signal?.aborted) evidence.stopped = INTERRUPTED;
    this.#options.onCase?.(definition, evidence, runs);
    return evidence;
  }
}

/** Runs cases on copies of a snapshot, and answers every one of them whatever happens. */
export async function runCases(
  snapshot: Snapshot,
  { cases, baselineRuns = 1 }: Pick<MutationPlan, "cases" | "baselineRuns">,
  options: RunOptions = {},
): Promise<RunEvidence> {
  const { jobs = 1, signal } = options;
  const runner = new Runner(baselineRuns, options);
  const answers = new Map<string, CaseEvidence>();
  const failures: RunFailure[] = [];
  // Most cases run the same tests, and would each hold a copy of the list.
  const table = new IdTable();
  const shareLists = (evidence: CaseEvidence): CaseEvidence =>
    mapIdLists(evidence, (ids) => lookUp(table.refer(lookUp(ids)), table.lists));

  const queue = cases.values();
  const work = async (): Promise<void> => {
    let workspace: Workspace | undefined;
    try {
      for (const definition of queue) {
        if (signal?.aborted) return;
        workspace ??= await snapshot.checkout();
        const evidence = await runner.run(workspace, definition);
        answers.set(definition.id, shareLists(evidence));
        if (evidence.cleanupErrors.length > 0) workspace = undefined;
      }
    } catch (error) {
      if (signal?.aborted) return;
      const message = (error as NodeJS.ErrnoException).code ?? messageOf(error);
      failures.push({
        kind: "infrastructure",
        message: `The runner broke down: ${message}`,
        affected: [],
      });
    }
  };
  await Promise.all(Array.from({ length: Math.min(jobs, cases.length) }, work));

  if (signal?.aborted) failures.push({ kind: "interrupted", message: "", affected: [] });
  const unrun = {
    ...noEvidence(),
    stopped: signal?.aborted ? INTERRUPTED : "the runner broke down",
  };
  return { cases: cases.map(({ id }) => ({ id, evidence: answers.get(id) ?? unrun })), failures };
}

/** Runs a whole plan on disposable copies of the project at `root`, and gives its evidence. */
export async function runMutationPlan(
  given: MutationPlanInput,
  options: RunOptions & { root: string },
): Promise<RunEvidence> {
  const plan = validate(MutationPlan, given, "plan");
  selectionOf(plan);
  const snapshot = await takeSnapshot({
    root: options.root,
    carry: plan.carry,
    signal: options.signal,
  });
  try {
    return await runCases(snapshot, plan, options);
  } finally {
    snapshot.dispose();
  }
}
