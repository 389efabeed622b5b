import { expect, it } from "vitest";
import { declaredIn } from "../../../runner/repro/declared-names.ts";
import { movedExports, movedMocks } from "../../../runner/repro/moved-names.ts";
import { absentName, lineWithSources } from "../../../runner/repro/new-names.ts";
import { changedPrograms, startedProgram } from "../../../runner/repro/programs.ts";
import { quietName } from "../../../runner/repro/quiet-names.ts";
import { importedByBoth } from "../../../runner/repro/shared-imports.ts";
import { hiddenTests } from "../../../runner/repro/test-text.ts";

it.each([
  ["assert.equal(actual, 5);", "LIMIT"],
  ["assert.equal(other, 5);", undefined],
])("follows the variables of %s to a new name", (failing, name) => {
  const lines = [
    "const limit = lib.LIMIT;",
    "const actual = limit;",
    "const other = f();",
    failing,
  ];
  expect(absentName(["LIMIT"], "undefined == 5", lineWithSources(lines, 4))).toBe(name);
});

const IMPORTS = 'import * as lib from "../lib.js";\nimport { f, NEW } from "../lib.js";\n';

it.each([
  ['it("a", () => {\n  expect(f(NEW)).toBe(1);', "NEW"],
  ['it("a", () => {\n  const all = [9, 10].sort(lib.NEW);\n  expect(all).toEqual([]);', "NEW"],
  ['const a = require("a"), b = require("./b");\nf(b.NEW);', "NEW"],
  ['it("a", () => {\n  f({ NEW: (text) => text });\n  expect(f()).toBe(1);', "NEW"],
  ['it("a", () => {\n  expect(f({ ...NEW, a: 1 })).toBe(1);', "NEW"],
  ['it("a", () => {\n  expect(f(lib.limits.NEW)).toBe(1);', "NEW"],
  ['import own from "$lib/own";\nit("a", () => {\n  expect(f(own.NEW)).toBe(1);', "NEW"],
  ["def test_a():\n    run(mailer)\n    mailer.NEW.assert_called_once()", "NEW"],
  ['vi.mock("../fx", () => ({}));\nit("a", () => {\n  expect(f()).toBe(1);', "fx.js"],
  ['jest.mock("fx");\nit("a", () => {\n  expect(f()).toBe(1);', "fx.js"],
  ['vi.mock("/src/fx");\nit("a", () => {\n  expect(f()).toBe(1);', "fx.js"],
  ["def test_a():\n    cart.NEW = 3\n    assert cart.total() == 6", "NEW"],
  [
    "class Fake(Job):\n    def NEW(self):\n        return 7\ndef test_a():\n    assert Fake().run()",
    "NEW",
  ],
  [
    'class Fake extends Job { NEW() { return 7; } }\nit("a", () => {\n  expect(f()).toBe(1);',
    "NEW",
  ],
  ['def test_a():\n    setattr(cart, "NEW", 3)\n    assert cart.total() == 6', "NEW"],
  ['it("a", () => {\n  f(NEW);\n});\nit("b", () => {\n  expect(f()).toBe(1);', undefined],
  ['it("NEW", () => {\n  expect(f({ NEW: 1 }, other.NEW)).toBe(1);', undefined],
])("finds in %j the quiet use of %s", (code, name) => {
  expect(quietName(["NEW", "fx.js"], "", `${IMPORTS}${code}`.split("\n"))).toBe(name);
});

it.each([
  ["repo", "NEW"],
  ["other", undefined],
])("follows the fixture %s to the name %s in a helper", (fixture, name) => {
  const helper =
    "class Fake:\n    def NEW(self): pass\n@fixture\ndef repo():\n    return Fake()\ndef other(): pass";
  expect(quietName(["NEW"], "", [`def test_a(${fixture}):`, "    assert f()"], [helper])).toBe(
    name,
  );
});

