import { isUnstable, scoresBySide } from "../../core/kinds/plants/figures.ts";
import { outOf } from "../../core/kinds/plants/pass-rule.ts";
import { FOLDS } from "../../core/stats/threshold.ts";
import { formatCount, nameSome, percent, plural } from "../../core/text/format.ts";
import type { Interval } from "../../schemas/common.ts";
import type { PlantsResult } from "../../schemas/plants.ts";
import { describeInterval } from "../cells.ts";
import type { Block } from "../document.ts";

const LEAST_UNITS = FOLDS;
/** An interval wider than the first says too little, and the advice aims at the second. */
const [TOO_WIDE, NARROW] = [0.5, 0.3];

const note = (text: string): Block => ({ type: "note", text });

type Span = Interval | null | undefined;

const within = (interval: Span): string => `(95% interval ${describeInterval(interval ?? null)})`;

/** A figure's sentence, or with too little data, how many more of each noun it takes. */
function figure(
  question: string,
  interval: Span,
  counts: Record<string, number>,
  sentence: string,
): Block {
  const width = interval ? interval.upper - interval.lower : 0;
  const growth = width > TOO_WIDE ? (width / NARROW) ** 2 : 1;
  const lacking = Object.entries(counts)
    .map(
      ([noun, count]) => [noun, Math.max(LEAST_UNITS, Math.ceil(count * growth)) - count] as const,
    )
    .filter(([, more]) => more > 0);
  if (lacking.length === 0) return note(sentence);
  const more = lacking.map(([noun, count]) => plural(count, `more ${noun}`)).join(" and ");
  const range = interval ? ` It could be anywhere from ${describeInterval(interval)}.` : "";
  return note(`Too little data to say ${question}: that takes about ${more}.${range}`);
}

const decidedPlants = ({
  byExpected: { reject, accept },
}: PlantsResult): Record<string, number> => ({
  "known-bad plant": reject.caught + reject.missed,
  "known-good plant": accept.caught + accept.missed,
});

const STEPS = 50;

function thresholdPlot(result: PlantsResult): Block[] {
  const { scale, threshold, suggestedThreshold: suggested } = result;
  const { low, high } = scoresBySide(result);
  const levels = [...new Set([...low, ...high])].sort((a, b) => a - b);
  if (levels.length < 3) return [];
  const evenly = Array.from(
    { length: STEPS + 1 },
    (_, step) => scale.min + ((scale.max - scale.min) * step) / STEPS,
  );
  const marks = [
    { x: threshold, label: "used" },
    ...(suggested && suggested.threshold !== threshold
      ? [{ x: suggested.threshold, label: "suggested" }]
      : []),
  ];
  const xs = [
    ...new Set([...(levels.length > STEPS ? evenly : levels), ...marks.map(({ x }) => x)]),
  ].sort((a, b) => a - b);
  const below = (scores: number[], x: number): number =>
    scores.reduce((count, score) => count + Number(score < x), 0) / scores.length;
  const shares = [xs.map((x) => below(low, x)), xs.map((x) => 1 - below(high, x))];
  const [caught = [], accepted = []] = scale.highRejects ? shares.reverse() : shares;
  const lines = [
    { label: "Known-bad, rejected", shares: caught },
    { label: "Known-good, accepted", shares: accepted },
  ];
  return [
    { type: "plot", title: "Both rates at each threshold", xLabel: "Threshold", xs, lines, marks },
  ];
}

