import { validate } from "../../core/json/validate.ts";
import { plantsProtocol } from "../../core/kinds/plants/protocol.ts";
import { acceptsAt, thresholdOf } from "../../core/kinds/plants/scale.ts";
import {
  type Finding,
  type ItemScore,
  PlantsPlan,
  type PlantsResult,
} from "../../schemas/plants.ts";
import type { Blinded, BlindInput, Content } from "./blind.ts";
import { findingsOf, withOwnIds } from "./findings.ts";
import { type Grading, gradeAll, type Marking } from "./grade.ts";

/** What a check gives beside its verdict. */
export interface CheckDetails {
  /** Each missed plant, with its content and the grader's reason. */
  findings: Finding[];
  /** The real items' scores, under their own ids. */
  scores: ItemScore[];
  warnings: string[];
}

export type GraderInput<C extends Content> = BlindInput<C> & Grading<C>;

function markingOf(plan: PlantsPlan): Marking {
  const accepts = acceptsAt(thresholdOf(plan), plan.scale);
  const expected = new Map(
    plan.manifest.plants.flatMap(({ item, expectedVerdict }, at) =>
      [item.itemId, ...(plan.copies?.[at] ?? [])].map((id) => [id, expectedVerdict === "accept"]),
    ),
  );
  return {
    accepts,
    isMiss: ({ itemId, score }) =>
      !plan.pair && score !== null && expected.get(itemId) === !accepts(score),
  };
}

/** Grades a handout, and has `judge` give the verdict on the scores. */
export async function gradeBlind<
  C extends Content,
  Verdict extends { result: PlantsResult | null },
>(
  { plan, handout, ownIds, kept, warnings }: Blinded<C>,
  grading: Grading<C>,
  judge: (results: readonly ItemScore[]) => Promise<Verdict>,
): Promise<Verdict & CheckDetails> {
  // Before any grading is paid for.
  const checked = validate(PlantsPlan, plan, "plan");
  const terms = await plantsProtocol.briefOf(checked);
  const answers = await gradeAll(handout, grading, terms, markingOf(checked));
  const verdict = await judge(answers.results);
  const given = new Map(answers.results.map(({ itemId, score }) => [itemId, score]));
  return {
    ...verdict,
    findings: findingsOf(verdict.result, kept, answers),
    scores: [...ownIds].map(([blindId, itemId]) => ({ itemId, score: given.get(blindId) ?? null })),
    warnings: [...warnings, ...withOwnIds(answers.warnings, { kept, ownIds })],
  };
}
