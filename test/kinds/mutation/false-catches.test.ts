import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { classifyMutation } from "../../../core/kinds/mutation/classify.ts";
import { expandPlan } from "../../../runner/mutation/plan-file.ts";
import { runMutationPlan } from "../../../runner/mutation/runner.ts";
import { mutate, project, sh } from "./project.ts";

// `harmless` changes nothing that the tests read, so a catch of it is a false one.
const files = { value: "good", comment: "old" };
const breaking = { id: "breaking", edits: [{ path: "value", find: "good", replace: "bad" }] };
const harmless = { id: "harmless", edits: [{ path: "comment", find: "old", replace: "new" }] };
const failingAs = (id) => (mutant) => ({ ...mutant, expect: { failures: [id] } });

/** One test, which passes if `check` succeeds. */
const suite = (check, ...cases) => ({
  test: sh(`echo 1..1; if ${check}; then echo ok - it; else echo not ok - it; exit 1; fi`),
  report: "-",
  cases: cases.map(failingAs("it")),
});

it.each([
  ["on every second run", "$((n % 2)) = 1"],
  ["on every third run", "$((n % 3)) != 0"],
  ["on two runs in three", "$((n % 3)) = 1"],
  ["from its third run on", "$n -lt 3"],
])("gives no catch to a test that fails %s", async (_, passes) => {
  const runs = join(project(), "runs");
  const check = `echo >> ${runs}; n=$(wc -l < ${runs}); [ ${passes} ]`;
  const { verdicts, outcome } = await mutate(project(files), suite(check, harmless));
  expect([outcome, verdicts.harmless]).toEqual(["failed", expect.stringMatching(/not-run|wrong/)]);
});

it.each([
  ["a - b", "a + b", "caught"],
  ["a - b", "a + (b", "invalid-mutation"],
  ["a - b", "a + * b", "invalid-mutation"],
])(
  "takes %s as %s, under a test that runs the program, to be %s",
  async (find, replace, verdict) => {
    const root = project({ "less.js": "const [a, b] = [2, 2];\nprocess.exit(a - b);\n" });
    const edit = { id: "edit", edits: [{ path: "less.js", find, replace }] };
    expect((await mutate(root, suite("node less.js", edit))).verdicts).toEqual({ edit: verdict });
  },
);

it("gives no catch to an edit that only the compiler refuses, under a test that starts the program", async () => {
  const root = project({ "cli.js": "const a = 1;\nconst b = 2;\n", "test.sh": "node cli.js" });
  const edit = { id: "edit", edits: [{ path: "cli.js", find: "b =", replace: "a =" }] };
  const { verdicts } = await mutate(root, suite("sh test.sh", edit));
  expect(verdicts).toEqual({ edit: "invalid-mutation" });
});

it.each([
  ["(n > 0)", "caught"],
  ["(n > 0", "invalid-mutation"],
])("takes the expected words from %s to be %s", async (replace, verdict) => {
  const root = project({ "pay.js": 'const n = 5;\nif (n < 0) throw new Error("negative");\n' });
  const edit = {
    id: "edit",
    edits: [{ path: "pay.js", find: "(n < 0)", replace }],
    expect: { kind: "diagnostic", stage: "test", exitCode: 1, outputContains: "negative" },
  };
  const { verdicts } = await mutate(root, { test: ["node", "pay.js"], cases: [edit] });
  expect(verdicts).toEqual({ edit: verdict });
});

it("gives no catch to an edit that breaks a shell script's syntax", async () => {
  const root = project({ "go.sh": "if false; then\n  exit 1\nfi\n" });
  const edit = { id: "edit", edits: [{ path: "go.sh", find: "exit 1", replace: "" }] };
  expect((await mutate(root, suite("sh go.sh", edit))).verdicts).toEqual({
    edit: "invalid-mutation",
  });
});

it("gives no pass to a test that compares a whole file which has no parser", async () => {
  const table = "CREATE TABLE t (a UNIQUE);\n";
  const root = project({ "t.sql": table, applied: table });
  const edit = { id: "edit", edits: [{ path: "t.sql", find: " UNIQUE", replace: "" }] };
  expect((await mutate(root, suite("cmp -s t.sql applied", edit))).outcome).toBe("inconclusive");
});

