import type { Interval } from "../../schemas/common.ts";

export interface Trials {
  hits: number;
  total: number;
}

/** As the paper rounds it. */
const Z = 1.96;

const clip = (share: number): number => Math.min(1, Math.max(0, share));

function smoothed({ hits, total }: Trials): { share: number; variance: number } {
  const share = (hits + 1) / (total + 2);
  return { share, variance: (share * (1 - share)) / (total + 2) };
}

/**
 * The share of work that is truly good, from how much a judge accepted and how often it is right
 * on each side: Lee et al., "How to Correctly Report LLM-as-a-Judge Evaluations" (2025).
 * Null for a judge that does no better than chance.
 */
export function correctedRate(
  accepted: Trials,
  bad: Trials,
  good: Trials,
): (Interval & { rate: number }) | null {
  const [q0, q1] = [smoothed(bad), smoothed(good)];
  const skill = q0.share + q1.share - 1;
  // In whole numbers, since 0.7 + 0.3 need not be 1.
  const aboveChance = bad.hits * good.total + good.hits * bad.total > bad.total * good.total;
  if (!aboveChance || skill < 1e-12) return null;
  const [caught, kept] = [bad.hits / bad.total, good.hits / good.total];
  const rate = (accepted.hits / accepted.total + caught - 1) / (caught + kept - 1);

  const n = accepted.total + Z * Z;
  const p = (accepted.hits + (Z * Z) / 2) / n;
  const t = (p + q0.share - 1) / skill;
  const centre = t + 2 * Z * Z * (t * q1.variance - (1 - t) * q0.variance);
  const variance = (p * (1 - p)) / n + (1 - t) * (1 - t) * q0.variance + t * t * q1.variance;
  const reach = (Z * Math.sqrt(variance)) / skill;
  return { rate: clip(rate), lower: clip(centre - reach), upper: clip(centre + reach) };
}