it("lets a test expect a new class of error where nothing was thrown", () => {
  const lines = `${IMPORTS}assert.throws(() => f(), NEW);`.split("\n");
  expect(quietName(["NEW"], "Missing expected exception.", lines)).toBeUndefined();
});

it("finds a Python test that a later one hides, class by class", () => {
  const inClass = (name) => `class ${name}:\n    def test_a(self): pass\n`;
  const text = `${inClass("A")}${inClass("B")}def test_a(): pass\n`;
  expect([hiddenTests(text), hiddenTests(`${text}def test_a(): pass\n`)]).toEqual([[], ["test_a"]]);
});

it.each([
  'assert.equal(typeof createStore().clear, "function");',
  'expect(typeof lib.clear).toBe("function");',
  "expect(lib.clear).toBeInstanceOf(Function);",
])("takes `%s` for a check of a name, wherever that comes from", (line) => {
  expect(absentName([], "expected undefined to be a function", line)).toBe("clear");
  expect(absentName([], "expected 'object' to be a function", line)).toBeUndefined();
});

it.each([
  ["const items = parse(text);", undefined],
  ["const items = lib.items;", "items"],
])("takes the variable of `%s` for the new name %s", (first, name) => {
  const line = lineWithSources([first, "assert.deepEqual(items, [1]);"], 2);
  expect(absentName(["items"], "[ 1, NaN ] is not [ 1 ]", line)).toBe(name);
});

it.each([
  ['patch("cart.rate")', 'patch("rates.rate")', "rates.rate"],
  ['setattr(cart, "rate", f)', 'setattr(rates, "rate", f)', "rates.rate"],
  ['vi.mock("./utils.js")', 'vi.mock("./money.js")', "./money.js"],
  ['vi.mock("@/utils")', 'vi.mock("@/money")', "@/money"],
  ["({ findAll: jest.fn() })", "({ findOne: jest.fn() })", "findOne"],
  ["db.findAll.return_value = 1", "db.findOne.return_value = 1", "findOne"],
  ["const one = vi.fn()", "const other = vi.fn()", undefined],
  // A fix may well add a call of something that its test mocks.
  ["", 'vi.mock("./audit.js")', undefined],
  ['patch("cart.rate", 1)', 'patch("cart.rate", 2)', undefined],
  ['client.patch("/a")', 'client.patch("/b")', undefined],
])("follows a mock from `%s` to `%s`", (was, is, name) => {
  const moved = movedMocks([
    { role: "test", hunks: [{ removed: [was], added: [is] }] },
    { role: "source", hunks: [{ removed: [], added: ["db.findOne(id)"] }] },
  ]);
  expect(quietName(moved, "", [is, "check();"])).toBe(name);
});

it.each([
  ['patch("uuid.uuid4")', "uuid4()", "uuid.uuid4()", ["uuid.uuid4"]],
  ['t.mock.method(Date, "now", f)', "date.getTime()", "Date.now()", ["Date.now"]],
  ["db.rollback.assert_called_once()", "db.commit()", "db.rollback()", []],
  ['patch("os.run")', "os.call()", "os.run()", ["os.run"]],
  ['patch("os.run"), patch("os.call")', "os.call()", "os.run()", []],
  ['patch("rates.update")', "n*0.2", "rates.update(n)", ["rates.update"]],
  ['patch("rates.run_time")', "a - b", "rates.run_time(n)", ["rates.run_time"]],
  ['patch("app.time.time")', "start + 1", "time.time()", []],
  ['patch("app.home")', 'p = "a/b"', "p = home()", []],
  ['patch("os.run")', "save()", "os.run(); save()", []],
  ['patch("os.run")', "parse(os.run())", "check(os.run())", []],
])("takes the new %s, where %s becomes %s, for the moved %j", (mock, was, is, moved) => {
  expect(
    movedMocks([
      { role: "test", hunks: [{ removed: [], added: [mock] }] },
      { role: "source", hunks: [{ removed: [was], added: [is] }] },
    ]),
  ).toEqual(moved);
});

