import {
  type FailureSignature,
  type Frame,
  REVISION_ROLES,
  type ReproEvidence,
  type ReproPlan,
  type ReproRun,
  type ReproTest,
  type StrengthMeasurements,
} from "../../../schemas/repro.ts";
import { bareType, declaredTests, didFail, exitedZero, failureType, sightings } from "./runs.ts";
import { scoreSignature } from "./strength.ts";

// The measurements that follow from the runs. Of several tests, the weakest counts.

const ASSERTION_TYPE =
  /assert|^(Array)?ComparisonFailure$|^Expectation|^Failed$|^MultipleFailures/i;
/** Jest and Playwright report their assertions as plain errors. */
const ASSERTION_MESSAGE = /^expect[(.]/;
const DETAIL_LENGTH = 500;

export const isAssertion = (test: ReproTest): boolean =>
  ASSERTION_TYPE.test(bareType(failureType(test) ?? "")) ||
  ASSERTION_MESSAGE.test(test.failure?.message.trim() ?? "");

function signatureOfTest(results: readonly ReproTest[]): FailureSignature | null {
  const [first] = results;
  const type = first && failureType(first);
  if (!type || !results.every((test) => didFail(test) && failureType(test) === type)) return null;
  const message = first.failure?.message.trim() ?? "";
  const detail = message.slice(0, DETAIL_LENGTH).toWellFormed() || null;
  return { kind: isAssertion(first) ? "assertion" : "exception", type, detail };
}

/** Null unless each declared test failed, in one way, wherever the buggy runs report it. */
export function signatureOf(plan: ReproPlan, { buggy }: ReproEvidence): FailureSignature | null {
  let weakest: FailureSignature | null = null;
  for (const { results } of sightings(buggy, plan.tests)) {
    const signature = signatureOfTest(results);
    if (signature === null) return null;
    if (weakest === null || scoreSignature(signature) < scoreSignature(weakest))
      weakest = signature;
  }
  return weakest;
}

/** Equal for runs that ended alike. Messages are left out, since they hold addresses and times. */
export function behaviourOf(run: ReproRun, ids: readonly string[]): string {
  const tests = sightings([run], ids).map(({ results }) =>
    results.map((test) => [didFail(test) ? "failed" : test.status, failureType(test)]),
  );
  return JSON.stringify([run.outcome.kind, exitedZero(run), run.setupErrors.length > 0, tests]);
}

export function determinismOf(
  { tests }: ReproPlan,
  evidence: ReproEvidence,
): { reruns: number; stable: boolean } | null {
  const reruns = evidence.buggy.length;
  if (reruns < 2 || !evidence.buggy.some((run) => declaredTests(run, tests).some(didFail)))
    return null;
  const stable = REVISION_ROLES.every(
    (role) => new Set(evidence[role].map((run) => behaviourOf(run, tests))).size <= 1,
  );
  return { reruns, stable };
}

/** The frames between the test and the last frame on a changed file, or why there is no count. */
function distanceIn(
  frames: Frame[],
  changed: Set<string>,
  testFiles: Set<string>,
): number | string {
  const cause = frames.findLastIndex(({ path }) => changed.has(path) && !testFiles.has(path));
  if (cause < 0) return "the failure's trace has no frame in a file that the fix changed";
  const before = frames.slice(0, cause);
  // With no test files named, the outermost frame is the test's.
  const start = before.findLastIndex(({ path }, index) =>
    testFiles.size > 0 ? testFiles.has(path) : index === 0,
  );
  return start < 0 ? "the failure's trace does not lead back to the test" : cause - start - 1;
}

function distanceOf(plan: ReproPlan, { buggy }: ReproEvidence): number | string {
  const changed = new Set(plan.changedFiles ?? Object.keys(plan.changedLines ?? {}));
  if (changed.size === 0) return "the plan names no file that a fix changed";
  const testFiles = new Set(plan.testFiles);
  let farthest: number | null = null;
  for (const test of buggy.flatMap((run) => declaredTests(run, plan.tests)).filter(didFail)) {
    const distance = distanceIn(test.failure?.frames ?? [], changed, testFiles);
    if (typeof distance === "string") return distance;
    farthest = Math.max(farthest ?? 0, distance);
  }
  return farthest ?? "no declared test failed";
}

export function measurementsOf(plan: ReproPlan, evidence: ReproEvidence): StrengthMeasurements {
  const { mutation, minimizedLines, unavailable } = evidence.measurements ?? {};
  const distance = distanceOf(plan, evidence);
  return {
    mutation,
    signature: signatureOf(plan, evidence),
    determinism: determinismOf(plan, evidence),
    minimizedLines,
    interveningFrames: typeof distance === "number" ? distance : null,
    unavailable: {
      ...unavailable,
      signature: "the tests did not fail in one known way",
      determinism: "no failure was seen and rerun",
      ...(typeof distance === "string" && { distance }),
    },
  };
}
