import type {
  CaseDefinition,
  CaseEvidence,
  Expectation,
  NamedTests,
  Stage,
  StageName,
} from "../../../schemas/mutation.ts";
import type { Detection } from "../../../schemas/mutation-result.ts";
import type { ProcessOutcome } from "../../../schemas/process.ts";
import { describeOutcome, exitedWith } from "../process-outcome.ts";
import { quote } from "../wording.ts";
import { judgeAnyTest, NEVER_LOADED } from "./any-test.ts";
import { hasCommand, stageInQuestion } from "./definition.ts";
import { caught, type Finding, found, nameFirst } from "./finding.ts";
import type { IdSets } from "./id-sets.ts";

type Stages = ReadonlyMap<StageName, Stage>;
/** What the plan says in advance of how the tests will end. */
type Declared = Exclude<Expectation, { kind: "any-test" }>;

const absent = (stage: StageName): Finding =>
  found("infrastructure-error", `The evidence has no ${stage} stage.`);

/** For expectations that name an ending and a text that must come with it. */
function judgeWitnessed(
  { stage, outcome, witnesses }: Stage,
  declared: ProcessOutcome & { kind: "exit" | "signal" },
  witness: string,
  detection: Detection,
): Finding {
  const ending = `The ${stage} command ${describeOutcome(outcome)}`;
  const asDeclared =
    declared.kind === "exit"
      ? exitedWith(outcome, declared.code)
      : outcome.kind === "signal" && outcome.signal === declared.signal;
  if (exitedWith(outcome, 0)) return found("survived", `${ending}, so nothing noticed the edit.`);
  if (!asDeclared)
    return found("wrong-failure", `${ending}; declared: ${describeOutcome(declared)}.`);
  if (!witnesses.some((text) => text.includes(witness))) {
    return found("wrong-failure", `${ending} without printing ${quote(witness)}.`);
  }
  return caught(detection, `${ending} and printed ${quote(witness)}.`);
}

function judgeControl({ outcome, selection }: Stage): Finding {
  if (selection?.executed === 0) return found("uncovered", "The control executed no test.");
  if (selection && selection.failedIds.length > 0) {
    return found("wrong-failure", `With no edit, ${nameFirst(selection.failedIds)} failed.`);
  }
  if (!exitedWith(outcome, 0)) {
    return found("wrong-failure", `With no edit, the test command ${describeOutcome(outcome)}.`);
  }
  return caught("control-passed", "With no edit, the tests passed.");
}

/** Why a replay does not bear the failure out, or null if it does. */
function replayFault(
  expect: NamedTests,
  test: Stage,
  again: Stage | undefined,
  sets: IdSets,
): string | null {
  const first = test.replay;
  if (!first?.token || !first.generator) return "the tests recorded no token and generator";
  if (!sets.equal(first.failures, expect.failures)) return "the record is of other failures";
  if (!again?.replay) return "no replay was recorded";
  if (again.replay.token !== first.token) return "the replay had another token";
  if (again.replay.generator !== first.generator) return "the replay had another generator";
  if (!sets.equal(again.replay.failures, first.failures)) return "the two records differ";
  if (!exitedWith(again.outcome, expect.exitCode))
    return `the replay ${describeOutcome(again.outcome)}`;
  if (!again.selection?.executed) return "the replay is not known to have executed a test";
  // A sound stage executed whatever failed in it, so this also shows that the named tests ran.
  if (!sets.equal(again.selection.failedIds, expect.failures))
    return "the replay's failures differ";
  return null;
}

function judgeNamed(expect: NamedTests, test: Stage, stages: Stages, sets: IdSets): Finding {
  const { outcome, selection } = test;
  if (!selection) return found("uncovered", "No test report shows which tests ran.");
  if (!selection.selected) return found("uncovered", "No test is known to have been selected.");
  if (!selection.executed) return found("uncovered", "No test is known to have been executed.");
  const unrun = sets.someOutside(expect.failures, selection.executedIds);
  if (unrun.length > 0)
    return found("uncovered", `The named test ${nameFirst(unrun)} did not run.`);

  if (exitedWith(outcome, 0) && selection.failedIds.length === 0) {
    return found("survived", "The named tests ran and passed, so nothing noticed the edit.");
  }
  if (!exitedWith(outcome, expect.exitCode)) {
    const reason = `The test command ${describeOutcome(outcome)}; declared: exit code ${expect.exitCode}.`;
    return found("wrong-failure", reason);
  }
  const passed = sets.someOutside(expect.failures, selection.failedIds);
  if (passed.length > 0)
    return found("wrong-failure", `The named test ${nameFirst(passed)} did not fail.`);
  const unnamed = sets.someOutside(selection.failedIds, expect.failures);
  if (unnamed.length > 0) {
    return found("wrong-failure", `Besides the named tests, ${nameFirst(unnamed)} failed.`);
  }
  const unreproduced =
    expect.replayRequired && replayFault(expect, test, stages.get("replay"), sets);
  if (unreproduced)
    return found("wrong-failure", `The failure was not reproduced: ${unreproduced}.`);
  return caught("semantic-named", "The named tests failed, and no others.");
}

function judgeStage(expect: Declared, stage: Stage, stages: Stages, sets: IdSets): Finding {
  switch (expect.kind) {
    case "named-tests":
      return judgeNamed(expect, stage, stages, sets);
    case "control":
      return judgeControl(stage);
    case "crash":
      return judgeWitnessed(
        stage,
        { kind: "signal", signal: expect.signal },
        expect.probe,
        "explicit-crash",
      );
    default: {
      const detection = stage.stage === "build" ? "expected-build-rejection" : "generic-diagnostic";
      return judgeWitnessed(
        stage,
        { kind: "exit", code: expect.exitCode },
        expect.outputContains,
        detection,
      );
    }
  }
}

/** The evidence is sound by now, and each stage ended in an exit or a signal. */
export function judgeExpectation(
  definition: CaseDefinition,
  baseline: CaseEvidence["baseline"],
  stages: Stages,
  sets: IdSets,
): Finding {
  const { expect } = definition;
  const name = stageInQuestion(expect);
  if (name === "test" && hasCommand(definition.build)) {
    const build = stages.get("build");
    if (!build) return absent("build");
    if (!exitedWith(build.outcome, 0)) {
      const reason = `The build ${describeOutcome(build.outcome)}, so no test saw the edit.`;
      return found("unexpected-build-failure", reason);
    }
  }
  const stage = stages.get(name);
  if (expect.kind !== "any-test")
    return stage ? judgeStage(expect, stage, stages, sets) : absent(name);
  if (stage) return judgeAnyTest(definition, stage, baseline, sets);
  return baseline.reachingIds?.length === 0 ? found("survived", NEVER_LOADED) : absent(name);
}
