import { expect, it } from "vitest";
import { missingNameIn } from "../../../core/kinds/repro/new-name.ts";
import { roleOf } from "../../../runner/git/roles.ts";
import { splitManifest } from "../../../runner/git/test-settings.ts";
import { expectationsOf } from "../../../runner/repro/checks.ts";
import { declaredIn } from "../../../runner/repro/declared-names.ts";
import { readFix } from "../../../runner/repro/fix.ts";
import {
  absentName,
  lineWithSources,
  passedOnName,
  protocolName,
} from "../../../runner/repro/new-names.ts";
import { guardedImport } from "../../../runner/repro/quiet-names.ts";
import { interfaceDoubts } from "../../../runner/repro/renamings.ts";
import { repinned } from "../../../runner/repro/upgrades.ts";
import { buildRepository } from "./repository.ts";

it.each([
  ["AttributeError: ARCHIVED", "assert not is_open(Status.ARCHIVED)", "ARCHIVED"],
  ["KeyError: 'trial'", 'assert limit("trial") == LIMITS["trial"]', "[trial]"],
  ["AssertionError", 'assert "a" in inspect.signature(f).parameters', "inspect.signature"],
  ["AssertionError", "assert callable(Status.ARCHIVED)", "ARCHIVED"],
  ["ARCHIVED does not exist", 'vi.spyOn(Status, "ARCHIVED");', "ARCHIVED"],
  // The code under test lacked the key, which is an ordinary bug.
  ["KeyError: 'trial'", 'assert limit("trial") == 1', undefined],
])("takes %s at `%s` for the absence of %s", async (message, line, name) => {
  const source = 'LIMITS = {"trial": 1}\nclass Status(Enum):\n    ARCHIVED = 2\n';
  const added = (await declaredIn("a.py", source)).names.filter(
    (one) => !/LIMITS|Status/.test(one),
  );
  expect(absentName(added, message, line)).toBe(name);
});

it.each([
  ["pyproject.toml", "[project]\na = 1\n[tool.pytest.ini_options]\nb = N\n", true],
  ["pyproject.toml", "[tool.pytest.ini_options]\nb = 1\n[project]\na = N\n", false],
  ["setup.cfg", "[tool:pytest]\nb = N\n", true],
  ["a/package.json", '{ "jest": { "b": N }, "scripts": { "test": "N" } }', true],
  ["package.json", '{ "jest": { "b": N }, "keywords": ["N"] }', true],
  ["pom.xml", "<a><plugin>maven-surefire-plugin<argLine>N</argLine><b>N</b></plugin></a>", true],
  ["pom.xml", "<dependency>N<scope>test</scope></dependency><!-- N --><argLine>N</argLine>", true],
  ["pom.xml", "<dependency>N</dependency><dependency><scope>test</scope></dependency>", false],
  ["pom.xml", "<release>N</release><plugin>surefire</plugin>", false],
  ["a/package.json", '{ "exports": "./N.js" }', false],
  ["a/package.json", '{ "scripts": { "build": "N" } }', false],
])("knows whether a change to %s in %j is for the tests alone", (path, text, same) => {
  const [was, is] = ["1", "2"].map((n) => splitManifest(path, text.replaceAll("N", n)).product);
  expect(was === is).toBe(same);
});

it("sees a new name behind its alias, and a parameter that is gone", () => {
  const line = lineWithSources(["const { defaults: d } = lib;", "d.get(1);"], 2);
  expect(absentName(["defaults"], "TypeError: of undefined", line)).toBe("defaults");
  expect(absentName(["done"], "undefined", 'task("not done").done')).toBe("done");
  expect(missingNameIn("f() missing 1 required positional argument: 'b'")).toBeDefined();
});

it.each(["Cart() takes no arguments", "Property `addUp` does not exist in the provided object"])(
  "takes %j for a missing name",
  (message) => expect(missingNameIn(message)).toBeDefined(),
);

