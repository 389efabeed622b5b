import { describe, expect, test } from "vitest";
import { codeOf } from "../../../runner/repro/fix.ts";
import { localImports } from "../../../runner/repro/imports.ts";
import { shrinkLines } from "../../../runner/repro/shrink.ts";
import { withoutComments } from "../../../runner/syntax/comments.ts";
import { Project } from "../../../runner/test-runners/adapter.ts";
import { givenCommand, withReport } from "../../../runner/test-runners/given-command.ts";
import { buildRepository } from "./repository.ts";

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
    "npx vitest run a.js --retry=0 --reporter=./.catchproof-reporters/vitest.cjs",
  ],
  ["vitest --retry 2", "vitest --retry 2 --reporter=./.catchproof-reporters/vitest.cjs"],
  ["python3 -m pytest -q", "python3 -m pytest -q --junitxml=catchproof-report.xml --maxfail=0"],
  ["node --test a.js", "node --test --test-reporter=tap a.js"],
  ["go test ./...", "go test -json ./..."],
  ["npm test", "npm test -- --retry=0 --reporter=./.catchproof-reporters/vitest.cjs"],
  ["npm run piped", "npm run piped"],
  ["cargo test --test cart", "cargo test --test cart"],
])("%s is asked for a report", (command, expected) => {
  const scripts = { test: "tsc && vitest run", piped: "vitest run | cat" };
  const { root } = buildRepository({ only: { "package.json": JSON.stringify({ scripts }) } });
  expect(withReport(command.split(" "), new Project(root)).argv.join(" ")).toBe(expected);
});

test.each([
  ["a.js", "f(a / 2, '// x');", "/** y */ f(a / 2, // z\n '// x');", "f(a / 2, '// y');"],
  ["a.ts", "let s = `a\\n`;", "// y\nlet s = `a\\n`;", "let s = `c\\n`;"],
  [
    "a.py",
    "def f():\n  if a:\n    b()\n  c()",
    "def f():\n  'Doc.'\n  if a:  # y\n    b()\n  c()",
    "def f():\n  if a:\n    b()\n    c()",
  ],
  [
    "a.go",
    "package a\nvar s string",
    "// Y.\npackage a\n\nvar s string /* z */",
    "package a\n//go:embed x\nvar s string",
  ],
  [
    "a.rs",
    'fn f() { g("a\\n") }',
    '/// Y.\nfn f() { g("a\\n") }\n#[cfg(test)]\nmod t { fn h() {} }',
    'fn f() { g("b\\n") }',
  ],
  [
    "A.java",
    "class A { int a = 1; }",
    "/** Y. */ class A {\n int a = 1; // z\n}",
    "import b.C; class A { int a = 1; }",
  ],
])("comments are no change to the code of %s", async (path, plain, commented, changed) => {
  expect(await codeOf(path, commented)).toBe(await codeOf(path, plain));
  expect(await codeOf(path, changed)).not.toBe(await codeOf(path, plain));
});

test.each([
  ["a.yml", "a: b#c\n", "# x\na: b#c # y\n\n", "a: b#d\n"],
  ["a.sh", "#!/bin/sh\nls\n", "#!/bin/sh\n# x\nls\n", "#!/bin/bash\nls\n"],
  ["a.css", "#a { top: 0 }", "/* x\ny */\n#a { top: 0 }", "#b { top: 0 }"],
  ["a.vue", '<a href="http://a"/>', '<a href="http://a"/><!-- x -->', '<a href="http://b"/>'],
  ["a.c", "#define A 1\n", "#define A 1 // x\n", "#define A 2\n"],
])("with no parser, comments are no change to %s", (path, plain, commented, changed) => {
  expect(withoutComments(path, commented)).toBe(withoutComments(path, plain));
  expect(withoutComments(path, changed)).not.toBe(withoutComments(path, plain));
});

test("a given pytest command leaves out the project's linters", () => {
  const { root } = buildRepository({ only: { "pytest.ini": "[pytest]\naddopts = --mypy\n" } });
  const project = new Project(root);
  const { command } = givenCommand(["python3", "-m", "pytest"], undefined, project);
  expect(command([], project).slice(-2)).toEqual(["-m", "not mypy"]);
});
