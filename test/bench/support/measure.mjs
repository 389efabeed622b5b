export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function milliseconds(work) {
  // Otherwise each side would pay for some of the other's garbage.
  gc();
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * Takes a figure and its baseline by turns, so that both meet the same load on the machine, and
 * gives their medians. The first rounds only warm up.
 */
export async function alternate(ours, baseline, { rounds = 15, warmUp = 3 } = {}) {
  const sides = [ours, baseline].map((take) => ({ take, figures: [] }));
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const { take, figures } of round % 2 ? sides.toReversed() : sides) {
      const figure = await take();
      if (round >= warmUp) figures.push(figure);
    }
  }
  return sides.map(({ figures }) => median(figures));
}

export const alternateTimes = (ours, baseline, options) =>
  alternate(
    () => milliseconds(ours),
    () => milliseconds(baseline),
    options,
  );

export const rounded = (figure) => figure.toLocaleString("en", { maximumSignificantDigits: 3 });

/** Prints a line. A missed target makes the process exit 1. */
export function report(name, figures, met = true) {
  console.log(`${name.padEnd(52)} ${figures}${met ? "" : "  MISSED"}`);
  if (!met) process.exitCode = 1;
}

export function reportRatio(name, [ours, baseline], { unit = "ms", atMost, atLeast }) {
  const ratio = ours / baseline;
  const target = atMost ? `at most ${atMost}x` : `at least ${atLeast}x`;
  report(
    name,
    `${rounded(ours)} against ${rounded(baseline)} ${unit}: ${ratio.toFixed(2)}x (${target})`,
    atMost ? ratio <= atMost : ratio >= atLeast,
  );
}

export const reportCount = (name, count, atMost) =>
  report(
    name,
    `${count.toLocaleString("en")} (at most ${atMost.toLocaleString("en")})`,
    count <= atMost,
  );
