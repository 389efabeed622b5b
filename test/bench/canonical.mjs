import assert from "node:assert/strict";
import canonicalize from "canonicalize";
import { canonicalJson } from "../../dist/sdk/index.js";
import { alternateTimes, reportRatio } from "./support/measure.mjs";
import { listOf, shuffled } from "./support/workloads.mjs";

const membersOf = (count, nameOf) =>
  Object.fromEntries(shuffled(listOf(count, (index) => [nameOf(index), index])));
const nest = (depth, leaf) => (depth === 0 ? leaf : { z: depth, a: [nest(depth - 1, leaf)] });

/** Each makes a value that grows in step with `count`. */
const SHAPES = {
  "result records": (count) =>
    listOf(count, (index) => ({ itemId: `item-${index}`, score: (index % 100) / 100 })),
  "records out of order": (count) =>
    listOf(count, (index) => ({ score: (index % 100) / 100, itemId: `item-${index}` })),
  ids: (count) => listOf(count, (index) => `item-${index}`),
  numbers: (count) => listOf(count, (index) => index / 7),
  "long text": (count) => listOf(10, () => 'naïve → "quoted"\n'.repeat(count)),
  "one wide object": (count) => membersOf(count, (index) => `name-${index}`),
  "integer names": (count) => membersOf(count, String),
  "small objects, integer names": (count) => listOf(count, (index) => ({ 9: index, 10: true })),
  "all names different": (count) =>
    listOf(count, (index) => ({ [`b${index}`]: 1, [`a${index}`]: 2 })),
  "deep nesting": (count) => listOf(count, (index) => nest(30, index)),
};

for (const [name, make] of Object.entries(SHAPES)) {
  const bytesEach = Buffer.byteLength(JSON.stringify(make(10_000))) / 10_000;
  const value = JSON.parse(JSON.stringify(make(Math.round(1e6 / bytesEach))));
  assert.equal(canonicalJson(value), canonicalize(value));
  // Measuring the bytes flattens a string that was built in pieces, as any use of it would.
  const writers = [canonicalJson, canonicalize].map(
    (write) => () => Buffer.byteLength(write(value)),
  );
  reportRatio(`Canonical JSON of 1 MB: ${name}`, await alternateTimes(...writers), {
    atMost: name === "result records" ? 0.4 : 1,
  });
}
