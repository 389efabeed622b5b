import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { repro } from "../kinds/repro/command.ts";
import { buildRepository, scratchDirectory, stateOf } from "../kinds/repro/repository.ts";

const indent = (lines, by) => lines.map((line) => by + line).join("\n");

const vitest = {
  name: "vitest",
  testFile: "test/bug.test.js",
  command: ["node_modules/.bin/vitest", "run", "test/bug.test.js"],
  type: "TypeError",
  buggy: {
    ".gitignore": "node_modules\n",
    "package.json": '{"type":"module"}',
    "api.js":
      'import { first } from "./cart.js";\nexport const price = (cart) => first(cart) * 2;\n',
    "cart.js": "export function first(cart) {\n  return cart[0].price;\n}\n",
  },
  fixed: {
    "cart.js":
      "export function first(cart) {\n  if (cart.length === 0) return 0;\n  return cart[0].price;\n}\nexport const FIXED = 1;\n",
  },
  install(root) {
    const installed = realpathSync(
      fileURLToPath(new URL("../../node_modules/vitest", import.meta.url)),
    );
    mkdirSync(join(root, "node_modules/.bin"), { recursive: true });
    symlinkSync(installed, join(root, "node_modules/vitest"));
    symlinkSync("../vitest/vitest.mjs", join(root, "node_modules/.bin/vitest"));
  },
  source: (before, head = "") => `import * as fs from "node:fs";
import { expect, test } from "vitest";
import { price } from "../api.js";
${head}
test("prices a full cart", () => expect(price([{ price: 1 }])).toBe(2));
test("prices an empty cart", (context) => {
${indent(before, "  ")}
  expect(price([])).toBe(0);
});
`,
  count: (file) => [`fs.appendFileSync(${file}, "x");`, `const runs = fs.statSync(${file}).size;`],
  lines: {
    flaky: "if (runs === 7) return;",
    hang: "if (runs === 7) for (;;);",
    missingImport: 'import "../only-after-the-fix.js";',
    otherReason:
      'if (!fs.readFileSync("cart.js").includes("FIXED")) throw new RangeError("TypeError: no");',
    stillFails: "expect(price([])).toBe(1);",
    skip: 'if (fs.readFileSync("cart.js").includes("FIXED")) context.skip();',
    edit: 'fs.appendFileSync("api.js", "\\n");',
  },
};

const pytest = {
  name: "pytest",
  testFile: "tests/test_bug.py",
  command: ["/usr/bin/python3", "-m", "pytest", "tests/test_bug.py"],
  type: "IndexError",
  buggy: {
    "api.py": "from cart import first\n\ndef price(cart):\n    return first(cart) * 2\n",
    "cart.py": "def first(cart):\n    return cart[0]\n",
  },
  fixed: {
    "cart.py":
      "def first(cart):\n    if len(cart) == 0:\n        return 0\n    return cart[0]\nFIXED = 1\n",
  },
  install() {},
  source: (before, head = "") => `import os, pytest
from pathlib import Path
from api import price
${head}
def test_full_cart(): assert price([1]) == 2
def test_empty_cart():
${indent(before, "    ")}
    assert price([]) == 0
`,
  count: (file) => [
    `with open(${file}, "a") as log: log.write("x")`,
    `runs = os.path.getsize(${file})`,
  ],
  lines: {
    flaky: "if runs == 7: return",
    hang: "while runs == 7: pass",
    missingImport: "from cart import FIXED",
    otherReason: 'if "FIXED" not in Path("cart.py").read_text(): raise KeyError("IndexError: no")',
    stillFails: "assert price([]) == 1",
    skip: 'if "FIXED" in Path("cart.py").read_text(): pytest.skip()',
    edit: 'with open("api.py", "a") as source: source.write("\\n")',
  },
};

test("vitest's retries do not hide a test that is flaky after the fix", async () => {
  const config = { "vitest.config.js": "export default { test: { retry: 1 } };" };
  const { root, write } = buildRepository({
    buggy: { ...vitest.buggy, ...config },
    fixed: vitest.fixed,
  });
  vitest.install(root);
  write({
    [vitest.testFile]: vitest.source(["price([]);", "expect(++tries).toBe(2);"], "let tries = 0;"),
  });
  const claim = ["--buggy", "buggy", "--fixed", "fixed", "--test", vitest.testFile, "--runs", "2"];
  const { json } = await repro(root, [...claim, "--quick", "--", "npx", "--no", "vitest", "run"]);
  expect(json.result).toMatchObject({ verdict: "UNCERTAIN", gate: { number: 10 } });
});

