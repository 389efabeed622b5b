import type { Outcome } from "../../../schemas/common.ts";
import type {
  CaseDefinition,
  CaseEvidence,
  Difference,
  Expectation,
  MutationEvidence,
  MutationPlan,
} from "../../../schemas/mutation.ts";
import type { MutationResult, ReportedCase } from "../../../schemas/mutation-result.ts";
import type { Judgement } from "../kind.ts";
import { describeOutcome } from "../process-outcome.ts";
import { quote } from "../wording.ts";
import { judgeChange } from "./change.ts";
import { ruleOnCase } from "./classify-case.ts";
import { stageInQuestion, traitsOf } from "./definition.ts";
import { mixedSources } from "./doubts.ts";
import { IdTable, lookUp, mapIdLists } from "./id-lists.ts";
import { IdSets } from "./id-sets.ts";
import { locate } from "./locate.ts";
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
    case "any-test":
      return "any test fails";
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

/** Version 1. Gates that read members which its schemas did not have never decide anything for it. */
export function classifyMutationV1(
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

const NO_CASES: MutationResult = {
  selectedIds: [],
  status: "passed",
  semanticScore: null,
  failures: [],
  cases: [],
  leftOut: 0,
  idLists: [],
};

/** Version 2: says where each mutant is, compares sources, and judges generated mutants. */
export function classifyMutation(
  plan: MutationPlan,
  run: MutationEvidence,
): Judgement<MutationResult> {
  const { change } = plan;
  if (change && plan.cases.length + plan.leftOut + run.cases.length + run.failures.length === 0) {
    const reasons = ["The change has no line that a test could be asked to check."];
    return { outcome: "measured", reasons, result: { ...NO_CASES, change } };
  }
  const differences = new Map<string, Difference[] | undefined>();
  const sources = new Set([plan.sources]);
  for (const { id, evidence } of run.cases) {
    differences.set(id, evidence.mutation.differences);
    sources.add(evidence.sources);
  }
  const failures = [...mixedSources(sources), ...run.failures];
  const judged = classifyMutationV1(plan, { ...run, failures });
  plan.cases.forEach((definition, at) => {
    const reported = judged.result.cases[at] as ReportedCase;
    Object.assign(reported, locate(definition, reported, differences.get(definition.id)));
  });
  return change ? judgeChange({ ...judged.result, change }, change) : judged;
}
