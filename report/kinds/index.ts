import type { Judgement } from "../../core/kinds/kind.ts";
import type { Reported } from "../../core/runs/reported.ts";
import type { KindName } from "../../schemas/common.ts";
import type { Block, Table } from "../document.ts";
import { reportAdaptation, tabulateAdaptation } from "./adaptation.ts";
import { adaptationNow } from "./adaptation-now.ts";
import { reportCampaign, tabulateCampaign } from "./campaign.ts";
import { reportMutation, tabulateMutation } from "./mutation.ts";
import { reportPlants, tabulatePlants } from "./plants.ts";
import { disclosedBlocks } from "./plants-findings.ts";
import { reportRepro, tabulateRepro } from "./repro.ts";

/** How one kind's verdict is told. Its functions only get results of that kind. */
interface KindReport {
  /** The kind's section of the report. */
  report(judgement: Judgement<unknown>, run?: Reported): Block[];
  /** What was published after the verdict, for a large run whose own section is stored. */
  published?(run: Reported): Block[];
  /** The result as one flat table, for CSV. */
  tabulate(result: unknown): Table;
  /** For a kind whose runs people decide on. */
  now?: typeof adaptationNow;
}

export const REPORTS: Record<KindName, KindReport> = {
  plants: { report: reportPlants, tabulate: tabulatePlants, published: disclosedBlocks },
  mutation: { report: reportMutation, tabulate: tabulateMutation },
  repro: { report: reportRepro, tabulate: tabulateRepro },
  adaptation: { report: reportAdaptation, tabulate: tabulateAdaptation, now: adaptationNow },
  campaign: { report: reportCampaign, tabulate: tabulateCampaign },
};
