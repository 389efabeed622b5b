import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compareRuns } from "../../../core/compare/compare.ts";
import { KINDS } from "../../../core/kinds/index.ts";
import { classifyUnsealed } from "../../../core/runs/unsealed.ts";
import { pairedTest } from "../../../core/stats/paired.ts";
import { wilsonInterval } from "../../../core/stats/wilson.ts";
import { unsealed } from "./runs.ts";

describe("against SciPy 1.10.1", () => {
  // binomtest(a, a + b, 0.5).pvalue
  test.each([
    [1, 0, 1.0],
    [5, 0, 0.0625],
    [6, 0, 0.03125],
    [7, 1, 0.0703125],
    [8, 1, 0.0390625],
    [3, 3, 1.0],
    [4, 3, 1.0],
    [25, 12, 0.04703102743951604],
    [12, 26, 0.03355243967962451],
    [130, 100, 0.05561357778139239],
    [0, 1000, 1.8665272370064378e-301],
    [600, 520, 0.018207019279300136],
    [2100, 1900, 0.0016492663751357264],
    [50400, 49600, 0.011514925490230029],
    [52000, 48000, 1.1530938666727834e-36],
  ])("the paired test of %i against %i", (a, b, expected) => {
    expect(pairedTest(a, b) / expected).toBeCloseTo(1, 9);
  });

  // binomtest(k, n).proportion_ci(method="wilson")
  test.each([
    [0, 10, 0.0, 0.27753279986288926],
    [10, 10, 0.7224672001371109, 1.0],
    [36, 40, 0.769482247724777, 0.9604204713173935],
    [1, 3, 0.06149194472039626, 0.7923403991979523],
    [99999, 100000, 0.9999433529034095, 0.9999982347522695],
  ])("the Wilson interval of %i in %i", (k, n, lower, upper) => {
    expect(wilsonInterval(k, n)).toEqual({
      lower: expect.closeTo(lower, 12),
      upper: expect.closeTo(upper, 12),
    });
  });
});

test("the paired test is symmetric, and a more uneven split is never more likely", () => {
  expect(pairedTest(0, 0)).toBe(1);
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 2000 }), fc.nat(60), (fewer, gap) => {
      const p = pairedTest(fewer, fewer + gap);
      expect(pairedTest(fewer + gap, fewer)).toBe(p);
      expect(pairedTest(fewer - 1, fewer + gap + 1)).toBeLessThanOrEqual(p);
    }),
    { seed: 7 },
  );
});

const upTo = (length, from = 0) => Array.from({ length }, (_, at) => from + at);
const compare = async (older, newer, shared = {}) =>
  compareRuns(
    await unsealed({ bad: 20, ...shared, ...older }),
    await unsealed({ bad: 20, ...shared, ...newer }),
  );

test.each([
  ["unchanged", { miss: [1] }, { miss: [1] }],
  ["too-few", {}, { miss: upTo(5) }],
  ["worse", {}, { miss: upTo(6) }],
  ["better", { miss: upTo(6) }, {}],
  ["within-chance", { miss: [19] }, { miss: upTo(7) }],
  ["worse", {}, { abstain: upTo(6) }],
  ["worse", {}, { skip: upTo(6) }],
  ["nothing-shared", { bad: 4 }, { bad: 4, skip: upTo(4) }],
  ["nothing-shared", {}, { ids: ["other"] }],
])("%s: %j then %j", async (conclusion, older, newer) => {
  expect((await compare(older, newer)).conclusion).toBe(conclusion);
});

test("it names what changed, and counts what it could not pair", async () => {
  const comparison = await compare(
    { ids: ["__proto__", "b", "c", "gone"], miss: [1] },
    { ids: ["new", "b", "__proto__", "c"], abstain: [2] },
  );
  expect(comparison).toMatchObject({
    shared: 3,
    onlyOlder: 1,
    onlyNewer: 1,
    newlyMissed: [{ id: "__proto__", older: "caught", newer: "indecisive" }],
    newlyCaught: [{ id: "b", older: "missed", newer: "caught" }],
    warnings: [expect.stringContaining("leaves out 1 plant")],
  });
});

test("an added plant with no answer is a miss", async () => {
  expect((await compare({ bad: 4 }, { bad: 6, skip: [4], abstain: [5] })).addedMisses).toHaveLength(
    2,
  );
});

test("what the older run never answered cannot offset new misses", async () => {
  expect(await compare({ skip: upTo(8, 10) }, { miss: upTo(8) })).toMatchObject({
    conclusion: "worse",
    shared: 12,
    newlyCaught: [],
  });
});

test("gains on known-good plants cannot hide a fall on known-bad ones", async () => {
  const comparison = await compare(
    { miss: upTo(10, 10) },
    { miss: upTo(10) },
    { bad: 10, good: 10 },
  );
  expect(comparison).toMatchObject({ conclusion: "worse", pValue: 1 });
  expect(comparison.headline).toMatch(/^Worse on known-bad plants: 10 newly missed/);
});

test("a plant whose right verdict changed is not the same plant", async () => {
  expect((await compare({ bad: 4 }, { bad: 2, good: 2 })).shared).toBe(2);
});

test("mutation runs pair by case; other kinds say why they cannot", async () => {
  const example = (kind) => classifyUnsealed(KINDS[kind], KINDS[kind].example);
  const [mutation, repro] = await Promise.all([example("mutation"), example("repro")]);
  const survived = structuredClone(mutation);
  survived.result.cases[0].verdict = "survived";
  expect(compareRuns(mutation, survived).newlyMissed).toMatchObject([{ newer: "survived" }]);
  expect(compareRuns(repro, repro)).toMatchObject({
    pValue: null,
    headline: expect.stringContaining("no plants or mutants"),
  });
  expect(compareRuns(mutation, repro).headline).toContain("of the kind repro");
});
