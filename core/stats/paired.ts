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
