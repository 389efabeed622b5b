import { expect, it } from "vitest";
import { classifyPlants } from "../../../core/kinds/plants/classify.ts";
import { sealManifest } from "../../../core/kinds/plants/manifest.ts";
import { PlantsPlan } from "../../../schemas/plants.ts";

// One test for each gate, which test/self-mutation/plants.json removes in turn.

const ABSENT = undefined;

/** Judges the scores given to known-bad plants, known-good plants and real items. */
async function judge({ bad = [0, 0], good = [1], real = [1], tamper = {}, extra = [], ...plan }) {
  const items = Object.entries({ bad, good, real }).flatMap(([group, scores]) =>
    scores.map((score, index) => ({ group, itemId: `${group}${index}`, score })),
  );
  const plants = items
    .filter(({ group }) => group !== "real")
    .map(({ group, itemId }) => ({
      id: itemId,
      kind: "wrong-value",
      item: { itemId, humanScore: group === "good" ? 1 : 0 },
      expectedVerdict: group === "good" ? "accept" : "reject",
    }));
  const itemIds = items.map(({ itemId }) => itemId);
  const manifest = await sealManifest({ seed: 1, acceptThreshold: 0.5, itemIds, plants });
  const results = [...items.filter(({ score }) => score !== ABSENT), ...extra];
  return classifyPlants(PlantsPlan.parse({ manifest: { ...manifest, ...tamper }, ...plan }), {
    results,
  });
}

const lenient = { maxIndecisive: 1 };

for (const [name, outcome, reason, run] of [
  ["all right", "passed", "rejected 2 of 2", {}],
  ["a score at the threshold accepts", "failed", "accepted 1 of 2", { bad: [0, 0.5] }],
  [
    "a scale on which high rejects",
    "passed",
    "rejected 1 of 1",
    { bad: [1], good: [0], real: [0], scale: { highRejects: true } },
  ],
  ["a known-good plant rejected", "failed", "rejected 1 of 1 known-good", { good: [0] }],
  [
    "a rate exactly at the bar",
    "passed",
    "rejected 1 of 2",
    { bad: [0, 1], rule: { minRate: 0.5 } },
  ],
  [
    "too much real work rejected",
    "failed",
    "the rule allows 40%",
    { real: [0, 1], rule: { maxRejection: 0.4 } },
  ],
  ["everything rejected", "failed", "rejected everything", { good: [], real: [0] }],
  ["a plant unanswered", "inconclusive", "no result for 1 of 3", { bad: [0, ABSENT] }],
  ["no plants", "inconclusive", "No plants", { bad: [], good: [] }],
  [
    "every plant abstained on",
    "inconclusive",
    "every plant",
    { bad: [null], good: [], rule: lenient },
  ],
  ["no known-bad plant decided", "inconclusive", "No known-bad", { bad: [null], rule: lenient }],
  ["no known-good plant decided", "inconclusive", "No known-good", { good: [null], rule: lenient }],
  ["nothing accepted", "inconclusive", "accepted nothing", { good: [], real: [] }],
  ["too few plants for the bound", "inconclusive", "as low as", { rule: { minLowerBound: 0.9 } }],
  ["an abstention", "inconclusive", "abstained on 1 of 3", { bad: [0, null] }],
  ["real work unanswered", "inconclusive", "1 of 2 real", { real: [1, ABSENT] }],
]) {
  it(`${name}: ${outcome}`, async () => {
    const judged = await judge(run);
    expect([judged.outcome, judged.reasons[0]]).toEqual([outcome, expect.stringContaining(reason)]);
  });
}

for (const [name, code, run] of [
  ["an edited manifest", "plan_mismatch", { tamper: { seed: 2 } }],
  ["a foreign id", "foreign_id", { extra: [{ itemId: "other", score: 1 }] }],
  ["a repeated id", "repeated_id", { extra: [{ itemId: "bad0", score: 0 }] }],
  ["a score off the scale", "score_off_scale", { bad: [0, -1] }],
  ["a threshold out of reach", "invalid_input", { threshold: 2 }],
]) {
  it(`${name}: refused`, () => expect(judge(run)).rejects.toMatchObject({ code }));
}
