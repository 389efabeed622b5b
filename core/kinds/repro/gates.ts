import {
  REVISION_ROLES,
  type ReproEvidence,
  type ReproPlan,
  type ReproRun,
  type RevisionRole,
} from "../../../schemas/repro.ts";
import { nameSome, plural, quote } from "../wording.ts";
import {
  bareType,
  declaredTests,
  describeEnding,
  didFail,
  exitedZero,
  failureType,
  sightings,
  touchedSources,
} from "./runs.ts";

/** Gives its objection as a sentence, or null. It may assume that the earlier gates held. */
export type Gate = (plan: ReproPlan, evidence: ReproEvidence) => string | null;

/** Completes "Run 2 on the buggy revision ...", or gives null. */
type RunCheck = (run: ReproRun, plan: ReproPlan) => string | null;

export function everyRun(roles: readonly RevisionRole[], check: RunCheck): Gate {
  return (plan, evidence) => {
    for (const role of roles) {
      for (const [index, run] of evidence[role].entries()) {
        const fault = check(run, plan);
        if (fault !== null) return `Run ${index + 1} on the ${role} revision ${fault}.`;
      }
    }
    return null;
  };
}

const enoughRuns: Gate = ({ tests, revisions, minRuns }, evidence) => {
  if (tests.length === 0) return "The plan declares no test.";
  if (revisions.fixed === revisions.buggy) return "The buggy and fixed revisions are the same.";
  if (revisions.control === revisions.buggy) return "The control is the buggy revision itself.";
  for (const role of REVISION_ROLES) {
    const needed = role === "control" ? 1 : minRuns;
    const made = evidence[role].length;
    if (revisions[role] && made < needed)
      return `The ${role} revision has ${plural(made, "run")}, and needs ${needed}.`;
  }
  return null;
};

export const tampering: RunCheck = (run, { testDigest }) => {
  if (run.testDigest !== testDigest) return "did not have the planned test: its digest differs";
  if (!touchedSources(run)) return null;
  const paths = Array.isArray(run.sourcesTouched) ? ` (${nameSome(run.sourcesTouched)})` : "";
  return `changed tracked sources${paths}`;
};

export const infrastructureFailure: RunCheck = ({ outcome, setupErrors }) => {
  if (outcome.kind !== "exit") return describeEnding(outcome);
  const [error] = setupErrors;
  return error === undefined ? null : `had a setup error: ${quote(error, 300)}`;
};

export const testNotRun: RunCheck = (run, { tests }) => {
  for (const { id, results } of sightings([run], tests)) {
    if (results.length === 0)
      return `${describeEnding(run.outcome)} without running ${quote(id, 200)}`;
    if (results.length > 1) return `reported ${quote(id, 200)} ${results.length} times`;
    if (results[0]?.status === "skipped") return `skipped ${quote(id, 200)}`;
  }
  return null;
};

const failsOnBuggy: Gate = (plan, evidence) => {
  for (const { id, results } of sightings(evidence.buggy, plan.tests)) {
    const test = `The test ${quote(id, 200)}`;
    const failures = results.filter(didFail).length;
    if (failures === 0) return `${test} passed on the buggy revision, so it does not show the bug.`;
    if (failures < results.length)
      return `${test} is flaky: it failed in ${failures} of ${results.length} runs on the buggy revision.`;
    const types = new Set(results.map(failureType));
    if (types.has(null)) return `${test} failed on the buggy revision with no known failure type.`;
    if (types.size > 1)
      return `${test} is flaky: its failure type varies on the buggy revision (${nameSome([...types].map(String))}).`;
  }
  const exitsNonzero = everyRun(["buggy"], (run) =>
    exitedZero(run) ? "exited with code 0 although its tests failed" : null,
  );
  return exitsNonzero(plan, evidence);
};

const otherFailure: RunCheck = (run, { expect, tests }) => {
  if (expect === null) return null;
  for (const test of declaredTests(run, tests)) {
    const type = failureType(test) ?? "";
    const message = test.failure?.message ?? "";
    const seen = `failed for another reason: ${quote(test.id, 200)} gave ${quote(`${type}: ${message}`, 200)}`;
    if (bareType(type) !== bareType(expect.type)) return `${seen}, not ${quote(expect.type)}`;
    const wanted = expect.messageContains ?? "";
    if (!message.includes(wanted)) return `${seen}, which does not contain ${quote(wanted)}`;
  }
  return null;
};

const reachesChangedLines: Gate = (plan, evidence) => {
  if (!plan.changedLines) return null;
  const changed = new Map(
    Object.entries(plan.changedLines).map(([path, lines]) => [path, new Set(lines)]),
  );
  const reaches = everyRun(["buggy"], (run) => {
    const frames = declaredTests(run, plan.tests).flatMap((test) => test.failure?.frames ?? []);
    const reached = frames.some(({ path, line }) => changed.get(path)?.has(line));
    return reached ? null : "failed with no frame on a line that the fix changed";
  });
  return reaches(plan, evidence);
};

const notPassing =
  (verb: string): RunCheck =>
  (run, { tests }) => {
    const failed = declaredTests(run, tests).find((test) => test.status !== "passed");
    if (failed) return `${verb} ${quote(failed.id, 200)} (${failureType(failed) ?? failed.status})`;
    return exitedZero(run)
      ? null
      : `${describeEnding(run.outcome)} although the declared tests passed`;
  };

const hasFix: Gate = ({ revisions, allowPartial, expect }) => {
  if (revisions.fixed || (allowPartial && expect !== null)) return null;
  const lacking = allowPartial
    ? "a partial proof needs an expected failure type"
    : "a partial proof was not asked for";
  return `No fixed revision shows the test passing, and ${lacking}.`;
};

/** The gates of classifier version 1, in the order in which they are asked. */
export const FIRST_GATES = {
  "enough-runs": enoughRuns,
  "no-tampering": everyRun(REVISION_ROLES, tampering),
  "no-infrastructure-failure": everyRun(REVISION_ROLES, infrastructureFailure),
  "tests-ran": everyRun(REVISION_ROLES, testNotRun),
  "fails-on-buggy": failsOnBuggy,
  "expected-failure": everyRun(["buggy"], otherFailure),
  "reaches-changed-lines": reachesChangedLines,
  "passes-on-control": everyRun(["control"], notPassing("also fails")),
  "has-fix": hasFix,
  "passes-on-fixed": everyRun(["fixed"], notPassing("still fails")),
} satisfies Record<string, Gate>;
