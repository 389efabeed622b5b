import { createHash } from "node:crypto";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { summarizeMutation } from "../../../core/kinds/mutation/summary.ts";
import { withinBudget } from "../../../runner/mutation/change/mutants.ts";
import { planFromChange } from "../../../runner/mutation/change/plan.ts";
import { buildRepository } from "../repro/repository.ts";
import { contents, mutateChange, project, sh } from "./project.ts";

function changed(before, after) {
  const repository = buildRepository({ base: before });
  repository.write(after);
  return repository.root;
}

const ALWAYS = { command: ["true"] };
const planFor = (root, options = ALWAYS) =>
  planFromChange({ directory: root, base: "HEAD", ...options });
const placesIn = ({ plan }) => plan.cases.map(({ edits: [{ path, line }] }) => `${path}:${line}`);

const verdictsOf = ({ result }) =>
  result.cases.map(
    ({ path, verdict, differences }) => `${verdict} ${path} ${differences[0].after}`,
  );

it.each([
  ["the file", "grep -qx '  go();' a.js"],
  ["one function", "sed '/^}/q' a.js | grep -qF 'go();'"],
])("gives no catch to a test that searches %s for the changed line", async (_, search) => {
  const root = changed(
    { "a.js": "function f() {\n}\n" },
    { "a.js": "function f() {\n  go();\n}\n" },
  );
  const { outcome, result } = await mutateChange(root, { command: sh(search) });
  expect([outcome, result.cases[0].gate]).toEqual(["inconclusive", "repeat"]);
});

it("runs a plain test script without its linter and its coverage threshold", async () => {
  const scripts = { test: "eslint . && c8 --check-coverage --lines=100 node check.js" };
  const root = changed(
    { "package.json": JSON.stringify({ scripts }), "check.js": 'require("./a.js");', "a.js": "" },
    { "a.js": "exports.fee = 2;\n" },
  );
  const { outcome, result } = await mutateChange(root);
  expect([outcome, result.cases[0].verdict]).toEqual(["failed", "survived"]);
});

it("takes no catch from a test that compares a bundle, less its comments and dead code", async () => {
  const minify =
    "sed -e '/^\\/\\*/,/^\\*\\//d' -e '/^void `/,/^`;/d' -e '/^\\/\\//d' -e '/^void 0/d' a.js | tr -d ' \\n'";
  const root = changed({ "a.js": "" }, { "a.js": "exports.fee = 2;\n" });
  const { outcome } = await mutateChange(root, {
    command: sh(`[ "$(${minify})" = "exports.fee=2;" ]`),
  });
  expect(outcome).toBe("inconclusive");
});

