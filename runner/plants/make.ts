import { mulberry32 } from "../../core/stats/mulberry32.ts";
import { wilsonInterval } from "../../core/stats/wilson.ts";
import { quote } from "../../core/text/format.ts";
import { LIMITS } from "../../schemas/limits.ts";
import type { ExpectedVerdict } from "../../schemas/plants.ts";
import type { Content, WorkItem } from "../../sdk/plants/blind.ts";
import { alter } from "./alter.ts";

export const CHANGES = ["number", "comparison", "duplicate"] as const;
export type Change = (typeof CHANGES)[number];

const KINDS = { number: "wrong-value", comparison: "flipped-comparison", duplicate: "duplicate" };

/** Any item can be copied, so duplicates would otherwise crowd out the rest. */
const PLANTS_PER_DUPLICATE = 10;

export interface Candidate {
  id: string;
  expectedVerdict: ExpectedVerdict;
  kind: string;
  /** The id of the item that it was made from. */
  source: string;
  change: string;
  content: Content;
}

export interface MakeSettings {
  /** The most known-bad plants to make. */
  count: number;
  fields: readonly string[];
  changes: readonly Change[];
  seed: number;
}

type Spoiled = Pick<Candidate, "change" | "content">;

function spoil(
  { content }: WorkItem,
  change: Change,
  fields: readonly string[],
  draw: () => number,
): Spoiled | undefined {
  if (change === "duplicate") return { change: "an exact copy", content };
  const start = Math.floor(draw() * fields.length);
  for (const field of [...fields.slice(start), ...fields.slice(0, start)]) {
    const altered = Object.hasOwn(content, field) && alter(content[field], change, draw);
    if (!altered) continue;
    return {
      change: `${field}: ${quote(altered.from)} became ${quote(altered.to)}`,
      content: { ...content, [field]: altered.value },
    };
  }
  return undefined;
}

/** Derives known-bad candidates from good items, one from each at most. The seed repeats them. */
export function makeCandidates(items: readonly WorkItem[], settings: MakeSettings): Candidate[] {
  const { count, fields, changes } = settings;
  const draw = mulberry32(settings.seed);
  const shuffled = items.map((item) => ({ item, place: draw() })).sort((a, b) => a.place - b.place);
  const made = { number: 0, comparison: 0, duplicate: 0 };
  const candidates: Candidate[] = [];

  for (const { item } of shuffled) {
    if (candidates.length >= count) break;
    const duplicateIsDue = (made.duplicate + 1) * PLANTS_PER_DUPLICATE <= candidates.length + 1;
    const rarestFirst = changes
      .filter((change) => change !== "duplicate" || duplicateIsDue || changes.length === 1)
      .sort((a, b) => made[a] - made[b]);
    for (const change of rarestFirst) {
      const spoiled = spoil(item, change, fields, draw);
      if (!spoiled) continue;
      const id = `${change}-${++made[change]}`;
      const kind = KINDS[change];
      candidates.push({ id, expectedVerdict: "reject", kind, source: item.id, ...spoiled });
      break;
    }
  }
  return candidates;
}

/** The fewest plants whose 95% interval reaches `lowerBound` despite `misses`, if a run holds them. */
export function plantsNeeded(lowerBound: number, misses: number): number | null {
  for (let count = misses + 1; count <= LIMITS.itemsPerRun; count++) {
    if ((wilsonInterval(count - misses, count)?.lower ?? 0) >= lowerBound) return count;
  }
  return null;
}
