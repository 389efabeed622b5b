import type { Interval } from "../../../schemas/common.ts";
import type { ExpectedVerdict, Figures, GradedPlant, PlantsPlan } from "../../../schemas/plants.ts";
import { areaUnderCurve } from "../../stats/auc.ts";
import { clusteredShare } from "../../stats/clustered.ts";
import { correctedRate, type Trials } from "../../stats/corrected.ts";
import { chooseThreshold } from "../../stats/threshold.ts";
import { wilsonInterval } from "../../stats/wilson.ts";
import type { Counted } from "./pass-rule.ts";
import { acceptsAt } from "./scale.ts";

/** The decided plants' scores, parted into those that should be low and those that should be high. */
export function scoresBySide({ plants, scale }: Counted): { low: number[]; high: number[] } {
  const [low, high]: [number[], number[]] = [[], []];
  for (const { score, expectedVerdict } of plants) {
    if (score !== null)
      ((expectedVerdict === "accept") === scale.highRejects ? low : high).push(score);
  }
  return { low, high };
}

export function separation(result: Counted): Figures {
  const { low, high } = scoresBySide(result);
  const { min, max, highRejects } = result.scale;
  const isGraded = (score: number): boolean => score > min && score < max;
  if (low.length === 0 || high.length === 0 || !(low.some(isGraded) || high.some(isGraded)))
    return {};
  const { auc, interval } = areaUnderCurve(low, high);
  const chosen = chooseThreshold(low, high);
  if (!chosen) return { auc, suggestedThreshold: null, intervals: { auc: interval } };
  const [bad, good] = highRejects ? [chosen.high, chosen.low] : [chosen.low, chosen.high];
  return {
    auc,
    suggestedThreshold: { threshold: chosen.threshold, catchRate: bad.rate, acceptRate: good.rate },
    intervals: { auc: interval, catchRate: bad.interval, acceptRate: good.interval },
  };
}

/** Whether the grader gave one plant different verdicts. An abstention is no verdict. */
export function isUnstable(plant: GradedPlant, { threshold }: Counted): boolean {
  return [plant.scores, plant.exchanged].some(
    (scores = []) =>
      scores.some((score) => score !== null && score >= threshold) &&
      scores.some((score) => score !== null && score < threshold),
  );
}

const countOf = <T>(list: readonly T[], test: (each: T) => boolean): number =>
  list.reduce((count, each) => count + Number(test(each)), 0);

function repeatability(result: Counted): Figures {
  const decidedTwice = (scores: GradedPlant["scores"]): boolean =>
    scores !== undefined && countOf(scores, (score) => score !== null) > 1;
  if (!result.plants.some(({ scores }) => scores && scores.length > 1)) return {};
  const plants = countOf(
    result.plants,
    (plant) => decidedTwice(plant.scores) || decidedTwice(plant.exchanged),
  );
  const unstable = countOf(result.plants, (plant) => isUnstable(plant, result));
  return {
    repeats: { plants, unstable },
    intervals: { unstable: wilsonInterval(unstable, plants) },
  };
}

function pairwise(
  { plants, caught }: Counted,
  { longer }: NonNullable<PlantsPlan["pair"]>,
): Figures {
  const n = plants.length;
  const units = plants.map(({ scores = [], exchanged = [] }, index) => {
    const times = (list: typeof scores, choice: number): number =>
      countOf(list, (score) => score === choice);
    const [right, wrong] = [
      times(scores, 1) + times(exchanged, 2),
      times(scores, 2) + times(exchanged, 1),
    ];
    const first = times(scores, 1) + times(exchanged, 1);
    return { right, wrong, first, asked: scores.length + exchanged.length, longer: longer[index] };
  });
  const uneven = units.filter((unit) => unit.longer !== "neither");
  const consistent = countOf(
    units,
    ({ right, wrong, asked }) => right === asked || wrong === asked,
  );
  const accuracy = clusteredShare(
    units,
    (unit) => unit.right,
    (unit) => unit.asked,
  );
  const first = clusteredShare(
    units,
    (unit) => unit.first,
    (unit) => unit.right + unit.wrong,
  );
  const long = clusteredShare(
    uneven,
    (unit) => (unit.longer === "better" ? unit.right : unit.wrong),
    (unit) => unit.right + unit.wrong,
  );
  return {
    pairs: {
      n,
      accuracy: accuracy.share as number,
      bothOrders: caught / n,
      consistent: consistent / n,
      firstShare: first.share,
      longerShare: long.share,
      longerIsBetter:
        uneven.length > 0
          ? countOf(uneven, (unit) => unit.longer === "better") / uneven.length
          : null,
    },
    intervals: {
      accuracy: accuracy.interval,
      bothOrders: wilsonInterval(caught, n),
      consistent: wilsonInterval(consistent, n),
      firstShare: first.interval,
      longerShare: long.interval,
    },
  };
}

/** Real items are graded once, so only a plant's first answer is like theirs. */
function firstAnswers({ plants, threshold, scale }: Counted, side: ExpectedVerdict): Trials {
  const accepts = acceptsAt(threshold, scale);
  const trials = { hits: 0, total: 0 };
  for (const { expectedVerdict, score, scores } of plants) {
    const first = scores ? scores[0] : score;
    if (expectedVerdict !== side || typeof first !== "number") continue;
    trials.total++;
    if (accepts(first) === (side === "accept")) trials.hits++;
  }
  return trials;
}

function correction(result: Counted): Figures {
  const none = (correctedReason: string): Figures => ({ corrected: null, correctedReason });
  if (result.status !== "evaluated") return none(result.reason as string);
  const { n, decided, rejected } = result.unseeded;
  const [bad, good] = [firstAnswers(result, "reject"), firstAnswers(result, "accept")];
  if (decided === 0) return none("No real item was decided.");
  if (bad.total === 0 || good.total === 0)
    return none("It takes decided plants of both sorts, known-bad and known-good.");
  const corrected = correctedRate({ hits: decided - rejected, total: decided }, bad, good);
  if (!corrected) return none("These plants do not show that the grader does better than chance.");
  if (decided === n) return { corrected };
  // A judge may give up on bad work alone, so the rest may be all bad or all good.
  const known = (wilsonInterval(decided, n) as Interval).lower;
  const [lower, upper] = [corrected.lower * known, 1 - (1 - corrected.upper) * known];
  return { corrected: { ...corrected, lower, upper } };
}

/** The figures that apply to a run. */
export function figuresOf(result: Counted, { pair, sampled }: PlantsPlan): Figures {
  const whole = result.seeded > 0 && result.missingIds.length === 0;
  const parts = [
    ...(whole ? [pair ? pairwise(result, pair) : separation(result), repeatability(result)] : []),
    ...(sampled ? [correction(result)] : []),
  ];
  const intervals = parts.flatMap((part) => part.intervals ?? []);
  return Object.assign(
    {},
    ...parts,
    intervals.length > 0 && { intervals: Object.assign({}, ...intervals) },
  );
}
