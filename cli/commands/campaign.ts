import { ValidationError } from "../../core/errors.ts";
import { campaignProtocol } from "../../core/kinds/campaign/protocol.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { checkRunBytes } from "../../core/runs/parts.ts";
import { classifyUnsealed } from "../../core/runs/unsealed.ts";
import { nameSome, plural } from "../../core/text/format.ts";
import { parseWeights } from "../../runner/campaign/cells.ts";
import { checkRunId } from "../../runner/campaign/doubts.ts";
import { type Scores, scoresFor, scoresWithPlan } from "../../runner/campaign/read-scores.ts";
import { SCENARIO_COLUMN } from "../../runner/campaign/score-rows.ts";
import { readDocument } from "../../runner/files/document.ts";
import { columnsNamed, type Table } from "../../runner/formats/tables/rows.ts";
import { readTable } from "../../runner/formats/tables/table.ts";
import { type CampaignBrief, type CampaignEvidence, CampaignPlan } from "../../schemas/campaign.ts";
import { ApiError } from "../../sdk/errors.ts";
import { verdictOutput } from "../output/verdict.ts";
import {
  defineCommand,
  type Invocation,
  type Options,
  type Output,
  type Ui,
  UsageError,
} from "../parsing/command.ts";
import { connect, connectIfConfigured, runIdOf } from "../project/connect.ts";
import { verifiableLink } from "../project/pinned-keys.ts";
import { collectProvenance, PROVENANCE_OPTIONS, warnOfDrift } from "../project/provenance.ts";

const OPTIONS = {
  weight: {
    type: "strings",
    value: "DIMENSION=WEIGHT",
    help: "A column of scores and its weight; may be repeated (default: score=1)",
  },
  plan: { type: "string", value: "FILE", help: "The scenarios, seed, reps and judges, as JSON" },
  run: {
    type: "string",
    value: "RUN",
    help: "Send the scores to a campaign that is already sealed",
  },
  checker: {
    type: "string",
    value: "NAME",
    help: "The name to list the run under (default: campaign)",
  },
  seed: { type: "integer", help: "Seeds the intervals when there is no plan (default: 0)" },
  local: { type: "boolean", help: "Send nothing, even if a project is set up" },
  "scenario-column": { type: "string", value: "NAME", help: "The column that names the scenario" },
  ...PROVENANCE_OPTIONS,
} as const satisfies Options;

type Call = Invocation<typeof OPTIONS, readonly ["[SCORES]"]>;

const DEFAULT_CHECKER = "campaign";

function refuseClashes({ weight, plan, run, seed, local, checker }: Call["options"]): void {
  if ((plan ?? run) !== undefined && (weight.length > 0 || seed !== undefined)) {
    throw new UsageError(
      "The plan holds the weights and the seed, so leave out --weight and --seed.",
    );
  }
  if (run !== undefined && (local || (plan ?? checker) !== undefined)) {
    throw new UsageError("--run names a sealed plan, so leave out --plan, --checker and --local.");
  }
}

function evidenceIn({ cells, shifted, pooled, warnings }: Scores, ui: Ui): CampaignEvidence {
  for (const warning of warnings) ui.warn(warning);
  if (pooled.length > 0) {
    ui.warn(
      `A scenario's rows are taken as its reps, whatever they hold in ${nameSome(pooled)}. If one of those columns counts reps, rename it to rep; if it tells judges apart, to judge; if systems, give each a file of its own.`,
    );
  }
  return { cells, ...(shifted && { repsFromOne: true }) };
}

async function sealOnly({ options, ui }: Call): Promise<Output> {
  if (options.plan === undefined || options.local) {
    throw new UsageError(
      "Give a file of scores, or --plan alone to seal a schedule before it runs.",
    );
  }
  const plan = await readDocument(options.plan, CampaignPlan, "plan");
  const { run, url, schedule } = await (await connect(ui)).campaign.seal({
    plan,
    checker: options.checker ?? DEFAULT_CHECKER,
    provenance: await collectProvenance(options),
  });
  const cells = schedule.map(({ scenario, ...cell }) => ({ scenario: scenario.id, ...cell }));
  return {
    json: { run, url, cells },
    text: `Sealed a schedule of ${plural(cells.length, "cell")}; --json lists them with their seeds.\nNext:   catchproof campaign SCORES --run ${run}\nReport: ${verifiableLink(url)}`,
  };
}