it("takes no catch from a leftover that a later mutant clears away", async () => {
  const lock = join(project(), "lock");
  const check = `{ grep -q forced value && rm -f ${lock} && false; } || { grep -q bad value && touch ${lock}; ! grep -q forced value && [ ! -e ${lock} ]; }`;
  const clearing = { id: "clearing", edits: [{ path: "value", find: "good", replace: "forced" }] };
  const { verdicts } = await mutate(project(files), suite(check, breaking, harmless, clearing));
  expect(verdicts.harmless).toBe("not-run");
});

/** `breaking` leaves a lock that fails `harmless`, and the last case clears it away. */
function leavingALock(prefix = "", first = []) {
  const lock = join(project(), "lock");
  const check = `${prefix}if grep -q forced value; then rm -f ${lock}; exit 1; fi; grep -q bad value && touch ${lock}; [ ! -e ${lock} ]`;
  const clearing = { id: "clearing", edits: [{ path: "value", find: "good", replace: "forced" }] };
  const cases = [...first, breaking, harmless, clearing];
  return { test: sh(check), cases: cases.map((one) => ({ ...one, expect: { kind: "any-test" } })) };
}

it("sees such a leftover though no two failures read alike", async () => {
  const { verdicts } = await mutate(project(files), leavingALock("mktemp -u | tr -d 0-9; "));
  expect(verdicts.harmless).toBe("not-run");
});

it.each([
  ["ERROR: Coverage for lines (66%) does not meet global threshold (100%)", "infrastructure-error"],
  ["1 problem (1 error, 0 warnings)", "infrastructure-error"],
  ["AssertionError: 1 is not 2", "caught"],
])("takes a command with no report that says %s as %s", async (said, verdict) => {
  const test = sh(`grep -q good value || { echo '${said}'; exit 1; }`);
  const cases = [{ ...breaking, expect: { kind: "any-test" } }];
  expect((await mutate(project(files), { test, cases })).verdicts).toEqual({ breaking: verdict });
});

it("keeps Go's test cache from answering a command that has no report", async () => {
  const seen = join(project(), "seen");
  const plan = {
    test: sh(`echo "$GODEBUG" >> ${seen}`),
    cases: [{ ...harmless, expect: { kind: "any-test" } }],
  };
  await mutate(project(files), plan);
  expect(new Set(readFileSync(seen, "utf8").trim().split("\n")).size).toBe(3);
});

it("gives no catch to an edit that leaves a JSON file unreadable", async () => {
  const root = project({ "a.json": '{"a": 1, "b": 2}' });
  const edit = { id: "edit", edits: [{ path: "a.json", find: '"b": 2', replace: "" }] };
  const { verdicts } = await mutate(root, suite("node -r ./a.json -e 0", edit));
  expect(verdicts).toEqual({ edit: "invalid-mutation" });
});

/** A failure leaves a mark at `place`, which fails every later run. */
const poisoning = (place) =>
  suite(`grep -q good value || echo bad >> ${place}; ! grep -qs bad ${place}`, breaking, harmless);

it.each(["node_modules/.cache", "node_modules/dep/index.js", "target/new"])(
  "starts each case without what the last left in %s",
  async (place) => {
    const root = project({ ...files, "node_modules/dep/index.js": "" });
    const plan = {
      ...poisoning(place),
      build: ["mkdir", "-p", "target"],
      carry: ["node_modules", "target"],
    };
    expect((await mutate(root, plan)).verdicts).toEqual({
      breaking: "caught",
      harmless: "survived",
    });
  },
);

it("trusts no catch once state outside the copy fails the unedited tests", async () => {
  const { verdicts, reasons } = await mutate(project(files), poisoning(join(project(), "state")));
  expect(verdicts).toEqual({ breaking: "not-run", harmless: "not-run" });
  expect(reasons[0]).toContain("after the edits were undone");
});

