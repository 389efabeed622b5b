import { classifyPlants } from "../../../core/kinds/plants/classify.ts";
import { sealManifest } from "../../../core/kinds/plants/manifest.ts";
import { PlantsPlan } from "../../../schemas/plants.ts";

/**
 * Judges the scores given to known-bad plants, known-good plants and real items. A list stands for
 * a plant's copies, or a pair's two orders, and undefined for no result.
 */
export async function judge(run, classify = classifyPlants) {
  const { pairs, bad = [0, 0], good = [1], real = [1], ...rest } = run;
  const { kinds = [], tamper = {}, extra = [], ...plan } = rest;
  const groups = Object.entries(pairs ? { bad: pairs } : { bad, good, real });
  const units = groups.flatMap(([group, list]) =>
    list.map((scores, index) => ({
      group,
      results: [scores]
        .flat()
        .map((score, copy) => ({ itemId: `${group}${index}${"+".repeat(copy)}`, score })),
    })),
  );
  const planted = units.filter(({ group }) => group !== "real");
  const plants = planted.map(({ group, results: [{ itemId }] }, index) => ({
    id: itemId,
    kind: kinds[index] ?? "wrong-value",
    item: { itemId, humanScore: group === "good" ? 1 : 0 },
    expectedVerdict: group === "good" ? "accept" : "reject",
  }));
  const all = units.flatMap(({ results }) => results);
  const itemIds = all.map(({ itemId }) => itemId);
  const manifest = await sealManifest({ seed: 1, acceptThreshold: 0.5, itemIds, plants });
  const copies = planted.map(({ results }) => results.slice(1).map(({ itemId }) => itemId));
  const design = {
    ...(copies.flat().length > 0 && { copies }),
    ...(pairs && {
      scale: { min: 1, max: 2 },
      pair: { columns: ["a", "b"], longer: pairs.map(() => "better") },
    }),
  };
  return classify(PlantsPlan.parse({ manifest: { ...manifest, ...tamper }, ...design, ...plan }), {
    results: [...all.filter(({ score }) => score !== undefined), ...extra],
  });
}