async function sendTo(run: string, table: Table, { options, ui }: Call): Promise<Output> {
  const client = await connect(ui);
  const { kind, brief } = await client.brief<CampaignBrief>(run);
  if (kind !== "campaign")
    throw new ValidationError(`${run} is a run of the kind ${kind}, not a campaign.`);
  checkRunId(table, run);
  const provenance = await collectProvenance(options);
  const read = (prefersOne: boolean): Scores =>
    scoresFor(table, brief, options["scenario-column"], prefersOne);
  // Epochs mostly count from 1. If those cells are taken, an epoch 0 may have come first.
  const scores = read(columnsNamed(table, ["epoch"]).length > 0);
  const sent = await client.submit(run, evidenceIn(scores, ui), { provenance }).catch((error) => {
    const isTaken =
      error instanceof ApiError && /^(?:already_answered|run_closed)$/.test(error.code);
    if (!isTaken || !scores.shifted) throw error;
    const { cells, shifted } = read(false);
    if (shifted) throw error;
    ui.warn(
      `The cells of these epochs are answered already, so ${table.name} is taken to count from 0. That is right only if an epoch 0 was sent.`,
    );
    return client.submit(run, { cells }, { provenance });
  });
  warnOfDrift(sent, provenance, ui);
  return verdictOutput(sent);
}

async function planAndScores(
  table: Table,
  options: Call["options"],
): Promise<Scores & { plan: CampaignPlan }> {
  const { weight, seed = 0, "scenario-column": scenarioColumn } = options;
  if (options.plan === undefined) {
    return scoresWithPlan(table, { weights: parseWeights(weight), seed, scenarioColumn });
  }
  const plan = await readDocument(options.plan, CampaignPlan, "plan");
  return { plan, ...scoresFor(table, await campaignProtocol.briefOf(plan), scenarioColumn) };
}

async function summarizeFile(table: Table, { options, ui }: Call): Promise<Output> {
  const { plan, ...scores } = await planAndScores(table, options);
  const evidence = evidenceIn(scores, ui);
  const client = options.local ? null : await connectIfConfigured(ui);
  if (!client) {
    return verdictOutput(await classifyUnsealed(KINDS.campaign, { plan, evidence }));
  }
  const provenance = await collectProvenance(options);
  // With room for the salt, and for what each part repeats.
  checkRunBytes(
    Buffer.byteLength(JSON.stringify([plan, evidence])) + 4096,
    "The plan with its scores",
  );
  const checker = options.checker ?? DEFAULT_CHECKER;
  const { run } = await client.campaign.seal({
    plan: { ...plan, scoredFirst: true },
    checker,
    provenance,
  });
  return verdictOutput(await client.submit(run, evidence, { provenance, close: true }));
}

export default defineCommand({
  usage: "[SCORES] [--weight DIMENSION=WEIGHT]... [--plan FILE | --run RUN]",
  description:
    "Summarizes a table of scores by judge and by scenario, with distributions, failed cells and spend. The table needs the columns scenario and score; it may have rep, judge, dimension, usd and error. With no project set up, nothing is sent.",
  args: ["[SCORES]"],
  options: OPTIONS,
  examples: [
    "catchproof campaign scores.csv --weight accuracy=3 --weight tone=1",
    "catchproof campaign --plan plan.json --checker support-bot",
    "catchproof campaign scores.csv --run RUN",
  ],
  async run(call) {
    const { options, args } = call;
    refuseClashes(options);
    if (args[0] === undefined) return sealOnly(call);
    const headerNames = [options["scenario-column"], ...SCENARIO_COLUMN.names];
    const table = await readTable(args[0], { headerNames });
    return options.run === undefined
      ? summarizeFile(table, call)
      : sendTo(runIdOf(options.run), table, call);
  },
});
