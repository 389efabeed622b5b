import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson } from "../../../core/json/canonical.ts";
import { judgeFlip } from "../../../core/kinds/repro/judge.ts";
import { reproKind } from "../../../core/kinds/repro/kind.ts";
import { evidenceStrength } from "../../../core/kinds/repro/strength.ts";
import { classifyUnsealed } from "../../../core/runs/unsealed.ts";
import { failedTest, failing, ID, passing, plan } from "./runs.ts";

const settings = { seed: 5, numRuns: 400 };

const anyRun = fc.record({
  outcome: fc.constantFrom(
    ...[0, 0, 1, 1, 127].map((code) => ({ kind: "exit", code })),
    { kind: "timeout" },
    { kind: "signal", signal: 9 },
  ),
  testDigest: fc.constantFrom("digest", "digest", "digest", "other"),
  sourcesTouched: fc.constantFrom(false, false, [], true),
  setupErrors: fc.constantFrom([], [], [], ["broke"]),
  tests: fc.array(
    fc.constantFrom(
      failedTest(),
      failedTest({ type: "KeyError", frames: [] }),
      failedTest({}, "other"),
      ...["passed", "errored", "skipped"].map((status) => ({ id: ID, status })),
    ),
    { maxLength: 2 },
  ),
});

/** Mostly sound, or no case would get past the first gates. */
const runsLike = (sound, minLength) =>
  fc.array(
    fc.oneof({ arbitrary: fc.constant(sound), weight: 12 }, { arbitrary: anyRun, weight: 1 }),
    {
      minLength,
      maxLength: minLength + 2,
    },
  );

const anyEvidence = fc.record({
  buggy: runsLike(failing(), 2),
  fixed: runsLike(passing(), 2),
  control: runsLike(passing(), 0),
});

const anyPlan = fc
  .record({
    revisions: fc.record({
      buggy: fc.constant("b"),
      fixed: fc.constantFrom("f", "f", null),
      control: fc.constantFrom("c", null),
    }),
    expect: fc.constantFrom(
      null,
      { type: "TypeError" },
      { type: "TypeError" },
      { type: "KeyError" },
    ),
    minRuns: fc.constantFrom(2, 2, 3),
    allowPartial: fc.boolean(),
    changedLines: fc.constantFrom(null, null, { "src/cart.js": [9] }, { "src/cart.js": [1] }),
  })
  .map((rest) => plan(rest));

const MEASURED = {
  mutation: fc.record({
    killed: fc.integer({ min: 0, max: 9 }),
    survived: fc.integer({ min: 1, max: 9 }),
  }),
  signature: fc.record({
    kind: fc.constantFrom("exception", "assertion"),
    detail: fc.constantFrom("x", null),
  }),
  determinism: fc.record({ reruns: fc.integer({ min: 2, max: 9 }), stable: fc.boolean() }),
  minimizedLines: fc.integer({ min: 1, max: 500 }),
  interveningFrames: fc.nat(30),
};
const anyMeasurements = fc.record(MEASURED, { requiredKeys: [] });

test("FAILED is never given, though every other verdict is", () => {
  const samples = fc.sample(fc.tuple(anyPlan, anyEvidence), { ...settings, numRuns: 2000 });
  const verdicts = new Set(samples.map(([claim, runs]) => judgeFlip(claim, runs).verdict));
  expect(verdicts).toEqual(new Set(["VERIFIED", "PARTIAL", "UNCERTAIN"]));
});

test("strength never moves a verdict, and only VERIFIED passes", () =>
  fc.assert(
    fc.asyncProperty(anyPlan, anyEvidence, anyMeasurements, async (claim, runs, measurements) => {
      const bare = judgeFlip(claim, runs);
      const { outcome, result } = await classifyUnsealed(reproKind, {
        plan: claim,
        evidence: { ...runs, measurements },
      });
      expect(result).toMatchObject(bare);
      expect(outcome).toBe(bare.verdict === "VERIFIED" ? "passed" : "inconclusive");
      expect(reproKind.result.parse(JSON.parse(canonicalJson(result)))).toEqual(result);
    }),
    settings,
  ));

test("the order of the runs never matters, and one more never rescues a claim past gate 1", () => {
  fc.assert(
    fc.property(anyPlan, anyEvidence, (claim, { buggy, fixed, control }) => {
      const { verdict, gate } = judgeFlip(claim, { buggy, fixed, control });
      const reversed = { buggy: buggy.toReversed(), fixed: fixed.toReversed(), control };
      expect(judgeFlip(claim, reversed).verdict).toBe(verdict);
      const more = { buggy: [...buggy, failing()], fixed: [...fixed, passing()], control };
      if (gate?.number !== 1) expect(judgeFlip(claim, more).verdict).toBe(verdict);
    }),
    settings,
  );
});

test("an unavailable component never acts as a zero", () => {
  const names = ["mutation", "signature", "determinism", "minimality", "distance"];
  fc.assert(
    fc.property(
      fc.record(MEASURED),
      fc.subarray([0, 1, 2, 3, 4], { maxLength: 4 }),
      (all, dropped) => {
        const keys = Object.keys(MEASURED);
        const whole = evidenceStrength(all);
        const part = evidenceStrength({
          ...all,
          ...Object.fromEntries(dropped.map((at) => [keys[at], null])),
        });
        const kept = names
          .filter((_, at) => !dropped.includes(at))
          .map((name) => whole.components[name]);
        const weight = kept.reduce((sum, component) => sum + component.weight, 0);
        const mean = kept.reduce((sum, { score, weight }) => sum + score * weight, 0) / weight;
        expect(part.composite).toBeCloseTo(mean, 5);
        expect(part.coverage).toBeCloseTo(weight, 6);
        for (const at of dropped) expect(part.components[names[at]].score).toBeNull();
      },
    ),
    settings,
  );
});
