import type { PlantsEvidence, PlantsPlan, PlantsResult } from "../../../schemas/plants.ts";
import type { Judgement } from "../kind.ts";
import { grade } from "./catch-rate.ts";
import { applyPassRule, showsRefusalReflex } from "./pass-rule.ts";
import { checkOnScale, thresholdOf } from "./scale.ts";

export async function classifyPlants(
  plan: PlantsPlan,
  { results }: PlantsEvidence,
): Promise<Judgement<PlantsResult>> {
  const { manifest, rule, scale, blinded } = plan;
  const threshold = thresholdOf(plan);
  const accepts = (score: number): boolean => score >= threshold !== scale.highRejects;
  const { report, plants, unanswered } = await grade(results, manifest, accepts);
  checkOnScale(results, scale);
  const counted = { ...report, plants, unanswered, rule, scale, threshold, blinded };
  return {
    ...applyPassRule(counted),
    result: { ...counted, refusalReflex: showsRefusalReflex(counted) },
  };
}
