import { randomName } from "../../core/crypto/random.ts";
import { CatchproofError, ValidationError } from "../../core/errors.ts";
import { describeOutcome, exitedWith } from "../../core/kinds/process-outcome.ts";
import { classifyUnsealed } from "../../core/runs/unsealed.ts";
import { formatCount } from "../../core/text/format.ts";
import type { Classification, Run } from "../../schemas/api.ts";
import type {
  Finding,
  ItemScore,
  PlantsBrief,
  PlantsPlanInput,
  PlantsResult,
} from "../../schemas/plants.ts";
import type { Client } from "../../sdk/client.ts";
import { findingsOf, type KeptPlant, withOwnIds } from "../../sdk/plants/findings.ts";
import { publicWarning } from "../../sdk/plants.ts";
import type { RunBrief, SealedRun, SealOptions, SubmitOptions } from "../../sdk/runs.ts";
import { checkWritable } from "../files/text.ts";
import type { ResultChoices, Results } from "../formats/results.ts";
import {
  homePath,
  loadRunSecrets,
  type RunSecrets,
  saveRunSecrets,
  secretsPath,
  writePrivate,
} from "../project/home.ts";
import { answersTo } from "./answers.ts";
import { rightSidesOf, type Terms } from "./contradictions.ts";
import { type Graded, wasKilled } from "./grader.ts";
import type { Handout } from "./handout.ts";

/** What the machine that made a handout keeps of it. */
export interface PlantSecrets extends RunSecrets, Pick<Terms, "rightSides"> {
  kept?: KeptPlant[];
  /** The plan's, if one was given. The seal does not show it to whoever submits. */
  threshold?: number | undefined;
  /** Of a run with no service, so that its scores can still be judged later. */
  unsealed?: { plan: PlantsPlanInput; brief: PlantsBrief };
  findings?: Finding[];
}

export const loadPlantSecrets = (run: string): Promise<PlantSecrets | undefined> =>
  loadRunSecrets(run);

export async function requirePlantSecrets(run: string): Promise<PlantSecrets> {
  const secrets = await loadPlantSecrets(run);
  if (secrets?.ownIds) return secrets;
  throw new CatchproofError(
    "not_sealed_here",
    `The items' own ids and content stay on the machine that sealed the run, and there are none at ${secretsPath(run)}. Run this there, or copy that file here.`,
  );
}

export interface Started {
  run: string;
  /** Absent with no service. */
  sealed?: SealedRun;
  /** Not saved yet, since a grader on this machine could read them. */
  secrets: PlantSecrets;
  warnings: string[];
}

/** Seals a handout's plan, if there is a service. */
export async function startRun(
  client: Client | null,
  handout: Handout,
  options: SealOptions,
): Promise<Started> {
  const { plan, brief, ownIds, kept } = handout;
  await checkWritable(homePath("runs", "probe"));
  const secrets: PlantSecrets = {
    ownIds: [...ownIds],
    kept,
    threshold: plan.threshold,
    rightSides: rightSidesOf(plan),
  };
  if (!client)
    return {
      run: `run_${randomName(20)}`,
      secrets: { ...secrets, unsealed: { plan, brief } },
      warnings: [],
    };
  const sealed = await client.seal({ kind: "plants", plan, ...options });
  if (options.withhold) secrets.opening = sealed.opening;
  return { run: sealed.run, sealed, secrets, warnings: publicWarning(sealed) };
}

export const classifyHere = (
  plan: PlantsPlanInput,
  results: readonly ItemScore[],
): Promise<Classification<PlantsResult>> =>
  classifyUnsealed({ name: "plants" }, { plan, evidence: { results } });

/** The ids and the scale that a run's seal states. It needs none of the sealer's secrets. */
export function termsOf(run: string, { kind, brief }: RunBrief<PlantsBrief>): PlantsBrief {
  if (kind === "plants") return brief;
  const remedy =
    kind === "campaign"
      ? `takes its scores by: catchproof campaign FILE --run ${run}`
      : "takes no scores.";
  throw new ValidationError(`${run} is a run of the kind ${kind}, which ${remedy}`);
}

export const unfinishedLog = (name: string, { incomplete }: Results): string =>
  `${name} is incomplete, so none of it counts. ${incomplete.join(" ")}`;

const OUTPUT = "The grader's output";

