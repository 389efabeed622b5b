/** Sums that are right, as real work, and sums that are wrong, as plants. */
export function sums({ items = 6, plants = 4 } = {}) {
  const sum = (id, a, off) => ({ id, content: { a, b: 2 * a, total: 3 * a + off } });
  return {
    checker: "adder@1",
    items: Array.from({ length: items }, (_, at) => sum(`real-${at}`, at, 0)),
    plants: Array.from({ length: plants }, (_, at) => ({
      ...sum(`plant-${at}`, at, 1),
      kind: "wrong-value",
    })),
  };
}

export const checksTheSum = ({ a, b, total }) => (a + b === total ? 1 : 0);

export const scoresOf = (handout, grade = checksTheSum) =>
  handout.map((item) => ({ itemId: item.id, score: grade(item) }));
