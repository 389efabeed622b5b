import { expect, it } from "vitest";
import { compareRuns } from "../../core/compare/compare.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { classifyUnsealed } from "../../core/runs/unsealed.ts";
import { blindPlants } from "../../sdk/plants/blind.ts";
import { checksTheSum, scoresOf, sums } from "../support/plants.ts";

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
])("a grader that now rejects %s is neither unchanged nor better", async (_, grade, more) => {
  const newer = await graded(grade, more);
  for (const older of [await graded(checksTheSum), await graded(() => 1)])
    expect(compareRuns(older, newer).conclusion).toBe("not-standing");
  expect(compareRuns(newer, await graded(checksTheSum)).conclusion).toBe("unchanged");
});
