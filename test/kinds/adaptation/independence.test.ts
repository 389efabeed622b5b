import { describe, expect, it } from "vitest";
import { checkIntentIndependence } from "../../../core/kinds/adaptation/independence.ts";
import { claim, derived, human } from "./cases.ts";

const guess = claim("guess", derived);
const promoted = claim("guess", { ...derived, promotion: { by: "qa-lead", at: "2026-01-01" } });
const relabelled = { ...guess, provenance: human };

async function check(...intents) {
  const history = intents.map((intent, index) => ({
    run: `r${index}`,
    checker: intent?.checker ?? "sharing",
    intent: intent && { claims: [], hypotheses: [], ...intent },
  }));
  const { outcome, dependent } = await checkIntentIndependence(history);
  return [outcome, ...dependent.map((each) => `${each.claim.id}:${each.origin}>${each.run}`)].join(
    " ",
  );
}

describe("the intent-independence check", () => {
  const asHypothesis = { hypotheses: [guess] };
  it.each([
    ["a promoted hypothesis", [asHypothesis, { claims: [promoted] }], "passed"],
    [
      "a claim that an agent later rediscovers",
      [{ claims: [relabelled] }, asHypothesis, { claims: [relabelled] }],
      "passed",
    ],
    [
      "the same id in another test",
      [asHypothesis, { checker: "other", claims: [{ ...relabelled, statement: "New." }] }],
      "passed",
    ],
    ["an unpromoted claim", [{ claims: [guess] }], "failed guess:r0>r0"],
    [
      "a relabelled hypothesis, once",
      [asHypothesis, {}, { claims: [relabelled] }, { claims: [relabelled] }],
      "failed guess:r0>r2",
    ],
    [
      "a reworded one",
      [asHypothesis, { claims: [{ ...relabelled, statement: "New." }] }],
      "failed guess:r0>r1",
    ],
    [
      "a renamed one in another test",
      [
        asHypothesis,
        { checker: "other", claims: [{ ...relabelled, id: "new", statement: " GUESS  holds" }] },
      ],
      "failed new:r0>r1",
    ],
    [
      "one reworded, then renamed",
      [
        asHypothesis,
        { claims: [{ ...relabelled, statement: "New." }] },
        { claims: [{ ...relabelled, id: "new", statement: "New." }] },
      ],
      "failed guess:r0>r1 new:r0>r2",
    ],
    [
      "one that was since promoted",
      [asHypothesis, { claims: [relabelled] }, { claims: [promoted] }],
      "passed guess:r0>r1",
    ],
    ["a run that cannot be read", [{ claims: [relabelled] }, null], "inconclusive"],
    ["no run at all", [], "inconclusive"],
  ])("%s", async (_, intents, expected) => {
    expect(await check(...intents)).toBe(expected);
  });
});
