import { messageOf } from "../core/errors.ts";
import { validate } from "../core/json/validate.ts";
import { checkCells, panelOf } from "../core/kinds/campaign/rules.ts";
import { buildCellSchedule, type ScheduledCell } from "../core/kinds/campaign/schedule.ts";
import type { Run, Verdict } from "../schemas/api.ts";
import {
  type CampaignBrief,
  CampaignCell,
  type CampaignPlan,
  type CampaignResult,
  type CellFailure,
  type Judge,
  MAX_ERROR_LENGTH,
  Price,
  type Scenario,
} from "../schemas/campaign.ts";
import { inParallel } from "./in-parallel.ts";
import type { RunsApi, SealedRun, SealOptions, SubmitOptions } from "./runs.ts";

/** Scores cost money, so a long campaign sends what it has this often. */
const SEND_EVERY_MS = 30_000;

export interface CampaignInput<S extends Scenario = Scenario> extends SealOptions {
  /** Only each scenario's `id` and `seedGroup` are sealed. The rest stays with you. */
  plan: {
    scenarios: readonly S[];
    seed: number;
    reps: number;
    judges: readonly Judge[];
    /** Say so if the scores exist already. The report then warns that scenarios may have been dropped. */
    scoredFirst?: boolean;
  };
}

/** What came of one cell. With no `usd`, its price is unknown. */
export type CellReport = Partial<Omit<CampaignCell, "cellId">>;

export interface CampaignRunInput<S extends Scenario> extends CampaignInput<S> {
  /** Runs and scores one cell. If it throws, the cell is listed as failed, never as zero. */
  runCell(cell: ScheduledCell<S>): CellReport | Promise<CellReport>;
  /** How many cells to run at once. Default: 4. */
  concurrency?: number;
}

export interface CampaignApi {
  /** Seals the schedule, so that no cell can be dropped unnoticed. */
  seal<S extends Scenario>(
    input: CampaignInput<S>,
  ): Promise<SealedRun & { schedule: ScheduledCell<S>[] }>;
  submit(
    run: string,
    cells: readonly CampaignCell[],
    options?: SubmitOptions,
  ): Promise<Run<CampaignResult>>;
  /** Seals, runs every cell and submits. */
  run<S extends Scenario>(input: CampaignRunInput<S>): Promise<Verdict<CampaignResult>>;
}

const failureOf = (stage: string, error: unknown): CellFailure => ({
  stage,
  error: messageOf(error).slice(0, MAX_ERROR_LENGTH).toWellFormed(),
  attempts: 1,
});

/** Never throws: one bad cell would otherwise get every other one refused with it. */
async function cellOf(
  cellId: string,
  run: () => CellReport | Promise<CellReport>,
  panel: CampaignBrief["judges"],
): Promise<CampaignCell> {
  let stage = "run";
  let usd: number | null = null;
  try {
    const report = await run();
    stage = "scores";
    // Arithmetic on a price that a provider did not give makes NaN.
    if (!Number.isNaN(report?.usd)) usd = validate(Price, report?.usd ?? null, "usd");
    // A copy, without undefined members, that the caller cannot change before it is sent.
    const checked = validate(CampaignCell, { ...report, cellId, usd }, "cell");
    const cell: CampaignCell = JSON.parse(JSON.stringify(checked));
    checkCells([cell], panel);
    return cell;
  } catch (error) {
    return { cellId, failure: failureOf(stage, error), usd };
  }
}

const sealable = ({ plan }: CampaignInput): CampaignPlan => ({
  ...plan,
  judges: [...plan.judges],
  scenarios: plan.scenarios.map(({ id, seedGroup }) =>
    seedGroup === undefined ? { id } : { id, seedGroup },
  ),
});

export function campaignApi(runs: RunsApi): CampaignApi {
  const api: CampaignApi = {
    async seal(input) {
      const { scenarios, seed, reps } = input.plan;
      const sealed = await runs.seal({ ...input, kind: "campaign", plan: sealable(input) });
      return { ...sealed, schedule: buildCellSchedule(scenarios, seed, reps) };
    },

    submit: (run, cells, options) => runs.submit(run, { cells }, options),

    async run(input) {
      const { run, opening, schedule } = await api.seal(input);
      const panel = panelOf(sealable(input));
      const send = (cells: CampaignCell[]): Promise<Run<CampaignResult>> =>
        api.submit(run, cells, { provenance: input.provenance, opening });
      const done: CampaignCell[] = [];
      // A batch that failed goes again as it was, since it may have been stored.
      const unsent: CampaignCell[][] = [];
      let sentAt = Date.now();
      await inParallel(schedule, input.concurrency ?? 4, async (cell) => {
        done.push(await cellOf(cell.cellId, () => input.runCell(cell), panel));
        if (Date.now() - sentAt < SEND_EVERY_MS) return;
        sentAt = Date.now();
        const batch = done.splice(0);
        if (batch.length > 0) await send(batch).catch(() => unsent.push(batch));
      });
      // All are tried before any error is thrown, so that an outbox can keep every one.
      const sends = [...unsent, done].filter((batch) => batch.length > 0).map(send);
      await Promise.allSettled(sends);
      const views = await Promise.all(sends);
      const view =
        views.find(({ state }) => state === "judged") ?? (await runs.close(run, { opening }));
      return view as Verdict<CampaignResult>;
    },
  };
  return api;
}
