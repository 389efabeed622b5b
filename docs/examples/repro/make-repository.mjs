// Builds a small repository in the given directory: a bug on main, and a branch with its fix and a test.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const directory = process.argv[2] ?? "shop";
mkdirSync(directory);
const write = (path, text) => writeFileSync(join(directory, path), text);
const settings = ["user.name=qa-lead", "user.email=qa@example.com", "commit.gpgsign=false"];
const git = (...args) =>
  execFileSync("git", [...settings.flatMap((each) => ["-c", each]), ...args], {
    cwd: directory,
    stdio: "pipe",
  });

const cart = (sum) => `export function total(prices) {
  return ${sum};
}
`;

git("init", "--initial-branch=main");
write("cart.mjs", cart("prices.reduce((sum, price) => sum + price)"));
git("add", "cart.mjs");
git("commit", "-m", "Total the cart");
git("checkout", "-b", "empty-cart");
write("cart.mjs", cart("prices.reduce((sum, price) => sum + price, 0)"));
git("commit", "-am", "Total an empty cart");
write(
  "bug.test.mjs",
  `import assert from "node:assert";
import { test } from "node:test";
import { total } from "./cart.mjs";

test("an empty cart costs nothing", () => {
  assert.equal(total([]), 0);
});
`,
);