it.each([
  ["is missing", "echo 1..1"],
  ["is skipped", "echo 'ok - other # SKIP'; echo 1..2"],
])("gives no catch when a test of the baseline %s", async (_, rest) => {
  const test = sh(
    `grep -q good value && exec printf 'ok - it\\nok - other\\n1..2\\n'; echo not ok - it; ${rest}; exit 1`,
  );
  const { outcome } = await mutate(project(files), { ...suite("", breaking), test });
  expect(outcome).toBe("inconclusive");
});

it("refuses a witness that the baseline prints, though the case shares it with others", async () => {
  const witnessed = (text) => ({
    ...breaking,
    id: text,
    expect: { kind: "diagnostic", stage: "test", exitCode: 1, outputContains: text },
  });
  const test = sh("echo fail count; grep -q good value || { echo wrong; exit 1; }");
  const { verdicts } = await mutate(project(files), {
    test,
    cases: ["wrong", "fail"].map(witnessed),
  });
  expect(verdicts).toEqual({ wrong: "caught", fail: "wrong-failure" });
});

const SUM = "// Adds.\nconst sum = (a, b) => a + b;\nprocess.exit(sum(2, 2) - 4);\n";
const editing = (find, replace) => ({ id: "edit", edits: [{ path: "sum.js", find, replace }] });
const STRIPPED = String.raw`sed -e '/^\/\//d' -e '/^\/\*/,/^\*\//d' sum.js`;
const subtracting = editing("a + b", "a - b");

it.each([
  ["searches the source", "grep -q 'a + b' sum.js", subtracting, "failed"],
  ["compares the source", "cmp -s sum.js sum.txt", subtracting, "inconclusive"],
  ["searches it without its comments", `${STRIPPED} | grep -q 'a + b'`, subtracting, "failed"],
  [
    "counts its code",
    `[ $(${STRIPPED} | grep -c .) = 2 ] && grep -q '+' sum.js`,
    subtracting,
    "inconclusive",
  ],
  ["runs the code", "node sum.js", subtracting, "passed"],
  [
    "searches for a comment that the edit removes",
    "grep -q Adds sum.js",
    editing("Adds", ""),
    "passed",
  ],
])("judges a named test that %s", async (_, check, edit, outcome) => {
  const root = project({ "sum.js": SUM, "sum.txt": SUM });
  expect((await mutate(root, suite(check, edit))).outcome).toBe(outcome);
});

it.each([
  ["searches the source", "grep -q 'a + b' sum.js"],
  ["compares the source", "cmp -s sum.js sum.txt"],
])("keeps a real test's catch beside one that %s", async (_, check) => {
  const point = (name, command) =>
    `if ${command}; then echo ok - ${name}; else echo not ok - ${name}; code=1; fi`;
  const plan = {
    test: sh(`echo 1..2; ${point("runs", "node sum.js")}; ${point("reads", check)}; exit $code`),
    report: "-",
    cases: [{ ...subtracting, expect: { failures: ["runs", "reads"] } }],
  };
  expect((await mutate(project({ "sum.js": SUM, "sum.txt": SUM }), plan)).outcome).toBe("passed");
});

it.each([
  ["AssertionError: 0 is not 4", "caught"],
  ["./sum.go:3:8: unused import\nFAIL x [build failed]", "unexpected-build-failure"],
  ["Error: Cannot find module ./gone.js", "unexpected-build-failure"],
  ["!!! Interrupted: 1 error during collection !!!", "unexpected-build-failure"],
])("takes a command with no report that prints %j to be %s", async (words, verdict) => {
  const plan = {
    test: sh(`grep -q good value || { echo '${words}'; exit 2; }`),
    cases: [{ ...breaking, expect: { kind: "any-test" } }],
  };
  expect((await mutate(project(files), plan)).verdicts).toEqual({ breaking: verdict });
});

it("lets no two tests that read the source cover for each other", async () => {
  const source = "exports.fee = 5;\n";
  const one = (name, check) =>
    `if ${check}; then echo ok - ${name}; else echo not ok - ${name}; bad=1; fi`;
  const plan = {
    test: sh(
      `echo 1..2; ${one("search", "grep -q '= 5' fee.js")}; ${one("compare", "cmp -s fee.js copy")}; exit \${bad:-0}`,
    ),
    report: "-",
    cases: [
      {
        id: "six",
        edits: [{ path: "fee.js", find: "5", replace: "6" }],
        expect: { kind: "any-test" },
      },
    ],
  };
  const { outcome } = await mutate(project({ "fee.js": source, copy: source }), plan);
  expect(outcome).toBe("inconclusive");
});

