import fc from "fast-check";
import { expect, it } from "vitest";
import { classifyCase } from "../../../core/kinds/mutation/classify-case.ts";
import {
  control,
  definition,
  EXPECT,
  evidence,
  exit,
  replayed,
  signal,
  stage,
  tested,
  unedited,
  witnessed,
} from "./builders.ts";

const check = (...parts) => fc.assert(fc.property(...parts), { seed: 4, numRuns: 500 });

const CAUGHT = [
  [definition(), evidence()],
  [
    definition({ expect: EXPECT.replayed, build: ["make"] }),
    evidence([stage("build"), ...replayed()]),
  ],
  [definition({ expect: EXPECT.diagnostic }), evidence([witnessed("test", exit(2))])],
  [definition({ expect: EXPECT.crash }), evidence([witnessed("test", signal(6))])],
  [
    definition({ expect: EXPECT.rejection, build: ["make"] }),
    evidence([witnessed("build", exit(2))]),
  ],
  [control(), unedited()],
];

const names = fc.constantFrom("setup", "build", "test", "replay", "teardown");
const ids = fc.subarray(["a", "b", "c", "d"]);
const count = fc.option(fc.integer({ min: -1, max: 5 }));
const outcomes = fc.constantFrom(
  exit(0),
  exit(0),
  exit(1),
  exit(2),
  signal(6),
  { kind: "timeout" },
  { kind: "cancelled" },
);
const selections = fc.record({
  discovered: count,
  selected: count,
  executed: count,
  executedIds: ids,
  failedIds: ids,
  skippedIds: ids,
  setupErrors: fc.constant([]),
});
const anyStage = fc
  .tuple(names, outcomes, fc.option(selections, { freq: 2 }))
  .map(([name, outcome, selection]) => stage(name, outcome, { selection }));

/** A caught case, or one with some stages added to it. */
const cases = fc
  .tuple(fc.constantFrom(...CAUGHT), fc.array(anyStage, { maxLength: 3 }))
  .map(([[given, observed], more]) => [
    given,
    { ...observed, stages: [...observed.stages, ...more] },
  ]);

it("starts from cases that are caught", () => {
  for (const pair of CAUGHT) expect(classifyCase(...pair).verdict).toBe("caught");
});

it("rules alike, to the word, on every order of the stages", () => {
  check(cases, fc.gen(), ([given, observed], draw) => {
    const stages = draw(fc.shuffledSubarray, observed.stages, {
      minLength: observed.stages.length,
    });
    expect({ ...classifyCase(given, { ...observed, stages }), evidence: observed }).toEqual(
      classifyCase(given, observed),
    );
  });
});

it("never catches beside a timeout, a cancellation, an error or a duplicate", () => {
  check(cases, names, ([given, observed], name) => {
    const others = observed.stages.filter((one) => one.stage !== name);
    const own = observed.stages.find((one) => one.stage === name) ?? stage(name);
    const withStages = (...stages) => ({ stages: [...others, ...stages] });
    for (const harm of [
      withStages({ ...own, outcome: { kind: "timeout" } }),
      withStages({ ...own, outcome: { kind: "cancelled" } }),
      withStages({ ...own, outcome: { kind: "launch-failed", message: "" } }),
      withStages({ ...own, truncated: true }),
      withStages(own, own),
      { infrastructureErrors: ["x"] },
      { cleanupErrors: ["x"] },
    ]) {
      expect(classifyCase(given, { ...observed, ...harm }).verdict).not.toBe("caught");
    }
  });
});

it("never treats an unknown count as zero", () => {
  check(
    fc.subarray(["discovered", "selected", "executed"], { minLength: 1 }),
    fc.nat(1000),
    (unknown, more) => {
      const known = { discovered: 3 + more, selected: 3 + more, executed: 3 + more };
      const counts = { ...known, ...Object.fromEntries(unknown.map((name) => [name, null])) };
      // A zero in any of these places would be unsound, or leave the control uncovered.
      expect(
        classifyCase(control(), unedited([tested({ ...counts, failedIds: [] }, exit(0))])).verdict,
      ).toBe("caught");
      const needed = unknown.some((name) => name !== "discovered");
      expect(classifyCase(definition(), evidence([tested(counts)])).verdict).toBe(
        needed ? "uncovered" : "caught",
      );
    },
  );
});

it("gives a verdict to any input at all", () => {
  check(fc.oneof(fc.jsonValue(), fc.constant(definition())), fc.jsonValue(), (given, observed) => {
    expect(classifyCase(given, observed).verdict).toBe("infrastructure-error");
  });
});
