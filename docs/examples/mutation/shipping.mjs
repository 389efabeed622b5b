/** The cost of shipping an order, in cents. */
export function shipping(totalCents, express = false) {
  if (totalCents < 0) throw new RangeError("An order cannot be negative.");
  const base = totalCents >= 5000 ? 0 : 499;
  return express ? base + 1000 : base;
}
