export function shipping(total) {
  return total >= 50 ? 0 : 5;
}
