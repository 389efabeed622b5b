import type { PlantsPlan } from "../../../schemas/plants.ts";
import { ValidationError } from "../../errors.ts";
import { quote } from "../wording.ts";
import { PAIR_SCALE } from "./scale.ts";

function refuse(fault: string): never {
  throw new ValidationError(fault);
}

function checkCopies({ manifest, copies }: PlantsPlan): void {
  if (!copies) return;
  const free = new Set(manifest.itemIds);
  for (const { item } of manifest.plants) free.delete(item.itemId);
  for (const id of copies.flat()) {
    if (!free.delete(id)) refuse(`The copy ${quote(id)} needs an item id of its own.`);
  }
}

function checkPairs({ manifest, copies, scale, rule, threshold, sampled }: PlantsPlan): void {
  if (!copies?.every((ids) => ids.length % 2 === 1))
    refuse("Each pair must go out equally often in both orders.");
  if (manifest.plants.some(({ expectedVerdict }) => expectedVerdict !== "reject"))
    refuse('A pair expects "reject", which is said of its worse answer.');
  const { min, max, highRejects } = scale;
  if (min !== PAIR_SCALE.min || max !== PAIR_SCALE.max || highRejects || threshold !== undefined)
    refuse("A pairwise grader answers 1 or 2, so pairs take no other scale and no threshold.");
  if (sampled || rule.maxRejection < 1 || rule.minAccept !== undefined)
    refuse(
      "A pairwise grader accepts and rejects nothing, so pairs cannot be declared as sampled, and have no least accept rate or most rejection.",
    );
}

/** Checks how a plan's plants went out: their copies, their pairs and their sampling. */
export function checkDesign(plan: PlantsPlan): void {
  const { manifest, contentDigests, copies, pair } = plan;
  for (const list of [contentDigests, copies, pair?.longer]) {
    if (list && list.length !== manifest.plants.length)
      refuse("contentDigests, copies and pair.longer need one entry for each plant.");
  }
  checkCopies(plan);
  if (pair) checkPairs(plan);
  if (plan.sampled && plan.derived)
    refuse(
      "Derived plants cannot be declared as sampled: their rates say nothing about real errors. Label real work that was drawn at random.",
    );
}
