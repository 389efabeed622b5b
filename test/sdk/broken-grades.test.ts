import { expect, it } from "vitest";
import { checkGrader } from "../../sdk/index.ts";

it.each([
  [{ error: "the model is overloaded" }, "inconclusive"],
  [{ reason: "Error code: 429 - Rate limit reached" }, "inconclusive"],
  [{ status: "error" }, "inconclusive"],
  [{ errorMessage: "quota" }, "inconclusive"],
  [{ passed: true }, "passed", 2],
  [{ success: false }, "passed"],
  [{ apiSuccess: false }, "inconclusive", 2],
  [{ score: 0.5, reason: "Verdict: PASS" }, "inconclusive"],
  [{ score: 0.5, reason: "Verdict: FAIL" }, "passed", 0],
  [{ score: 1, reason: "Verdict: FAIL" }, "failed", 0],
  [{ score: 1, apiSuccess: false }, "failed"],
  [{ skipped: true }, "inconclusive"],
  [{ refusal: "I would rather not." }, "inconclusive"],
  [{ metadata: { error: "quota" } }, "inconclusive"],
  [{ reason: "Failed to parse response" }, "passed"],
  [{ reason: "An error in the sum", error: null }, "passed", 0],
])("takes a rejection with %j to be %s", async (members, outcome, warnings = 1) => {
  const verdict = await checkGrader({
    plants: [{ id: "bad", kind: "wrong", content: { total: 8 } }],
    items: [{ id: "real", content: { total: 7 } }],
    threshold: 0.7,
    grade: ({ total }) => (total === 7 ? 1 : { score: 0, ...members }),
  });
  expect([verdict.outcome, verdict.warnings.length]).toEqual([outcome, warnings]);
});

it("takes no rejection from a call without success, when another with the same score had it", async () => {
  const verdict = await checkGrader({
    plants: [8, 9].map((total) => ({ id: `bad-${total}`, kind: "wrong", content: { total } })),
    items: [{ id: "real", content: { total: 7 } }],
    grade: ({ total }) => ({ score: total === 7, success: total !== 9 }),
  });
  expect(verdict.outcome).toBe("inconclusive");
  expect(verdict.warnings[0]).toMatch(/failed on 1 of 3 .* success is false/);
});

it("takes no failed call on a known-good plant for a miss", async () => {
  const { outcome } = await checkGrader({
    plants: [
      { id: "bad", content: { total: 8 } },
      { id: "good", expectedVerdict: "accept", content: { total: 7 } },
    ],
    grade: ({ total }) => ({ score: 0, apiSuccess: total === 8 }),
  });
  expect(outcome).toBe("inconclusive");
});

it("finds no unread members in a pair's winner that is given as plain text", async () => {
  const { outcome, warnings } = await checkGrader({
    plants: [{ id: "sum", winner: 1, content: { a: "42", b: "41" } }],
    pair: ["a", "b"],
    grade: ({ a }) => (a === "42" ? "A" : "B"),
  });
  expect([outcome, warnings]).toEqual(["passed", []]);
});
