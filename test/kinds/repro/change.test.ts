import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { classifyRepro } from "../../../core/kinds/repro/classify.ts";
import { summarizeRepro } from "../../../core/kinds/repro/summary.ts";
import { reportRepro } from "../../../report/kinds/repro.ts";
import { reproduce } from "../../../runner/repro/reproduce.ts";
import { buildRepository } from "./repository.ts";

vi.stubEnv("GITHUB_BASE_REF", "");

const MEAN =
  "exports.mean = function (a) {\n  return a.reduce((x, y) => x + y, 0) / a.length;\n};\n";
const FIXED = MEAN.replace("a.length", "(a.length || 1)");
/** Another change to the code, which fixes nothing. */
const IDLE = MEAN.replaceAll("y", "z");

const tests = (...lines) =>
  `const assert = require("node:assert"), fs = require("node:fs"), test = require("node:test");\nconst lib = require("./mean.cjs");\n${lines.join("\n")}\n`;
const checks = (name, check) => `test("${name}", () => { ${check}; });`;
const EMPTY = checks("empty", "assert.equal(lib.mean([]), 0)");
const PAIR = checks("pair", "assert.equal(lib.mean([1, 3]), 2)");

/** Judges uncommitted files against a commit, with no options but for speed. */
async function judge(base, change, { prepare = (_) => {}, ...options } = {}) {
  const { root, write } = buildRepository({ base: { "mean.cjs": MEAN, ...base } });
  write(change);
  prepare(root);
  const { plan, evidence } = await reproduce({ cwd: root, minRuns: 2, ...options });
  const judgement = classifyRepro(plan, evidence);
  return { ...judgement.result, ...summarizeRepro(judgement), blocks: reportRepro(judgement) };
}

const rows = ({ tests }) =>
  tests.map(({ id, ...row }) => `${id.split(" > ").at(-1)}: ${Object.values(row).join(" ")}`);

test("a fix is verified, and the table tells every test's part in it", async () => {
  const [old, gone] = [checks("old", "assert(false)"), checks("gone", "")];
  const result = await judge(
    { "a.test.cjs": tests(PAIR, old, gone, checks("same", "")) },
    {
      "mean.cjs": `${FIXED}exports.sum = () => 0;\n`,
      "a.test.cjs": tests(
        PAIR.replace("[1, 3]", "[0, 4]"),
        old,
        checks("same", ""),
        EMPTY,
        checks("sum", "lib.sum()"),
      ),
      "b.test.cjs": 'require("./new.cjs");',
      "new.cjs": 'require("node:test")("loads", () => {});',
    },
  );
  expect(result).toMatchObject({
    verdict: "VERIFIED",
    claim: { tests: ["a.test.cjs > empty"] },
    mutants: [],
  });
  expect(rows(result)).toEqual([
    "gone: removed passed missing",
    "empty: added failed passed",
    "sum: added failed passed",
    "loads: added missing passed",
    "pair: changed passed passed",
    "old: still-failing failed failed",
  ]);
  expect(result.headline).toContain('1 test that passed before is now gone ("a.test.cjs > gone")');
  expect(result.blocks[0].note).toContain("proves nothing");
});

test("a change that skips the test that objects is not verified, and the headline says so", async () => {
  const result = await judge(
    { "old.test.cjs": tests(PAIR) },
    {
      "mean.cjs": "exports.mean = () => 0;",
      "old.test.cjs": tests(PAIR.replace("test(", "test.skip(")),
      "new.test.cjs": tests(EMPTY),
    },
  );
  expect(result.gate.name).toBe("breaks-no-test");
  expect(result.headline).toContain('is now skipped ("old.test.cjs > pair")');
});