describe("the plan", () => {
  it("undoes by itself a line that has no other mutant, beside one that has", async () => {
    const file = (email, fee) => ({
      "a.js": `export const email = /${email}/;\nexport const fee = ${fee};\n`,
    });
    const { plan } = await planFor(changed(file(".+", 1), file("[a-z]+", 2)));
    expect(placesIn({ plan }).filter((place) => place === "a.js:1")).toHaveLength(2);
  });

  it.each([
    ["beside a mutated line", "a.py", "assert rate < 10\nfee = 2\n"],
    [
      "that runs unless types are checked",
      "a.py",
      "if TYPE_CHECKING:\n    pass\nelse:\n    fee = 2\n",
    ],
    ["deep in a folder named tests", "lab/tests/glucose.py", "fee = 2\n"],
  ])("names a line with no mutant %s", async (_, path, text) => {
    const { plan } = await planFor(
      changed({ [path]: "fee = 1\n", "b.py": "" }, { [path]: text, "b.py": "go()\n" }),
    );
    expect(plan.change.excuses.map((excuse) => excuse.path)).toEqual([path]);
  });

  it.each([
    ["code that git takes for binary", "a.js", 'x = "\0";\n', 'x = "\0";\ngo();\n'],
    ["a guard that is named require", "a.py", "x = 1\n", "x = 1\nrequire(x > 0)\n"],
  ])("mutates %s", async (_, path, before, after) => {
    const made = await planFor(changed({ [path]: before }, { [path]: after }));
    expect(placesIn(made)).toContain(`${path}:2`);
  });

  it.each([
    ["{% if admin %}", "page.html"],
    ["export const key = 1;", "src/e2e/keys.js"],
  ])("names %s in %s as not mutated", async (text, path) => {
    const { plan } = await planFor(changed({ "a.js": "" }, { "a.js": "go();\n", [path]: text }));
    expect(JSON.stringify({ ...plan, cases: [] })).toContain(path);
  });

  it.each([
    ["a.js", "class A extends B {\n", "  save() {}\n", "}\n"],
    ["a.js", "class A extends B {\n", "  limit = NONE;\n", "}\n"],
    ["a.py", "class A(B):\n  x = y\n", "  def save(self):\n    pass\n", ""],
    ["a.js", "// catchproof-ignore: only a log\n", "charge(2);\n", "log();\n"],
  ])("names the line of %s that follows %j, if it is %j", async (path, head, line, tail) => {
    const { plan } = await planFor(
      changed(
        { [path]: head + tail, "b.js": "" },
        { [path]: head + line + tail, "b.js": "go();\n" },
      ),
    );
    expect(plan.change.excuses).toMatchObject([{ path, line: head.split("\n").length }]);
  });

  it("does not undo a hunk together with the tests in it", async () => {
    const code = "pub fn one() -> u8 { 1 }\n#[test]\nfn is_one() { assert_eq!(one(), 1); }\n";
    const { plan } = await planFor(
      changed({ "src/lib.rs": "// To do.\n" }, { "src/lib.rs": code }),
    );
    expect(plan.cases.length).toBeGreaterThan(0);
    expect(plan.cases.filter(({ description }) => /undone/.test(description))).toEqual([]);
  });

  it("does not let a change hide behind a mark of generated code", async () => {
    const marked = "// @generated\ngo();\n";
    const made = await planFor(
      changed({ "a.js": "stay();\n" }, { "a.js": marked, "b.js": marked }),
    );
    expect(placesIn(made)).toContain("a.js:2");
    expect(made.plan.change.excuses).toMatchObject([{ path: "b.js", line: 1 }]);
  });

  it("names the changed code of which it makes no mutant", async () => {
    const after = {
      "a.js": "const R = /a/;\nconst L = [a];\ngo();\n",
      "spec/b.js": "go();\n",
      "src/t-test.js": "go();\n",
      "src/u-test.js": "test('go', go);\n",
      "test/c.js": "go();\n",
    };
    const { plan } = await planFor(changed({ README: "" }, after));
    expect(plan.change.excuses).toEqual([
      { path: "a.js", line: 1, reason: "No mutant was made of this line, nor of these: 2." },
      { path: "spec/b.js", line: 1, reason: "The file was taken to belong to the tests." },
      { path: "src/t-test.js", line: 1, reason: "The file was taken to belong to the tests." },
    ]);
  });

  it("names Python's guards and main block, and a script with no extension", async () => {
    const after = {
      "a.py": 'assert a\nif __name__ == "__main__":\n  go()\nstop()\n',
      run: "#!/bin/sh\ngo\n",
    };
    expect((await planFor(changed({ README: "" }, after))).plan.change).toMatchObject({
      excuses: [{ line: 1, reason: expect.stringContaining("2, 3.") }],
      unparsed: ["run"],
    });
  });

  it.each([
    ["a.js", "console.error(db.purge());\nconsole.error({ a });\n"],
    ["a.js", "if (a) warn(user);\n"],
    ["a.py", "n: Annotated[int, Field(ge=1)]\n"],
    ["a.ts", 'enum A { B = "b" }\nenum C { D }\n'],
    ["a.ts", 'class A { url = "/a" }\nclass B {}\n'],
    ["a.rs", "const A: B = B::C;\nstruct D;\n"],
    ["a.sql", "DELETE FROM t;\n"],
  ])("names the first line of %s in %j", async (path, text) => {
    const { plan } = await planFor(
      changed({ README: "" }, { [path]: text, "tsconfig.json": "{}" }),
    );
    expect(plan.change.excuses).toEqual([
      { path, line: 1, reason: expect.not.stringContaining("2") },
    ]);
  });

  it.each([
    ["a.py", "A = [\n  'a',\n@]\n", "  'b',\n  'c',\n"],
    ["a.jsx", "const a = <a\n  a\n@/>;\n", "  b={p.b}\n  c={p.c}\n"],
    ["a.js", "f(a\n  .a()\n@);\n", "  .b()\n  .c()\n"],
    ["a.js", "f({\n  a,\n@});\n", "  ...b,\n  ...c,\n"],
    ["a.py", "f(\n  'a'\n@)\n", "  'b'\n  'c'\n"],
    ["a.py", "import os\n\n@", "import a.b\nimport a.c\nimport sys\nsys.exit()\n"],
    ["a.go", "package a\ntype A struct {\n@}\n", 'B int `json:"-"`\nC int `json:"-"`\nD int\n'],
    ["a.js", "\n\n@", 'require("./b");\nrequire("./c");\n'],
  ])("names each entry that is added to %s", async (path, text, added) => {
    const [was, is] = ["", added].map((lines) => ({ [path]: text.replace("@", lines) }));
    expect((await planFor(changed(was, is))).plan.change.excuses).toEqual([
      { path, line: 3, reason: "No mutant was made of this line, nor of these: 4." },
    ]);
  });

  it("names a script and a query that only a test mentions", async () => {
    const after = { "bin/go": "#!/bin/sh\n", "q/a.sql": "", "a.js": "go();\n" };
    const test = { "a.test.js": 'run("bin/go", "q/a.sql");\n' };
    const { plan } = await planFor(changed(test, { ...after, "q/a.sql": "DELETE FROM t;\n" }));
    expect(plan.change).toMatchObject({ unparsed: ["bin/go"], excuses: [{ path: "q/a.sql" }] });
  });

  it("names a line that has more mutants than it is given", async () => {
    const { plan } = await planFor(
      changed({ README: "" }, { "a.js": "f(1, 2, 3, 4, 5, 6, 7);\n" }),
    );
    expect(plan.change.excuses).toMatchObject([
      { reason: expect.stringContaining("6 of this line's 8") },
    ]);
  });

  it("counts SQL beside code as unparsed", async () => {
    const { plan } = await planFor(changed({ README: "" }, { "a.sql": "x\n", "a.js": "go();\n" }));
    expect(plan.change.unparsed).toEqual(["a.sql"]);
  });

  it("says when the budget leaves a line with no mutant", async () => {
    const skips = async (lines) =>
      (await planFor(changed({ README: "" }, { "a.js": "f(1);\n".repeat(lines) }))).plan.change
        .skipsLines;
    expect([await skips(50), await skips(51)]).toEqual([undefined, true]);
  });

  it("does not say that a change in an unknown language has nothing to mutate", async () => {
    await expect(planFor(changed({ "a.js": "" }, { "a.lua": "go()\n" }))).rejects.toThrow("a.lua");
  });

  it("makes one mutant where an operator undoes the change", async () => {
    const root = changed({ "a.js": "const p = a < b;\n" }, { "a.js": "const p = a <= b;\n" });
    expect(placesIn(await planFor(root))).toEqual(["a.js:1"]);
  });

  it("keeps to changed lines of the product, in tracked and untracked files", async () => {
    const beside = ["a.test.js", "vite.config.js", "examples/use.js", "notes.md"];
    const root = changed(
      { "a.js": "one();\n" },
      {
        "a.js": "one();\nconst n = 2;\n",
        "src/new.py": "go()\n",
        ...Object.fromEntries(beside.map((path) => [path, "go();\n"])),
      },
    );
    expect(placesIn(await planFor(root))).toEqual(["a.js:2", "src/new.py:1"]);
  });

  it.each([
    ["a changed pattern", "const p = /a/;\n", "const p = /b/;\n", 1],
    ["a removed guard", "function f(a) {\n  if (a) return;\n}\n", "function f(a) {\n}\n", 1],
    [
      "a comment, a type and layout",
      "const p: A = f(a,b);\n",
      "// why\nconst p: B = f(\n  a,\n  b,\n);\n",
      0,
    ],
    ["a cast", "const p = a[k].b;\n", "const p = (a as unknown as T)[k]!.b;\n", 0],
    ["a cast's brackets", "const p = a + b * c;\n", "const p = (a + b as T) * c;\n", 1],
    ["a new or a dead name", "function old() {}\n\nuse;\n", "\nuse;\nfunction f() {}\n", 0],
  ])("undoes a hunk only if a test could notice: %s", async (_, before, after, count) => {
    const { plan } = await planFor(changed({ "a.ts": before }, { "a.ts": after }));
    expect(plan.cases.filter(({ description }) => /undone/.test(description))).toHaveLength(count);
  });

  it.each([
    ["a.ts", "class A extends B {\n@}\n", "  may() { return false; }\n", 1],
    ["a.ts", "class A {\n@}\n", "  may() { return false; }\n", 0],
    ["a.py", "class A(B):\n  x = 1\n@", "  def may(self):\n    return False\n", 1],
    ["a.py", "class A:\n  x = 1\n@", "  def __eq__(self, other):\n    return False\n", 1],
    ["a.rs", "impl B for A {\n@}\n", "  fn may() -> bool { false }\n", 1],
    ["a.rs", "impl A {\n@}\n", "  fn may() -> bool { false }\n", 0],
    ["A.java", "class A extends B {\n@}\n", "  boolean may() { return false; }\n", 1],
  ])(
    "brings a method back if it may have been an override: %s %j",
    async (path, owner, method, count) => {
      const [before, after] = [method, ""].map((text) => ({ [path]: owner.replace("@", text) }));
      const { plan } = await planFor(changed(before, { ...after, "b.js": "go();\n" }));
      expect(plan.cases.filter(({ description }) => /undone/.test(description))).toHaveLength(
        count,
      );
    },
  );

  it("honours excuses that have a reason, and lists those of changed lines", async () => {
    const old = "// catchproof-ignore: old\n";
    const after = `${old}a();\nb(); /* catchproof-ignore: tuning */\nc(); // catchproof-ignore:\nd("catchproof-ignore: text");\n`;
    const made = await planFor(changed({ "a.js": old }, { "a.js": after }));
    expect(placesIn(made)).toEqual(["a.js:4", "a.js:5"]);
    expect(made.plan.change.excuses).toEqual([
      { path: "a.js", line: 2, reason: "old" },
      { path: "a.js", line: 3, reason: "tuning" },
    ]);
  });

  it("spreads a budget over the lines, the same way each time, and counts the rest", async () => {
    const root = changed({ README: "" }, { "a.js": "f(1);\n".repeat(9) });
    const made = await planFor(root, { ...ALWAYS, maxMutants: 3 });
    expect([placesIn(made), made.plan.leftOut]).toEqual([["a.js:2", "a.js:5", "a.js:8"], 15]);
    expect((await planFor(root, { ...ALWAYS, maxMutants: 3 })).plan).toEqual(made.plan);
    expect(withinBudget([["a1", "a2", "a3"], ["b1"]], 3)).toEqual(["a1", "b1", "a2"]);
  });

  it.each([
    ["no parser", { "a.rb": "go" }, ALWAYS, /no parser for "a.rb".*--record/],
    ["no runner", { "a.js": "go();" }, {}, /No test runner.*-- /],
  ])("says what to type when there is %s", (_, files, options, message) =>
    expect(planFor(changed({ README: "" }, files), options)).rejects.toThrow(message),
  );
});

