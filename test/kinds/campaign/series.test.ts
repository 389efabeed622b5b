import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ValidationError } from "../../../core/errors.ts";
import { confidenceInterval } from "../../../core/kinds/campaign/bootstrap.ts";
import { histogramOf } from "../../../core/kinds/campaign/histogram.ts";
import { buildCellSchedule } from "../../../core/kinds/campaign/schedule.ts";
import { ascending, summarizeNumberSeries } from "../../../core/kinds/campaign/series.ts";
import { mulberry32 } from "../../../core/stats/mulberry32.ts";

/** The bootstrap as the manual states it, with a full sort and nothing kept. */
function plainBootstrap(scores, seed) {
  const draw = mulberry32(seed);
  const resample = () =>
    scores.reduce((sum) => sum + scores[Math.floor(draw() * scores.length)], 0);
  const means = ascending(Array.from({ length: 1000 }, () => resample() / scores.length));
  return { lower: means[25], upper: means[974] };
}

describe("the series helpers", () => {
  it.each([2, 3, 17, 256, 257])("bootstrap %i scores as the plain method does", (length) => {
    const draw = mulberry32(length);
    const scores = Array.from({ length }, () => Math.round(draw() * 20) / 20);
    expect(confidenceInterval(scores, 0.95, { seed: 7 })).toMatchObject(plainBootstrap(scores, 7));
  });

  it("give quantiles that were measured, and null for no data", () => {
    expect(summarizeNumberSeries([8, 2, 4, 6])).toEqual({
      n: 4,
      min: 2,
      p50: 4,
      p90: 8,
      max: 8,
      sum: 20,
    });
    expect([summarizeNumberSeries([]), confidenceInterval([])]).toEqual([null, null]);
  });

  it("share seeds within a group", () => {
    const scenarios = [{ id: "a", seedGroup: "b" }, { id: "b" }, { id: "c", seedGroup: "b" }];
    const cells = buildCellSchedule(scenarios, 10, 2).map(
      (cell) => `${cell.cellId}=${cell.cellSeed}`,
    );
    expect(cells.join(" ")).toBe("a:0=10 a:1=11 b:0=12 b:1=13 c:0=10 c:1=11");
  });

  it("refuse what has no meaning", () => {
    for (const call of [
      () => summarizeNumberSeries([1, Number.POSITIVE_INFINITY]),
      () => confidenceInterval([1, 2], 95),
      () => confidenceInterval([1, 2], 0.95, { seed: Number.NaN }),
      () => confidenceInterval([1, 2], 0.95, { resamples: 1 }),
      () => buildCellSchedule([{ id: "a" }], 0.5, 1),
      () => buildCellSchedule([{ id: "a" }], 1, -1),
    ]) {
      expect(call).toThrow(ValidationError);
    }
  });
});

describe("histograms", () => {
  it("have round edges, and put a score on an edge in the bin that starts there", () => {
    expect(histogramOf([0.3, 0.7]).filter(({ count }) => count)).toEqual([
      { from: 0.3, to: 0.4, count: 1 },
      { from: 0.7, to: 0.8, count: 1 },
    ]);
    expect(histogramOf([12, 97]).map(({ from }) => from)).toEqual([
      10, 20, 30, 40, 50, 60, 70, 80, 90,
    ]);
  });

  it("hold every score in a dozen bins at most, at any scale", () => {
    const score = fc.double({ min: -1e15, max: 1e15, noNaN: true });
    const near = fc
      .tuple(score, fc.double({ min: 0, max: 1, noNaN: true }))
      .map(([a, b]) => [a, a + b]);
    const property = fc.property(fc.oneof(fc.array(score, { minLength: 1 }), near), (scores) => {
      const bins = histogramOf(ascending(scores));
      expect(bins.length).toBeLessThanOrEqual(12);
      for (const [index, { from, to, count }] of bins.entries()) {
        const holds = (value) =>
          value >= from && (index === bins.length - 1 ? value <= to : value < to);
        expect(scores.filter(holds)).toHaveLength(count);
      }
      expect(bins.reduce((sum, { count }) => sum + count, 0)).toBe(scores.length);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
