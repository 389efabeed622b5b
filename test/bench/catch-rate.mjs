import { createHash } from "node:crypto";
import { catchRate } from "../../dist/sdk/index.js";
import { alternateTimes, reportRatio } from "./support/measure.mjs";
import { plantsRun } from "./support/workloads.mjs";

// Through JSON, so that the results share no string with the manifest.
const { plan, evidence } = JSON.parse(JSON.stringify(await plantsRun(100_000)));
const { manifest } = plan;

function hashAndJoin() {
  createHash("sha256").update(JSON.stringify(manifest)).digest();
  const scores = new Map();
  for (const { itemId, score } of evidence.results) scores.set(itemId, score);
  return manifest.itemIds.map((itemId) => scores.get(itemId));
}

const times = await alternateTimes(() => catchRate(evidence.results, manifest), hashAndJoin, {
  rounds: 41,
});
reportRatio("catchRate, 100,000 items", times, { atMost: 1.5 });
