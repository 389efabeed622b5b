import assert from "node:assert/strict";
import { canonicalBytes } from "../../dist/core/json/canonical.js";
import { sealManifest } from "../../dist/core/kinds/plants/manifest.js";
import { classifyUnsealed } from "../../dist/core/runs/unsealed.js";
import { mulberry32 } from "../../dist/core/stats/mulberry32.js";
import { alternateTimes, reportRatio } from "./support/measure.mjs";
import { listOf } from "./support/workloads.mjs";

// The part of a close that figures add to: parsing, classifying, and writing the verdict to sign.

/** 100,000 items, of which 1,000 are real. With figures, a tenth of the plants were graded twice. */
async function run(figures) {
  const draw = mulberry32(1);
  const itemIds = listOf(100_000, (n) => `i${n}`);
  const plants = itemIds.slice(1000).map((itemId, n) => ({
    id: `p${n}`,
    kind: "k",
    item: { itemId, humanScore: n % 2 },
    expectedVerdict: n % 2 ? "accept" : "reject",
  }));
  const results = itemIds.map((itemId, n) => {
    const score = 0.6 * draw() + 0.4 * (n % 2);
    if (!figures) return { itemId, score: Math.round(score) };
    return { itemId, score, ...(n % 10 === 0 && { repeats: [draw()] }) };
  });
  const manifest = await sealManifest({ seed: 0, acceptThreshold: 0.5, itemIds, plants });
  return JSON.stringify({
    plan: { manifest, ...(figures && { sampled: true }) },
    evidence: { results },
  });
}

const [withFigures, without] = [await run(true), await run(false)].map((text) => async () => {
  const { result } = await classifyUnsealed({ name: "plants" }, JSON.parse(text));
  canonicalBytes(result);
  return result;
});
const { auc, suggestedThreshold, repeats, corrected } = await withFigures();
assert(auc && suggestedThreshold && repeats && corrected);
reportRatio(
  "Judging 100,000 plants with every figure",
  await alternateTimes(withFigures, without, { rounds: 5, warmUp: 1 }),
  { atMost: 1.5 },
);