/** The scores that count, of a grader that has had its turn, and how it ended. */
export function readGraded(
  graded: Graded,
  { brief, handout, plan, kept, ownIds }: Handout,
  choices: ResultChoices,
): Results & { ending: string } {
  let read: Results = {
    results: [],
    reasons: new Map(),
    beside: new Map(),
    incomplete: [],
    warnings: [],
  };
  const ended = `The grader ${describeOutcome(graded.outcome)}`;
  const terms = { ...brief, rightSides: rightSidesOf(plan) };
  try {
    if (graded.text.trim() !== "") read = answersTo(handout, graded.text, OUTPUT, terms, choices);
  } catch (error) {
    if (!(error instanceof ValidationError)) throw error;
    if (!wasKilled(graded.outcome))
      throw new ValidationError([error.message, graded.hint].join("\n").trim(), error.code);
    read.incomplete = [`${ended}.`, error.message];
  }
  const isFull = read.source !== undefined && read.results.length === handout.length;
  // A grader that fills its table first, and saves as it goes, leaves rows that it never judged.
  if (isFull && wasKilled(graded.outcome))
    throw new ValidationError(
      `${ended}, though its output has a row for every item. Some of those may be placeholders, so submit the output only if you know it to be final.`,
    );
  const unfinished = read.incomplete.length > 0;
  const results = unfinished ? [] : read.results;
  const ending = `${ended} and answered ${formatCount(results.length)} of ${formatCount(handout.length)} items.`;
  const lack = unfinished ? unfinishedLog(OUTPUT, read) : ending;
  const warnings = [
    ...graded.warnings,
    ...withOwnIds(read.warnings, { kept, ownIds }),
    ...(results.length < handout.length ? [lack] : []),
    ...(isFull && !exitedWith(graded.outcome, 0)
      ? [`${ended}. If it crashed, check that none of its scores is a placeholder.`]
      : []),
  ];
  return { ...read, results, warnings, ending };
}

/** The grader has had its turn, so the run ends even if items are unanswered. */
export function finishRun(
  client: Client | null,
  { run, sealed, secrets }: Started,
  { results, ending: reason }: ReturnType<typeof readGraded>,
  options: SubmitOptions,
): Promise<Run<PlantsResult> | Classification<PlantsResult>> {
  if (!client) return classifyHere(secrets.unsealed?.plan as PlantsPlanInput, results);
  const ending = { opening: sealed?.opening, reason };
  if (results.length === 0) return client.close(run, ending);
  return client.plants.submit(run, results, { ...options, ...ending, close: true });
}

/** Grading may have cost time and money, so its output outlives whatever follows. */
export async function keepOutput(run: string, text: string): Promise<string | undefined> {
  if (text.trim() === "") return undefined;
  const path = homePath("scores", `${run}.txt`);
  await writePrivate(path, text);
  return path;
}

/** Keeps the scores and reasons under the plants' and items' own ids, to be scored or ranked again. */
export async function keepAnswers(
  run: string,
  { kept = [], ownIds = [] }: PlantSecrets,
  read: Results,
): Promise<string> {
  const results = new Map(read.results.map((result) => [result.itemId, result]));
  const units = [...kept, ...ownIds.map(([blindId, id]) => ({ id, itemIds: [blindId] }))];
  const rows = units.flatMap(({ id, itemIds }) =>
    itemIds
      .flatMap((itemId) => {
        const result = results.get(itemId);
        const repeats = (result?.repeats ?? []).map((score) => ({ score }));
        return result
          ? [{ score: result.score, reason: read.reasons.get(itemId) }, ...repeats]
          : [];
      })
      .map((answer, index) => `${JSON.stringify({ id, repeat: index + 1, ...answer })}\n`),
  );
  const path = homePath("scores", `${run}.jsonl`);
  await writePrivate(path, rows.join(""));
  return path;
}

/** A run's findings, if this machine made its handout. They are kept for a later disclosure. */
export async function keepFindings(
  run: string,
  secrets: PlantSecrets | undefined,
  result: PlantsResult | null,
  read: Results,
): Promise<Finding[] | undefined> {
  if (!secrets?.kept || !result) return undefined;
  const findings = findingsOf(result, secrets.kept, read);
  await saveRunSecrets(run, { ...secrets, findings } as PlantSecrets);
  return findings;
}