describe("false proofs", () => {
  const golden = (path) =>
    tests(
      checks("empty", `assert.equal(String(lib.mean([])), fs.readFileSync("${path}", "utf8"))`),
    );
  const source = 'fs.readFileSync("mean.cjs", "utf8")';
  const only = (check) => ({ "a.test.cjs": tests(checks("it", check)) });
  const SEARCH_ALL =
    'assert(fs.readdirSync(".").some((f) => /^(?!a.test)\\w+\\.\\w+$/.test(f) && /safe/.test(fs.readFileSync(f))) || assert.fail("unsafe"))';
  const sum = { "mean.cjs": `${MEAN}exports.sum = () => 0;\n` };

  test.each([
    [
      "a golden file alone",
      "code-changed",
      { "test/e.golden": "0" },
      { "test/e.golden": "NaN", "a.test.cjs": golden("test/e.golden") },
    ],
    ...[
      ["scripts/update.cjs", 'const out = "out.txt";'],
      ["update.cjs", 'fs.writeFileSync("out.txt", "NaN");'],
    ].map(([path, text]) => [
      `a golden file that ${path} makes`,
      "code-changed",
      { "out.txt": "0", [path]: text },
      { "out.txt": "NaN", "a.test.cjs": golden("out.txt") },
    ]),
    [
      "a helper beside the code",
      "code-changed",
      { "testUtils.cjs": "exports.n = 1;" },
      {
        "testUtils.cjs": "exports.n = 2;",
        ...only('assert.equal(require("./testUtils.cjs").n, 2)'),
      },
    ],
    [
      "the test runner's settings in a manifest",
      "code-changed",
      { "package.json": '{ "mocha": { "n": 1 } }' },
      {
        "package.json": '{ "mocha": { "n": 2 } }',
        ...only('assert.equal(require("./package.json").mocha.n, 2)'),
      },
    ],
    [
      "a search of the source without its comments",
      "ignores-comments",
      {},
      {
        "mean.cjs": `const safe = 1;\n${MEAN}`,
        ...only(String.raw`assert.match(${source}.replace(/\/\*[^]*?\*\/|\/\/.*/g, ""), /safe/)`),
      },
    ],
    [
      "an expected value beside idle code",
      "fails-on-buggy",
      { "out.txt": "0" },
      { "out.txt": "NaN", "mean.cjs": IDLE, "a.test.cjs": golden("out.txt") },
    ],
    [
      "a comment alone",
      "code-changed",
      {},
      { "mean.cjs": `// safe\n${MEAN}`, ...only(`assert.match(${source}, /safe/)`) },
    ],
    ...[
      ["ci.yml", "a: 1\n", "# safe"],
      ["A.vue", "<script></script>\n", "<!-- safe -->"],
      ["up.sql", "SELECT 1;\n", "-- safe"],
      ["new.cjs", "", "// safe"],
    ].map(([path, text, comment]) => [
      `a comment alone in ${path}`,
      "code-changed",
      { "paths.cjs": `exports.path = "${path}";`, ...(text && { [path]: text }) },
      { [path]: `${text}${comment}\n`, ...only(SEARCH_ALL) },
    ]),
    ...[
      ["ci.yml", "a: 1\n", "safe: true"],
      ["A.vue", "<script></script>\n", "<template><p>safe</p></template>"],
      ["new.cjs", "", "exports.safe = true;"],
    ].map(([path, text, code]) => [
      `a search of ${path}`,
      "ignores-comments",
      { "paths.cjs": `exports.path = "${path}";`, ...(text && { [path]: text }) },
      { [path]: `${text}${code}\n`, ...only(SEARCH_ALL) },
    ]),
    [
      "a mock's expected value alone",
      "code-changed",
      { "src/mocks/empty.cjs": 'module.exports = "0";' },
      {
        "src/mocks/empty.cjs": 'module.exports = "NaN";',
        ...only('assert.equal(String(lib.mean([])), require("./src/mocks/empty.cjs"))'),
      },
    ],
    [
      "a search of a function's text",
      "ignores-comments",
      {},
      { "mean.cjs": IDLE, ...only("assert.match(String(lib.mean), /z\\)/)") },
    ],
    [
      "a search for text that is gone",
      "ignores-comments",
      {},
      { "mean.cjs": IDLE, ...only(`assert(!${source}.includes("+ y"))`) },
    ],
    [
      "a search for the order of two lines",
      "ignores-comments",
      { "mean.cjs": "use(1);\nuse(2);\nuse(3);\nfunction use() {}\n" },
      {
        "mean.cjs": "use(2);\nuse(3);\nuse(1);\nfunction use() {}\n",
        ...only(`assert(${source}.indexOf("use(3)") < ${source}.indexOf("use(1)"))`),
      },
    ],
    [
      "a fake for a new parameter",
      "no-new-name",
      {},
      {
        "mean.cjs": MEAN.replace("(a)", "(a, count = () => a.length)").replace(
          "/ a.length",
          "/ count()",
        ),
        ...only("assert.equal(lib.mean([4], () => 2), 2)"),
      },
    ],
    [
      "a new getter that is only read",
      "no-new-name",
      { "box.cjs": "module.exports = class Box {};" },
      {
        "box.cjs": "module.exports = class Box { get isEmpty() { return true; } };",
        ...only(
          'assert.equal([new (require("./box.cjs"))()].filter((box) => box.isEmpty).length, 1)',
        ),
      },
    ],
    [
      "a call of a new function",
      "no-new-name",
      {},
      { ...sum, ...only("assert.equal(lib.sum([]), 0)") },
    ],
    [
      "a sum with a new constant",
      "no-new-name",
      {},
      { "mean.cjs": `${MEAN}exports.MOST = 5;\n`, ...only("assert.equal(lib.MOST + 1, 6)") },
    ],
    [
      "a call whose error is swallowed",
      "no-new-name",
      {},
      { ...sum, ...only("let n = -1; try { n = lib.sum([]); } catch {} assert.equal(n, 0)") },
    ],
    [
      "a loop over a new list",
      "no-new-name",
      {},
      {
        "mean.cjs": `${MEAN}exports.ZONES = [];\n`,
        ...only("for (const z of lib.ZONES) assert(z)"),
      },
    ],
    [
      "a new field",
      "no-new-name",
      { "box.cjs": "module.exports = class { constructor() {} };" },
      {
        "box.cjs": "module.exports = class { constructor() { this.tries = 3; } };",
        ...only('assert.equal(new (require("./box.cjs"))().tries, 3)'),
      },
    ],
    [
      "a new constant as an argument",
      "no-new-name",
      {},
      {
        "mean.cjs": `${MEAN}exports.ONE = 1;\n`,
        ...only("assert.ok(lib.mean([lib.ONE]) === 1, 'wrong')"),
      },
    ],
    [
      "a broken test that is skipped under a new title",
      "breaks-no-test",
      { "a.test.cjs": tests(PAIR) },
      {
        "mean.cjs": "exports.mean = () => 0;",
        "a.test.cjs": tests(PAIR.replace('("pair', '.skip("later'), EMPTY),
      },
    ],
    [
      "a check that it exists",
      "no-new-name",
      {},
      { ...sum, ...only('assert.equal(typeof lib.sum, "function")') },
    ],
  ])("%s stops at %s", async (_, gate, base, change) => {
    expect((await judge(base, change)).gate?.name).toBe(gate);
  });

  test("a helper that is executable or a link is so on both revisions", async () => {
    const check = only('require("node:child_process").execFileSync("test/link")');
    function prepare(root) {
      chmodSync(join(root, "test/help.sh"), 0o755);
      symlinkSync("help.sh", join(root, "test/link"));
    }
    const change = { "mean.cjs": IDLE, "test/help.sh": "#!/bin/sh\n", ...check };
    const result = await judge({}, change, { prepare, testFiles: ["a.test.cjs"] });
    expect(result.headline).toBe("Not proven: no test fails without the change.");
  });
});