describe.each([vitest, pytest])("under $name", (runner) => {
  const { lines } = runner;
  const counted = (line) => [
    ...runner.count(JSON.stringify(join(scratchDirectory(), "runs"))),
    line,
  ];

  async function judge(source, options, command = runner.command) {
    const { root, write } = buildRepository({ buggy: runner.buggy, fixed: runner.fixed });
    runner.install(root);
    write({ [runner.testFile]: source });
    const before = stateOf(root);
    const claim = ["--buggy", "buggy", "--test", runner.testFile, "--expect", runner.type];
    const ran = await repro(root, [...claim, ...options, "--", ...command]);
    expect(stateOf(root)).toEqual(before);
    expect(ran.code, ran.stdout).toBeLessThan(3);
    return { code: ran.code, ...ran.json.result };
  }

  test("a true reproduction is VERIFIED, with all five components measured", async () => {
    const result = await judge(runner.source([]), ["--fixed", "fixed", "--on-changed-lines"]);
    expect(result).toMatchObject({ code: 0, verdict: "VERIFIED", deterministic: true });
    expect(result.claim.tests).toEqual([expect.stringMatching(/empty.cart$/)]);
    // The tests tell four edits of the guard from the fix, but never read FIXED.
    const statuses = result.mutants.map(({ status }) => status);
    expect(statuses.toSorted()).toEqual(["killed", "killed", "killed", "killed", "survived"]);
    expect(result.strength).toMatchObject({
      coverage: 1,
      components: {
        mutation: { score: 0.8 },
        signature: { score: 1 },
        determinism: { score: 1 },
        minimality: { basis: expect.stringContaining(runner === vitest ? "5 lines" : "3 lines") },
        distance: { score: 0.5 },
      },
    });
  }, 300_000);

  test("with no fix it is PARTIAL on request", async () => {
    const options = ["--runs", "2", "--shrink", "0"];
    const result = await judge(runner.source([]), [...options, "--allow-partial"]);
    expect(result).toMatchObject({ code: 2, verdict: "PARTIAL" });
    expect(result.strength.components.mutation).toMatchObject({
      score: null,
      basis: expect.stringContaining("no fixed revision"),
    });
    expect(await judge(runner.source([]), options)).toMatchObject({
      verdict: "UNCERTAIN",
      gate: { number: 9 },
    });
  });

  test.each([
    ["is flaky", 5, /flaky: it failed in 2 of 3/, () => runner.source(counted(lines.flaky))],
    [
      "fails on import",
      // A file that neither revision has is a broken test. A name that the fix adds is a new name.
      runner === vitest ? 3 : 12,
      /did not load: .*(only-after-the-fix|FIXED)/,
      () => runner.source([], lines.missingImport),
    ],
    [
      "fails for another reason",
      6,
      /another reason.*(Range|Key)Error/,
      () => runner.source([lines.otherReason]),
    ],
    [
      "still fails after the fix",
      10,
      /fixed revision still fails/,
      () => runner.source([lines.stillFails]),
    ],
    ["is skipped after the fix", 4, /fixed revision skipped/, () => runner.source([lines.skip])],
    ["edits the source", 2, /changed tracked sources \("api\./, () => runner.source([lines.edit])],
    [
      "hangs on a later rerun",
      3,
      /Run 3 on the buggy revision timed out/,
      () => runner.source(counted(lines.hang)),
    ],
  ])("a test that %s is UNCERTAIN", async (_, gate, reason, source) => {
    const result = await judge(source(), ["--fixed", "fixed", "--runs", "2", "--timeout", "15"]);
    expect(result).toMatchObject({ code: 2, verdict: "UNCERTAIN", gate: { number: gate } });
    expect(result.reason).toMatch(reason);
  });

  test("a command that is not found is UNCERTAIN, with or without a shell", async () => {
    for (const command of [
      [`./missing/${runner.name}`],
      ["sh", "-c", `./missing/${runner.name} -x`],
    ]) {
      const result = await judge(runner.source([]), ["--fixed", "fixed"], command);
      expect(result).toMatchObject({ code: 2, verdict: "UNCERTAIN", gate: { number: 3 } });
      expect(result.reason).toContain("not found");
    }
  });
});
