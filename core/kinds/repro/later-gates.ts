import type { ReproRun } from "../../../schemas/repro.ts";
import { nameSome, quote } from "../wording.ts";
import { everyRun, type Gate, infrastructureFailure, testNotRun } from "./gates.ts";
import { showsNewName, statesNewName } from "./new-name.ts";
import { declaredTests, didFail, failureType } from "./runs.ts";
import { isOldFailure } from "./suite.ts";

// The gates that classifier version 2 adds.

export const codeChanged: Gate = ({ revisions, changedCode, changedFiles, testFiles = [] }) => {
  const code = changedCode ?? changedFiles?.filter((path) => !testFiles.includes(path));
  return revisions.fixed && code?.length === 0
    ? "The revisions differ only in tests, expected values, documents or comments, so nothing was fixed."
    : null;
};

export const noNewName: Gate = (plan, { buggy, fixed }) => {
  // What is missing from the fixed revision too is not new.
  const works = (run: ReproRun): boolean =>
    run.setupErrors.length === 0 && !run.tests.some((test) => showsNewName(test, plan));
  if (!fixed.every(works)) return null;
  const unloaded = buggy.find((run) => run.didNotLoad);
  if (unloaded && fixed.length > 0)
    return `The tests load only with the fix, so they show nothing of the old behaviour: ${quote(unloaded.setupErrors[0] ?? "", 300)}.`;
  if (statesNewName(plan)) return null;
  const failures = buggy.flatMap((run) => declaredTests(run, plan.tests));
  const test = failures.find((one) => showsNewName(one, plan));
  if (!test) return null;
  const failure = quote(`${failureType(test)}: ${test.failure?.message}`, 200);
  const cause =
    test.failure?.followsChange && test.failure.newName === undefined
      ? "its set-up was fitted to the change, while it expects what it did before"
      : "a name is missing there";
  return `The test ${quote(test.id, 200)} fails on the buggy revision only because ${cause}: ${failure}.`;
};

export const hasMessage: Gate = (plan, evidence) => {
  const wanted = plan.message;
  if (!wanted)
    return plan.exitCodeOnly && !plan.expect?.messageContains
      ? "An exit code does not say why the command failed, and the plan states no message."
      : null;
  const says = everyRun(["buggy"], (run) =>
    declaredTests(run, plan.tests).every((test) => test.failure?.message.includes(wanted))
      ? null
      : `failed without saying ${quote(wanted)}`,
  );
  return says(plan, evidence);
};

export const breaksNoTest: Gate = ({ tests }, { suite = [], fixed }) => {
  // A declared test may pass alone and fail among the others. If it fails alone, gate 10 says more.
  const passesAlone = (id: string): boolean =>
    fixed.every((run) => declaredTests(run, [id]).every(({ status }) => status === "passed"));
  const others = suite.filter((test) =>
    tests.includes(test.id) ? passesAlone(test.id) : !isOldFailure(test),
  );
  const failing = others.filter(({ after }) => after === "failed").map(({ id }) => id);
  if (failing.length > 0) return `The fixed revision fails ${nameSome(failing, 3)}.`;
  const skipped = others.filter(({ base, after }) => base === "passed" && after === "skipped");
  if (skipped.length === 0) return null;
  return `The fixed revision skips ${nameSome(
    skipped.map(({ id }) => id),
    3,
  )}, which passed before.`;
};

export const ignoresComments: Gate = (plan, { commented, trapped }) => {
  for (const role of ["buggy", "fixed"] as const) {
    const run = commented?.[role];
    if (!run) continue;
    const where = `With the other revision's lines added as comments, the ${role} revision`;
    const fault = infrastructureFailure(run, plan) ?? testNotRun(run, plan);
    if (fault !== null) return `${where} ${fault}.`;
    const swayed = declaredTests(run, plan.tests).find(
      (test) => didFail(test) !== (role === "buggy"),
    );
    if (swayed)
      return `${where} ${didFail(swayed) ? "fails" : "passes"} ${quote(swayed.id, 200)}. The test reads the source as text, or is flaky.`;
  }
  const unmoved =
    trapped && declaredTests(trapped, plan.tests).filter(({ status }) => status === "passed");
  return unmoved?.length === plan.tests.length
    ? `The fixed revision passes ${nameSome(plan.tests, 3)} even when the changed code only throws, so the source seems to be read and not run.`
    : null;
};
