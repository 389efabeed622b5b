import { CampaignBrief, CampaignEvidence, CampaignPlan } from "../../../schemas/campaign.ts";
import { fitsItemId } from "../../../schemas/common.ts";
import { limitExceeded, ValidationError } from "../../errors.ts";
import { batchBySize } from "../../runs/parts.ts";
import type { Protocol } from "../kind.ts";
import { quote } from "../wording.ts";
import { checkCells, panelOf } from "./rules.ts";
import { buildCellSchedule } from "./schedule.ts";

export const campaignProtocol: Protocol<CampaignPlan, CampaignEvidence, CampaignBrief> = {
  name: "campaign",
  unit: "cell",
  plan: CampaignPlan,
  evidence: CampaignEvidence,
  brief: CampaignBrief,

  briefOf(plan) {
    const judges = panelOf(plan);
    const schedule = buildCellSchedule(plan.scenarios, plan.seed, plan.reps);
    const ids = schedule.map((cell) => cell.cellId);
    const tooLong = ids.find((id) => !fitsItemId(id));
    if (tooLong) throw limitExceeded("itemIdBytes", `The cell id ${quote(tooLong)}`);
    return { ids, seeds: schedule.map((cell) => cell.cellSeed), judges };
  },

  answeredBy({ cells }, { judges }) {
    if (cells.length === 0) throw new ValidationError("The evidence holds no cells.");
    checkCells(cells, judges);
    return cells.map((cell) => cell.cellId);
  },

  leastBytes({ ids, judges }) {
    const zeros = (names: string[]) => Object.fromEntries(names.map((name) => [name, 0]));
    const scores = Object.fromEntries(judges.map(({ id, dimensions }) => [id, zeros(dimensions)]));
    const each = JSON.stringify({ cellId: "", scores }).length;
    return ids.reduce((sum, id) => sum + id.length + each, 0);
  },

  split({ cells, ...rest }) {
    // In one order, so that sending a shuffled copy again is a repeat and not a conflict.
    const sorted = cells.toSorted((a, b) => (a.cellId < b.cellId ? -1 : 1));
    return batchBySize(sorted).map((batch) => ({ cells: batch, ...rest }));
  },
};
