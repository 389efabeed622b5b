import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { buildRepository } from "../kinds/repro/repository.ts";
import { ROOT } from "../support/cli.ts";
import { tool } from "../support/tools.ts";

const folders = ["go", "cargo", "mvn", "python"].map((name) => dirname(tool(name)));
process.env.PATH = [dirname(process.execPath), ...folders, process.env.PATH].join(delimiter);

// One small project for each test runner. `half(n)` is wrong for odd numbers until the fix, which
// comes with the test `odd`. The tests `even` and, in another file, `other` pass throughout.

function javaScript(script, head, test, installed = ".tools/js-runners", tail = "") {
  const file = (...tests) =>
    `${head}\nconst { half } = require("../half.js");\n${tests.join("\n")}\n${tail}`;
  const even = test("even", "half(4)", 2);
  return {
    installed,
    before: {
      "package.json": JSON.stringify({
        scripts: { lint: "exit 1", test: `npm run lint && ${script}` },
      }),
      "half.js": "exports.half = (n) => Math.floor(n / 2);\n",
      "test/half.test.js": file(even),
      "test/other.test.js": file(test("other", "half(0)", 0)),
    },
    fix: { "half.js": "exports.half = (n) => Math.ceil(n / 2);\n" },
    tests: { "test/half.test.js": file(even, test("odd", "half(3)", 2)) },
  };
}

const ASSERT = 'const assert = require("node:assert");';
const asserting = (name, got, want) => `test("${name}", () => { assert.equal(${got}, ${want}); });`;
const expecting = (name, got, want) => `test("${name}", () => { expect(${got}).toBe(${want}); });`;
const tapping = (name, got, want) =>
  `test("${name}", (t) => { t.equal(${got}, ${want}); t.end(); });`;

const python = (name, n, want) => `def test_${name}():\n    assert half(${n}) == ${want}\n`;
const unit = (name, n, want) =>
  `    def test_${name}(self):\n        with self.subTest():\n            self.assertEqual(half(${n}), ${want})\n`;
const unitFile = (...tests) =>
  `import unittest\nfrom half import half\nclass Half(unittest.TestCase):\n${tests.join("")}`;
const go = (name, n, want) =>
  `func Test_${name}(t *testing.T) {\n\tif got := Half(${n}); got != ${want} {\n\t\tt.Errorf("got %d", got)\n\t}\n}\n`;
const goFile = (...tests) => `package half\n\nimport "testing"\n\n${tests.join("\n")}`;
const rust = (name, n, want) =>
  `    #[test]\n    fn ${name}() {\n        assert_eq!(half(${n}), ${want});\n    }\n`;
const rustLibrary = (body, ...tests) =>
  `pub fn half(n: u32) -> u32 {\n    ${body}\n}\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n${tests.join("")}}\n`;
const java = (name, n, want) =>
  `  @org.junit.Test\n  public void ${name}() {\n    org.junit.Assert.assertEquals(${want}, Half.half(${n}));\n  }\n`;
const javaClass = (name, ...members) =>
  `package shop;\n\npublic class ${name} {\n${members.join("")}}\n`;
const javaHalf = (body) =>
  javaClass("Half", `  static int half(int n) {\n    return ${body};\n  }\n`);

