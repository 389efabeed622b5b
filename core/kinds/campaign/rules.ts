import type { CampaignBrief, CampaignCell, CampaignPlan } from "../../../schemas/campaign.ts";
import { ValidationError } from "../../errors.ts";
import { nameSome, quote } from "../wording.ts";

type Panel = CampaignBrief["judges"];

/** Each judge's dimensions, in the one order that sums use. Refuses a plan that measures nothing. */
export function panelOf({ scenarios, reps, judges }: CampaignPlan): Panel {
  if (scenarios.length * reps === 0) {
    throw new ValidationError("A campaign needs at least one scenario and one rep.");
  }
  if (judges.length === 0) throw new ValidationError("A campaign needs at least one judge.");
  const ids = new Set<string>();
  return judges.map(({ id, weights }) => {
    if (ids.has(id)) {
      throw new ValidationError(`The judge ${quote(id)} appears twice.`, "repeated_id");
    }
    ids.add(id);
    if (!Object.values(weights).some((weight) => weight > 0)) {
      throw new ValidationError(`The weights of the judge ${quote(id)} sum to zero.`);
    }
    return { id, dimensions: Object.keys(weights).sort() };
  });
}

/** Refuses scores from which no honest composite can be made. */
export function checkCells(cells: readonly CampaignCell[], panel: Panel): void {
  const dimensionsOf = new Map(panel.map(({ id, dimensions }) => [id, dimensions]));
  for (const { cellId, scores = {}, failure } of cells) {
    const given = Object.entries(scores);
    for (const [judge, byDimension] of given) {
      const dimensions = dimensionsOf.get(judge);
      if (!dimensions) {
        throw new ValidationError(
          `The cell ${quote(cellId)} has scores from ${quote(judge)}, but the plan's judges are ${nameSome([...dimensionsOf.keys()])}.`,
          "foreign_id",
        );
      }
      const absent = dimensions.find((dimension) => !Object.hasOwn(byDimension, dimension));
      if (absent !== undefined) {
        throw new ValidationError(
          `In the cell ${quote(cellId)}, the judge ${quote(judge)} gave no score for the weighted dimension ${quote(absent)}. Give all of a judge's dimensions or leave the judge out.`,
        );
      }
    }
    if (failure && given.length === panel.length) {
      throw new ValidationError(
        `The cell ${quote(cellId)} names a failure, yet every judge scored it. Leave out the scores that stand in for the failure.`,
      );
    }
  }
}