it.each([
  ["// Checked against data/totals.json", "support"],
  ["total = 0  # see data/totals.json", "support"],
  [" * As in data/totals.json.", "support"],
  ["    These must agree with data/totals.json.", "support"],
  ['const totals = read("data/totals.json"); // cached', "source"],
  ["//go:embed data/totals.json", "source"],
])("takes a data file that the product names in `%s` for %s", async (line, role) => {
  const mentions = [
    { path: "src/total.js", line },
    { path: "test/total.test.js", line: 'read("data/totals.json")' },
  ];
  expect(await roleOf("data/totals.json", async () => mentions)).toBe(role);
});

it.each([
  ["f() got an unexpected keyword argument 'off'", "src/wrap.py", "f(1, off=2)", "off"],
  ["x.size is not a function", "tests/helpers.js", "count(x)", "is not a function"],
  // The code under test made the bad call, which is an ordinary bug.
  ["g() got an unexpected keyword argument 'off'", "src/f.py", "f(1)", undefined],
  ["x.size is not a function", "src/count.js", "count(x)", undefined],
])("takes %j, thrown in %s under `%s`, for the lack of %s", (message, path, line, name) => {
  expect(passedOnName({ type: "TypeError", message, frames: [{ path }] }, line)).toBe(name);
});

it.each([
  ["a wrapped call", ["assert.equal(", "  lib.MOST,", "  50,", ");"], 1],
  ["a wrapped chain", ["expect(", "  lib.MOST,", ").toBe(50);"], 3],
  ["a loop", ['for (const name of ["MOST"]) {', "  assert.ok(lib[name]);", "}"], 2],
])("sees a new name in %s", (_, lines, number) => {
  expect(absentName(["MOST"], "undefined !== 50", lineWithSources(lines, number))).toBe("MOST");
});

it("takes a string that lacks a list's method for a wrong value", () => {
  expect(missingNameIn("'str' object has no attribute 'append'")).toBeUndefined();
  expect(missingNameIn("'Cart' object has no attribute 'append'")).toBeDefined();
});

it.each([
  ["src/a.data.js", "support"],
  ["src/site.css", "source"],
])("takes %s, beside a test that names its folder and the data, for %s", async (path, role) => {
  const line = 'require("../src/a.data.js")';
  const mentioning = async (text) =>
    line.includes(text) ? [{ path: "test/a.test.js", line }] : [];
  expect(await roleOf(path, mentioning)).toBe(role);
});

it.each([
  ["src/cart.test-utils.js", "src/cart.test.js", 'require("./cart.test-utils.js")'],
  ["src/cart.testUtils.ts", "src/cart.test.ts", 'import { a } from "./cart.testUtils";'],
  ["src/cart.spec-helper.ts", "src/cart.spec.ts", 'import { a } from "./cart.spec-helper";'],
  ["src/__test__/utils.js", "src/__test__/a.test.js", 'require("./utils")'],
  ["integration_tests/helpers.py", "integration_tests/test_a.py", "from helpers import a"],
  ["cart/carttest/carttest.go", "cart/a_test.go", 'import "shop/cart/carttest"'],
])("takes %s for a helper, unless the product uses it too", async (path, test, line) => {
  const usedBy = (...users) =>
    roleOf(path, async () => users.map((user) => ({ path: user, line })));
  expect([await usedBy(test), await usedBy(test, "src/main.js")]).toEqual(["support", "source"]);
});

it.each([
  ["src/check.js", "source"],
  ["spec/check_spec.js", "support"],
])("takes a specification that %s reads for %s", async (path, role) => {
  const mentions = [{ path, line: 'read("../spec/user.json")' }];
  expect(await roleOf("spec/user.json", async () => mentions)).toBe(role);
});

it("takes data that only a test and an example name for the test's", async () => {
  const mentions = ["examples/demo.js", "a.test.js"].map((path) => ({
    path,
    line: '"orders.csv"',
  }));
  expect(await roleOf("examples/orders.csv", async () => mentions)).toBe("support");
});

