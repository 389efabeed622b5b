import { describe, expect, test } from "vitest";
import { reproKind } from "../../../core/kinds/repro/kind.ts";
import { evidenceStrength } from "../../../core/kinds/repro/strength.ts";
import { classifyUnsealed } from "../../../core/runs/unsealed.ts";
import { REPORTS } from "../../../report/kinds/index.ts";
import { endingIn, evidence, FRAMES, failingWith, passing, plan, times } from "./runs.ts";

test("the worked example", () => {
  const strength = evidenceStrength({
    mutation: { killed: 2, survived: 1 },
    signature: { kind: "assertion", detail: "1 != 2" },
    determinism: { reruns: 3, stable: true },
    minimizedLines: 7,
    interveningFrames: 2,
  });
  expect(strength).toMatchObject({
    schemaVersion: "evidence-strength/v1",
    composite: 0.628571,
    coverage: 1,
  });
});

test.each([
  [{ signature: { kind: "exception", detail: "x" } }, 1, 0.2],
  [{ signature: { kind: "exception", detail: null } }, 0.8, 0.2],
  [{ signature: { kind: "assertion", detail: null } }, 0.4, 0.2],
  [{ determinism: { reruns: 9, stable: true } }, 1, 0.2],
  [{ determinism: { reruns: 9, stable: false } }, 0, 0.2],
  [{ minimizedLines: 2 }, 1, 0.15],
  [{ interveningFrames: 0 }, 1, 0.15],
  [{ mutation: { killed: 0, survived: 2 } }, 0, 0.3],
  [{ mutation: { killed: 0, survived: 0 } }, null, 0],
  [{}, null, 0],
])("%j scores %s at coverage %s", (measurements, composite, coverage) => {
  expect(evidenceStrength(measurements)).toMatchObject({ composite, coverage });
});

test("an impossible measurement is refused", () => {
  expect(() => evidenceStrength({ minimizedLines: 0 })).toThrow("measurements.minimizedLines");
});

const files = { testFiles: ["test/bug.js"], changedFiles: ["src/cart.js"] };
const classify = (claim, runs) => classifyUnsealed(reproKind, { plan: claim, evidence: runs });
const components = async (claim, runs) => (await classify(claim, runs)).result.strength.components;
const failingThrough = (frames) => evidence({ buggy: times(5, failingWith({ frames })) });

describe("derived from the runs", () => {
  test("distance counts the frames between the test and the last frame on a changed file", async () => {
    expect((await components(plan(files), evidence())).distance.score).toBe(1 / 2);
    const deeper = [
      FRAMES[0],
      ...FRAMES,
      { path: "src/cart.js", line: 3 },
      { path: "src/util.js", line: 1 },
    ];
    expect((await components(plan(files), failingThrough(deeper))).distance.score).toBe(1 / 3);
    const byLines = plan({ changedLines: { "src/cart.js": [9] } });
    expect((await components(byLines, evidence())).distance.score).toBe(1 / 2);
  });

  test.each([
    [FRAMES.slice(0, 1), "no frame in a file that the fix changed"],
    [FRAMES.slice(1), "does not lead back to the test"],
  ])("distance is unavailable for %j", async (frames, why) => {
    const { distance } = await components(plan(files), failingThrough(frames));
    expect(distance).toMatchObject({ score: null, basis: expect.stringContaining(why) });
  });

  test.each([
    [{ type: "org.opentest4j.AssertionFailedError" }, 0.65],
    [{ type: "Error", message: "expect(received).toBe(expected)" }, 0.65],
    [{ type: "AssertionError", message: "" }, 0.4],
    [{ type: "UnexpectedTokenError" }, 1],
  ])("the signature of %j scores %s", async (failure, score) => {
    const runs = evidence({ buggy: times(5, failingWith(failure)) });
    expect((await components(plan(), runs)).signature.score).toBe(score);
  });

  test("a runner cannot state what the runs must show", async () => {
    const measurements = { interveningFrames: 0, unavailable: { mutation: "it was turned off" } };
    const { distance, mutation } = await components(plan(), evidence({ measurements }));
    expect(distance.score).toBeNull();
    expect(mutation.basis).toBe("Not measured: it was turned off.");
  });
});

describe("the report", () => {
  test("a verified run is ranked within its coverage, and shows each basis", async () => {
    const verdict = await classify(plan(files), evidence());
    expect(verdict.summary.figure).toMatchObject({ value: 0.863636, group: "coverage 0.55" });
    const strength = REPORTS.repro.report(verdict).find(({ id }) => id === "strength");
    expect(strength.note).toContain("no probability");
    expect(strength.rows[0]).toEqual(["mutation (0.30)", "", "Not measured: none was given."]);
  });

  test("an unproven run has no rank, and shows the gate and the run that stopped it", async () => {
    const verdict = await classify(plan(), endingIn("buggy", passing()));
    expect(verdict.summary.figure).toMatchObject({ text: "uncertain", value: null, group: null });
    const [claim, grid, ...rest] = REPORTS.repro.report(verdict);
    expect(new Map(claim.facts).get("Deciding gate").text).toMatch(/^Gate 5 /);
    expect(grid.rows.slice(3)).toEqual([
      [4, { text: "failed: TypeError", tone: "neutral" }, { text: "passed", tone: "neutral" }],
      [5, { text: "passed", tone: "bad" }, { text: "passed", tone: "neutral" }],
    ]);
    expect(rest).toEqual([]);
    expect(REPORTS.repro.tabulate(verdict.result).rows).toHaveLength(10);
  });

  test("a run that closed with no evidence is inconclusive, and the example passes", async () => {
    expect((await classify(plan(), reproKind.merge([]))).outcome).toBe("inconclusive");
    expect((await classifyUnsealed(reproKind, reproKind.example)).outcome).toBe("passed");
  });
});
