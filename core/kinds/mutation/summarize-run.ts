import * as z from "zod/mini";
import { type CaseEvidence, RunFailure, type RunFailureInput } from "../../../schemas/mutation.ts";
import type { CaseRuling, MutationResult } from "../../../schemas/mutation-result.ts";
import { validate } from "../../json/validate.ts";
import type { CaseResult } from "./classify-case.ts";
import { affectedBy, checkAffected, checkSelection, indexAnswers } from "./selection.ts";

type Ruled = CaseRuling & { evidence: Pick<CaseEvidence, "baseline"> | null };

export interface RunSummary<Result = CaseResult>
  extends Pick<MutationResult, "status" | "semanticScore" | "failures"> {
  selectedIds: string[];
  cases: (Result | CaseResult)[];
}

export const unanswered = (id: string): CaseResult => ({
  id,
  verdict: "not-run",
  detection: null,
  semantic: false,
  control: false,
  gate: null,
  reason: "No result was reported.",
  evidence: null,
});

const controlFailures = (cases: readonly Ruled[]): RunFailure[] =>
  cases
    .filter(({ control, verdict }) => control && verdict !== "caught")
    .map(({ id, reason }) => ({ kind: "control", message: reason, affected: [id] }));

function baselineFailures(cases: readonly Ruled[]): RunFailure[] {
  const byMessage = new Map<string, string[]>();
  for (const { id, evidence } of cases) {
    if (evidence?.baseline?.kind !== "failed") continue;
    const message = evidence.baseline.message ?? "";
    if (!byMessage.get(message)?.push(id)) byMessage.set(message, [id]);
  }
  return [...byMessage].map(([message, affected]) => ({ kind: "baseline", message, affected }));
}

function withoutRepeats(failures: readonly RunFailure[]): RunFailure[] {
  const keyOf = (failure: RunFailure): string =>
    JSON.stringify([failure.kind, failure.message, affectedBy(failure).toSorted()]);
  return [...new Map(failures.map((failure) => [keyOf(failure), failure])).values()];
}

function statusOf(cases: readonly Ruled[], failures: readonly RunFailure[]): RunSummary["status"] {
  if (cases.some(({ verdict }) => verdict === "infrastructure-error")) return "untrustworthy";
  if (failures.some(({ kind }) => kind === "infrastructure")) return "untrustworthy";
  if (failures.some(({ kind }) => kind === "interrupted")) return "interrupted";
  if (failures.length > 0) return "failed";
  if (cases.some(({ verdict }) => verdict !== "caught")) return "failed";
  return "passed";
}

function scoreOf(
  cases: readonly Ruled[],
  failures: readonly RunFailure[],
): RunSummary["semanticScore"] {
  const decided = cases.filter(({ verdict }) => verdict === "caught" || verdict === "survived");
  const scored = decided.filter(({ semantic }) => semantic);
  if (scored.length === 0) return null;
  return {
    caught: scored.filter(({ verdict }) => verdict === "caught").length,
    total: scored.length,
    complete: failures.length === 0 && decided.length === cases.length,
  };
}

/**
 * Joins the results of `classifyCase` into a run's status. Throws ValidationError for an empty or
 * repeating selection, a repeated or unselected result, or a failure that names an unselected id.
 *
 * @example
 * ```js
 * import { summarizeRun } from "catchproof";
 *
 * // A case with no result did not run, so the run cannot pass.
 * console.log(summarizeRun(["boundary"], []).status); // failed
 * ```
 */
export function summarizeRun<Result extends Ruled = CaseResult>(
  selectedIds: readonly string[],
  results: readonly Result[],
  failures: readonly RunFailureInput[] = [],
): RunSummary<Result> {
  const selected = checkSelection(selectedIds);
  const byId = indexAnswers(results, selected);
  const supplied = validate(z.array(RunFailure), failures, "failures");
  checkAffected(supplied, selected);
  const cases = selectedIds.map((id) => byId.get(id) ?? unanswered(id));
  const all = withoutRepeats([...supplied, ...controlFailures(cases), ...baselineFailures(cases)]);
  return {
    selectedIds: [...selectedIds],
    cases,
    failures: all,
    status: statusOf(cases, all),
    semanticScore: scoreOf(cases, all),
  };
}
