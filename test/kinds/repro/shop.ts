import { buildRepository } from "./repository.ts";

export const BUGGY = {
  "cart.mjs": "export const total = (prices) => prices.reduce((a, b) => a + b);\n",
  "tax.mjs": "export const taxed = (sum) => sum * 2;\n",
  "other.mjs": "export default 1;\n",
};

export const FIXED = { "cart.mjs": BUGGY["cart.mjs"].replace("a + b", "a + b, 0") };

/** A test for Node's own runner that reproduces the bug, after running `line`. */
export const testOf = (line = "") => `import assert from "node:assert";
import fs from "node:fs";
import { test } from "node:test";
import { total } from "./cart.mjs";
import { taxed } from "./tax.mjs";
const fixed = String(total).includes(", 0");
test("an empty cart", (t) => {
  ${line}
  assert.equal(taxed(total([])), 0);
});
`;

export function shop(test = testOf()) {
  const repository = buildRepository({ buggy: BUGGY, fixed: FIXED });
  repository.write({ "bug.mjs": test });
  return repository;
}
