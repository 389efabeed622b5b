import { expect, it } from "vitest";
import { rankJudges } from "../../../core/kinds/plants/rank.ts";
import { areaUnderCurve } from "../../../core/stats/auc.ts";
import { clusteredShare } from "../../../core/stats/clustered.ts";
import { correctedRate } from "../../../core/stats/corrected.ts";
import { mulberry32 } from "../../../core/stats/mulberry32.ts";
import { chooseThreshold } from "../../../core/stats/threshold.ts";
import { wilsonInterval } from "../../../core/stats/wilson.ts";

// Seeded simulations, each over judges that are good, poor, lopsided and nearly perfect.

const ROUNDS = 1000;

/** The share of rounds in which `trial` holds. A round that gives no figure does not count. */
function shareOf(trial) {
  const draw = mulberry32(17);
  const outcomes = Array.from({ length: ROUNDS }, () => trial(draw)).filter(
    (held) => held !== null,
  );
  expect(outcomes.length).toBeGreaterThan(ROUNDS / 2);
  const share = outcomes.filter(Boolean).length / outcomes.length;
  return share;
}

const covers = (interval, truth) => interval && interval.lower <= truth && truth <= interval.upper;
const many = (length, make) => Array.from({ length }, make);
const hits = (draw, total, chance) => ({
  hits: many(total, () => draw() < chance).filter(Boolean).length,
  total,
});

// A low score is uniform. A high one is below x with the chance x^power, so the AUC is known.
const scores = (draw, bad, good, power) => [
  many(bad, draw),
  many(good, () => draw() ** (1 / power)),
];
const SEPARATIONS = [
  [10, 10, 1],
  [45, 10, 4],
  [15, 100, 9],
  [100, 15, 30],
  [100, 100, 3],
  [30, 30, 100],
];

it.each(SEPARATIONS)(
  "the AUC's interval, on %i bad and %i good plants (power %i)",
  (bad, good, power) => {
    const trial = (draw) =>
      covers(areaUnderCurve(...scores(draw, bad, good, power)).interval, power / (power + 1));
    expect(shareOf(trial)).toBeGreaterThanOrEqual(0.93);
  },
);

it.each(SEPARATIONS)(
  "the rates at the suggested threshold, on %i bad and %i good plants (power %i)",
  (bad, good, power) => {
    for (const side of ["low", "high"]) {
      const trial = (draw) => {
        const chosen = chooseThreshold(...scores(draw, bad, good, power));
        const truth = side === "low" ? chosen?.threshold : 1 - chosen?.threshold ** power;
        return chosen && covers(chosen[side].interval, truth);
      };
      expect(shareOf(trial)).toBeGreaterThanOrEqual(0.93);
    }
  },
);

it.each([
  [20, 0.5, 0.5],
  [20, 0.9, 0.05],
  [100, 0.93, 0.05],
  [100, 0.5, 0.48],
  [100, 0.02, 0.96],
  [400, 0.6, 0],
])(
  "a share of decisions in %i pairs, where both count with the chance %f and one with %f",
  (n, both, one) => {
    const trial = (draw) => {
      const units = many(n, draw).map((luck) => (luck < both ? 2 : Number(luck < both + one)));
      return covers(
        clusteredShare(
          units,
          (unit) => unit,
          () => 2,
        ).interval,
        both + one / 2,
      );
    };
    expect(shareOf(trial)).toBeGreaterThanOrEqual(0.93);
  },
);

it.each([
  [20, 0.1],
  [55, 0.3],
  [100, 0.5],
  [100, 0.93],
])("a share of %i plants or pairs, at %f", (n, chance) => {
  expect(
    shareOf((draw) => covers(wilsonInterval(hits(draw, n, chance).hits, n), chance)),
  ).toBeGreaterThanOrEqual(0.93);
});

it.each([
  [200, 30, 0.7, 0.9, 0.8],
  [1000, 100, 0.7, 0.9, 0.5],
  [100, 20, 0.95, 0.95, 0.9],
  [500, 50, 0.8, 0.7, 0.2],
])(
  "the corrected rate, on %i real items and %i plants a side (%f, %f), at %f",
  (n, m, caught, kept, truth) => {
    const accepted = truth * kept + (1 - truth) * (1 - caught);
    const trial = (draw) =>
      covers(
        correctedRate(hits(draw, n, accepted), hits(draw, m, caught), hits(draw, m, kept)),
        truth,
      );
    expect(shareOf(trial)).toBeGreaterThanOrEqual(0.93);
  },
);

it.each([
  [2, 50, 50],
  [3, 45, 10],
  [6, 40, 40],
])("%i equal judges are seldom told apart, on %i bad and %i good plants", (judges, bad, good) => {
  const trial = (draw) => {
    const ease = many(bad + good, () => 0.5 + draw() / 2);
    const entries = many(judges, (_, judge) => {
      const plants = ease.map((chance, at) => ({
        id: `p${at}`,
        expectedVerdict: at < bad ? "reject" : "accept",
        outcome: draw() < chance ? "caught" : "missed",
        score: null,
      }));
      return { name: `j${judge}`, result: { plants, scale: { min: 0, max: 1 } } };
    });
    return rankJudges(entries).judges.some(({ behindBest }) => behindBest);
  };
  expect(shareOf(trial)).toBeLessThanOrEqual(0.05);
});
