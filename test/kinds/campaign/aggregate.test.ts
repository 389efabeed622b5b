import { describe, expect, it } from "vitest";
import { confidenceInterval } from "../../../core/kinds/campaign/bootstrap.ts";
import { aggregateCampaign } from "../../../core/kinds/campaign/classify.ts";
import { campaignKind } from "../../../core/kinds/campaign/kind.ts";
import { cellsWith, failure, plan } from "./cases.ts";

const SPLIT = [0, 0, 0, 1, 1, 1];
const twoJudges = plan({
  judges: [
    { id: "rubric", weights: { score: 1 } },
    { id: "strict", weights: { accuracy: 3, tone: 1 } },
  ],
});

function refusal(plan, cells) {
  try {
    return aggregateCampaign(plan, cells).outcome;
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
}

describe("aggregateCampaign", () => {
  it.each([
    [{ grader_error: 1 }, "inconclusive"],
    [{ eval_error: 1 }, "inconclusive"],
    [{ fallback_used: 1 }, "inconclusive"],
    [{ request_status: 429 }, "inconclusive"],
    [{ is_model_error: 1 }, "inconclusive"],
    [{ isError: 1 }, "inconclusive"],
    [{ "timed-out": 1 }, "inconclusive"],
    [{ http_status: 429 }, "inconclusive"],
    [{ judge_ok: 0 }, "inconclusive"],
    [{ timeout_error: 1 }, "inconclusive"],
    [{ failed_to_parse: 1 }, "inconclusive"],
    [{ judge_invalid: 1 }, "inconclusive"],
    [{ unscored: 1 }, "inconclusive"],
    [{ status: 200, parsed: 1, refusal: 1 }, "measured"],
    [{ grader_error: 0 }, "measured"],
    [{ model_refused: 1 }, "measured"],
    [{ spelling_errors: 3 }, "measured"],
  ])("takes a score beside %j to be %s", (mark, outcome) => {
    const cells = cellsWith(SPLIT);
    Object.assign(cells[0].scores.rubric, mark);
    const result = aggregateCampaign(plan(), cells);
    expect([result.outcome, result.byJudge.rubric.n]).toEqual([
      outcome,
      outcome === "measured" ? 6 : 5,
    ]);
  });

  it("heeds a mark that has a weight of 0, and no other weight", () => {
    const cells = cellsWith(SPLIT);
    for (const { scores } of cells) scores.rubric.error = 1;
    const under = (error) =>
      aggregateCampaign(plan({ judges: [{ id: "rubric", weights: { score: 1, error } }] }), cells)
        .outcome;
    expect([under(0), under(1)]).toEqual(["inconclusive", "measured"]);
  });

  it.each([
    ["ok", 0, 1],
    ["errors", 2, 0],
  ])("takes %s of %d for a mark, unless the plan lists it", (name, broken, sound) => {
    const outcome = (value, listed) => {
      const cells = cellsWith(SPLIT);
      cells[0].scores.rubric[name] = value;
      for (const { scores } of cells) scores.rubric[name] ??= sound;
      const judges = [{ id: "rubric", weights: { score: 1, ...listed } }];
      return aggregateCampaign(plan({ judges }), cells).outcome;
    };
    expect([outcome(broken), outcome(sound), outcome(broken, { [name]: 0 })]).toEqual([
      "inconclusive",
      "measured",
      "measured",
    ]);
  });

  it("tells a split from a middling result with the same mean", () => {
    const split = aggregateCampaign(plan(), cellsWith(SPLIT));
    const middling = aggregateCampaign(plan(), cellsWith(Array(6).fill(0.5)));
    expect(split).toMatchObject({ outcome: "measured", scheduled: 6, complete: 6 });
    expect(split.byJudge.rubric).toMatchObject({ n: 6, mean: 0.5, stdev: Math.sqrt(0.3) });
    expect(split.byJudge.rubric.distribution).toEqual({
      n: 6,
      min: 0,
      p50: 0,
      p90: 1,
      max: 1,
      sum: 3,
    });
    expect(middling.byJudge.rubric).toMatchObject({ mean: 0.5, stdev: 0 });
    const counts = ({ summary }) => summary.histogram.map(({ count }) => count).join("");
    expect([counts(split), counts(middling)]).toEqual(["3000000003", "0000060000"]);
    expect([split.byScenario.a.mean, split.byScenario.b.mean]).toEqual([0, 1]);
  });

  it("weights a judge's dimensions, and averages the judges of a cell", () => {
    const scores = { rubric: { score: 0.25 }, strict: { accuracy: 1, tone: 0, extra: 9 } };
    const { byJudge, byScenario } = aggregateCampaign(twoJudges, [
      { cellId: "a:0", scores, usd: 0 },
    ]);
    expect(byJudge.strict).toMatchObject({ n: 1, mean: 0.75, stdev: null });
    expect(byScenario.a.mean).toBe(0.5);
  });

  it("seeds its intervals by the plan, whatever the order of the cells", () => {
    const scores = [0.91, 0.12, 0.55, 0.73, 0.38, 0.64];
    const result = aggregateCampaign(plan(), cellsWith(scores).reverse());
    const { lower, upper } = confidenceInterval(scores, 0.95, { seed: 42 });
    expect(result.byJudge.rubric.ci95).toEqual({ lower, upper });
    expect(result.summary.lowest[0]).toEqual({ cellId: "a:1", cellSeed: 43, score: 0.12 });
    expect(result).toEqual(aggregateCampaign(plan(), cellsWith(scores)));
  });

  it("lists a failed cell, and does not score it as zero", () => {
    const cells = [...cellsWith([1, 1, 1, 1, 1]), { cellId: "b:2", failure, usd: 0.25 }];
    expect(aggregateCampaign(plan(), cells)).toMatchObject({
      outcome: "inconclusive",
      summary: { n: 5, mean: 1, min: 1 },
      failures: [{ cellId: "b:2", ...failure }],
      spend: { usd: 1.5, isFloor: false },
    });
  });

  it("lists a missing cell, which also makes the spend a floor", () => {
    expect(aggregateCampaign(plan(), cellsWith([1, 1, 1, 1, 1]))).toMatchObject({
      outcome: "inconclusive",
      summary: { n: 5, mean: 1 },
      missingIds: ["b:2"],
      spend: { usd: 1.25, isFloor: true },
    });
  });

  it("gives a silent judge no entry, and is then inconclusive", () => {
    const result = aggregateCampaign(twoJudges, cellsWith(SPLIT));
    expect(Object.keys(result.byJudge)).toEqual(["rubric"]);
    expect(result).toMatchObject({ outcome: "inconclusive", complete: 0 });
    expect(result.incompleteIds).toHaveLength(6);
  });

  it("names unpriced cells, and gives the rest as a floor", () => {
    const cells = cellsWith(SPLIT);
    cells[1].usd = null;
    expect(aggregateCampaign(plan(), cells)).toMatchObject({
      outcome: "measured",
      spend: { usd: 1.25, isFloor: true, unpricedIds: ["a:1"] },
    });
  });

  it("gives nulls for no data", () => {
    const { summary, spend, byJudge, byScenario } = aggregateCampaign(plan(), []);
    const { n, histogram, lowest, ...figures } = summary;
    expect([n, histogram, lowest, byJudge, byScenario]).toEqual([0, [], [], {}, {}]);
    expect(new Set([...Object.values(figures), spend.usd])).toEqual(new Set([null]));
  });

  it("treats __proto__ and constructor as ordinary ids", () => {
    const rename = (value) =>
      JSON.parse(
        JSON.stringify(value)
          .replace(/"(a|rubric|score)\b/g, '"__proto__')
          .replace("strict", "constructor"),
      );
    const result = aggregateCampaign(rename(twoJudges), rename(cellsWith(SPLIT)));
    expect(Object.keys(result.byJudge)).toEqual(["__proto__"]);
    expect(Object.keys(result.byScenario)).toEqual(["__proto__", "b"]);
  });

  const weighted = (weights) => plan({ judges: [{ id: "rubric", weights }] });
  const [cell] = cellsWith([1]);
  const REFUSALS = {
    "no cell": [plan({ reps: 0 }), [], /one scenario and one rep/],
    "no judge": [plan({ judges: [] }), [], /one judge/],
    "a repeated scenario": [
      plan({ scenarios: [{ id: "a" }, { id: "a" }] }),
      [],
      /"a" appears twice/,
    ],
    "a repeated judge": [
      plan({ judges: [...plan().judges, ...plan().judges] }),
      [],
      /"rubric" appears twice/,
    ],
    "too many cells": [plan({ reps: 50_001 }), [], /itemsPerRun/],
    "a negative weight": [
      weighted({ score: 2, tone: -1 }),
      [],
      /weights.tone: a weight cannot be negative/,
    ],
    "weights that sum to zero": [weighted({ score: 0 }), [], /sum to zero/],
    "an absent dimension": [weighted({ score: 1, toString: 1 }), [cell], /dimension "toString"/],
    "a foreign judge": [plan(), [{ ...cell, scores: { other: { score: 1 } } }], /from "other"/],
    "a foreign cell": [plan(), [{ ...cell, cellId: "a:3" }], /no such cell: "a:3"/],
    "a repeated cell": [plan(), [cell, cell], /"a:0" appears twice/],
    "a score that is not a number": [
      plan(),
      cellsWith([Number.NaN]),
      /cells\[0\].scores.rubric.score/,
    ],
    "a failure that was scored all the same": [plan(), [{ ...cell, failure }], /names a failure/],
  };
  it.each(Object.keys(REFUSALS))("refuses %s", (name) => {
    const [refused, cells, message] = REFUSALS[name];
    expect(refusal(refused, cells)).toMatch(/^ValidationError/);
    expect(refusal(refused, cells)).toMatch(message);
  });
});

it.each([
  [3, "measured"],
  [2, "inconclusive"],
])("where only the first %d cells count their reps from 1, the run is %s", (count, outcome) => {
  const cells = cellsWith(SPLIT);
  const parts = [
    { cells: cells.slice(0, count), repsFromOne: true },
    { cells: cells.slice(count) },
  ];
  const outcomes = campaignKind.classifiers.map(
    (one) => one(plan(), campaignKind.merge(parts)).outcome,
  );
  expect(outcomes).toEqual(["measured", outcome]);
});
