import { expect, it } from "vitest";
import { compareRuns } from "../../core/compare/compare.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { classifyUnsealed } from "../../core/runs/unsealed.ts";
import { blindPlants } from "../../sdk/plants/blind.ts";
import { checksTheSum, scoresOf, sums } from "../support/plants.ts";
import { unsealed } from "../worker/pages/runs.ts";

async function graded(grade, more) {
  const { plan, handout } = await blindPlants({ ...sums({ plants: 8 }), ...more });
  return classifyUnsealed(KINDS.plants, { plan, evidence: { results: scoresOf(handout, grade) } });
}

it.each([
  ["everything", () => 0, {}],
  ["every plant of a run with no real work", () => 0, { items: [] }],
  [
    "more real work than its rule allows",
    (item) => Number(item.a === 0) * checksTheSum(item),
    { rule: { maxRejection: 0.5 } },
  ],
  ["most real work", (item) => Number(item.a === 0) * checksTheSum(item), {}],
])("a grader that now rejects %s is neither unchanged nor better", async (_, grade, more) => {
  const newer = await graded(grade, more);
  for (const older of [await graded(checksTheSum), await graded(() => 1)])
    expect(compareRuns(older, newer).conclusion).toBe("not-standing");
  expect(compareRuns(newer, await graded(checksTheSum)).conclusion).toBe("unchanged");
});

it("does not call a grader unchanged that rejected everything both times", async () => {
  expect(compareRuns(await graded(() => 0), await graded(() => 0)).conclusion).toBe("not-standing");
});

it("proves no rate for a grader that rejects more real work than its rule allows", async () => {
  const rateUnder = async (maxRejection) => {
    const grade = (item) => Number(item.a === 0) * checksTheSum(item);
    return KINDS.plants.provenRate((await graded(grade, { rule: { maxRejection } })).result);
  };
  expect([await rateUnder(0.5), await rateUnder(1)]).toEqual([null, 1]);
});

it("does not let a failure hide an outage", async () => {
  const missesOne = (item) => Number(item.a === 1) || checksTheSum(item);
  const older = await graded(missesOne);
  const down = await graded((item) => (checksTheSum(item) && item.a > 0 ? null : missesOne(item)));
  expect([down.outcome, compareRuns(older, down).conclusion]).toEqual(["failed", "not-standing"]);
  expect(compareRuns(older, older).conclusion).toBe("unchanged");
});

it("takes nothing from a judge that was down, on either side", async () => {
  const [sound, down] = [await graded(checksTheSum), await graded(() => null)];
  expect(compareRuns(sound, down).headline).toMatch("the newer run decided no plant");
  const { conclusion, addedMisses } = compareRuns(down, await graded(() => 1));
  expect([conclusion, addedMisses.length]).toEqual(["nothing-shared", 8]);
  const idle = await graded((item) => (checksTheSum(item) ? null : 0));
  expect(compareRuns(sound, idle).conclusion).toBe("not-standing");
  const mostlyIdle = await graded((item) =>
    checksTheSum(item) && item.a > 0 ? null : checksTheSum(item),
  );
  expect(compareRuns(sound, mostlyIdle).headline).toMatch("The newer run is inconclusive.");
});

it("shows nothing by an older run that stopped early, of the misses that it never met", async () => {
  const older = await unsealed({ miss: [0], skip: [2, 3, 4, 5, 6, 7, 8, 9] });
  expect(compareRuns(older, await unsealed({ miss: [0, 5] })).conclusion).toBe("not-standing");
  expect(compareRuns(older, await unsealed({ miss: [0] })).conclusion).toBe("unchanged");
});