it.each([
  ["picks a line of the source", 'line.includes("n * 2")', "infrastructure-error"],
  ["also runs the code", 'require("../fee.js")(2) === 4', "caught"],
])("judges a named test that %s", async (_, claim, verdict) => {
  const root = project({
    "fee.js": "module.exports = (n) => n * 2;\n",
    "test/fee.js": `const line = require("fs").readFileSync("fee.js", "utf8").match(/^module.*/m)[0];
      process.exit(${claim} ? 0 : 1);`,
  });
  const edit = { id: "edit", edits: [{ path: "fee.js", find: "n * 2", replace: "n * 3" }] };
  expect((await mutate(root, suite("node test/fee.js", edit))).verdicts).toEqual({ edit: verdict });
});

it.each([
  ["a slip", "= limit;", "= limt;", "infrastructure-error"],
  ["another scope", "= limit;", "= go;", "infrastructure-error"],
  ["a declaration that is gone", "const limit", "const most", "infrastructure-error"],
  ["a slip in a member", "= limit;", "= Math.ciel(limit);", "infrastructure-error"],
  [
    "a use that comes too soon",
    "limit = 1",
    "limit = 1; exports.go = () => { let n = n; }; return",
    "infrastructure-error",
  ],
  ["a parameter that is gone", "(step) =>", "() =>", "infrastructure-error"],
  ["a member that is a word elsewhere", "= limit;", "= Math.close(limit);", "infrastructure-error"],
  ["a method that is renamed", "exports.go =", "exports.run =", "infrastructure-error"],
  ["a dropped guard", 'typeof window === "object"', "true", "caught"],
])("takes an undefined name from %s to be %s", async (_, find, replace, verdict) => {
  const root = project({
    "a.js":
      'const limit = 1;\nexports.go = (step) => {\n  exports.n = limit;\n  void step;\n  if (typeof window === "object") window.close();\n};\n',
    "a.test.js": 'require("node:test")("it", () => require("./a.js").go());',
  });
  const edit = failingAs("it")({ id: "edit", edits: [{ path: "a.js", find, replace }] });
  const plan = { test: ["node", "--test"], repeat: false, cases: [edit] };
  expect((await mutate(root, plan)).verdicts).toEqual({ edit: verdict });
});

it.each([
  ["./a.go:5:2: unreachable code", "infrastructure-error"],
  ["NameError: name 'old' is not defined", "unexpected-build-failure"],
  ["  Error: Timeout of 200ms exceeded.", "unexpected-build-failure"],
  [
    "UnboundLocalError: cannot access local variable 'old' where it is not set",
    "unexpected-build-failure",
  ],
  ["a.c:5:2: warning: unused", "caught"],
])("takes a command with no report that ends in %j to be %s", async (said, verdict) => {
  const edit = { id: "edit", edits: [{ path: "a.py", find: "old =", replace: "new =" }] };
  const plan = {
    test: sh(`grep -q old a.py || { echo "${said}"; exit 1; }`),
    repeat: false,
    cases: [{ ...edit, expect: { kind: "any-test" } }],
  };
  expect((await mutate(project({ "a.py": "old = 1\n" }), plan)).verdicts).toEqual({
    edit: verdict,
  });
});

it.each([
  ["Error", "invalid-mutation"],
  ["SyntaxError", "caught"],
])(
  "takes broken syntax, where the words %s are expected, to be %s",
  async (outputContains, verdict) => {
    const edit = {
      id: "edit",
      edits: [{ path: "a.js", find: "(1)", replace: "(1" }],
      expect: { kind: "diagnostic", stage: "test", exitCode: 1, outputContains },
    };
    const plan = { test: ["node", "a.js"], cases: [edit] };
    expect((await mutate(project({ "a.js": "Number(1);\n" }), plan)).verdicts).toEqual({
      edit: verdict,
    });
  },
);

