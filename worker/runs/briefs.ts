import { KINDS } from "../../core/kinds/index.ts";
import { OpenBrief } from "../../core/runs/brief.ts";
import { LIMITS } from "../../schemas/limits.ts";
import type { Body } from "../../schemas/receipts.ts";
import type { KeyRow } from "../store/schema.ts";

// A large run's evidence comes in many parts, and each would otherwise read every id again.

/** Each run counts for this many ids more, which bounds the number of small ones. */
const RUN_WEIGHT = 100;

export interface CachedBrief {
  sealDigest: string;
  brief: OpenBrief;
  /** The keys that were found fit to submit, by id. */
  submitters: Map<string, KeyRow>;
}

const recent = new Map<string, CachedBrief>();
let weight = 0;

export const cachedBrief = (origin: string, run: string): CachedBrief | undefined =>
  recent.get(`${origin} ${run}`);

export function forgetBrief(origin: string, run: string): void {
  const cached = cachedBrief(origin, run);
  if (cached) weight -= cached.brief.brief.ids.length + RUN_WEIGHT;
  recent.delete(`${origin} ${run}`);
}

export function cacheBrief(
  origin: string,
  run: string,
  sealDigest: string,
  sealText: string,
): OpenBrief {
  const seal: Body<"seal"> = JSON.parse(sealText);
  const brief = new OpenBrief(KINDS[seal.kind], seal.brief);
  forgetBrief(origin, run);
  const added = brief.brief.ids.length + RUN_WEIGHT;
  if (weight + added > LIMITS.itemsPerRun + RUN_WEIGHT) {
    recent.clear();
    weight = 0;
  }
  weight += added;
  recent.set(`${origin} ${run}`, { sealDigest, brief, submitters: new Map() });
  return brief;
}