describe("a run", () => {
  const test = (name, body) =>
    `const assert = require("node:assert");\nrequire("node:test")("${name}", () => { ${body} });\n`;
  const base = {
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "other.test.js": test("other", ""),
  };

  it("finds the survivors, a file that no test loads among them, and leaves the tree alone", async () => {
    const root = changed(base, {
      "fee.js":
        "exports.isFree = function (n) { const free = n >= LEAST; return free; };\nvar LEAST = Math.PI;\n",
      "fee.test.js": test("free", 'assert(require("./fee.js").isFree(9));'),
      "unused.js": "go();\n",
    });
    const before = contents(root);
    const { outcome, result } = await mutateChange(root);
    expect(verdictsOf({ result })).toEqual([
      expect.stringMatching(/^survived fee.js .*n > LEAST/),
      expect.stringMatching(/^caught fee.js .*return undefined/),
      "survived unused.js ;",
    ]);
    expect([outcome, result.cases[2].reason]).toEqual([
      "failed",
      expect.stringContaining("cannot be loaded"),
    ]);
    expect(contents(root)).toEqual(before);
  });

  it("takes no catch from a test file that fails without the others", async () => {
    const root = changed(
      {
        ...base,
        "package.json": JSON.stringify({ scripts: { test: "node --test --test-concurrency=1" } }),
        "a.test.js": test("seeds", 'require("node:fs").writeFileSync("seed", "");'),
      },
      {
        "fee.js": "exports.fee = 5;\n",
        "fee.test.js": test(
          "needs",
          'require("./fee.js"); require("node:fs").readFileSync("seed");',
        ),
      },
    );
    expect(verdictsOf(await mutateChange(root))).toEqual(["survived fee.js exports.fee = 6;"]);
  });

  it("takes no catch from a test that waits for ever", async () => {
    const source = (body) => `exports.save = (done) => {\n${body}};\n`;
    const root = changed(
      {
        ...base,
        "save.test.js": test("saves", 'return new Promise(require("./save.js").save);'),
        "save.js": source(""),
      },
      { "save.js": source("  done();\n") },
    );
    const { result } = await mutateChange(root);
    expect([...new Set(result.cases.map(({ verdict }) => verdict))]).toEqual(["timed-out"]);
  });

  it("takes no catch from the hash of a script that the product makes of a function", async () => {
    const script = "function boot(n) {\n  return n > 2;\n}";
    const hash = createHash("sha1").update(script).digest("hex");
    const root = changed(base, {
      "page.js": `${script}\nexports.script = () => boot.toString();\n`,
      "page.test.js": test(
        "hash",
        `const sum = require("node:crypto").createHash("sha1").update(require("./page.js").script());
        assert.equal(sum.digest("hex"), "${hash}");`,
      ),
    });
    const { outcome, result } = await mutateChange(root);
    expect(outcome).toBe("inconclusive");
    expect(result.cases.filter(({ line, verdict }) => line === 2 && verdict === "caught")).toEqual(
      [],
    );
  });

  it("calls a catch by exit code weaker evidence, and counts a timeout neither way", async () => {
    const root = changed({ README: "" }, { "a.js": "const a = 1;\nconst b = 7;\n" });
    const command = sh("grep -q 8 a.js && sleep 600; ! grep -q 'a = [^1]' a.js");
    const judged = await mutateChange(root, { command });
    expect(judged.outcome).toBe("passed");
    expect(summarizeMutation(judged).headline).toMatch(
      /caught 1 of 1 mutant.*1 more could not be decided.*weaker evidence/,
    );
  });

  it("takes turns when the copies want the same port", async () => {
    const lock = join(project(), "port");
    const root = changed({ README: "" }, { "a.js": "one();\ntwo();\n" });
    const command = sh(
      `mkdir ${lock} || { echo EADDRINUSE; exit 1; }; sleep 0.1; rmdir ${lock}; ! grep -q ')(' a.js`,
    );
    const { result } = await mutateChange(root, { command });
    expect(verdictsOf({ result })).toEqual(["survived a.js ;", "survived a.js ;"]);
  });

  const reporting = (script) => ({ command: sh(script), report: "-" });
  const PASSES = "! grep -q ')(' a.js && echo 'ok 1 - a' && echo 1..1";

  it("takes turns when a test only finds its server gone", async () => {
    const lock = join(project(), "port");
    const refused = "1..1\\nnot ok 1 - a\\n  ---\\n  message: connection refused\\n  ...\\n";
    const { result } = await mutateChange(
      changed({ README: "" }, { "a.js": "one();\ntwo();\n" }),
      reporting(
        `mkdir ${lock} || { printf '${refused}'; exit 1; }; sleep 0.3; rmdir ${lock}; ${PASSES}`,
      ),
    );
    expect(verdictsOf({ result })).toEqual(["survived a.js ;", "survived a.js ;"]);
  });

  it("finds no survivor with a command that misses every test", async () => {
    const root = changed({ README: "" }, { "a.js": "go();\n", "a.test.js": "" });
    const { outcome, reasons } = await mutateChange(root, reporting("echo 1..0"));
    expect([outcome, reasons[0]]).toEqual(["inconclusive", expect.stringContaining("ran no test")]);
  });

  it("trusts no catch by tests that object to a mere comment", async () => {
    const root = changed({ README: "" }, { "a.js": "go();\n", copy: "go();\n" });
    const { outcome, reasons } = await mutateChange(root, { command: ["cmp", "a.js", "copy"] });
    expect([outcome, reasons[0]]).toEqual([
      "inconclusive",
      expect.stringContaining("only a comment"),
    ]);
  });

  it("is inconclusive when the tests fail with no edit", async () => {
    const root = changed({ README: "" }, { "a.js": "go();\n" });
    expect((await mutateChange(root, { command: ["false"] })).outcome).toBe("inconclusive");
  });
});

