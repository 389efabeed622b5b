export const plan = (overrides = {}) => ({
  scenarios: [{ id: "a" }, { id: "b" }],
  seed: 42,
  reps: 3,
  judges: [{ id: "rubric", weights: { score: 1 } }],
  ...overrides,
});

/** One cell for each score, in the order of the schedule. */
export const cellsWith = (scores) =>
  scores.map((score, index) => ({
    cellId: `${index < 3 ? "a" : "b"}:${index % 3}`,
    scores: { rubric: { score } },
    usd: 0.25,
  }));

export const failure = { stage: "judge", error: "rate limited", attempts: 3 };
