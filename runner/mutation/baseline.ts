import { stageInQuestion } from "../../core/kinds/mutation/definition.ts";
import { describeOutcome, exitedWith } from "../../core/kinds/process-outcome.ts";
import { nameSome } from "../../core/text/format.ts";
import type { CaseDefinition, CaseEvidence, Stage } from "../../schemas/mutation.ts";
import { readsReport, type StageRun, testRunOf, witnessesOf } from "./stages.ts";

type Findings = Pick<CaseEvidence, "baseline" | "infrastructureErrors">;

const LEFTOVER = "; or a mutant left something behind outside the copy";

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

/** What every run with no edit, in any copy, has shown of one set of commands. */
export class Baseline {
  /** The cases that share these commands. */
  readonly cases: CaseDefinition[] = [];
  #passes = 0;
  #fault: Findings | undefined;
  #passedIds: string[] | undefined;
  readonly #witnesses = new Set<string>();

  get holds(): boolean {
    return this.#fault === undefined;
  }

  /** Takes in a run that came before the edits. */
  add(runs: readonly StageRun[]): void {
    if (!this.#judge(runs, "in another run")) return;
    this.#passes++;
    for (const text of runs.flatMap(({ stage }) => stage.witnesses)) this.#witnesses.add(text);
    const executed = testRunOf(runs)?.stage.selection?.executedIds;
    const members = new Set(executed);
    this.#passedIds = this.#passedIds?.filter((id) => members.has(id)) ?? executed;
  }

  /** Takes in a run that came after them, which shows state that was left outside the copy. */
  addClosing(runs: readonly StageRun[]): void {
    if (!runs.some(wasCancelled)) this.#judge(runs, "after the edits were undone", LEFTOVER);
  }

  findingsFor(definition: CaseDefinition): Findings {
    if (this.#fault) return structuredClone(this.#fault);
    const passedIds = this.#passedIds;
    const witnesses = witnessesOf([definition]).filter((text) => this.#witnesses.has(text));
    return {
      baseline: {
        kind: "passed",
        ...(passedIds && { passedIds }),
        ...(witnesses.length > 0 && { witnesses }),
      },
      infrastructureErrors: [],
    };
  }

  #judge(runs: readonly StageRun[], when: string, hint = ""): boolean {
    const infrastructureErrors = runs.flatMap(({ stage }) => breakdown(stage) ?? []);
    const [fault] = runs.flatMap(({ stage }) => failure(stage) ?? []);
    if (runs.some(wasCancelled))
      this.#fault ??= { baseline: { kind: "unavailable" }, infrastructureErrors: [] };
    else if (infrastructureErrors.length > 0)
      this.#fault ??= { baseline: { kind: "unavailable" }, infrastructureErrors };
    else if (fault !== undefined) {
      const message =
        this.#passes > 0 ? `flaky: the tests passed at first, but ${when}, ${fault}${hint}` : fault;
      this.#fault ??= { baseline: { kind: "failed", message }, infrastructureErrors };
    }
    return this.holds;
  }
}

const wasCancelled = ({ stage }: StageRun): boolean => stage.outcome.kind === "cancelled";