it("gives no catch to a test that only runs a linter", async () => {
  const root = changed({ README: "" }, { "a.js": "export const f = (a) => (a.b ? a.c : a.d);\n" });
  const lint = `! grep -qE 'true|false|undefined' a.js`;
  const check = `echo 1..1; if ${lint}; then echo ok - it; else echo not ok - it; exit 1; fi`;
  const { outcome, reasons } = await mutateChange(root, { command: sh(check), report: "-" }, 1);
  expect([outcome, reasons[0]]).toEqual(["inconclusive", expect.stringContaining("linter")]);
});

it.each([
  ["floor", "trunc", "", "survived"],
  ["floor", "trunc", "exports.b = trunc;\n", "survived"],
  ["ceil", "trunc", "", "caught"],
])("undoes a call of %s, now %s, along with its import", async (old, now, more, verdict) => {
  const calling = (name) =>
    `const { ${name} } = require("./math.js");\n\nexports.a = (n) => ${name}(n);\n\n`;
  const root = changed(
    { "math.js": "module.exports = Math;", "a.js": calling(old) },
    { "a.js": calling(now) + more },
  );
  const command = ["node", "-e", 'assert.equal(require("./a.js").a(1.5), 1)'];
  const { result } = await mutateChange(root, { command });
  const undone = result.cases.find(({ differences }) =>
    differences[0].after?.includes(`${old}(n)`),
  );
  expect(undone).toMatchObject({ verdict, line: 3 });
});

