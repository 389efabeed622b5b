import { LIMITS } from "../../../schemas/limits.ts";
import { PlantsBrief, PlantsEvidence, PlantsPlan } from "../../../schemas/plants.ts";
import { limitExceeded, ValidationError } from "../../errors.ts";
import { batchBySize } from "../../runs/parts.ts";
import type { Protocol } from "../kind.ts";
import { checkDesign } from "./design.ts";
import { openManifest } from "./manifest.ts";
import { checkOnScale, thresholdOf } from "./scale.ts";

/** The JSON around an id in a result, with room for the longest number. */
const RESULT_OVERHEAD = 48;

export const plantsProtocol: Protocol<PlantsPlan, PlantsEvidence, PlantsBrief> = {
  name: "plants",
  unit: "item",
  plan: PlantsPlan,
  evidence: PlantsEvidence,
  brief: PlantsBrief,

  async briefOf(plan) {
    const { itemIds, plants } = plan.manifest;
    if (itemIds.length > LIMITS.itemsPerRun) throw limitExceeded("itemsPerRun", "The item count");
    await openManifest(plan.manifest);
    thresholdOf(plan);
    checkDesign(plan);
    if (plants.length === 0) throw new ValidationError("A run needs at least one plant.");
    // Sorted, because the order of a seeded manifest gives its plants away.
    return {
      ids: itemIds.toSorted(),
      scale: plan.scale,
      ...(plan.pair && { pair: plan.pair.columns }),
    };
  },

  answeredBy({ results }, { scale }) {
    if (results.length === 0) throw new ValidationError("The evidence holds no results.");
    checkOnScale(results, scale);
    return results.map((result) => result.itemId);
  },

  split({ results }) {
    // In one order, so that sending a shuffled copy again is a repeat and not a conflict.
    const sorted = results.toSorted((a, b) => (a.itemId < b.itemId ? -1 : 1));
    const batches = batchBySize(
      sorted,
      ({ itemId, repeats = [] }) => itemId.length + RESULT_OVERHEAD * (1 + repeats.length),
    );
    return batches.map((batch) => ({ results: batch }));
  },
};
