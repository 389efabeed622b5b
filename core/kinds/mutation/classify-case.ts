import {
  CaseDefinition,
  type CaseDefinitionInput,
  CaseEvidence,
  type Stage,
  StageName,
} from "../../../schemas/mutation.ts";
import type { CaseRuling, Gate } from "../../../schemas/mutation-result.ts";
import { messageOf } from "../../errors.ts";
import { validate } from "../../json/validate.ts";
import { quote } from "../wording.ts";
import { definitionFault, traitsOf } from "./definition.ts";
import { commonWitness, missingTests, repeatsFailure } from "./doubts.ts";
import { judgeExpectation } from "./expectation.ts";
import { type Finding, found } from "./finding.ts";
import { IdSets } from "./id-sets.ts";
import { evidenceFault, QUOTED_CHARACTERS } from "./soundness.ts";

export interface CaseResult extends CaseRuling {
  /** Null for a case that was never answered. */
  evidence: CaseEvidence | null;
}

const saying = (sentence: string, message: string | null | undefined): string =>
  message ? `${sentence}: ${quote(message, QUOTED_CHARACTERS)}.` : `${sentence}.`;

const timedOut = ({ outcome, selection }: Stage): boolean =>
  outcome.kind === "timeout" || Boolean(selection?.timedOutIds?.length);

function passGates(
  definition: CaseDefinition,
  evidence: CaseEvidence,
  sets: IdSets,
): [Gate, Finding] {
  const { baseline, mutation, stopped } = evidence;
  const control = definition.expect.kind === "control";
  const stageThat = (test: (stage: Stage) => boolean): StageName | undefined =>
    StageName.options.find((name) => evidence.stages.some((s) => s.stage === name && test(s)));

  const invalid = definitionFault(definition);
  if (invalid) return ["definition", found("infrastructure-error", invalid)];

  const unsound = evidenceFault(evidence, sets, definition.expect.kind === "any-test");
  if (unsound) return ["soundness", found("infrastructure-error", unsound)];

  const stages = new Map(evidence.stages.map((stage) => [stage.stage, stage]));
  if (stages.size < evidence.stages.length) {
    return ["repeated-stage", found("infrastructure-error", "A stage appears twice.")];
  }

  if (stopped !== null)
    return ["stopped", found("not-run", saying("The run was stopped", stopped))];

  if (baseline.kind !== "passed") {
    const sentence = baseline.kind === "failed" ? "The baseline failed" : "There is no baseline";
    return ["baseline", found("not-run", saying(sentence, baseline.message))];
  }

  if (mutation.kind !== (control ? "unchanged" : "changed")) {
    const sentence = {
      rejected: "The edit could not be applied",
      unchanged: "The edit changed nothing",
      changed: "The control changed the code",
    }[mutation.kind];
    return ["edit", found("invalid-mutation", saying(sentence, mutation.message))];
  }

  const late = stageThat(timedOut);
  if (late)
    return ["timeout", found("timed-out", `The ${late} stage timed out, which is no catch.`)];

  const cancelled = stageThat(({ outcome }) => outcome.kind === "cancelled");
  if (cancelled) return ["cancellation", found("not-run", `The ${cancelled} stage was cancelled.`)];

  const finding = judgeExpectation(definition, baseline, stages, sets);
  const decided = finding.verdict === "caught" || finding.verdict === "survived";

  const missing = decided && missingTests(definition, evidence, sets);
  if (missing) return ["missing-tests", found("infrastructure-error", missing)];
  if (finding.verdict !== "caught") return ["expectation", finding];

  const common = commonWitness(definition, evidence);
  if (common) return ["common-witness", found("wrong-failure", common)];

  const { repeat, ...first } = evidence;
  if (repeat) {
    const [, again] = passGates(definition, { ...first, stages: repeat }, sets);
    if (again.verdict !== "caught" || !repeatsFailure(first.stages, repeat, sets)) {
      const reason =
        "Run again, the edit did not fail in the same way, so a test is flaky or reads the source as text.";
      return ["repeat", found("wrong-failure", reason)];
    }
  }
  return ["expectation", finding];
}

/** `classifyCase` for values that have already been parsed. */
export function ruleOnCase(
  definition: CaseDefinition,
  evidence: CaseEvidence,
  sets: IdSets,
): CaseRuling {
  const [gate, finding] = passGates(definition, evidence, sets);
  return { id: definition.id, ...finding, ...traitsOf(definition), gate };
}

/**
 * Gives a case its verdict: `caught` only if the declared failure, and nothing else, happened.
 * A bad definition or unsound evidence gives `infrastructure-error`, never an exception.
 *
 * @example
 * ```js
 * import { classifyCase } from "catchproof";
 *
 * const control = { id: "c", description: "No edit.", edits: [], test: ["make"], expect: { kind: "control" } };
 * const { verdict, reason } = classifyCase(control, {
 *   baseline: { kind: "failed" },
 *   mutation: { kind: "unchanged" },
 *   stages: [],
 *   infrastructureErrors: [],
 *   cleanupErrors: [],
 *   stopped: null,
 * });
 * console.log(verdict, reason); // not-run The baseline failed.
 * ```
 */
export function classifyCase(definition: CaseDefinitionInput, evidence: CaseEvidence): CaseResult {
  let parsed: CaseDefinition | undefined;
  let checked: CaseEvidence;
  try {
    parsed = validate(CaseDefinition, definition, "definition");
    checked = validate(CaseEvidence, evidence, "evidence");
  } catch (error) {
    return {
      id: String(definition?.id ?? ""),
      ...found("infrastructure-error", messageOf(error)),
      ...(parsed ? traitsOf(parsed) : { semantic: false, control: false }),
      gate: parsed ? "soundness" : "definition",
      evidence: evidence ?? null,
    };
  }
  return { ...ruleOnCase(parsed, checked, new IdSets()), evidence };
}
