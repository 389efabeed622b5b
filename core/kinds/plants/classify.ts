import type { PlantsEvidence, PlantsPlan, PlantsResult } from "../../../schemas/plants.ts";
import { ValidationError } from "../../errors.ts";
import type { Judgement } from "../kind.ts";
import { type GradePlant, grade } from "./catch-rate.ts";
import { gradeCopies, withWorstRepeats } from "./copies.ts";
import { checkDesign } from "./design.ts";
import { figuresOf } from "./figures.ts";
import { applyPassRule, type Counted, DOUBTS, showsRefusalReflex } from "./pass-rule.ts";
import { acceptsAt, checkOnScale, thresholdOf } from "./scale.ts";

async function count(
  plan: PlantsPlan,
  { results }: PlantsEvidence,
  gradePlant?: GradePlant,
): Promise<Counted> {
  const { manifest, rule, scale, blinded } = plan;
  const threshold = thresholdOf(plan);
  const accepts = acceptsAt(threshold, scale);
  const { report, plants, unanswered } = await grade(results, manifest, accepts, gradePlant);
  checkOnScale(results, scale);
  return { ...report, plants, unanswered, rule, scale, threshold, blinded };
}

/** Released, so what it gives never changes. */
export async function classifyPlantsV1(
  plan: PlantsPlan,
  evidence: PlantsEvidence,
): Promise<Judgement<PlantsResult>> {
  const { minCatch, minAccept, minKindRate } = plan.rule;
  // Otherwise a service could escape these settings by naming the older version.
  if ((minCatch ?? minAccept ?? minKindRate ?? plan.copies) !== undefined)
    throw new ValidationError("This plan needs version 2 of the plants classifier.");
  const counted = await count(plan, evidence);
  return {
    ...applyPassRule(counted, DOUBTS.version1),
    result: { ...counted, refusalReflex: showsRefusalReflex(counted) },
  };
}

function doubtedPlants(
  { manifest, copies }: PlantsPlan,
  results: PlantsEvidence["results"],
  { plants }: Counted,
): string[] {
  const doubted = new Set(results.flatMap(({ itemId, doubted }) => (doubted ? itemId : [])));
  if (doubted.size === 0) return [];
  return manifest.plants.flatMap(({ id, item }, at) =>
    plants[at]?.outcome === "caught" &&
    [item.itemId, ...(copies?.[at] ?? [])].some((one) => doubted.has(one))
      ? id
      : [],
  );
}

export async function classifyPlants(
  plan: PlantsPlan,
  evidence: PlantsEvidence,
): Promise<Judgement<PlantsResult>> {
  checkDesign(plan);
  const accepts = acceptsAt(thresholdOf(plan), plan.scale);
  const results = withWorstRepeats(plan, evidence.results, accepts);
  const counted: Counted = {
    ...(await count(plan, { results }, gradeCopies(plan, results, accepts))),
    ...(plan.derived && { derived: true }),
    ...(plan.pair && { pair: plan.pair.columns }),
  };
  const doubtedIds = doubtedPlants(plan, results, counted);
  return {
    ...applyPassRule(counted, DOUBTS.version2),
    result: {
      ...counted,
      refusalReflex: showsRefusalReflex(counted),
      ...figuresOf(counted, plan),
      ...(doubtedIds.length > 0 && { doubtedIds }),
    },
  };
}
