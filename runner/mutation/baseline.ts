import { stageInQuestion } from "../../core/kinds/mutation/definition.ts";
import { describeOutcome, exitedWith } from "../../core/kinds/process-outcome.ts";
import { nameSome } from "../../core/text/format.ts";
import type { CaseDefinition, CaseEvidence, Stage } from "../../schemas/mutation.ts";
import { readsReport, type StageRun } from "./stages.ts";

export type Baseline = Pick<CaseEvidence, "baseline" | "infrastructureErrors">;

/** Cases with the same key run the same commands, and so share a baseline. */
export function baselineKey(definition: CaseDefinition): string {
  const { id, description, edits, expect, replay, ...settings } = definition;
  return JSON.stringify([settings, stageInQuestion(expect), readsReport(definition)]);
}

/** The harness broke, which says nothing about the tests. */
function breakdown({ stage, outcome, truncated }: Stage): string | null {
  const succeeded = exitedWith(outcome, 0);
  const supporting = stage === "setup" || stage === "teardown";
  if (outcome.kind === "launch-failed" || (supporting && !succeeded)) {
    return `In the baseline, the ${stage} command ${describeOutcome(outcome)}`;
  }
  return succeeded && truncated
    ? "In the baseline, the test report was missing or unfinished"
    : null;
}

function failure({ stage, outcome, selection }: Stage): string | null {
  const failed = [...(selection?.failedIds ?? []), ...(selection?.timedOutIds ?? [])];
  if (failed.length > 0) return `${nameSome(failed, 3).replaceAll('"', "'")} failed with no edit`;
  if (selection?.setupErrors[0]) return `with no edit, ${selection.setupErrors[0]}`;
  if (exitedWith(outcome, 0)) return null;
  return `with no edit, the ${stage} command ${describeOutcome(outcome)}`;
}

/** Judges one run of the commands with no edit; `round` counts from 1. */
export function judgeBaseline(runs: readonly StageRun[], round: number): Baseline {
  const stages = runs.map(({ stage }) => stage);
  if (stages.some(({ outcome }) => outcome.kind === "cancelled")) {
    return { baseline: { kind: "unavailable" }, infrastructureErrors: [] };
  }
  const infrastructureErrors = stages.flatMap((stage) => breakdown(stage) ?? []);
  if (infrastructureErrors.length > 0)
    return { baseline: { kind: "unavailable" }, infrastructureErrors };
  const [fault] = stages.flatMap((stage) => failure(stage) ?? []);
  if (fault === undefined) return { baseline: { kind: "passed" }, infrastructureErrors };
  const message = round > 1 ? `flaky: run 1 passed, but in run ${round} ${fault}` : fault;
  return { baseline: { kind: "failed", message }, infrastructureErrors };
}
