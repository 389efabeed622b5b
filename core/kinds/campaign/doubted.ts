import type { CampaignCell, CampaignPlan } from "../../../schemas/campaign.ts";
import { lookUp } from "../../../schemas/dictionary.ts";

const CELLS_NAMED = 1000;

/**
 * The cells that their runner doubted, and those whose scores are all 0 beside an unweighed number
 * that sets them apart, as `judge_tokens: 0` or `truncated: 1` does.
 */
export function doubtedCells(cells: readonly CampaignCell[], { judges }: CampaignPlan): string[] {
  /** For each judge and unweighed name, whether it was nonzero beside some score. */
  const usual = new Map<string, Set<boolean>>();
  const zeros: [cellId: string, name: string, isSet: boolean][] = [];
  const ids = new Set<string>();
  for (const { cellId, scores = {}, failure, doubted } of cells) {
    if (failure) continue;
    if (doubted) ids.add(cellId);
    for (const { id, weights } of judges) {
      const given = Object.entries(lookUp(scores, id) ?? {});
      const isZero = given.every(([name, value]) => value === 0 || !lookUp(weights, name));
      for (const [name, value] of given) {
        if (lookUp(weights, name) !== undefined) continue;
        const key = JSON.stringify([id, name]);
        if (isZero) zeros.push([cellId, key, value !== 0]);
        else usual.set(key, (usual.get(key) ?? new Set<boolean>()).add(value !== 0));
      }
    }
  }
  for (const [cellId, key, isSet] of zeros)
    if (!usual.get(key)?.has(isSet) && (isSet || usual.has(key))) ids.add(cellId);
  return [...ids].sort().slice(0, CELLS_NAMED);
}
