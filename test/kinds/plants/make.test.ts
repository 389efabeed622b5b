import { expect, it } from "vitest";
import { trialsNeeded } from "../../../core/stats/wilson.ts";
import { parseTable } from "../../../runner/formats/tables/table.ts";
import { CHANGES, makeCandidates } from "../../../runner/plants/make.ts";

function make(rows, settings) {
  const ids = rows.map((_, at) => `r${at}`);
  const table = parseTable(
    JSON.stringify(rows.map((row, at) => ({ id: ids[at], ...row }))),
    "items",
  );
  return makeCandidates(
    { table, ids, idColumn: "id" },
    { count: 20, fields: [], seed: 3, ...settings },
  );
}

it.each([
  ["a >= b", "a < b"],
  ["x == y", "x != y"],
  ["More than half", "Less than half"],
  ["it is at most that", "it is at least that"],
])("flips %s", async (answer, flipped) => {
  const [{ content }] = await make([{ answer }], { changes: ["comparison"] });
  expect(content.answer).toBe(flipped);
});

it.each([
  "ticket T-1041 in v2.1",
  "<b>x</b> => aftermath",
  "1. Open it.\n2. See above, as it is no longer the 2nd.",
  "def f(x):\n    return g(x)  # if x > 3",
])("leaves %j alone, since a change would not make it wrong", async (answer) => {
  await expect(make([{ answer }], { changes: ["number", "comparison"] })).rejects.toThrow(
    /nothing/,
  );
});

it("changes only the answer, uses each item once, and never gives two plants one id", async () => {
  const rows = Array.from({ length: 40 }, (_, n) => ({
    question: `Double ${n}.`,
    answer: `It is ${2 * n + 100}, which is more than that.`,
  }));
  const made = await make(rows, { changes: CHANGES });
  expect(await make(rows, { changes: CHANGES })).toEqual(made);
  expect(new Set(made.map(({ derivedFrom }) => derivedFrom.id)).size).toBe(20);
  expect(made.filter((plant) => plant.kind === "duplicate")).toHaveLength(2);
  for (const { derivedFrom, kind, content } of made) {
    const original = rows[Number(derivedFrom.id.slice(1))];
    expect(content.question).toBe(original.question);
    expect(content.answer === original.answer).toBe(kind === "duplicate");
  }
  for (const { id, content } of await make(rows, { changes: CHANGES, seed: 4 }))
    expect(made.find((plant) => plant.id === id)?.content ?? content).toEqual(content);
});

it("counts the plants that a lower bound needs", () => {
  // With no miss, Wilson's lower bound is n / (n + z²), so n ≥ 3.8415 · bound / (1 − bound).
  expect([0.8, 0.9, 0.95, 0.99].map((bound) => trialsNeeded(bound, 0))).toEqual([16, 35, 73, 381]);
  expect(trialsNeeded(1, 0)).toBeNull();
});
