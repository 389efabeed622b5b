import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { areaUnderCurve } from "../../core/stats/auc.ts";
import { mulberry32 } from "../../core/stats/mulberry32.ts";
import { pairedTest, weightedPairedTest } from "../../core/stats/paired.ts";
import { chooseThreshold } from "../../core/stats/threshold.ts";
import { wilsonInterval } from "../../core/stats/wilson.ts";

const SCIPY = `
import json, sys, numpy as np
from scipy import stats
for case in json.load(sys.stdin):
    low, high, (a, b, c, d), (u, v) = (np.array(case[name]) for name in ("low", "high", "changes", "weights"))
    lead = np.add.outer((2 * np.arange(a + b + 1) - a - b) * u, (2 * np.arange(c + d + 1) - c - d) * v)
    chance = np.outer(*(stats.binom.pmf(np.arange(n + 1), n, 0.5) for n in (a + b, c + d)))
    test = stats.binomtest(int(a), int(a + b))
    print(json.dumps([
        stats.mannwhitneyu(high, low).statistic / len(low) / len(high),
        stats.ks_2samp(low, high, alternative="greater", method="asymp").statistic,
        test.pvalue, *test.proportion_ci(method="wilson"),
        chance[abs(lead) >= abs((a - b) * u + (c - d) * v)].sum(),
    ]))
`;

it("the AUC, the best threshold, the paired tests and Wilson's interval agree with SciPy", () => {
  const draw = mulberry32(3);
  const upTo = (most) => Math.floor(draw() * most);
  const cases = Array.from({ length: 200 }, () => {
    const steps = [4, 10, 1e6][upTo(3)];
    const scores = (power) =>
      Array.from({ length: 10 + upTo(200) }, () => Math.round(draw() ** power * steps) / steps);
    const changes = [1 + upTo(60), upTo(60), upTo(30), upTo(30)];
    return { low: scores(2), high: scores(0.5), changes, weights: [1 + upTo(50), 1 + upTo(50)] };
  });
  const lines = execFileSync("/usr/bin/python3", ["-c", SCIPY], {
    input: JSON.stringify(cases),
    encoding: "utf8",
  })
    .trim()
    .split("\n");
  expect(lines).toHaveLength(cases.length);
  for (const [
    index,
    {
      low,
      high,
      changes: [a, b, c, d],
      weights,
    },
  ] of cases.entries()) {
    const { threshold } = chooseThreshold(low, high);
    const below = (scores) => scores.filter((score) => score < threshold).length / scores.length;
    const ours = [
      areaUnderCurve(low, high).auc,
      below(low) - below(high),
      pairedTest(a, b),
      ...Object.values(wilsonInterval(a, a + b)),
      weightedPairedTest(
        { oneWay: a, otherWay: b, weight: weights[0] },
        { oneWay: c, otherWay: d, weight: weights[1] },
      ),
    ];
    expect(ours).toEqual(JSON.parse(lines[index]).map((value) => expect.closeTo(value, 9)));
  }
});