it("takes no catch from a declaration that is gone together with a check of its type", async () => {
  const find = 'const total = 1;\nif (typeof total !== "number") process.exit(2);\n';
  const root = project({ "cli.js": `${find}process.exit(total - 1);\n` });
  const edit = { id: "edit", edits: [{ path: "cli.js", find, replace: "" }] };
  const { verdicts } = await mutate(root, suite("node cli.js", edit));
  expect(verdicts).toEqual({ edit: "infrastructure-error" });
});

it("takes no catch from an undefined name that only the log shows", async () => {
  const root = project({ "cli.js": "const total = 1;\nprocess.exit(total - 1);\n" });
  const edit = { id: "edit", edits: [{ path: "cli.js", find: "total -", replace: "totl -" }] };
  const { verdicts } = await mutate(root, suite("node cli.js", edit));
  expect(verdicts).toEqual({ edit: "infrastructure-error" });
});

it.each([
  ["n.no.such", "wrong-failure"],
  ["99", "caught"],
])("takes an expected message, where the check is given %s, to be %s", async (replace, verdict) => {
  const root = project({
    "a.js": 'const n = 1;\nrequire("assert").ok(n + 0 < 50, "must be capped");\n',
  });
  const expected = {
    kind: "diagnostic",
    stage: "test",
    exitCode: 1,
    outputContains: "must be capped",
  };
  const cases = [
    { id: "edit", edits: [{ path: "a.js", find: "n + 0", replace }], expect: expected },
  ];
  expect((await mutate(root, { test: ["node", "a.js"], cases })).verdicts).toEqual({
    edit: verdict,
  });
});

it.each([
  ["runs the code", "node sum.js", subtracting, "passed"],
  [
    "assigns to a constant",
    "node sum.js",
    editing("a + b", "(() => { const c = a; c += b; })()"),
    "inconclusive",
  ],
  ["meets an undefined name", "node sum.js", editing("a + b", "a + c"), "inconclusive"],
  [
    "runs out of time",
    "node sum.js || ! echo Error: Timeout of 9ms exceeded.",
    subtracting,
    "inconclusive",
  ],
  ["is a linter", "grep -q 'a + b' sum.js", subtracting, "passed"],
])("judges expected words from a test that %s", async (_, check, edit, outcome) => {
  const expected = { kind: "diagnostic", stage: "test", exitCode: 1, outputContains: "FAIL adds" };
  const plan = {
    test: sh(`${check} || ! echo FAIL adds`),
    cases: [{ ...edit, expect: expected }],
  };
  expect((await mutate(project({ "sum.js": SUM, "sum.txt": SUM }), plan)).outcome).toBe(outcome);
});

const timingOut = "node sum.js || ! echo Error: Timeout of 9ms exceeded.";
it.each([
  ["FAIL test_username", "node sum.js", editing("a + b", "a + c"), "inconclusive"],
  ["FAIL test_timeout", timingOut, subtracting, "inconclusive"],
  ["FAIL parses the expected token", "node sum.js", editing("a + b", "a + + ("), "failed"],
  ["ReferenceError", timingOut, subtracting, "inconclusive"],
  ["c is not defined", "node sum.js", editing("a + b", "a + c"), "passed"],
  ["Timeout of 9ms exceeded", timingOut, subtracting, "passed"],
  ["SyntaxError", "node sum.js", editing("a + b", "a + + ("), "passed"],
])(
  "judges expected words %s by whether they name the breakdown",
  async (words, check, edit, outcome) => {
    const expected = { kind: "diagnostic", stage: "test", exitCode: 1, outputContains: words };
    const plan = {
      test: sh(`${check} || ! echo ${words}`),
      cases: [{ ...edit, expect: expected }],
    };
    expect((await mutate(project({ "sum.js": SUM }), plan)).outcome).toBe(outcome);
  },
);

it.each([
  ["a + typo", "failed"],
  ["parseInt(a) - b", "passed"],
  ["[a, b].map((each) => -each)[0]", "passed"],
])(
  "takes an undefined name from the edit %s, where no output shows it",
  async (replace, outcome) => {
    const plan = {
      test: sh("node sum.js 2> /dev/null"),
      cases: [{ ...editing("a + b", replace), expect: { kind: "any-test" } }],
    };
    expect((await mutate(project({ "sum.js": SUM }), plan)).outcome).toBe(outcome);
  },
);

