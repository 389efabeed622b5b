import { expect, it } from "vitest";
import { plantsKind } from "../../../core/kinds/plants/kind.ts";
import { classifyUnsealed } from "../../../core/runs/judge.ts";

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
