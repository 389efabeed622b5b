import type { ReproEvidence, ReproRun, SuiteTest, TestChange } from "../../../schemas/repro.ts";

/** It failed before the change too, and the change did not touch it. */
export const isOldFailure = ({ base, after, edited }: SuiteTest): boolean =>
  base === "failed" && after === "failed" && !edited;

function changeOf(test: SuiteTest): TestChange["change"] {
  const { base, after, edited } = test;
  if (base === "missing") return "added";
  if (after === "missing") return "removed";
  if (after === "skipped" && base !== "skipped") return "skipped";
  if (after === "failed" && base === "passed") return "broken";
  if (isOldFailure(test)) return "still-failing";
  return base === "failed" && !edited ? "repaired" : "changed";
}

const ORDER = ["broken", "skipped", "removed", "added", "changed", "repaired", "still-failing"];

/** What the change did to each test, losses first. */
export function testChanges(suite: readonly SuiteTest[]): TestChange[] {
  const changes = suite.map((test) => {
    const change = changeOf(test);
    // Only a test that the change wrote is shown in its new form on the old code.
    const before = change === "added" || change === "changed" ? test.before : test.base;
    return { id: test.id, change, before, after: test.after };
  });
  const rank = ({ change, before }: TestChange): number =>
    2 * ORDER.indexOf(change) + (before === "failed" ? 0 : 1);
  return changes.sort((a, b) => rank(a) - rank(b));
}

/** Counts a run as a pass if its only failures are those that the change has nothing to do with. */
export function withoutOldFailures(evidence: ReproEvidence): ReproEvidence {
  const old = new Set(evidence.suite?.filter(isOldFailure).map(({ id }) => id));
  const excuse = (run: ReproRun): ReproRun => {
    const { outcome, otherFailures = [] } = run;
    const excused = otherFailures.length > 0 && otherFailures.every((id) => old.has(id));
    return outcome.kind === "exit" && excused ? { ...run, outcome: { ...outcome, code: 0 } } : run;
  };
  return { ...evidence, fixed: evidence.fixed.map(excuse), control: evidence.control.map(excuse) };
}