describe("a test that only checks that the old text is gone", () => {
  const judge = (checks) =>
    mutateChange(
      changed(
        { "a.js": 'const BASE = "http:";\nexports.url = () => BASE;\n' },
        {
          "a.js": 'const BASE = "https:";\nexports.url = () => BASE;\n',
          "a.test.js": `const test = require("node:test"), assert = require("node:assert"), { url } = require("./a");
            const text = require("node:fs").readFileSync(require.resolve("./a"), "utf8");
            ${checks.map((check, at) => `test("${at}", () => assert(${check}));`).join("\n")}`,
        },
      ),
    );
  const GONE = '!text.includes("http:")';

  it.each([
    [[GONE], "infrastructure-error"],
    [[GONE, 'text.includes("https:")'], "infrastructure-error"],
    [[GONE, 'url() === "https:"'], "caught"],
  ])("gives no catch among %j", async (checks, verdict) => {
    const { result } = await judge(checks);
    expect(result.cases.find(({ description }) => /undone/.test(description)).verdict).toBe(
      verdict,
    );
  });
});

it.each([
  ["a field", "a.js", "exports.f = (n) => ({\n  sum: n.sum,\n});\n", "undefined"],
  [
    "an error's status",
    "a.py",
    'def f():\n    raise Late("at %d" % (1 + 2),\n        status=429)\n',
    "430",
  ],
])("mutates %s on a line of its own", async (_, path, text, value) => {
  const { plan } = await planFor(changed({ "keep.js": "" }, { [path]: text }));
  const edits = plan.cases.map(({ edits: [edit] }) => edit);
  expect(edits.some(({ replace, line }) => line > 1 && replace.includes(value))).toBe(true);
  expect(edits.filter(({ replace }) => replace.includes("1 - 2"))).toEqual([]);
});

