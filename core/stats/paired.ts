/** A power of two, so that scaling by it is exact. */
const SCALE_BITS = 256;
const SCALE = Number(1n << BigInt(SCALE_BITS));

/**
 * McNemar's exact test, two-sided: the chance of a split at least this uneven if each changed pair
 * were as likely to change either way. Pairs that did not change say nothing, so they are not given.
 */
export function pairedTest(oneWay: number, otherWay: number): number {
  const changed = oneWay + otherWay;
  // The sum of C(changed, k) over the smaller tail, which is still to be halved this many times.
  let [term, tail, halvings] = [1, 1, changed - 1];
  for (let k = 1; k <= Math.min(oneWay, otherWay); k++) {
    term = (term * (changed - k + 1)) / k;
    tail += term;
    if (tail > SCALE) [term, tail, halvings] = [term / SCALE, tail / SCALE, halvings - SCALE_BITS];
  }
  for (; halvings > 0; halvings--) tail /= 2;
  return Math.min(1, tail);
}

/** The chances of 0 to `tosses` heads, built outwards from the middle so that none overflows. */
function fairTosses(tosses: number): Float64Array {
  const weights = new Float64Array(tosses + 1);
  let weight = 1;
  for (let heads = Math.floor(tosses / 2); heads >= 0; heads--) {
    weights[heads] = weights[tosses - heads] = weight;
    weight = (weight * heads) / (tosses - heads + 1);
  }
  const total = weights.reduce((sum, each) => sum + each, 0);
  return weights.map((each) => each / total);
}

/** The changed pairs of one group, and what each counts for. The weight is a whole number. */
export interface Changes {
  oneWay: number;
  otherWay: number;
  weight: number;
}

/** The same exact test on a weighted sum over two groups. With equal weights it is McNemar's. */
export function weightedPairedTest(first: Changes, second: Changes): number {
  const lead = ({ oneWay, otherWay, weight }: Changes): number => (oneWay - otherWay) * weight;
  const observed = Math.abs(lead(first) + lead(second));
  const [m, n] = [first.oneWay + first.otherWay, second.oneWay + second.otherWay];
  const chances = fairTosses(n);
  // As the first group's lead grows, the second needs less: `tail` is its chance of `least` or more.
  let [least, tail, p] = [n + 1, 0, 0];
  for (const [heads, chance] of fairTosses(m).entries()) {
    const short = observed - (2 * heads - m) * first.weight;
    while (least > 0 && (2 * (least - 1) - n) * second.weight >= short)
      tail += chances[--least] as number;
    p += chance * tail;
  }
  return Math.min(1, 2 * p);
}