describe("a runner with no report", () => {
  const script = (check) => ({
    "mean.cjs": `${FIXED}exports.sum = () => 0;`,
    "test/run.cjs": `const lib = require("../mean.cjs"); console.log("checking"); if (${check}) throw "empty is not 0";`,
  });
  const withMessage = (check, message) =>
    judge({}, script(check), { command: [process.execPath, "test/run.cjs"], message });

  test("is verified by its message, as weaker evidence", async () => {
    expect((await withMessage("lib.mean([]) !== 0", "empty is not 0")).headline).toMatch(
      /^Verified.*weaker evidence/,
    );
  });

  test.each([
    ["that a pass prints too", "lib.mean([]) !== 0", "checking", "even when it passes"],
    ["that a missing name brings on", "lib.sum([])", "TypeError", "a name is missing"],
  ])("is not by a message %s", async (_, check, message, reason) => {
    expect((await withMessage(check, message)).reason).toContain(reason);
  });
});

test.each([
  ["no change", {}, "HEAD~1"],
  ["no runner", { "mean.cjs": FIXED }, "-- ./run-tests.sh"],
  [
    "no installed runner",
    { "mean.cjs": FIXED, "package.json": '{"scripts":{"test":"ava"}}' },
    "npm install",
  ],
])("with %s, the error says what to type", async (_, change, advice) => {
  await expect(judge({}, change)).rejects.toThrow(advice);
});

