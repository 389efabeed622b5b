import { execFileSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { classifyRepro } from "../../core/kinds/repro/classify.ts";
import { reproduce } from "../../runner/repro/reproduce.ts";
import { buildRepository } from "../kinds/repro/repository.ts";
import { tool } from "../support/tools.ts";
import { PROJECTS, projectFor } from "./projects.ts";

async function judge(name, edit = (text) => text, options = {}) {
  const { tests, fix } = PROJECTS[name];
  const files = Object.entries({ ...tests, ...fix }).map(([path, text]) => [
    path,
    edit(text, path),
  ]);
  const { root } = projectFor(name, Object.fromEntries(files));
  const { plan, evidence } = await reproduce({ cwd: root, base: "base", minRuns: 2, ...options });
  return classifyRepro(plan, evidence).result;
}

test.each(["Jest", "tap", "tape", "pytest", "unittest", "go test", "cargo test", "Maven"])(
  "%s: a fix and its test are verified with no command",
  async (name) => {
    const { verdict, reason, tests } = await judge(name);
    expect(verdict, reason).toBe("VERIFIED");
    expect(tests).toEqual([
      { id: expect.stringContaining("odd"), change: "added", before: "failed", after: "passed" },
    ]);
  },
);

test.each([
  [
    "pytest",
    (text, path) =>
      path.startsWith("src")
        ? `${text}third = half\n`
        : text.replace("half(3)", '__import__("half").third(3)'),
  ],
  [
    "go test",
    (text, path) =>
      path === "half.go" ? `${text}var third = Half\n` : text.replace("Half(3)", "third(3)"),
  ],
  ["cargo test", (text) => `pub use half as third;\n${text.replace("half(3)", "third(3)")}`],
  [
    "Maven",
    (text) =>
      text
        .replace("static int", "static int third(int n) { return 2; }\n$&")
        .replace("half(3)", "third(3)"),
  ],
])(
  "%s: a test of a new name is not verified, and the reason shows the error",
  async (name, edit) => {
    expect(await judge(name, edit)).toMatchObject({
      gate: { name: "no-new-name" },
      reason: expect.stringContaining("third"),
    });
  },
);

test.each(["Vitest", "Jest", "Mocha", "AVA", "tap", "tape"])(
  "%s: a call of a new function is not verified",
  async (name) => {
    const edit = (text, path) =>
      path === "half.js"
        ? `${text}exports.third = exports.half;`
        : text.replace("half(3)", 'require("../half.js").third(3)');
    expect(await judge(name, edit)).toMatchObject({
      gate: { name: "no-new-name" },
      reason: expect.stringContaining("third is not a function"),
    });
  },
);

test("uvu needs a message, and is then verified", async () => {
  expect((await judge("uvu")).reason).toContain("states no message");
  expect((await judge("uvu", undefined, { message: '"odd"' })).verdict).toBe("VERIFIED");
});

test.each([
  ["has the new code", "any(isinstance(node, ast.Add) for node in ast.walk(tree))"],
  ["lacks the old code", "'Name(id=\\'n\\', ctx=Load()), op=FloorDiv' not in ast.dump(tree)"],
  ["ends as it should", "isinstance(tree.body[0].body[-1].value.left, ast.BinOp)"],
])("pytest: a test that the syntax tree %s is not verified", async (_, claim) => {
  const reads = `import ast, inspect\nfrom half import half\ndef test_odd():
    tree = ast.parse(inspect.getsource(half))\n    assert ${claim}\n`;
  const edit = (text, path) => (path.startsWith("tests") ? reads : text);
  expect((await judge("pytest", edit)).reason).toContain("reads the source as text");
});

async function judgeChange(name, before, after) {
  const { root, write } = projectFor(name, before);
  execFileSync("git", ["add", "-A"], { cwd: root });
  execFileSync(
    "git",
    ["-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm", "old"],
    { cwd: root },
  );
  write(after);
  const { plan, evidence } = await reproduce({ cwd: root, base: "HEAD", minRuns: 2 });
  return classifyRepro(plan, evidence).result;
}

test("a test that passes alone, and fails in the fixed suite, is not verified", async () => {
  const cached = "seen = []\ndef half(n):\n    seen.append(n)\n    return (seen[0] + 1) // 2\n";
  const { reason } = await judgeChange(
    "pytest",
    { "tests/test_other.py": "def test_other(): pass\n" },
    {
      "src/half.py": cached,
      "tests/test_odd.py": "from half import half\ndef test_odd(): assert half(5) == 3\n",
    },
  );
  expect(reason).toMatch(/The fixed revision fails .*test_odd/);
});

test("an old failure is not excused once the change makes it fail otherwise", async () => {
  const table = (more) =>
    `from half import half\nCASES = [(2, 1), (3, 2)]\ndef test_table():\n    for n, h in CASES: assert half(n) == h\n${more}`;
  const { reason } = await judgeChange(
    "pytest",
    { "pyproject.toml": "", "tests/test_half.py": table("") },
    {
      "src/half.py": "def half(n):\n    return n\n",
      "tests/test_half.py": table("def test_one(): assert half(1) == 1\n"),
    },
  );
  expect(reason).toMatch(/fixed revision still fails .*test_table/);
});

test.each([
  [
    "cargo test",
    "src/lib.rs",
    "pub fn half(n: u32) -> u32 { n / 2 }\npub mod m {\n  pub fn add(a: u8, b: u8) -> u8 { SUM }\n  #[test] fn adds() { assert_eq!(add(1, 2), WANT); }\n}\n",
  ],
  [
    "Vitest",
    "add.mjs",
    'const add = (a, b) => SUM;\nif (import.meta.vitest) import.meta.vitest.test("adds", ({ expect }) => expect(add(1, 2)).toBe(WANT));\n',
  ],
])("%s: both revisions run the new form of a test inside the source", async (name, path, text) => {
  const source = (sum, want) => ({ [path]: text.replace("SUM", sum).replace("WANT", want) });
  const config = {
    "vitest.config.mjs": 'export default { test: { globals: true, includeSource: ["*.mjs"] } };',
  };
  const corrected = await judgeChange(
    name,
    { ...config, ...source("a + b", 4) },
    source("b + a", 3),
  );
  const fixed = await judgeChange(name, { ...config, ...source("a * b", 2) }, source("a + b", 3));
  expect(corrected.grid[0].runs[0].state).toBe("passed");
  expect([corrected.verdict, fixed.verdict]).toEqual(["UNCERTAIN", "VERIFIED"]);
});

test("a new row that still fails is not excused, though the command names its file", async () => {
  const { root } = projectFor("pytest", PROJECTS.pytest.fix, {
    "tests/test_rows.py":
      'import pytest\nfrom half import half\n@pytest.mark.parametrize("n,h", [(3, 2), (5, 9)])\ndef test_row(n, h): assert half(n) != n // 2 and n < 5\n',
  });
  const command = [tool("python"), "-m", "pytest", "-x", "tests/test_rows.py"];
  const { plan, evidence } = await reproduce({ cwd: root, base: "base", minRuns: 2, command });
  expect(classifyRepro(plan, evidence).result.reason).toMatch(/fixed revision still fails .*5-9/);
});

test.each(["page.html", "page.ejs", "page.css", "page.php"])(
  "a search of %s is not verified",
  async (page) => {
    const { reason } = await judgeChange(
      "Jest",
      {
        [page]: "old\n",
        "serve.js": `exports.page = () => require("fs").readFileSync("${page}");`,
      },
      {
        [page]: "fixed\n",
        "test/page.test.js": `test("page", () => expect(require("fs").readFileSync("${page}", "utf8")).toContain("fixed"));`,
      },
    );
    expect(reason).toContain("reads the source as text");
  },
);

test("a row that a lookup table lacked is a bug, and not a new name", async () => {
  const table = (rows) => ({
    "types.js": `const types = { ${rows} };\nexports.typeOf = (name) => types[name];\n`,
  });
  const { verdict } = await judgeChange("Jest", table('png: "image/png"'), {
    ...table('png: "image/png", webp: "image/webp"'),
    "test/types.test.js":
      'const { typeOf } = require("../types.js");\ntest("type", () => {\n  expect(typeOf("webp")).toBe("image/webp");\n});',
  });
  expect(verdict).toBe("VERIFIED");
});

test("a change to a Go mock alone is not verified", async () => {
  const mock = (n) => ({
    "mock_store.go": `package half\n\nfunc mockCount() int { return ${n} }\n`,
  });
  const { gate } = await judgeChange("go test", mock(0), {
    ...mock(4),
    "count_test.go":
      'package half\n\nimport "testing"\n\nfunc TestCount(t *testing.T) {\n\tif Half(mockCount()) != 2 {\n\t\tt.Error("no")\n\t}\n}\n',
  });
  expect(gate.name).toBe("code-changed");
});

test("a search of a function's own text, less its comments, is not verified", async () => {
  const search = `const { half } = require("../half.js");
test("odd", () => expect(half.toString().replace(/\\/\\/.*/g, "")).toContain("ceil"));`;
  const edit = (text, path) => (path.startsWith("test") ? search : text);
  expect((await judge("Jest", edit)).reason).toContain("read and not run");
});

test("a manifest that a test reads is named", async () => {
  const { root } = projectFor("Jest", {
    "package.json": '{ "dependencies": { "ms": "2.0.0" }, "scripts": { "test": "jest" } }',
    "test/version.test.js":
      'test("version", () => expect(require("../package.json").dependencies?.ms).toBe("2.0.0"));',
  });
  const warnings = [];
  const ui = { progress() {}, note() {}, warn: (text) => warnings.push(text) };
  await reproduce({ cwd: root, base: "base", minRuns: 2, ui });
  expect(warnings).toEqual([
    expect.stringContaining("edits the test script"),
    expect.stringContaining("seems to read package.json"),
  ]);
});

test("a new test that takes the name of one which the fix broke is not verified", async () => {
  const old = "from half import half\ndef test_it():\n    assert half(3) == 1\n";
  const { reason } = await judgeChange(
    "pytest",
    { "tests/test_it.py": old },
    {
      ...PROJECTS.pytest.fix,
      "tests/test_it.py": `${old}def test_it():\n    assert half(5) == 3\n`,
    },
  );
  expect(reason).toContain("under a later test of that name");
});

test("a row that is put before others loses none of them", async () => {
  const rows = (...cases) =>
    `import pytest\nfrom half import half\n@pytest.mark.parametrize("args,want", [${cases}])\ndef test_it(args, want):\n    assert half(*args) == want\n`;
  const { tests } = await judgeChange(
    "pytest",
    { "tests/test_it.py": rows("([4], 2)") },
    { ...PROJECTS.pytest.fix, "tests/test_it.py": rows("([5], 3)", "([4], 2)") },
  );
  expect(tests.map(({ change }) => change)).toEqual(["added"]);
});

test("AVA: a second test file, which renames every test, loses none", async () => {
  const { tests, fix, before } = PROJECTS.AVA;
  const { root, git, write } = projectFor("AVA", { "test/other.test.js": null });
  git("commit", "--all", "--message", "one file");
  write({ ...fix, ...tests, "test/other.test.js": before["test/other.test.js"] });
  const { plan, evidence } = await reproduce({ cwd: root, base: "HEAD", minRuns: 2 });
  const { verdict, tests: rows } = classifyRepro(plan, evidence).result;
  expect([verdict, rows.map(({ change }) => change)]).toEqual(["VERIFIED", ["added", "added"]]);
});

test.each(["Jest", "AVA"])("%s: a test that is marked as failing proves nothing", async (name) => {
  const broken = (text) =>
    text
      .replace("Math.ceil(n / 2)", "Math.ceil(n / 2 + (n === 4))")
      .replace('test("even"', 'test.failing("even"');
  expect((await judge(name, broken)).reason).toMatch(/fixed revision skips .*even/);
});

test("cargo test: a test that is marked as panicking proves nothing", async () => {
  const broken = (text) =>
    text
      .replace(/(?=fn even)/, "#[should_panic]\n    ")
      .replace("(n + 1) / 2", "(n + 1) / 2 + n / 4");
  expect((await judge("cargo test", broken)).reason).toMatch(/fixed revision skips .*even/);
});

test("pytest: a table that is deselected counts as skipped", async () => {
  const table = (mark) =>
    `import pytest\n${mark}@pytest.mark.parametrize("n", [1, 2])\ndef test_rows(n):\n    assert n\n`;
  const { root, git, write } = projectFor("pytest", {
    "pyproject.toml": `[tool.pytest.ini_options]\naddopts = "-m 'not slow'"\n`,
    "tests/test_rows.py": table(""),
  });
  git("add", ".");
  git("commit", "--message", "a table");
  const { fix, tests } = PROJECTS.pytest;
  write({ ...fix, ...tests, "tests/test_rows.py": table("@pytest.mark.slow\n") });
  const { plan, evidence } = await reproduce({ cwd: root, base: "HEAD", minRuns: 2 });
  expect(classifyRepro(plan, evidence).result.reason).toMatch(/fixed revision skips .*test_rows/);
});

const rustWith = (expected, body, doc = "") => `${doc}pub struct Cart(u8);
pub fn half(n: u32) -> u32 { n / 2 }
impl Cart { pub fn total(&self) -> u8 { ${body} } }
impl Cart {
  #[cfg(test)]
  fn sample() -> Cart { Cart(${expected}) }
}
#[test]
fn totals() { assert_eq!(Cart::sample().total(), ${expected}); }
`;
const doctest = (sum) => `/// \`\`\`\n/// assert_eq!(1 + 1, ${sum});\n/// \`\`\`\n`;

test.each([
  [
    "a helper inside an impl",
    rustWith(1, "return self.0;"),
    rustWith(3, "self.0"),
    /passed on the buggy/,
  ],
  [
    "a doctest",
    rustWith(1, "return self.0;", doctest(3)),
    rustWith(1, "self.0", doctest(2)),
    /is a doctest/,
  ],
])("cargo test: a change to %s, beside a tidied line, is not verified", async (_, was, is, why) => {
  const { verdict, reason } = await judgeChange(
    "cargo test",
    { "src/lib.rs": was },
    { "src/lib.rs": is },
  );
  expect([verdict === "VERIFIED", reason]).toEqual([false, expect.stringMatching(why)]);
});

test.each([
  [
    "a constant",
    (from) => `const { MOST } = require("../${from}.js");
      test("full", () => expect(require("../cart.js").isFull(MOST)).toBe(true));`,
  ],
  [
    "what a test mocks",
    (from) => `jest.mock("../${from}.js", () => ({ MOST: 3 }));
      test("full", () => expect(require("../cart.js").isFull(3)).toBe(true));`,
  ],
])("Jest: moving %s to another module is not verified", async (_, testOf) => {
  const keptIn = (home, other) => ({
    [`${home}.js`]: "exports.MOST = 10;\n",
    [`${other}.js`]: "\n",
    "cart.js": `exports.isFull = (n) => n >= require("./${home}.js").MOST;\n`,
    "test/cart.test.js": testOf(home),
  });
  const { gate } = await judgeChange("Jest", keptIn("one", "two"), keptIn("two", "one"));
  expect(gate.name).toBe("no-new-name");
});

test("an environment outside the project imports each revision's own editable package", async () => {
  const library = "libs/money/src/money.py";
  const { root, write } = buildRepository({
    base: { "pyproject.toml": "", [library]: "def half(n):\n    return n // 2\n" },
  });
  write({
    [library]: "def half(n):\n    return n / 2\n",
    "test_money.py":
      "import money, unittest\nclass Half(unittest.TestCase):\n    def test_odd(self):\n        self.assertEqual(money.half(3), 1.5)\n",
  });
  const environment = mkdtempSync(join(tmpdir(), "environment-"));
  execFileSync(tool("python"), ["-m", "venv", "--without-pip", environment]);
  const packages = execFileSync(join(environment, "bin/python"), [
    "-c",
    "import site; print(site.getsitepackages()[0])",
  ]);
  writeFileSync(join(`${packages}`.trim(), "money.pth"), join(root, "libs/money/src"));
  vi.stubEnv("PATH", [join(environment, "bin"), process.env.PATH].join(delimiter));
  onTestFinished(() => vi.unstubAllEnvs());
  const { plan, evidence } = await reproduce({ cwd: root, base: "base", minRuns: 2 });
  const { verdict, reason } = classifyRepro(plan, evidence).result;
  expect(verdict, reason).toBe("VERIFIED");
});

test("a parameter named encoding, near a Python file's top, does not pass for the file's own", async () => {
  const source = (by) => `def count(data, encoding=None):\n    return len(data) * ${by}\n`;
  const { verdict } = await judgeChange(
    "pytest",
    { "count.py": source(2) },
    {
      "count.py": source(1),
      "test_count.py": 'from count import count\n\ndef test_count():\n    assert count("a") == 1\n',
    },
  );
  expect(verdict).toBe("VERIFIED");
});
