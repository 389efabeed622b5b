import { describe, expect, test } from "vitest";
import { localImports } from "../../../runner/repro/imports.ts";
import { mutantsOf } from "../../../runner/repro/operators.ts";
import { withReporter } from "../../../runner/repro/reporter.ts";
import { shrinkLines } from "../../../runner/repro/shrink.ts";
import { buildRepository } from "./repository.ts";

describe("built-in mutants", () => {
  const changes = (path, source, lines, most = 20) =>
    mutantsOf(path, source, lines, most).map(({ line, content }) => content.split("\n")[line - 1]);

  test("touch only code on the given lines, and take turns", () => {
    const source = 'a < 1\nif (!b && "x < 2") c; // d + 3\nconst e: Set<T> = (f) => f! <= 1.5;';
    expect(changes("a.ts", source, [2, 3])).toEqual([
      'if (b && "x < 2") c; // d + 3',
      "const e: Set<T> = (f) => f! < 1.5;",
      'if (!b || "x < 2") c; // d + 3',
    ]);
    expect(changes("a.ts", source, [1, 2], 1)).toEqual(["a <= 1"]);
  });

  test("know Python's comments, docstrings and floor division", () => {
    const source = '"""\na + b\n"""\nreturn a // b if not c else 0  # 1\r\n';
    expect(changes("a.py", source, [2, 4])).toEqual([
      "return a // b if c else 0  # 1\r",
      "return a // b if not c else 1  # 1\r",
    ]);
  });
});

test.each([
  [
    "test/a.test.ts",
    'import a from "../src/a.js"; require("../src/b"); import "vitest"',
    ["src/a.ts", "src/b/index.js"],
  ],
  [
    "t/test_a.py",
    "import os, shop\nfrom shop import (\n cart as c,\n)\nfrom . import help",
    ["src/shop/__init__.py", "src/shop/cart.py", "t/help.py"],
  ],
  [
    "ATest.java",
    "import static com.shop.Cart.total;\nimport java.util.List;",
    ["main/com/shop/Cart.java"],
  ],
])("the local imports of %s", (path, source, expected) => {
  const files = new Set([
    ...expected,
    "src/other.ts",
    "src/shop/other.py",
    "main/com/shop/Other.java",
  ]);
  expect(localImports(path, source, files, "")).toEqual(expected);
});

describe("shrinking", () => {
  const text = "import a\nimport b\n\nother(() => {\n  b;\n});\nbug(() => {\n  noise;\n  a;\n});\n";
  const proves = async (candidate) => /import a.*bug\(.*\n.* a;\n\}\);/s.test(candidate);

  test("drops whole blocks, then lines within those that stay", async () => {
    expect(await shrinkLines(text, proves, () => true)).toBe(
      "import a\n\nbug(() => {\n  a;\n});\n",
    );
  });

  test("stops at its bound", async () => {
    let tried = 0;
    const shrunk = await shrinkLines(
      text,
      async (candidate) => ++tried > 0 && proves(candidate),
      () => tried < 3,
    );
    expect([tried, shrunk]).toEqual([3, text.replace("  noise;\n", "")]);
  });
});

test.each([
  [
    "npx vitest run a.js",
    "npx vitest run a.js --retry=0 --reporter=junit --outputFile.junit=catchproof-report.xml",
  ],
  [
    "vitest --retry 2",
    "vitest --retry 2 --reporter=junit --outputFile.junit=catchproof-report.xml",
  ],
  ["python3 -m pytest -q", "python3 -m pytest -q --junitxml=catchproof-report.xml"],
  ["node --test a.js", "node --test --test-reporter=tap a.js"],
  ["go test ./...", "go test -json ./..."],
  ["npm test", "npm test -- --retry=0 --reporter=junit --outputFile.junit=catchproof-report.xml"],
  ["npm run piped", "npm run piped"],
  ["cargo test --test cart", "cargo test --test cart"],
])("%s is asked for a report", (command, expected) => {
  const scripts = { test: "tsc && vitest run", piped: "vitest run | cat" };
  const { root } = buildRepository({ only: { "package.json": JSON.stringify({ scripts }) } });
  expect(withReporter(command.split(" "), root).argv.join(" ")).toBe(expected);
});
