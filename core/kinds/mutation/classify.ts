import type { Outcome } from "../../../schemas/common.ts";
import type {
  CaseDefinition,
  CaseEvidence,
  Expectation,
  MutationEvidence,
  MutationPlan,
} from "../../../schemas/mutation.ts";
import type { MutationResult, ReportedCase } from "../../../schemas/mutation-result.ts";
import type { Judgement } from "../kind.ts";
import { describeOutcome } from "../process-outcome.ts";
import { quote } from "../wording.ts";
import { ruleOnCase } from "./classify-case.ts";
import { stageInQuestion, traitsOf } from "./definition.ts";
import { IdTable, lookUp, mapIdLists } from "./id-lists.ts";
import { IdSets } from "./id-sets.ts";
import { reasonsFor } from "./reasons.ts";
import { indexAnswers, selectionOf } from "./selection.ts";
import { summarizeRun, unanswered } from "./summarize-run.ts";

const OUTCOMES: Record<MutationResult["status"], Outcome> = {
  passed: "passed",
  failed: "failed",
  interrupted: "inconclusive",
  untrustworthy: "inconclusive",
};

function describeExpectation(expect: Expectation): string {
  switch (expect.kind) {
    case "control":
      return "test exited with code 0";
    case "named-tests":
      return `test exited with code ${expect.exitCode}${expect.replayRequired ? ", replayed" : ""}`;
    case "crash":
      return `test was ended by signal ${expect.signal}, printing ${quote(expect.probe)}`;
    default:
      return `${stageInQuestion(expect)} exited with code ${expect.exitCode}, printing ${quote(expect.outputContains)}`;
  }
}

function compare(
  { description, expect }: CaseDefinition,
  evidence: CaseEvidence | null,
  table: IdTable,
): Omit<ReportedCase, keyof ReturnType<typeof ruleOnCase>> {
  const named = (name: string) => evidence?.stages.filter(({ stage }) => stage === name) ?? [];
  const asked = named(stageInQuestion(expect));
  const candidates = asked.length > 0 ? asked : named("build");
  // Of a repeated stage, neither is "the" observation.
  const stage = candidates.length === 1 ? candidates[0] : undefined;
  return {
    description,
    expected: describeExpectation(expect),
    expectedFailures: expect.kind === "named-tests" ? table.refer(expect.failures) : null,
    observed: stage ? `${stage.stage} ${describeOutcome(stage.outcome)}` : null,
    observedFailures: stage?.selection ? table.refer(stage.selection.failedIds) : null,
  };
}

export function classifyMutation(
  plan: MutationPlan,
  run: MutationEvidence,
): Judgement<MutationResult> {
  const selectedIds = selectionOf(plan);
  const answers = indexAnswers(run.cases, new Set(selectedIds));
  const sets = new IdSets(run.idLists);
  const table = new IdTable();
  const cases: ReportedCase[] = [];
  // Evidence is spelt out for one case at a time, and only its baseline is kept.
  const results = plan.cases.map((definition) => {
    const answer = answers.get(definition.id);
    const evidence = answer ? mapIdLists(answer.evidence, (ids) => lookUp(ids, run.idLists)) : null;
    const { evidence: _, ...missing } = unanswered(definition.id);
    const ruling = evidence
      ? ruleOnCase(definition, evidence, sets)
      : { ...missing, ...traitsOf(definition) };
    cases.push({ ...ruling, ...compare(definition, evidence, table) });
    return { ...ruling, evidence: evidence && { baseline: evidence.baseline } };
  });
  const { status, semanticScore, failures } = summarizeRun(selectedIds, results, run.failures);
  const result = {
    selectedIds,
    status,
    semanticScore,
    failures,
    cases,
    leftOut: plan.leftOut,
    idLists: table.lists,
  };
  return { outcome: OUTCOMES[status], reasons: reasonsFor(result), result };
}
