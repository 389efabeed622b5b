import { expect, it } from "vitest";
import { classifyPlantsV1 } from "../../../core/kinds/plants/classify.ts";
import { checkDisclosure, contentDigest } from "../../../core/kinds/plants/disclosure.ts";
import { judge } from "./scores.ts";

// One test for each gate, which test/self-mutation/plants.json removes in turn.

const ABSENT = undefined;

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
  [
    "a limit on rejections, and no real work",
    "inconclusive",
    "and there is none",
    { real: [], rule: { maxRejection: 0.4 } },
  ],
  [
    "real work rejected in a later epoch",
    "failed",
    "rejected 1 of 2 real items",
    {
      real: [1, ABSENT],
      extra: [{ itemId: "real1", score: 1, repeats: [null, 0] }],
      rule: { maxRejection: 0.4 },
    },
  ],
  [
    "real work abstained on in a later epoch",
    "inconclusive",
    "abstained on 1 of 1 real item",
    { real: [ABSENT], extra: [{ itemId: "real0", score: 1, repeats: [null] }] },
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
  ["an abstention", "inconclusive", "abstained on 1 of 2", { bad: [0, null] }],
  [
    "abstentions on one side, hidden by the other",
    "inconclusive",
    "abstained on 1 of 2 known-bad",
    { bad: [0, null], good: Array(18).fill(1), rule: { maxIndecisive: 0.1 } },
  ],
  ["all real work abstained on", "inconclusive", "1 of 1 real", { real: [null], rule: lenient }],
  ["much real work abstained on", "inconclusive", "2 of 5 real", { real: [1, 1, 1, null, null] }],
  ["one real item abstained on", "passed", "rejected 2 of 2", { real: [1, null] }],
  [
    "a bar for catches",
    "failed",
    "at least 90%",
    { bad: [0, 1], rule: { minRate: 0, minCatch: 0.9 } },
  ],
  [
    "a bar for accepts",
    "failed",
    "at least 90%",
    { good: [0, 1], rule: { minRate: 0, minAccept: 0.9 } },
  ],
  [
    "a bar for accepts, with none to accept",
    "inconclusive",
    "there is none",
    { good: [], rule: { minAccept: 0.9 } },
  ],
  [
    "a kind below its bar",
    "failed",
    'of the kind "b"',
    { bad: [0, 0, 1], kinds: ["a", "a", "b"], rule: { minRate: 0.5, minKindRate: 0.5 } },
  ],
  [
    "a kind never decided",
    "inconclusive",
    'kind "b" was decided',
    { bad: [0, null], kinds: ["a", "b"], rule: { ...lenient, minKindRate: 0.5 } },
  ],
  ["every copy caught", "passed", "rejected 1 of 1", { bad: [[0, 0.2]], good: [[1, 0.9]] }],
  ["one copy missed", "failed", "accepted 1 of 1", { bad: [[0, 1, null]] }],
  ["one copy of a good plant rejected", "failed", "rejected 1 of 1", { good: [[1, 0]] }],
  ["one copy abstained on", "inconclusive", "abstained on 1 of 2", { bad: [0, [0, null]] }],
  ["one copy unanswered", "inconclusive", "no result for 1 of 2", { bad: [[0, ABSENT]] }],
  [
    "a repeat missed",
    "failed",
    "accepted 1 of 1",
    { bad: [ABSENT], extra: [{ itemId: "bad0", score: 0, repeats: [1] }] },
  ],
  ["a pair right in both orders", "passed", "both orders in 1 of 1", { pairs: [[1, 2]] }],
  ["the first answer always chosen", "failed", "1 of 1 pair", { pairs: [[1, 1]] }],
  ["the second answer always chosen", "failed", "1 of 1 pair", { pairs: [[2, 2]] }],
  [
    "a tie",
    "inconclusive",
    "1 of 2 pairs",
    {
      pairs: [
        [1, 2],
        [1, 1.5],
      ],
    },
  ],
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
  [
    "a repeat off the scale",
    "score_off_scale",
    { bad: [ABSENT], extra: [{ itemId: "bad0", score: 0, repeats: [-1] }] },
  ],
  ["a copy under another plant's id", "invalid_input", { copies: [["bad1"], [], []] }],
  ["a pair in one order", "invalid_input", { pairs: [[1, 2, 1]] }],
  ["derived plants as a sample", "invalid_input", { derived: true, sampled: true }],
]) {
  it(`${name}: refused`, () => expect(judge(run)).rejects.toMatchObject({ code }));
}

it("version 1 counts abstentions over all plants, and refuses settings that it lacks", async () => {
  const run = { bad: [0, null], good: Array(18).fill(1), rule: { maxIndecisive: 0.1 } };
  expect((await judge(run, classifyPlantsV1)).outcome).toBe("passed");
  expect((await judge({ bad: [0, null] }, classifyPlantsV1)).outcome).toBe("inconclusive");
  await expect(judge({ rule: { minKindRate: 1 } }, classifyPlantsV1)).rejects.toThrow(/version 2/);
});

for (const [name, change, missedIds, code] of [
  ["of other content", { content: { answer: "b" } }, ["p"], "plan_mismatch"],
  ["of a plant that was caught", {}, [], "invalid_input"],
]) {
  it(`a disclosure ${name}: refused`, async () => {
    const plant = { id: "p", content: { answer: "a" }, salt: "s", reason: null };
    const plan = { manifest: { plants: [plant] }, contentDigests: [await contentDigest(plant)] };
    const body = { type: "disclose", plants: [{ ...plant, ...change }] };
    await expect(checkDisclosure(body, { plan, result: { missedIds } })).rejects.toMatchObject({
      code,
    });
  });
}
