import { expect, it } from "vitest";
import { plantsKind } from "../../../core/kinds/plants/kind.ts";
import { classifyUnsealed } from "../../../core/runs/unsealed.ts";
import { judge } from "./scores.ts";

const NOT_MEASURED = "Not measured: this grader decided 0 of 1 known-bad plant.";

it.each([
  ["unanswered", [], NOT_MEASURED],
  ["abstained on", [{ itemId: "b", score: null }], NOT_MEASURED],
  ["caught", [{ itemId: "b", score: 0 }], "Not proven: this grader caught 1 of 1"],
])("an inconclusive run's headline counts a plant %s as just that", async (_, results, said) => {
  const { plan } = plantsKind.example;
  const { summary } = await classifyUnsealed(plantsKind, { plan, evidence: { results } });
  expect(summary.headline).toContain(said);
});

it("names a kind that was never caught, even when the rule is met", async () => {
  const run = { bad: [0, 0, 0, 1], kinds: ["a", "a", "a", "echo"], rule: { minRate: 0.7 } };
  expect(plantsKind.summarize(await judge(run)).headline).toMatch(/^Within its rule.*kind "echo"/);
});

it.each([
  [{ good: [0], real: [0, 0] }, "0/3 accepted", 0],
  [{ good: [], real: [0, 1], rule: { maxRejection: 0.1 } }, "1/2 accepted", 0.5],
  [{ bad: [0, 1] }, "1/2", 0.5],
  [{}, "2/2", 1],
])("gives a grader that rejects too much no perfect figure: %j", async (run, text, value) => {
  expect(plantsKind.summarize(await judge(run)).figure).toMatchObject({ text, value });
});