it.each([
  ["fixtures/basic/config.json", '"fixtures/basic"', 'read(dir, "config.json")', "support"],
  ["fixtures/esm/package.json", 'join("fixtures", "esm")', 'read(dir, "package.json")', "support"],
  ["fixtures/config.json", '"fixtures/config.json"', 'read("fixtures/config.json")', "source"],
  ["tmp/.gitkeep", 'save("tmp/out.txt")', "write(path)", "support"],
  ["tmp/.gitkeep", 'read("tmp/out.txt")', 'open("tmp/out.txt")', "source"],
  [".env.local", 'load(".env.local")', "process.env.API", "support"],
  [".env.ci", "url()", "process.env.API", "support"],
])(
  "takes %s, with `%s` in a test and `%s` in the product, for %s",
  async (path, test, own, role) => {
    const lines = [
      { path: "test/a.test.js", line: test },
      { path: "src/a.js", line: own },
    ];
    const mentioning = async (text) => lines.filter(({ line }) => line.includes(text));
    expect(await roleOf(path, mentioning)).toBe(role);
  },
);

it("knows a Python field that has a type", async () => {
  const source = "class A:\n  def __init__(self):\n    self.clock: Callable[[], float] = time\n";
  expect((await declaredIn("a.py", source)).names).toContain("clock");
});

it.each([
  ["bin/expected.json", "support", []],
  ["bin/quote", "source", []],
  ["src/factory.js", "source", ["examples/demo.js"]],
])("takes %s, which a test names, for %s", async (path, role, others) => {
  const mentions = ["a.test.js", ...others].map((user) => ({ path: user, line: `"./${path}"` }));
  expect(await roleOf(path, async () => mentions)).toBe(role);
});

it.each([
  ["examples/inline/plain.html", 'const DIR = join(root, "examples");', "support"],
  ["examples/a/plain.html", 'list("examples").filter(endsWith(".js"))', "support"],
  ["pages/inline/plain.html", 'readdirSync("pages", { recursive: true })', "support"],
  ["shop/inline/plain.html", 'Path("shop").rglob("*.py")', "source"],
  ["shop/inline/plain.html", "from shop import render", "source"],
  ["shop/inline/plain.html", 'require("../shop")', "source"],
])("takes %s, beside a test with `%s`, for %s", async (path, line, role) => {
  const mentioning = async (text) => (line.includes(text) ? [{ path: "a.test.js", line }] : []);
  expect(await roleOf(path, mentioning)).toBe(role);
});

it.each([
  ["requirements/base.txt", "money==%\ntax==1.0\n"],
  [
    "uv.lock",
    'name = "money"\nversion = "%"\n\nname = "shop"\nversion = "%"\nsource = { editable = "." }\n',
  ],
  [
    "package-lock.json",
    '{"version": "%", "node_modules/a/node_modules/money": {\n"version": "%"}}',
  ],
  ["yarn.lock", 'money@^1.0.0:\n  version "%"\n'],
  ["pnpm-lock.yaml", "packages:\n  money@%:\n"],
])("finds an upgrade in %s", (path, text) => {
  const [before, after] = ["1.0.0", "1.2.0"].map((version) => text.replaceAll("%", version));
  expect(repinned({ path, before, after })).toEqual(["money"]);
});

it.each([
  ["a.js", "class Queue { size() {} }\nclass Stack { pop() {} % }", "get size() {}", ["size"]],
  ["a.js", "class Queue { size() {} }\nclass Stack extends Queue { pop() {} % }", "size() {}", []],
  ["a.js", "const Pay = { OFF: 1 };\nconst Order = { ON: 1, % };", "OFF: 2", ["OFF"]],
  ["a.py", "class A:\n  OFF = 1\nclass B(Enum):\n  ON = 1\n  %\n", "OFF = 2", ["OFF"]],
  ["a.py", "class A:\n  OFF = 1\nclass B(A):\n  ON = 1\n  %\n", "OFF = 2", []],
  ["a.js", "const limits = { MOST: 3 };\n%", "export const { MOST } = limits;", ["MOST"]],
])("finds the new names in %s, where %j gains %j", async (path, text, added, names) => {
  const [before, after] = ["", added].map(
    (part) => buildRepository({ base: { [path]: text.replace("%", part) } }).root,
  );
  const change = { path, oldPath: path, status: "modified", hunks: [] };
  expect((await readFix([change], before, after)).newNames).toEqual(names);
});