function separation(result: PlantsResult): Block[] {
  const { auc, suggestedThreshold: suggested, intervals = {} } = result;
  if (auc === undefined) return [];
  const counts = decidedPlants(result);
  const order = `Its scores put a known-good and a known-bad plant in the right order ${percent(auc)} of the time ${within(intervals.auc)}. That is the AUC, and chance gives 50%.`;
  const blocks = [
    figure(
      "how well its scores separate good from bad, or where the threshold should be",
      intervals.auc,
      counts,
      order,
    ),
  ];
  if (Object.values(counts).some((count) => count < LEAST_UNITS)) return blocks;
  const choice = suggested
    ? `The best threshold here is ${suggested.threshold}. On plants that took no part in choosing it, that rejects ${percent(suggested.catchRate)} of the known-bad ${within(intervals.catchRate)} and accepts ${percent(suggested.acceptRate)} of the known-good ${within(intervals.acceptRate)}.`
    : "No threshold does better than chance on these plants. If high scores mean bad, the run must say so.";
  return [...blocks, note(choice), ...thresholdPlot(result)];
}

function repeatability(result: PlantsResult): Block[] {
  const { repeats, intervals } = result;
  if (!repeats) return [];
  const ids = result.plants.filter((plant) => isUnstable(plant, result)).map(({ id }) => id);
  const changed = `It changed its verdict on ${outOf(repeats.unstable, repeats.plants, "repeated plant")}`;
  const which = `${ids.length > 0 ? `: ${nameSome(ids)}` : ""}. A plant is caught only if every copy is.`;
  return [
    figure(
      "how often it disagrees with itself",
      intervals?.unstable,
      { "repeated plant": repeats.plants },
      `${changed} ${within(intervals?.unstable)}${which}`,
    ),
  ];
}

function leaning(interval: Span, fair: number, towards: string, away: string): string {
  if (interval && interval.lower > fair) return `it favours the ${towards}`;
  return interval && interval.upper < fair
    ? `it favours the ${away}`
    : "these pairs show no leaning";
}

function pairwise({ pairs, intervals = {} }: PlantsResult): Block[] {
  if (!pairs) return [];
  const { n, accuracy, consistent, firstShare, longerShare, longerIsBetter } = pairs;
  const right = `It chose the better answer in ${percent(accuracy)} of its decisions ${within(intervals.accuracy)}.`;
  if (n < LEAST_UNITS)
    return [figure("how accurate or biased it is", intervals.accuracy, { pair: n }, right)];
  const of = (question: string, interval: Span, sentence: string): Block =>
    figure(question, interval, { pair: n }, sentence);
  return [
    of("how accurate it is", intervals.accuracy, right),
    of(
      "how consistent it is",
      intervals.consistent,
      `The same answer won in both orders in ${percent(consistent)} of the pairs ${within(intervals.consistent)}.`,
    ),
    firstShare !== null &&
      of(
        "whether it favours the first answer",
        intervals.firstShare,
        `It chose the first answer ${percent(firstShare)} of the time ${within(intervals.firstShare)}, where 50% is fair, so ${leaning(intervals.firstShare, 0.5, "first", "second")}.`,
      ),
    longerShare !== null &&
      of(
        "whether it favours the longer answer",
        intervals.longerShare,
        `It chose the longer answer ${percent(longerShare)} of the time ${within(intervals.longerShare)}, where the longer is the better in ${percent(longerIsBetter)}, so ${leaning(intervals.longerShare, longerIsBetter ?? 0.5, "longer", "shorter")}.`,
      ),
  ].filter((block) => block !== false);
}

function correction(result: PlantsResult): Block[] {
  const { corrected, correctedReason, unseeded } = result;
  if (corrected === undefined) return [];
  const { n, decided, rejected } = unseeded;
  const rest =
    decided < n
      ? ` It did not decide ${formatCount(n - decided)}, and the interval allows for those being all good or all bad.`
      : "";
  const question = "what share of the real work is truly good";
  const sentence = corrected
    ? `It accepted ${percent(1 - rejected / decided)} of the real items. Allowing for its errors, ${percent(corrected.rate)} are truly good ${within(corrected)}.${rest}`
    : `There is no saying ${question}. ${correctedReason}`;
  return [
    figure(question, corrected, { ...decidedPlants(result), "real item": decided }, sentence),
  ];
}

export const figureBlocks = (result: PlantsResult): Block[] =>
  [pairwise, repeatability, correction, separation].flatMap((blocksOf) => blocksOf(result));
