import type {
  CatchRateReport,
  GradedPlant,
  ItemScore,
  Manifest,
  Plant,
  Tally,
} from "../../../schemas/plants.ts";
import { ValidationError } from "../../errors.ts";
import { wilsonInterval } from "../../stats/wilson.ts";
import { formatCount, plural, quote } from "../wording.ts";
import { openManifest } from "./manifest.ts";

// Real scores are finite, so these can stand among them in a typed array.
const NO_RESULT = Number.NEGATIVE_INFINITY;
const ABSTAINED = Number.POSITIVE_INFINITY;

export interface Grading {
  report: CatchRateReport;
  plants: GradedPlant[];
  /** Real items with no result. */
  unanswered: number;
}

/** An item's score: null if the grader abstained, and undefined if there is no result. */
export type TakeScore = (itemId: string) => number | null | undefined;
export type GradePlant = (plant: Plant, index: number, take: TakeScore) => GradedPlant;

/**
 * The share of plants that a grader got right. A score at or above the manifest's threshold
 * accepts. Throws CaptureIntegrityError for an edited manifest, and ValidationError for a foreign
 * id, a repeated id, or a score that is neither finite nor null.
 *
 * @example
 * ```js
 * import { catchRate, seedPlants } from "catchproof";
 *
 * const item = { itemId: "b", humanScore: 0 };
 * const plant = { id: "wrong-total", kind: "wrong-value", item, expectedVerdict: "reject" };
 * const { manifest } = await seedPlants([{ itemId: "a", humanScore: 1 }], [plant]);
 * const results = [{ itemId: "a", score: 0.9 }, { itemId: "b", score: 0.1 }];
 * console.log((await catchRate(results, manifest)).rate);
 * ```
 */
export async function catchRate(
  results: readonly ItemScore[],
  manifest: Manifest,
): Promise<CatchRateReport> {
  return (await grade(results, manifest, (score) => score >= manifest.acceptThreshold)).report;
}

export const gradeOnce =
  (accepts: (score: number) => boolean): GradePlant =>
  ({ id, kind, item, expectedVerdict }, _, take) => {
    const score = take(item.itemId);
    if (score === undefined) return { id, kind, expectedVerdict, outcome: "missing", score: null };
    if (score === null) return { id, kind, expectedVerdict, outcome: "indecisive", score };
    const right = accepts(score) === (expectedVerdict === "accept");
    return { id, kind, expectedVerdict, outcome: right ? "caught" : "missed", score };
  };

export async function grade(
  results: readonly ItemScore[],
  manifest: Manifest,
  accepts: (score: number) => boolean,
  gradePlant = gradeOnce(accepts),
): Promise<Grading> {
  const positions = await openManifest(manifest);
  const scores = alignScores(results, positions);

  let n = positions.size;
  // What the plants leave in `scores` is the real work.
  const take: TakeScore = (itemId) => {
    const position = positions.get(itemId) as number;
    const score = scores[position] as number;
    scores[position] = NO_RESULT;
    n--;
    if (score === NO_RESULT) return undefined;
    return score === ABSTAINED ? null : score;
  };
  const plants = manifest.plants.map((plant, index) => gradePlant(plant, index, take));

  const { answered, decided, rejected } = countReal(scores, accepts);
  const unseeded = { n, decided, rejected, rejectionRate: decided ? rejected / decided : null };
  return { report: { ...reportOn(plants), unseeded }, plants, unanswered: n - answered };
}

function countReal(scores: Float64Array, accepts: (score: number) => boolean) {
  const real = { answered: 0, decided: 0, rejected: 0 };
  // By index, since an iterator would box every score.
  for (let position = 0; position < scores.length; position++) {
    const score = scores[position] as number;
    if (score === NO_RESULT) continue;
    real.answered++;
    if (score === ABSTAINED) continue;
    real.decided++;
    if (!accepts(score)) real.rejected++;
  }
  return real;
}

/** Scores by item position. */
function alignScores(results: readonly ItemScore[], positions: Map<string, number>): Float64Array {
  if (!Array.isArray(results)) throw new ValidationError("The results must be a list.");
  const scores = new Float64Array(positions.size).fill(NO_RESULT);
  for (const result of results) {
    const position = positions.get(result?.itemId);
    if (position === undefined) {
      const id = quote(String(result?.itemId));
      throw new ValidationError(`The id ${id} is not among the items handed out.`, "foreign_id");
    }
    const { itemId, score } = result;
    if (scores[position] !== NO_RESULT) {
      throw new ValidationError(`The id ${quote(itemId)} has two results.`, "repeated_id");
    }
    if (score !== null && !Number.isFinite(score)) {
      throw new ValidationError(`The score of ${quote(itemId)} must be a finite number or null.`);
    }
    scores[position] = score ?? ABSTAINED;
  }
  return scores;
}

function reportOn(plants: GradedPlant[]): Omit<CatchRateReport, "unseeded"> {
  const idsOf = (outcome: GradedPlant["outcome"]): string[] =>
    plants.filter((plant) => plant.outcome === outcome).map((plant) => plant.id);
  const missingIds = idsOf("missing");
  const indecisiveIds = idsOf("indecisive");
  const status = statusOf(plants.length, missingIds.length, indecisiveIds.length);
  const tallyOf = (group: GradedPlant[]): Tally => tally(group, status.status === "evaluated");

  const kinds = new Map<string, GradedPlant[]>();
  for (const plant of plants) {
    if (!kinds.get(plant.kind)?.push(plant)) kinds.set(plant.kind, [plant]);
  }
  return {
    ...status,
    ...tallyOf(plants),
    byKind: Object.fromEntries([...kinds].map(([kind, group]) => [kind, tallyOf(group)])),
    byExpected: {
      reject: tallyOf(plants.filter((plant) => plant.expectedVerdict === "reject")),
      accept: tallyOf(plants.filter((plant) => plant.expectedVerdict === "accept")),
    },
    missedIds: idsOf("missed"),
    missingIds,
    indecisiveIds,
  };
}

function statusOf(
  seeded: number,
  missing: number,
  indecisive: number,
): Pick<CatchRateReport, "status" | "reason"> {
  if (seeded === 0) return { status: "not_evaluated", reason: "No plants were seeded." };
  if (missing > 0) {
    const reason = `There is no result for ${formatCount(missing)} of ${plural(seeded, "plant")}.`;
    return { status: "incomplete", reason };
  }
  if (indecisive === seeded) {
    return { status: "not_evaluated", reason: "The grader abstained on every plant." };
  }
  return { status: "evaluated" };
}

function tally(plants: GradedPlant[], evaluated: boolean): Tally {
  const counts = { caught: 0, missed: 0, indecisive: 0, missing: 0 };
  for (const { outcome } of plants) counts[outcome]++;
  const { caught, missed, indecisive } = counts;
  const interval = evaluated ? wilsonInterval(caught, caught + missed) : null;
  const rate = interval ? caught / (caught + missed) : null;
  return { seeded: plants.length, caught, missed, indecisive, rate, interval };
}
