import { classifyUnsealed } from "../../core/runs/unsealed.ts";
import { nameSome } from "../../core/text/format.ts";
import type { Classification } from "../../schemas/api.ts";
import type { PlantsResult } from "../../schemas/plants.ts";
import { blindPlants, type Content } from "./blind.ts";
import { type CheckDetails, type GraderInput, gradeBlind } from "./check.ts";

const SETTINGS: Record<keyof GraderInput<Content>, true> = {
  plants: true,
  items: true,
  derived: true,
  formatHandout: true,
  rule: true,
  scale: true,
  threshold: true,
  sampled: true,
  omit: true,
  keep: true,
  repeat: true,
  pair: true,
  grade: true,
  concurrency: true,
  onError: true,
};

/**
 * Tests a grader on plants, blind, with no file and no server. The verdict is labelled unsealed.
 *
 * @example
 * ```js
 * import { checkGrader, deriveBattery } from "catchproof";
 *
 * const { plants } = await deriveBattery([
 *   { id: "a", content: { question: "What is 6 times 7?", answer: "It is 42." } },
 *   { id: "b", content: { question: "What is 9 plus 8?", answer: "That makes 17." } },
 * ]);
 * const grade = async ({ answer }) => ({ score: /\d/.test(answer), reason: "I looked for a number." });
 * const { outcome, findings } = await checkGrader({ plants, grade });
 * console.log(outcome, findings.map(({ kind, content, reason }) => [kind, content.answer, reason]));
 * ```
 */
export async function checkGrader<C extends Content>(
  input: GraderInput<C>,
): Promise<Classification<PlantsResult> & CheckDetails> {
  const blinded = await blindPlants(input);
  const unread = Object.keys(input).filter((name) => !(name in SETTINGS));
  if (unread.length > 0)
    blinded.warnings.push(
      `${nameSome(unread)} had no effect. The settings are ${Object.keys(SETTINGS).join(", ")}.`,
    );
  return gradeBlind(blinded, input, (results) =>
    classifyUnsealed<PlantsResult>(
      { name: "plants" },
      { plan: blinded.plan, evidence: { results } },
    ),
  );
}