it.each([
  ["../src/config.js", ["MOST"]],
  ["../src/all.js", []],
])("follows an export to another module, for a test that imports %s", (imported, names) => {
  const modules = [
    { path: "src/cart.js", was: ["export MOST", "export id"], is: ["export id"] },
    { path: "src/config.js", was: [], is: ["export MOST", "export id"] },
  ];
  expect(movedExports(modules, `require("${imported}")`)).toEqual(names);
});

it("takes a result that is no promise yet for a new interface", () => {
  expect(absentName([], "Matcher error: received value must be a promise", "")).toBe("await");
});

it.each([
  ["scripts/tag.sh", 'subprocess.run(["sh", "scripts/tag.sh"])', true],
  ["totals/__main__.py", 'subprocess.run([sys.executable, "-m", "totals"])', true],
  ["app/tools/sum.py", 'os.system("python -m app.tools.sum 1")', true],
  ["cmd/sum/main.go", 'exec.Command("go", "run", "./cmd/sum")', true],
  ["tools/cli.js", 'spawnSync("node", [join(root, "tools", "cli.js")])', true],
  ["tools/cli.js", 'spawnSync("node", ["bin/cli.js"])', false],
  ["lib/parse.js", 'spawnSync("node", ["bin/cli.js", "parse"])', false],
  ["lib/config.js", 'spawnSync("node", ["bin/cli.js", join(tmp, "config.js")])', false],
  ["bin/serve.js", 'spawn("node", ["bin/serve.js"]); spawnSync("node", ["bin/cli.js"])', true],
  ["lib/parse.js", 'expect(nameOf("parse.js")).toBe("parse")', false],
])("tells whether the new %s is started by %s", (path, code, isStarted) => {
  const programs = changedPrograms(
    [
      { path, status: "added" },
      { path: "bin/cli.js", status: "modified" },
    ],
    [path, "bin/cli.js"],
  );
  expect(startedProgram(programs, code)).toBe(isStarted ? path : undefined);
});

it.each([
  ["from pathlib import Path\nassert Path(p).exists()", ["Path"], ["Path"]],
  ["from app.save import Path\nassert Path(p).exists()", ["Path"], []],
  ['from pathlib import Path\nassert hasattr(save, "Path")', ["Path"], []],
  ["from pathlib import Path\nassert Path(p).exists()", ["Path", "Path"], []],
])("tells whether %j has its own import of a name that a fix declares as %j", (tests, is, own) => {
  const sources = [{ after: "from pathlib import (\n  Path,\n)\n" }];
  const fix = { sources, declarations: [{ is }], newNames: ["Path"] };
  expect(importedByBoth(fix, tests)).toEqual(own);
});

it.each([
  "when(repo.count()).thenReturn(2);",
  "Mockito.when(repo.count()).thenReturn(2);",
  "given(repo.count()).willReturn(2);",
  "doReturn(2).when(repo).count();",
  "lenient().when(repo.count()).thenReturn(2);",
  "BDDMockito.given(this.repo.count()).willReturn(2);",
])("takes %s for a mock", (code) => {
  expect(quietName(["count"], "expected: <2> but was: <0>", [code])).toBe("count");
});

it("takes a field that AssertJ cannot find for a missing name", () => {
  const message = 'Expecting shop.Line to have a property or a field named "quantity"';
  expect(absentName([], message, "")).toBe("quantity");
  expect(absentName([], `${message} with value\n  2\nbut value was:\n  1`, "")).toBeUndefined();
});

it.each([
  "enum Tier { Basic, gold }",
  "class A { constructor(size: number, private readonly gold = 1) {} }",
  "class A { constructor(size: number, @Inject(X) public override readonly gold: X) {} }",
  "class A { constructor(size: number, // why\n readonly gold?: X) {} }",
])("finds the name that %s declares", async (source) => {
  const { names } = await declaredIn("a.ts", source);
  expect([names.includes("gold"), names.includes("size")]).toEqual([true, false]);
});