it("takes a new key of a JSON file for a new name only if the changed code names it", async () => {
  const [before, after] = [{ a: 1 }, { a: 1, gone: 2, JPY: 0 }].map(
    (data) => buildRepository({ base: { "a.json": JSON.stringify(data), "a.js": "go();" } }).root,
  );
  const hunks = [{ added: ["go(words.gone);"] }];
  const changes = ["a.json", "a.js"].map((path) => ({
    path,
    oldPath: path,
    status: "modified",
    hunks,
  }));
  expect((await readFix(changes, before, after)).newNames).toEqual(["gone"]);
});

it.each([
  ["__len__", "__len__"],
  ["__repr__", undefined],
])("takes a missing len() beside a new %s for the lack of %s", (name, lacked) => {
  const failure = { message: "object of type 'Cart' has no len()", frames: [] };
  expect(protocolName([name], failure)).toBe(lacked);
});

it("finds the same expectation after a method becomes a getter", () => {
  const [was, is, other] = ["total(), 3", "total, 3", "total, 4"].map((rest) =>
    expectationsOf([`test("a", () => {\n  assert.equal(cart(1).${rest});\n});`])("a"),
  );
  expect([is, other].map((one) => one === was)).toEqual([true, false]);
});

it.each([
  ["expected {} to have property 'slug'", "expect(lib).to.have.property('slug')", "slug"],
  ['- "slug": Any<Function>', "expect(lib).toMatchObject(shape)", "slug"],
  ["'slug' not found in []", 'self.assertIn("slug", names)\nnames = fields(Config)', "slug"],
  ["AssertionError", 'assert "a" in signature(get).parameters', "signature"],
  ["ValueError: a coroutine was expected, got 3", "assert asyncio.run(total()) == 3", "await"],
])("takes %s at `%s` for a check that %s exists", (message, line, name) => {
  expect(absentName(["slug"], message, line)).toBe(name);
});

it.each([
  [
    "try:\n    from m import slug\n    HAVE = True\nexcept ImportError:\n    HAVE = False\n",
    "slug",
  ],
  ['let HAVE;\ntry {\n  HAVE = require("./words");\n} catch {}\n', "words.js"],
  ["try:\n    import numpy\n    HAVE = True\nexcept ImportError:\n    HAVE = False\n", undefined],
])("takes a test that rests on the guard %j to lack %s", (guard, name) => {
  const lacking = (test) => guardedImport(["slug", "words.js"], guard + test);
  expect([lacking("assert(HAVE)"), lacking("assert(other)")]).toEqual([name, undefined]);
});

it("takes a file that is named as expected for the tests', though the product reads its folder", async () => {
  const roleWith = (line) =>
    roleOf("data/jan.expected.txt", async (text) =>
      line.includes(text) ? [{ path: "app/m.py", line }] : [],
    );
  expect(await roleWith('DATA = Path("data")')).toBe("support");
  expect(await roleWith('open("data/jan.expected.txt")')).toBe("source");
});

it("finds a new keyword behind a test that expected some other TypeError", () => {
  const message = "Regex pattern did not match: cut() got an unexpected keyword argument 'width'";
  const failure = { type: "AssertionError", message, frames: [] };
  const lacking = (call) => passedOnName(failure, "with raises(TypeError):", call);
  expect([lacking('cut("a", width="3")'), lacking('wrap("a")')]).toEqual(["width", undefined]);
});

it("warns of a renamed key whose old word lives on as a variable", () => {
  const hunks = [{ removed: ["return { sum };"], added: ["return { total: sum };"] }];
  const source = { before: "return { sum };", after: "return { total: sum };", hunks };
  expect(interfaceDoubts([source], "result.total", "")).toEqual([
    expect.stringContaining('"sum" to "total"'),
  ]);
});