it("looks for a leftover after a survivor that the run allows", async () => {
  const change = { base: "b", maxSurvivors: 1, excuses: [], unparsed: [] };
  const plan = { ...expandPlan(leavingALock("", [{ ...harmless, id: "allowed" }])), change };
  const { result } = classifyMutation(plan, await runMutationPlan(plan, { root: project(files) }));
  expect(result.cases[2]).toMatchObject({ id: "harmless", verdict: "not-run" });
});

it.each([
  ["go() missing 1 required positional argument: 'b'", "go(a)", "unexpected-build-failure"],
  ["go() got an unexpected keyword argument 'c'", "go(a, c=b)", "unexpected-build-failure"],
  ["'c' is an invalid keyword argument for go()", "go(a, c=b)", "unexpected-build-failure"],
  ["other() takes 1 positional argument but 2 were given", "go(b, a)", "caught"],
])("takes the TypeError %j under the call %s to be %s", async (said, replace, verdict) => {
  const edit = { id: "edit", edits: [{ path: "a.py", find: "go(a, b)", replace }] };
  const plan = {
    test: sh(`grep -qF "go(a, b)" a.py || { echo "TypeError: ${said}"; exit 1; }`),
    repeat: false,
    cases: [{ ...edit, expect: { kind: "any-test" } }],
  };
  const root = project({ "a.py": "a = b = go = 1\ngo(a, b)\n" });
  expect((await mutate(root, plan)).verdicts).toEqual({ edit: verdict });
});

it.each([
  ["cli.mjs", "show as", "sohw as", "unexpected-build-failure"],
  ["money.mjs", "function show", "function print", "unexpected-build-failure"],
  ["cli.mjs", "show as", "hide as", "caught"],
])("takes an import that %s breaks by %s to %s to be %s", async (path, find, replace, verdict) => {
  const root = project({
    "money.mjs": "export function show() { return 0; }\nexport const hide = () => 1;\n",
    "cli.mjs": 'import { show as run } from "./money.mjs";\nprocess.exit(run());\n',
  });
  const edit = { id: "edit", edits: [{ path, find, replace }], expect: { kind: "any-test" } };
  const plan = { test: sh("node cli.mjs 2> /dev/null"), repeat: false, cases: [edit] };
  expect((await mutate(root, plan)).verdicts).toEqual({ edit: verdict });
});

it("tries a catch again alone, if the next copy failed alike at the same time", async () => {
  const shared = project();
  const waitFor = (name) =>
    `for i in $(seq 200); do [ -e ${shared}/${name} ] && break; sleep 0.05; done`;
  // The breaking mutant spoils a shared row for as long as the other copy's first two runs last.
  const spoil = `[ -e ${shared}/seen2 ] || touch ${shared}/row; ${waitFor("seen2")}; rm -f ${shared}/row; false`;
  const read = `[ -e ${shared}/seen2 ] || { ${waitFor("row")}; [ -e ${shared}/seen1 ] && touch ${shared}/seen2; touch ${shared}/seen1; false; }`;
  const check = `{ if grep -q bad value; then ${spoil}; elif grep -q new comment; then ${read}; fi; }`;
  const { verdicts } = await mutate(project(files), suite(check, breaking, harmless), { jobs: 2 });
  expect(verdicts).toEqual({ breaking: "caught", harmless: "survived" });
});

it.each([
  ["a > ESLint", "infrastructure-error"],
  ["a.test-d.ts > its type", "infrastructure-error"],
  ["a > black", "caught"],
])("takes a failure of the test %j as %s", async (id, verdict) => {
  const test = sh(
    `echo 1..1; if node a.js; then echo 'ok - ${id}'; else echo 'not ok - ${id}'; exit 1; fi`,
  );
  const root = project({ "a.js": "process.exitCode = 0;\n" });
  const cases = [failingAs(id)({ id: "a", edits: [{ path: "a.js", find: "0", replace: "1" }] })];
  expect((await mutate(root, { test, report: "-", cases })).verdicts).toEqual({ a: verdict });
});
