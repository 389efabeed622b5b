/** Holm's adjusted p-values, in the order given: those under a level are significant together. */
export function holm(pValues: readonly number[]): number[] {
  const adjusted = [...pValues];
  let largest = 0;
  for (const [rank, [index, p]] of [...pValues.entries()].sort((a, b) => a[1] - b[1]).entries()) {
    largest = Math.max(largest, Math.min(1, p * (pValues.length - rank)));
    adjusted[index] = largest;
  }
  return adjusted;
}