test("says that another package's tests were not run", async () => {
  const manifest = '{ "scripts": { "test": "node --test" } }';
  const base = { "a/package.json": manifest, "a/mean.cjs": MEAN, "b/b.test.cjs": "" };
  const ui = { warn: vi.fn(), note() {}, progress() {} };
  await judge(base, { "a/mean.cjs": FIXED, "a/a.test.cjs": tests(EMPTY) }, { ui });
  expect(ui.warn.mock.calls).toEqual([
    [expect.stringMatching(/^Some test files were not run.*"b\//)],
  ]);
});

test.each([
  ["test_b.py", { "test_b.py": "", "package.json": '{"scripts":{"test":"node --test"}}' }, {}],
  ["b.spec.cjs", { "b.spec.cjs": tests(PAIR) }, {}],
  [
    'Git ignores ".env"',
    { ".gitignore": ".env", "b.test.cjs": tests('test("b", { skip: !fs.existsSync(".env") });') },
    { ".env": "" },
  ],
  ["jest e", { "package.json": '{"scripts":{"test":"node --test && jest e"}}' }, {}],
  [
    "edits the test script",
    { "package.json": '{"scripts":{"test":"node --test"}}' },
    { "package.json": '{"scripts":{"test":"node --test a.test.cjs"}}' },
  ],
])("warns of a gap in the suite: %s", async (words, base, change) => {
  const ui = { warn: vi.fn(), note() {}, progress() {} };
  await judge(base, { "mean.cjs": FIXED, "a.test.cjs": tests(EMPTY), ...change }, { ui });
  expect(ui.warn.mock.calls).toEqual([[expect.stringContaining(words)]]);
});

test("a difference that git overlooks is in both revisions, and so fixes nothing", async () => {
  const base = { ".gitattributes": "*.csv text eol=crlf\n", "x.csv": "a\n" };
  const reads = checks("reads", 'assert.equal(fs.readFileSync("x.csv", "utf8"), "a\\n")');
  const result = await judge(base, { "mean.cjs": IDLE, "a.test.cjs": tests(reads) });
  expect(result.tests).toMatchObject([{ before: "passed", after: "passed" }]);
});

test("a manifest that changes both the product and the tests' settings is named", async () => {
  const manifest = (n) => ({ "package.json": JSON.stringify({ main: `${n}`, tap: { n } }) });
  const ui = { warn: vi.fn(), note() {}, progress() {} };
  const change = { ...manifest(2), "mean.cjs": FIXED, "a.test.cjs": tests(EMPTY) };
  await judge(manifest(1), change, { ui });
  expect(ui.warn).toHaveBeenCalledWith(expect.stringContaining("own settings in package.json"));
});

const SEARCH = checks(
  "guards",
  `assert.match(/mean = [^]*?\\n}/.exec(fs.readFileSync("mean.cjs", "utf8").replace(/\\/\\/.*/g, ""))[0], /\\|\\|/)`,
);

test.each([
  ["a change of style", { "mean.cjs": FIXED, "site.css": "p { color: blue }" }],
  ["a new constant", { "mean.cjs": `const LEAST = 1;\n${FIXED.replace("|| 1", "|| LEAST")}` }],
])("a search of the source is not verified beside %s", async (_, change) => {
  const result = await judge(
    { "site.css": "p { color: red }" },
    { ...change, "a.test.cjs": tests(SEARCH) },
  );
  expect(result.reason).toContain("only throws");
});

test("a test for each of several names shows only that one is new", async () => {
  const each =
    'for (const name of ["mean", "sum"])' +
    "\n".repeat(12) +
    "test(`has ` + name, () => assert.notEqual(lib[name], undefined));";
  const result = await judge(
    {},
    { "mean.cjs": `${MEAN}exports.sum = () => 0;\n`, "a.test.cjs": tests(each) },
  );
  expect(result.gate.name).toBe("no-new-name");
});

test("a test that is still there, and no longer runs, is not taken for removed", async () => {
  const stops = (body) => `exports.stop = () => { ${body} };\n`;
  const result = await judge(
    { "mean.cjs": MEAN + stops(""), "old.test.cjs": tests(checks("stops", "lib.stop()"), PAIR) },
    { "mean.cjs": FIXED + stops("process.exit(0)"), "a.test.cjs": tests(EMPTY) },
  );
  expect(result.reason).toMatch(/fixed revision skips .*pair/);
});

test.each([
  ["another version of", { "package.json": '{"dependencies": {\n"money": "2.0.0"\n}}' }, {}],
  ["names some test files", {}, { command: ["node", "--test", "./a.test.cjs"] }],
  [
    "picks some tests by name",
    {},
    { command: ["node", "--test", "--test-name-pattern=empty", "a.test.cjs"] },
  ],
  ["Part of the suite did not run", {}, {}],
])("a verified fix comes with the warning %j", async (words, change, options) => {
  const warnings = [];
  const ui = { progress() {}, note() {}, warn: (text) => warnings.push(text) };
  const manifest = (text) => text.replace("{", '{"scripts": {"test": "node --test"},');
  const base = {
    "package.json": manifest('{"dependencies": {\n"money": "1.0.0"\n}}'),
    "old.test.cjs": 'require("gone");',
  };
  const edits = Object.fromEntries(
    Object.entries(change).map(([path, text]) => [path, manifest(text)]),
  );
  const result = await judge(
    base,
    { ...edits, "mean.cjs": FIXED, "a.test.cjs": tests(EMPTY) },
    { ui, ...options },
  );
  expect([result.verdict, warnings.join()]).toEqual(["VERIFIED", expect.stringContaining(words)]);
  expect(warnings.join().includes("another version")).toBe("package.json" in change);
});

describe("a failure that is not the old code's", () => {
  const SUM = "exports.sum = () => 0;\n";

  test.each([
    [
      "its clean-up",
      "process.env.X = 1; lib.sum(); delete process.env.X",
      "assert(!process.env.X)",
    ],
    ["its set-up", "lib.sum(); process.env.X = 1", "assert(process.env.X)"],
  ])("follows a test of a new name that never reached %s", async (_, first, second) => {
    const knockOn = [checks("sum", first), checks("next", second)];
    const idle = await judge({}, { "mean.cjs": MEAN + SUM, "a.test.cjs": tests(...knockOn) });
    expect(idle.gate.name).toBe("no-new-name");
    const fix = await judge(
      {},
      { "mean.cjs": FIXED + SUM, "a.test.cjs": tests(...knockOn, EMPTY) },
    );
    expect([fix.verdict, fix.claim.tests]).toEqual(["VERIFIED", ["a.test.cjs > empty"]]);
  });

  test.each([
    ["moves to the tests", { "test/fixtures/rates.json": "[21]" }],
    ["is gone, though a test names it", {}],
  ])("comes from no data file that %s", async (_, moved) => {
    const reading = `exports.rate = () => JSON.parse(require("fs").readFileSync("rates.json"))[0];`;
    const { reason } = await judge(
      { "mean.cjs": reading, "rates.json": "[21]" },
      {
        "mean.cjs": "exports.rate = () => 21;",
        "rates.json": null,
        ...moved,
        "a.test.cjs": tests(checks("as in rates.json", "assert.equal(lib.rate(), 21)")),
      },
    );
    expect(reason).toContain("passed on the buggy revision");
  });

  test.each([
    ["only follows it", "{ net }", "{ net: 4 }", 8, "2", "UNCERTAIN"],
    ["expects something else", "[net]", "[4]", 12, "3", "VERIFIED"],
    ["has a new input", "[net = 4]", "[]", 8, "2", "VERIFIED"],
  ])("comes from a change whose old test %s", async (_, taken, given, wanted, factor, verdict) => {
    const using = (taken, given, wanted, factor) => ({
      "mean.cjs": `exports.gross = (f) => { const ${taken} = f(); return ${factor} * net; };`,
      "a.test.cjs": tests(
        `test("gross", () => {\n  const fake = () => (${given}), wanted = ${wanted};\n  assert.equal(lib.gross(fake), wanted);\n});`,
      ),
    });
    const result = await judge(using("[net]", "[4]", 8, "2"), using(taken, given, wanted, factor));
    expect(result.verdict, result.reason).toBe(verdict);
  });

  test("comes from a renamed field, in a test that moved and one that is new", async () => {
    const using = (field) => ({ "mean.cjs": `exports.gross = (line) => 2 * line.${field};` });
    const gross = (name, field, n) =>
      checks(name, `assert.equal(lib.gross({ ${field}: ${n} }), ${2 * n})`);
    const { gate } = await judge(
      { ...using("cost"), "a.test.cjs": tests(gross("one", "cost", 1)) },
      {
        ...using("net"),
        "a.test.cjs": null,
        "b.test.cjs": tests(gross("single", "net", 1), gross("two", "net", 2)),
      },
    );
    expect(gate.name).toBe("no-new-name");
  });

  test.each([
    ["the same value", "b - a", "[3, 1, -2]", "String(a)", 1],
    ["another value", "a + b", "[1, 3, 4]", "'wrong'", 0],
  ])(
    "may come from a new interface, where an old test expects %s",
    async (_, sum, row, message, warnings) => {
      const warn = vi.fn();
      const using = (sum, row) => ({
        "mean.cjs": `exports.f = (a, b) => ${sum};`,
        "a.test.cjs": tests(
          `const [a, b, c] = ${row};`,
          checks("f", `assert.equal(lib.f(a, b), c, ${message})`),
        ),
      });
      const ui = { warn, note() {}, progress() {} };
      const { verdict } = await judge(using("a - b", "[1, 3, -2]"), using(sum, row), { ui });
      expect([verdict, warn.mock.calls.length]).toEqual(["VERIFIED", warnings]);
    },
  );

  test.each([
    ["is gone", "() => 1", "UNCERTAIN"],
    ["may now be left out", "(log) => (log?.note(), 1)", "VERIFIED"],
  ])("comes from a test that drops an argument which %s", async (_, after, verdict) => {
    const using = (f, given) => ({
      "mean.cjs": `exports.f = ${f};`,
      "a.test.cjs": tests(checks("f", `assert.equal(lib.f(${given}), 1)`)),
    });
    const result = await judge(
      using("(log) => (log.note(), 1)", "{ note() {} }"),
      using(after, ""),
    );
    expect(result.verdict, result.reason).toBe(verdict);
  });

  test("comes from a name that a module now hands on", async () => {
    const { gate } = await judge(
      { "most.cjs": "exports.MOST = 3;" },
      {
        "mean.cjs": `${MEAN}module.exports = { ...exports, ...require("./most.cjs") };`,
        "a.test.cjs": tests(checks("most", "assert.equal(lib.mean([lib.MOST]), 3)")),
      },
    );
    expect(gate.name).toBe("no-new-name");
  });

  test.each([
    ["list.cjs", 1],
    ["mean.cjs", 0],
  ])("may come from a helper with any name, where %s changes", async (path, warnings) => {
    const warn = vi.fn();
    const files = { "list.cjs": "module.exports = [1, 3];", "mean.cjs": FIXED };
    const own = tests(checks("some", 'assert(lib.mean(require("./list.cjs")) >= 0)'));
    await judge(
      { "list.cjs": "module.exports = [];" },
      { [path]: files[path], "mean.test.cjs": own },
      { ui: { warn, note() {}, progress() {} } },
    );
    expect(warn.mock.calls.filter(([text]) => text.includes("their helper"))).toHaveLength(
      warnings,
    );
  });

  test.each([
    ["o.scale ?? 1", 1],
    ["o.scale ?? o.factor ?? 1", 0],
  ])("may come from a field under a new name, as in %s", async (after, warnings) => {
    const warn = vi.fn();
    const scaled = (by) => ({ "mean.cjs": `exports.mean = (a, o) => a[0] * (${by});` });
    const own = tests(checks("scaled", "assert.equal(lib.mean([1], { scale: 2 }), 2)"));
    await judge(
      scaled("o.factor ?? 1"),
      { ...scaled(after), "a.test.cjs": own },
      { ui: { warn, note() {}, progress() {} } },
    );
    const said = warn.mock.calls.filter(([text]) => text.includes('renames "factor" to "scale"'));
    expect(said).toHaveLength(warnings);
  });

  test("may come from a stub that has only what the change now uses", async () => {
    const warn = vi.fn();
    const using = (call) => ({ "mean.cjs": `exports.mean = (list) => list.${call};` });
    const own = tests(checks("stub", "assert.equal(lib.mean({ first: () => 1 }), 1)"));
    const ui = { warn, note() {}, progress() {} };
    await judge(using("all()[0]"), { ...using("first()"), "a.test.cjs": own }, { ui });
    expect(warn.mock.calls).toEqual([[expect.stringContaining('for want of "all"')]]);
  });

  test.each([
    ["const by = { a: 1 };", "const by = { a: 1, b: 2 };", 'lib.mean("x.b")'],
    [
      "class S { add() { this.n += 2; } }",
      "class S { add() { this.n = 0; this.n += 2; } }",
      "lib.sum().n",
    ],
  ])("is no new name where %s becomes %s", async (was, is, call) => {
    const rest = `exports.mean = (name) => by[name.at(-1)];
      exports.sum = () => { const s = new S(); s.add(); return s; };`;
    const own = tests(checks("two", `assert.strictEqual(${call}, 2)`));
    const change = { "mean.cjs": `${is}\n${rest}`, "a.test.cjs": own };
    const { verdict, tests: listed } = await judge({ "mean.cjs": `${was}\n${rest}` }, change);
    expect([verdict, listed[0].change]).toEqual(["VERIFIED", "added"]);
  });

  test.each(["states.txt", "make.cjs"])(
    "comes from code that was generated from %s",
    async (from) => {
      const named = (name) => ({
        [from]: `${name} // writes made.cjs`,
        "mean.cjs": `exports.done = require("./made.cjs").${name};`,
        "made.cjs": `exports.${name} = 1;`,
      });
      const judging = judge(
        { ...named("DONE"), ".gitignore": "made.cjs" },
        { ...named("ENDED"), "a.test.cjs": tests(checks("done", "assert.equal(lib.done, 1)")) },
      );
      await expect(judging).rejects.toThrow(`made from the new ${from}. It lacks DONE`);
    },
  );

  test.each([
    ["adapts to it", "(n) => 2 * n.of", "({ of: 2 })", "UNCERTAIN"],
    ["is mended by it", "(n) => 3 * n", "(2)", "VERIFIED"],
  ])("comes from no newer submodule, where the caller %s", async (name, newer, call, verdict) => {
    const inner = buildRepository({
      old: { "f.cjs": "module.exports = (n) => 2 * n;" },
      new: { "f.cjs": `module.exports = ${newer};` },
    });
    const { root, git, write } = buildRepository({
      base: { "mean.cjs": 'exports.n = require("./vendor/f.cjs")(2);' },
    });
    git("-c", "protocol.file.allow=always", "submodule", "add", inner.root, "vendor");
    git("-C", "vendor", "checkout", "old");
    git("commit", "-am", "pinned");
    git("-C", "vendor", "checkout", "new");
    write({
      "mean.cjs": `exports.n = require("./vendor/f.cjs")${call};`,
      "a.test.cjs": tests(checks("n", `assert.equal(lib.n, ${name.startsWith("is") ? 6 : 4})`)),
    });
    const { plan, evidence } = await reproduce({ cwd: root, minRuns: 2 });
    const { result } = classifyRepro(plan, evidence);
    expect(result.verdict, result.reason).toBe(verdict);
  });

  test("comes from a new name in a helper, which an untouched test uses", async () => {
    const using = (role, more) => ({
      "mean.cjs": `${more}exports.may = (role) => role === "admin";`,
      "test-helpers.cjs": `const lib = require("./mean.cjs");\nexports.admin = () => ${role};`,
    });
    const own = tests(checks("may", 'assert(lib.may(require("./test-helpers.cjs").admin()))'));
    const { gate } = await judge(
      { ...using('"admin"', ""), "a.test.cjs": own },
      using("lib.ADMIN", 'exports.ADMIN = "admin";\n'),
    );
    expect(gate.name).toBe("no-new-name");
  });

  test("comes from the tests' own settings", async () => {
    const reading = { "mean.cjs": 'exports.size = require("./config/test.json").size;' };
    const { gate } = await judge(
      { ...reading, "config/test.json": "{}" },
      {
        "config/test.json": '{"size": 2}',
        "a.test.cjs": tests(checks("size", "assert(lib.size)")),
      },
    );
    expect(gate.name).toBe("code-changed");
  });

  test("comes from a function's text, however it is printed", async () => {
    const reading = checks("text", 'assert(!String(lib.mean).includes("y"))');
    const { reason } = await judge({}, { "mean.cjs": IDLE, "a.test.cjs": tests(reading) });
    expect(reason).toContain("read and not run");
  });
});

describe("a test that only follows the change", () => {
  const reading = (field) => `exports.mean = (file) => JSON.parse(file)${field} ?? 30;\n`;
  const fromFile = (expected) =>
    tests(
      checks("reads", `assert.equal(lib.mean(fs.readFileSync("testdata/a.json")), ${expected})`),
    );

  test("is not verified when its input file is fitted to a new shape", async () => {
    const result = await judge(
      { "mean.cjs": reading(".wait"), "testdata/a.json": '{"wait": 5}', "a.test.cjs": fromFile(5) },
      { "mean.cjs": reading(".http?.wait"), "testdata/a.json": '{"http": {"wait": 5}}' },
    );
    expect(result.reason).toContain("set-up was fitted");
  });

  test.each([
    ["a new shape", '"a,b"', '.split(",")', '["a","b"]', "UNCERTAIN"],
    [
      "an input that shows the bug",
      '["a","b"]',
      ".map((one) => one.trim())",
      '["a",null]',
      "VERIFIED",
    ],
  ])("tells whether a new test's file only has %s", async (_, was, step, is, verdict) => {
    const check = 'assert.equal(lib.mean(fs.readFileSync("testdata/a.json")).length, 2)';
    const result = await judge(
      { "mean.cjs": reading(step), "testdata/a.json": was, "a.test.cjs": tests(checks("old", "")) },
      { "mean.cjs": reading(""), "testdata/a.json": is, "b.test.cjs": tests(checks("new", check)) },
    );
    expect(result.verdict).toBe(verdict);
  });

  test.each([
    ["moved", { "sum.cjs": null, "bin/sum.cjs": "console.log(2);\n" }, "bin/sum.cjs", "UNCERTAIN"],
    ["mended", { "sum.cjs": "console.log(3);\n", "lib/new.cjs": "0;\n" }, "sum.cjs", "VERIFIED"],
  ])("tells whether a program that a test starts was %s", async (_, change, path, verdict) => {
    const starting = (file, sum) =>
      tests(
        `const run = () => require("node:child_process").spawnSync("node", ["${file}"]);`,
        checks("sums", `assert.equal(Number(run().stdout), ${sum})`),
      );
    const result = await judge(
      { "sum.cjs": "console.log(2);\n", "a.test.cjs": tests(PAIR) },
      { ...change, "b.test.cjs": starting(path, change[path].match(/\d/)) },
    );
    expect(result.verdict).toBe(verdict);
  });

  const ITERATOR = "*[Symbol.iterator]() { yield 1; }";
  test.each([
    ["a new protocol", "", "new Bag()", "UNCERTAIN"],
    ["a wrong value", ITERATOR, "1", "VERIFIED"],
  ])("is told from one of %s", async (_, method, made, verdict) => {
    const source = (more, value) => `class Bag { ${more} }\nexports.make = () => ${value};\n`;
    const check = "const bag = lib.make(); const [first] = bag; assert.equal(first, 1)";
    const result = await judge(
      { "mean.cjs": source(method, made) },
      { "mean.cjs": source(ITERATOR, "new Bag()"), "a.test.cjs": tests(checks("spreads", check)) },
    );
    expect(result.verdict).toBe(verdict);
  });
});

test("the rows of a table that no longer runs are not taken for removed", async () => {
  const manifest = (glob) => JSON.stringify({ scripts: { test: `node --test ${glob}` } });
  const table = tests('for (const n of [1, 2]) test("mean of " + n, () => {});');
  const result = await judge(
    { "package.json": manifest(""), "a.test.cjs": table },
    { "mean.cjs": FIXED, "a.test.cjs": `${tests(EMPTY)}if (0) test.only("", () => {});` },
  );
  expect(result.reason).toMatch(/fixed revision skips .*mean of 1/);
});

describe("a data file that only the change has", () => {
  const loader = (path) =>
    `${MEAN}exports.load = (path = "${path}") => fs.existsSync(path) ? 1 : 0;\nconst fs = require("fs");\n`;
  const loads = (path) => tests(checks("loads", `assert.equal(lib.load("${path}"), 1)`));

  test("is no fix where it is a test's sample", async () => {
    const sample = "examples/basic/rates.json";
    const result = await judge(
      { "mean.cjs": loader("rates.json") },
      { [sample]: "{}", "a.test.cjs": loads(sample) },
    );
    expect(result.reason).toMatch("nothing was fixed");
  });

  test("is a new name where the test gives its place", async () => {
    const result = await judge(
      { "mean.cjs": loader("rates.json"), "rates.json": "{}" },
      {
        "mean.cjs": loader("conf/rates.json"),
        "conf/rates.json": "{}",
        "a.test.cjs": loads("conf/rates.json"),
      },
    );
    expect(result.reason).toMatch("a name is missing");
  });
});

test("a test that follows a value to its new place shows no bug", async () => {
  const file = (value) => `${MEAN}exports.parse = () => (${value});\n`;
  const reads = (place) => tests(checks("major", `\n  assert.equal(lib.parse()${place}, 1)`));
  const result = await judge(
    { "mean.cjs": file("[1, 2]"), "a.test.cjs": reads("[0]") },
    { "mean.cjs": file("{ major: 1, minor: 2 }"), "a.test.cjs": reads(".major") },
  );
  expect(result.gate?.name).toBe("no-new-name");
});

test.each([
  ["n * 2", "UNCERTAIN"],
  ["n", "VERIFIED"],
])("a mock of a call that takes the place of %s gives %s", async (old, verdict) => {
  const file = (body) => `exports.twice = (n) => n * 2;\nexports.total = (n) => ${body};\n`;
  const mocks = 'test.mock.method(lib, "twice", () => 7); assert.equal(lib.total(1), 7)';
  const result = await judge(
    { "mean.cjs": file(old) },
    { "mean.cjs": file("exports.twice(n)"), "a.test.cjs": tests(checks("total", mocks)) },
  );
  expect(result.verdict).toBe(verdict);
});

test("warns of an untracked data file, and of an old failure that has become another", async () => {
  const warnings = [];
  const ui = { progress() {}, note() {}, warn: (text) => warnings.push(text) };
  const old = tests(checks("old", "assert.fail(String(lib.mean([])))"));
  const change = { "mean.cjs": FIXED, ".env": "A=1", "a.test.cjs": tests(EMPTY) };
  await judge({ "old.test.cjs": old }, change, { ui });
  expect(warnings).toEqual([
    expect.stringContaining('Git does not track ".env"'),
    expect.stringMatching(/old" failed before the change too, but in another way/),
  ]);
});

test("a fix is verified though its new helper shares a name with something that the test calls", async () => {
  const check = checks("empty", "[].concat();\nassert.equal(lib.mean([]), 0)");
  const change = { "mean.cjs": `${FIXED}function concat() {}\n`, "a.test.cjs": tests(check) };
  expect((await judge({}, change)).verdict).toBe("VERIFIED");
});

test("a test that holds many escapes after a lone quote is read to its end", async () => {
  const check = `// It's ${"\\x80".repeat(60)}\nassert.equal(lib.mean([]), 0)`;
  const [was, is] = [PAIR, checks("pair", check)].map((one) => ({ "a.test.cjs": tests(one) }));
  expect((await judge(was, { "mean.cjs": FIXED, ...is })).verdict).toBe("VERIFIED");
});
