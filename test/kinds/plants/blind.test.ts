import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { KINDS } from "../../../core/kinds/index.ts";
import { classifyUnsealed } from "../../../core/runs/unsealed.ts";
import { REPORTS } from "../../../report/kinds/index.ts";
import { blindPlants } from "../../../sdk/plants/blind.ts";
import { checksTheSum, scoresOf, sums } from "../../support/plants.ts";

describe("blinding", () => {
  it("hands out content under fresh ids, and nothing else", async () => {
    const [first, second] = [await blindPlants(sums()), await blindPlants(sums())];
    expect(first.handout.map((item) => Object.keys(item).join())).toEqual(
      Array(10).fill("id,a,b,total"),
    );
    expect(first.handoutText).not.toMatch(/plant|real|wrong/);
    expect(new Set([...first.handout, ...second.handout].map(({ id }) => id)).size).toBe(20);
    expect([...first.ownIds.values()]).toEqual(sums().items.map(({ id }) => id));
    expect(JSON.stringify(first.plan)).not.toMatch(/real-|total/);
  });

  it("puts a plant at every position", async () => {
    const seen = new Set();
    for (let round = 0; round < 200; round++) {
      const { handout } = await blindPlants(sums({ items: 3, plants: 1 }));
      seen.add(handout.findIndex((item) => checksTheSum(item) === 0));
    }
    expect([...seen].sort()).toEqual([0, 1, 2, 3]);
  });

  it("evens out the order of fields, and warns when the fields themselves differ", async () => {
    const items = [{ id: "r", content: { a: 1, b: 2 } }];
    const reordered = await blindPlants({ items, plants: [{ id: "p", content: { b: 3, a: 4 } }] });
    const marked = await blindPlants({
      items,
      plants: [{ id: "p", content: { a: 1, b: " ", hint: "x" } }],
    });
    expect(reordered.handout.map((item) => Object.keys(item).join())).toEqual(["id,a,b", "id,a,b"]);
    expect(reordered.warnings).toEqual([]);
    expect(marked.warnings[0]).toMatch(/only plants fill "hint", and only plants leave "b" empty/);
  });

  it("warns of a field that marks the plants from inside another", async () => {
    const content = (more) => ({ turns: [{ text: "hi", meta: { source: "web", ...more } }] });
    const { warnings } = await blindPlants({
      items: [{ id: "r", content: content() }],
      plants: [{ id: "p", content: content({ label: "bad" }) }],
    });
    expect(warnings).toEqual([expect.stringMatching(/only plants fill "turns.meta.label"/)]);
  });

  it("with no real items, warns of a field that marks the known-bad plants", async () => {
    const warningsOf = async (defect) => {
      const good = { id: "g", expectedVerdict: "accept", content: { a: 1, defect: "" } };
      return (await blindPlants({ plants: [good, { id: "b", content: { a: 2, defect } }] }))
        .warnings;
    };
    expect((await warningsOf("off by one")).join()).toMatch(/only known-bad plants fill "defect"/);
    expect(await warningsOf("")).toEqual([]);
  });

  it("takes off labels, notes and nested order, as the command line does", async () => {
    const items = [
      { id: "r", content: { Answer: "y", meta: { a: 1, b: 2 }, hint: null, label: "ok" } },
    ];
    const content = {
      answer: "x",
      meta: { b: 3, a: 4 },
      expectedVerdict: "reject",
      why: "off",
      plant_note: "z",
    };
    const { handout, warnings } = await blindPlants({ items, plants: [{ id: "p", content }] });
    expect(handout.map(({ id, ...rest }) => JSON.stringify(rest)).sort()).toEqual([
      '{"Answer":"x","meta":{"a":4,"b":3},"hint":null}',
      '{"Answer":"y","meta":{"a":1,"b":2},"hint":null}',
    ]);
    expect(warnings).toEqual([expect.stringMatching(/"label", "expectedVerdict", "why"/)]);
    const keyed = { plants: [{ id: "p", content: { answer: "x", is_correct: false } }] };
    await expect(blindPlants(keyed)).rejects.toThrow(/looks like the right answers/);
    expect((await blindPlants({ ...keyed, keep: ["is_correct"] })).handoutText).toContain("false");
  });

  it("refuses content that carries its own id", async () => {
    await expect(blindPlants({ plants: [{ id: "p", content: { id: "p" } }] })).rejects.toThrow(
      /unblind/,
    );
  });
});