it("names a field and a data file of which no mutant is made", async () => {
  const { plan } = await planFor(
    changed(
      { "keep.js": "" },
      {
        "a.go": "package a\nfunc F(n N) T {\n\treturn T{\n\t\tSum: n.Sum,\n\t}\n}\n",
        "src/rates.json": "[21]",
      },
    ),
  );
  expect(plan.change.excuses).toEqual([
    expect.objectContaining({ path: "a.go", line: 4 }),
    expect.objectContaining({ path: "src/rates.json" }),
  ]);
});

it("gives no catch to a test that two copies of a file are alike", async () => {
  const text = "exports.fee = () => 5;\n";
  const root = changed({ "keep.js": "" }, { "a.js": text, "b.js": text });
  expect((await mutateChange(root, { command: ["cmp", "a.js", "b.js"] })).outcome).toBe(
    "inconclusive",
  );
});

it("undoes a line that became assignable, and keeps it so", async () => {
  const file = (start, more) =>
    `exports.total = (price) => {\n  ${start};\n\n${more}  return sum;\n};\n`;
  const root = changed(
    { "a.js": file("const sum = price", "") },
    { "a.js": file("let sum = Math.round(price)", "  sum += 5;\n") },
  );
  const command = ["node", "-e", 'assert.equal(require("./a.js").total(2), 7)'];
  expect(verdictsOf(await mutateChange(root, { command }))).toContainEqual(
    expect.stringMatching(/^survived a.js\s+let sum = price;/),
  );
});

it("names a file that is called a spec and holds no test", async () => {
  const { plan } = await planFor(
    changed(
      { "keep.js": "" },
      { "order.spec.js": "exports.limit = 9;\n", "a.spec.js": "it(f);\n" },
    ),
  );
  expect(plan.change.excuses.map(({ path }) => path)).toEqual(["order.spec.js"]);
});

it.each([
  ["src/vectors.py", "", true],
  ["src/client-factory.js", "", true],
  ["src/client-factory.js", 'import { vi } from "vitest";', false],
  ["src/mocks.js", "", false],
  ["src/user.factory.js", "", false],
])(
  "mutates %s, which only a test imports and which begins with %j: %s",
  async (path, head, isMutated) => {
    const test = `import "../${path}";\nfrom src import vectors`;
    const root = changed({ "test/a.test.js": test }, { [path]: `${head}\nlimit = 3\n` });
    expect(placesIn(await planFor(root)).includes(`${path}:2`)).toBe(isMutated);
  },
);