export const PROJECTS = {
  Vitest: javaScript("vitest --globals --coverage", "", expecting, "."),
  Jest: javaScript("jest --coverage --bail", "", expecting),
  Mocha: javaScript("mocha --reporter spec --bail --ui tdd test/", ASSERT, asserting),
  AVA: javaScript(
    "ava",
    'const test = require("ava");',
    (name, got, want) => `test("${name}", (t) => { t.is(${got}, ${want}); });`,
    ".tools/tap-runners",
  ),
  tap: javaScript("tap", 'const { test } = require("tap");', tapping, ".tools/tap-runners"),
  tape: javaScript("tape 'test/**/*.js' | tap-spec", 'const test = require("tape");', tapping),
  "node --test": javaScript(
    "node --test test/*.test.js",
    `${ASSERT} const test = require("node:test");`,
    asserting,
  ),
  uvu: javaScript(
    "uvu test",
    `${ASSERT} const { test } = require("uvu");`,
    asserting,
    undefined,
    "test.run();",
  ),
  pytest: {
    before: {
      "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "-x"\n',
      "src/half.py": "def half(n):\n    return n // 2\n",
      "tests/test_half.py": `from half import half\n${python("even", 4, 2)}`,
      "tests/test_other.py": `from half import half\n${python("other", 0, 0)}`,
    },
    fix: { "src/half.py": "def half(n):\n    return (n + 1) // 2\n" },
    tests: {
      "tests/test_half.py": `from half import half\n${python("even", 4, 2)}${python("odd", 3, 2)}`,
    },
  },
  unittest: {
    bareEnvironment: true,
    before: {
      "src/half.py": "def half(n):\n    return n // 2\n",
      "tests/test_half.py": unitFile(unit("even", 4, 2)),
      "tests/test_other.py": unitFile(unit("other", 0, 0)),
    },
    fix: { "src/half.py": "def half(n):\n    return (n + 1) // 2\n" },
    tests: { "tests/test_half.py": unitFile(unit("even", 4, 2), unit("odd", 3, 2)) },
  },
  "go test": {
    before: {
      "go.mod": "module example.com/half\n\ngo 1.20\n",
      "half.go": "package half\n\nfunc Half(n int) int {\n\treturn n / 2\n}\n",
      "half_test.go": goFile(go("even", 4, 2)),
      "other/other_test.go": `${goFile(go("other", 0, 0))}\nfunc Half(n int) int { return n }\n`,
    },
    fix: { "half.go": "package half\n\nfunc Half(n int) int {\n\treturn (n + 1) / 2\n}\n" },
    tests: { "half_test.go": goFile(go("even", 4, 2), go("odd", 3, 2)) },
  },
  "cargo test": {
    before: {
      "Cargo.toml": '[package]\nname = "half"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": rustLibrary("n / 2", rust("even", 4, 2)),
      "tests/other.rs": `use half::half;\n${rust("other", 0, 0)}`,
    },
    fix: { "src/lib.rs": rustLibrary("(n + 1) / 2", rust("even", 4, 2), rust("odd", 3, 2)) },
    tests: { "src/lib.rs": rustLibrary("n / 2", rust("even", 4, 2), rust("odd", 3, 2)) },
  },
  Maven: {
    before: {
      "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>half</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies></project>`,
      "src/main/java/shop/Half.java": javaHalf("n / 2"),
      "src/test/java/shop/HalfTest.java": javaClass("HalfTest", java("even", 4, 2)),
      "src/test/java/shop/OtherTest.java": javaClass("OtherTest", java("other", 0, 0)),
    },
    fix: { "src/main/java/shop/Half.java": javaHalf("(n + 1) / 2") },
    tests: {
      "src/test/java/shop/HalfTest.java": javaClass(
        "HalfTest",
        java("even", 4, 2),
        java("odd", 3, 2),
      ),
    },
  },
};

/** The project as a repository, with its runner installed and `changes` not yet committed. */
export function projectFor(name, ...changes) {
  const { before, installed, bareEnvironment } = PROJECTS[name];
  const repository = buildRepository({
    base: { ...before, ".gitignore": "node_modules\ntarget\nCargo.lock\n.venv\n" },
  });
  if (installed) {
    const modules = realpathSync(join(ROOT, installed, "node_modules"));
    mkdirSync(join(repository.root, "node_modules"));
    for (const entry of readdirSync(modules).filter((entry) => /^(?:[^.]|\.bin$)/.test(entry)))
      symlinkSync(join(modules, entry), join(repository.root, "node_modules", entry));
  }
  if (bareEnvironment)
    execFileSync(tool("python"), ["-m", "venv", "--without-pip", join(repository.root, ".venv")]);
  for (const files of changes) repository.write(files);
  return repository;
}
