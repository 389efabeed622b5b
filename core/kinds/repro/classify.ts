import {
  type GridCell,
  REVISION_ROLES,
  type ReproEvidence,
  type ReproPlan,
  type ReproResult,
  type ReproRun,
} from "../../../schemas/repro.ts";
import type { Judgement } from "../kind.ts";
import { measurementsOf } from "./derive.ts";
import { infrastructureFailure, tampering, testNotRun } from "./gates.ts";
import { judgeBy, type Rules, VERSION_1, VERSION_2 } from "./judge.ts";
import { showsNewName } from "./new-name.ts";
import {
  bareType,
  declaredTests,
  describeEnding,
  didFail,
  exitedZero,
  failureType,
} from "./runs.ts";
import { evidenceStrength, strengthOfNewName } from "./strength.ts";
import { testChanges, withoutOldFailures } from "./suite.ts";

/** One run in a word or two. The verdict's reason gives the particulars. */
export function cellOf(run: ReproRun, plan: ReproPlan): GridCell {
  const tests = declaredTests(run, plan.tests);
  const unsound = (detail: string): GridCell => ({ state: "unsound", detail });
  if (tampering(run, plan)) return unsound("changed files");
  if (run.outcome.kind === "launch-failed") return unsound("could not start");
  if (run.outcome.kind !== "exit") return unsound(describeEnding(run.outcome));
  if (infrastructureFailure(run, plan)) return unsound("setup error");
  if (tests.some((test) => test.status === "skipped")) return unsound("skipped");
  if (tests.length === 0) return unsound("not run");
  if (testNotRun(run, plan)) return unsound("missing or repeated");

  const failed = tests.filter(didFail);
  const mixed = (detail: string): GridCell => ({ state: "mixed", detail });
  if (failed.length === 0) {
    if (exitedZero(run)) return { state: "passed", detail: "passed" };
    return mixed(`passed, but exited ${run.outcome.code}`);
  }
  if (failed.length < tests.length) return mixed(`${failed.length} of ${tests.length} failed`);
  if (exitedZero(run)) return mixed("failed, but exited 0");
  const types = new Set(failed.map((test) => bareType(failureType(test) ?? "unknown type")));
  return { state: "failed", detail: `failed: ${[...types].slice(0, 3).join(", ")}` };
}

function classifyBy(
  rules: Rules,
  plan: ReproPlan,
  evidence: ReproEvidence,
): Judgement<ReproResult> {
  const flip = judgeBy(rules, plan, evidence);
  const { changedLines, changedFiles: _, ...claim } = plan;
  const grid = REVISION_ROLES.map((role) => ({
    role,
    revision: plan.revisions[role] ?? null,
    runs: evidence[role].map((run) => cellOf(run, plan)),
  }));
  return {
    outcome: flip.verdict === "VERIFIED" ? "passed" : "inconclusive",
    reasons: [flip.reason],
    result: {
      ...flip,
      claim: { ...claim, needsChangedLine: Boolean(changedLines) },
      grid: grid.filter(({ revision, runs }) => revision !== null || runs.length > 0),
      strength: evidenceStrength(measurementsOf(plan, evidence)),
      mutants: evidence.measurements?.mutants ?? [],
    },
  };
}

export const classifyReproV1 = (plan: ReproPlan, evidence: ReproEvidence): Judgement<ReproResult> =>
  classifyBy(VERSION_1, plan, evidence);

export function classifyRepro(plan: ReproPlan, given: ReproEvidence): Judgement<ReproResult> {
  const evidence = withoutOldFailures(given);
  const judgement = classifyBy(VERSION_2, plan, evidence);
  const failures = evidence.buggy.flatMap((run) => declaredTests(run, plan.tests));
  if (failures.some((test) => showsNewName(test, plan)))
    judgement.result.strength = strengthOfNewName(measurementsOf(plan, evidence));
  if (evidence.suite) judgement.result.tests = testChanges(evidence.suite);
  return judgement;
}
