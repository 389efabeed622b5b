import { createHash } from "node:crypto";
import { catchRate, seedPlants } from "../../dist/sdk/index.js";
import { alternate, alternateTimes, reportRatio } from "./support/measure.mjs";
import { listOf, plantsRun } from "./support/workloads.mjs";

function rivals(run) {
  // Through JSON, so that the results share no string with the manifest.
  const { manifest, results } = JSON.parse(JSON.stringify(run));
  function hashAndJoin() {
    createHash("sha256").update(JSON.stringify(manifest)).digest();
    const scores = new Map();
    for (const { itemId, score } of results) scores.set(itemId, score);
    return manifest.itemIds.map((itemId) => scores.get(itemId));
  }
  return [() => catchRate(results, manifest), hashAndJoin];
}

const ROUNDS = { rounds: 41 };
const { plan, evidence } = await plantsRun(100_000);
const shuffled = await alternateTimes(...rivals({ ...plan, ...evidence }), ROUNDS);
reportRatio("catchRate, 100,000 items", shuffled, { atMost: 1.5 });

const { manifest } = await seedPlants(
  listOf(95_000, (n) => ({ itemId: `item-${n}`, humanScore: 1 })),
  listOf(5000, (n) => ({
    id: `plant-${n}`,
    kind: "wrong-value",
    item: { itemId: `planted-${n}`, humanScore: 0 },
    expectedVerdict: "reject",
  })),
);
const results = manifest.itemIds
  .toSorted()
  .map((itemId) => ({ itemId, score: itemId.startsWith("item") ? 0.9 : 0.1 }));
const withGarbage = rivals({ manifest, results }).map((work) => async () => {
  const start = performance.now();
  await work();
  return performance.now() - start;
});
reportRatio(
  "The same, with short sorted ids and no collection",
  await alternate(...withGarbage, ROUNDS),
  { atMost: 1.5 },
);
