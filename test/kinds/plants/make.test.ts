import fc from "fast-check";
import { expect, it } from "vitest";
import { mulberry32 } from "../../../core/stats/mulberry32.ts";
import { toJson } from "../../../runner/files/rows.ts";
import { alter } from "../../../runner/plants/alter.ts";
import { CHANGES, makeCandidates, plantsNeeded } from "../../../runner/plants/make.ts";

it("turns any number into another, valid number", () => {
  const number = fc.float({ noNaN: true, noDefaultInfinity: true });
  const property = fc.property(number, fc.integer(), (value, seed) => {
    const altered = alter({ list: [value] }, "number", mulberry32(seed));
    fc.pre(altered !== undefined);
    expect(JSON.parse(toJson(altered.value)).list[0]).not.toBe(value);
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});

it.each([
  ["a >= b", "a < b"],
  ["x == y", "x != y"],
  ["More than half", "Less than half"],
  ["it is at most that", "it is at least that"],
])("flips %s", (text, flipped) => {
  expect(alter(text, "comparison", mulberry32(1)).value).toBe(flipped);
});

it("leaves names and markup alone", () => {
  expect(alter("ticket T-1041 in v2.1", "number", mulberry32(1))).toBeUndefined();
  expect(alter("<b>x</b> => aftermath", "comparison", mulberry32(1))).toBeUndefined();
});

it("changes only the chosen field, uses each item once, and repeats with its seed", () => {
  const items = Array.from({ length: 40 }, (_, n) => ({
    id: `r${n}`,
    content: { question: `Is ${n} < 50?`, answer: `${n} is less than 50.` },
  }));
  const settings = { count: 20, fields: ["answer"], changes: CHANGES, seed: 3 };
  const made = makeCandidates(items, settings);
  expect(makeCandidates(items, settings)).toEqual(made);
  expect(new Set(made.map((plant) => plant.source)).size).toBe(20);
  expect(made.filter((plant) => plant.kind === "duplicate")).toHaveLength(2);
  for (const { source, kind, content } of made) {
    const original = items.find((item) => item.id === source).content;
    expect(content.question).toBe(original.question);
    expect(content.answer === original.answer).toBe(kind === "duplicate");
  }
});

it("counts the plants that a lower bound needs", () => {
  // With no miss, Wilson's lower bound is n / (n + z²), so n ≥ 3.8415 · bound / (1 − bound).
  expect([0.8, 0.9, 0.95, 0.99].map((bound) => plantsNeeded(bound, 0))).toEqual([16, 35, 73, 381]);
  expect(plantsNeeded(1, 0)).toBeNull();
});