it("never passes a grader that accepts all, rejects all, or abstains on all but one plant", async () => {
  const shape = fc.record({
    items: fc.nat(5),
    bad: fc.integer({ min: 2, max: 5 }),
    good: fc.nat(3),
    highRejects: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(shape, async ({ items, bad, good, highRejects }) => {
      const known = sums({ items: good }).items.map((item) => ({
        ...item,
        expectedVerdict: "accept",
      }));
      const input = sums({ items, plants: bad });
      const { plan, handout } = await blindPlants({
        ...input,
        plants: [...input.plants, ...known],
        scale: { highRejects },
      });
      const honest = (item) => Math.abs(checksTheSum(item) - Number(highRejects));
      const outcomeOf = async (grade) =>
        (
          await classifyUnsealed(KINDS.plants, {
            plan,
            evidence: { results: scoresOf(handout, grade) },
          })
        ).outcome;
      const [{ item: lone }] = plan.manifest.plants;
      for (const lazy of [
        () => 1,
        () => 0,
        (item) => (item.id === lone.itemId ? honest(item) : null),
      ]) {
        expect(await outcomeOf(lazy)).not.toBe("passed");
      }
      expect(await outcomeOf(honest)).toBe(items + good > 0 ? "passed" : "inconclusive");
    }),
    { seed: 2, numRuns: 60 },
  );
});

it("warns when a grader decides the plants and abstains on the real work", async () => {
  const { plan, handout } = await blindPlants(sums());
  const reportOn = async (grade) => {
    const evidence = { results: scoresOf(handout, grade) };
    const judged = await classifyUnsealed(KINDS.plants, { plan, evidence });
    return REPORTS.plants.report(judged).filter(({ type }) => type === "warning");
  };
  expect(await reportOn(checksTheSum)).toEqual([]);
  expect(await reportOn((item) => checksTheSum(item) && (item.a === 0 ? 1 : null))).toMatchObject([
    { text: expect.stringMatching(/abstained on 5 of 6 real items/) },
  ]);
});

it.each([
  [["wrong-number", "wrong-unit", "none", "none"], [], 1],
  [[true, true, false, false], [], 1],
  [[true, true, false, false], ["tag"], 0],
  [["wrong sum", "wrong sum", "no flaw", "no flaw"], [], 1],
  [["I do not know.", "I do not know.", "a", "b"], [], 0],
  [["a", "a", "a", "b"], [], 0],
  [["a", "b", "c", "d"], [], 0],
])("tells whether a column of %j, with %j kept, is an answer key", async (flaws, keep, count) => {
  const plants = flaws.map((flaw, at) => ({
    id: `p${at}`,
    expectedVerdict: at < 2 ? "reject" : "accept",
    content: { answer: `It is ${at}.`, tag: flaw },
  }));
  expect((await blindPlants({ plants, keep })).warnings).toEqual(
    Array(count).fill(expect.stringMatching(/"tag" reaches the grader, and alone/)),
  );
});

it("names a pair that is another in the opposite order", async () => {
  const plants = [
    { id: "first", winner: 1, content: { a: "42", b: "41" } },
    { id: "mirror", winner: 2, content: { a: "41", b: "42" } },
  ];
  const { warnings } = await blindPlants({ plants, pair: ["a", "b"] });
  expect(warnings).toEqual([expect.stringMatching(/same content.*"mirror"/)]);
});
