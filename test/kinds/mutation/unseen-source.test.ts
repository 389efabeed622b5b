import { expect, it } from "vitest";
import { planFromChange } from "../../../runner/mutation/change/plan.ts";
import { mutantsOf } from "../../../runner/syntax/mutants.ts";
import { buildRepository } from "../repro/repository.ts";
import { mutateChange, sh } from "./project.ts";

function changed(before, after) {
  const repository = buildRepository({ base: before });
  repository.write(after);
  return repository.root;
}

it.each([
  ["a.go", "package a\n\nfunc f() {\n%}\n"],
  ["a.rs", "fn f() {\n%}\n"],
  ["A.java", "class A { void f() {\n%} }\n"],
])("gives no catch to a test that searches %s for the changed line", async (path, text) => {
  const root = changed(
    { [path]: text.replace("%", "") },
    { [path]: text.replace("%", "run();\n") },
  );
  const { outcome, result } = await mutateChange(root, {
    command: sh(`grep -qx 'run();' ${path}`),
  });
  expect([outcome, result.cases[0].gate]).toEqual(["inconclusive", "repeat"]);
});

it("skips docs and settings only at the root of a package, and says so", async () => {
  const product = ["app/docs/route.js", "app/rate.config.js", "shop/examples/list.py"];
  const beside = ["docs/conf.py", "web/examples/use.js", "web/vite.config.js", "x/vendor/a.js"];
  const root = changed(
    { "web/package.json": "{}" },
    Object.fromEntries([...product, ...beside].map((path) => [path, "go();\n"])),
  );
  const { plan } = await planFromChange({ directory: root, base: "HEAD", command: ["true"] });
  expect(plan.cases.map(({ edits }) => edits[0].path)).toEqual(product);
  expect(plan.change.excuses.map(({ path }) => path)).toEqual(beside);
});

it.each([
  ["A.java", 'class A {\n@Allow("admin")\nvoid f() {}\n}\n', "admin", "user", 2],
  ["A.java", "class A {\n\nvoid f() {}\n}\n", "\n\n", "\n@Public\n", 2],
  ["A.java", "interface A {\nint find(int key);\n}\n", "key", "id", 2],
  ["a.rs", "struct A {\n#[serde(skip)]\nkey: u8,\n}\n", "#[serde(skip)]\n", "", 2],
  ["a.py", "x = y\n", /$/, "@admin_only\ndef f(): pass\n", 2],
  ["a.py", "x = y\n", /$/, "def f():\n    with LOCK:\n        pass\n", 3],
  ["a.js", "x = y;\n", /^/, 'import "./patch.js";\n', 1],
  ["a.py", "class A(Model):\n    n: Positive\n", "Positive", "int", 2],
  ["a.py", "from hashlib import sha256 as h\n", "sha256", "md5", 1],
  ["a.py", "x = y\n", /$/, "try:\n    pass\nexcept:\n    pass\n", 4],
  ["a.js", "if (!admin) no();\nx = n;\n", /.*\nx = n/, "k = 1;\nx = n - k", 1],
  ["a.js", "let a = n.sum(1);\ngo(a);\n", /.*/s, "let b = n.some().sum(1);\ngo(b);\n", 1],
  ["a.py", "x = y\n", /^/, "from . import hooks\n", 1],
  ["a.go", "package a\n", /$/, 'import _ "net/http/pprof"\n', 2],
  ["data/US.json", "1\n", "1", "2", 1],
  ["dev-requirements.txt", "a==1\n", "1", "2", undefined],
  ["shop/rates.json", '{"de": 20}\n', "20", "2", 1],
  ["src/main/resources/Orders.xml", "<select>\nA AND B\n</select>\n", "AND", "OR", 2],
  ["package-lock.json", '{"a": 1}\n', "1", "2", undefined],
  ["a.js", "const n = 1;\n", ";\n", ";\nconsole.log(n * 2);\n", 2],
  ["a.js", "function f(u) {\nconst a = check(u);\ngo();\n}\n", "const a = check(u);\n", "", 2],
  ["a.js", "n.a = 1;\nthis.key = null;\n", /1.*/s, "2;\n", 2],
  ["a.go", "package a\n\nconst (\nA = iota\nC\n)\n", "C", "B\nC", 5],
  ["a.go", "package a\n\nconst (\nA = iota\nB\n)\n", "B", "B\nC", undefined],
  ["mock_exam.go", "package a\n\nconst Least = 50\n", "50", "5", 3],
  ["mock_db.go", "package a\n\ntype MockDB [50]int\n", "50", "5", undefined],
  ["a.js", "go();\n", "go();", "go();\nq(`\nWHERE a\n`);", 3],
  ["a.py", '"""One."""\n# Old\nx = f(1,2)\n', /One.*/s, 'Two."""\n# New\nx = f(1, 2)\n', undefined],
])("names what it cannot mutate in %s: %j", async (path, text, find, replace, line) => {
  const root = changed({ [path]: text }, { [path]: text.replace(find, replace) });
  const { plan } = await planFromChange({ directory: root, base: "HEAD", command: ["true"] });
  expect(plan.change.excuses[0]?.line).toBe(line);
});

it.each([
  ["q(`\nWHERE a\nORDER BY b\n`);\n", "q(`\nWHERE c\nORDER BY d\n`);\n", [2, 2, 3]],
  ["guard();\ngo(); // catchproof-ignore: old\n", "go(); // catchproof-ignore: old\n", [1]],
  ["guard();\ngo();\n", "// catchproof-ignore: needless\ngo();\n", []],
])("undoes the change from %j to %j at the lines %j", async (before, after, lines) => {
  const root = changed({ "a.js": before }, { "a.js": after });
  const { plan } = await planFromChange({ directory: root, base: "HEAD", command: ["true"] });
  expect(plan.cases.map(({ edits }) => edits[0].line)).toEqual(lines);
});

it.each([
  ["@cache\ndef old():\n    pass\ndef f(): pass\n", "def f(): pass\n"],
  ["from a import b\ndef old():\n    pass\n", "import a\n"],
  [
    "class A(B):\n    def f(self): pass\n    x = y\n    z = y\n",
    "class A(B):\n    x = y\n    z = y\n    def f(self): pass\n",
  ],
])("does not undo the change from %j to %j, which no test could notice", async (before, after) => {
  const root = changed({ "a.py": before }, { "a.py": after });
  const { plan } = await planFromChange({ directory: root, base: "HEAD", command: ["true"] });
  expect(plan.cases).toEqual([]);
});

it.each([
  ["if (!user) throw new Denied();\nreturn n * 2;", "return n * 3;", "if (!user)"],
  ['return {\nname: a,\nsite: "strict",\n};', 'return {\nname: b,\nsite: "none",\n};', "strict"],
  ["const a = n;\nreturn a + n;", "const a = n.trim();\nreturn a + n.at(0);", "return a + n;"],
  ["let a = n;\nif (a) {\ngo();\n}", "let a = n + 1;\nif (a.on()) {\ngo();\n}", "if (a) {"],
  ["a();\nif (!admin) throw no;\nif (!n) throw none;\nb();", "a();\nb();", "if (!n)"],
  ["a();\nif (no) {\n  void audit();\n}\nif (!n) throw x;\nb();", "a();\nb();", "void audit"],
  ["c.mu.lock();\nc.n++;", "c.n += 2;", "c.mu.lock"],
  ["go({\nsecure: true,\nage: 1,\n});", "go({\nage: 2,\n});", "secure"],
  ["n.a = 1;\nn.key = null;", "n.a = 2;", "n.key = null"],
  ["go(1);\nn += 1;", "go(2);", "n += 1"],
  ["check(n);\ngo(1);\na();\nb();", "go(2);\na();\nb();\nvoid check(n);", "check(n)"],
  ["n = n.trim();\nreturn n + 1;", "return n + 2;", "n.trim()"],
  ['go([\n"/admin",\n"/a b",\n]);', 'go([\n"/a c",\n]);', "/admin"],
  ["for (;;) {\ngo(1);\nbreak;\n}", "for (;;) {\ngo(2);\n}", "break"],
  ["n.save();\nreturn 1;", "await n.save();\nreturn 2;", "n.save()"],
  ["for (a of n[0]) {\ngo(1);\n}", "for (a of sorted(n)[0]) {\ngo(2);\n}", "of n[0]"],
  ["console.log(n);\ngo(1);\nreturn a + n;", "go(2);\nreturn a + safe(n);", "return a + n;"],
  ["go(1);\nlet a = f(n);\nreturn a + 1;", "go(1);\nreturn f(n) + 1 + n.a;", undefined],
  ["const old = a;\nreturn old;", "const now = b;\nreturn now + 1;", undefined],
  ["if (n) return a;\nreturn b;", "return n ? a : b;", undefined],
])("undoes by itself a part of the change from %j to %j", async (before, after, part) => {
  const inFunction = (body) => ({ "a.js": `function f(n) {\n${body}\n}\n` });
  const root = changed(inFunction(before), inFunction(after));
  const { plan } = await planFromChange({ directory: root, base: "HEAD", command: ["true"] });
  const [whole, ...parts] = plan.cases
    .filter(({ description }) => /undone/.test(description))
    .map(({ edits }) => edits[0].replace);
  const wanted = part ? parts.filter((text) => text.includes(part) && text !== whole) : parts;
  expect(wanted).toHaveLength(part ? 1 : 0);
});

const inScript = (...lines) => `function f(n) {\n${lines.join("\n")}\n}\n`;
const inPython = (...lines) => `def f(n):\n    ${lines.join("\n    ")}\nf(1)\n`;

it.each([
  ["a.js", inScript("pay(n);", "a();", "b();"), inScript("a();", "b();", "pay(n);"), true],
  ["a.js", inScript("a();", "b();", "pay(n);"), inScript("pay(n);", "a();", "b();"), true],
  ["a.js", "use(auth);\nuse(a);\nuse(b);\n", "use(a);\nuse(b);\nuse(auth);\n", true],
  ["a.py", inPython("a()", "b()", "pay(n)"), inPython("pay(n)", "a()", "b()"), true],
  [
    "a.py",
    inPython("a()", "b()", "pay(n)").replace("f(1)\n", ""),
    inPython("pay(n)", "a()", "b()").replace("f(1)\n", ""),
    true,
  ],
  ["a.js", "pay();\r\na();\r\nb();\r\n", "a();\r\nb();\r\npay();\r\n", true],
  [
    "a.js",
    inScript("const x = 1;", "a();", "b();"),
    inScript("a();", "b();", "const x = 1;"),
    false,
  ],
  [
    "a.js",
    inScript("pay();", "a();") + inScript("b();"),
    inScript("a();") + inScript("b();", "pay();"),
    false,
  ],
])(
  "tells whether to move a statement of %s back, from %j",
  async (path, before, after, isMoved) => {
    const root = changed({ [path]: before }, { [path]: after });
    const { plan } = await planFromChange({ directory: root, base: "HEAD", command: ["true"] });
    const undone = plan.cases.map(({ edits: [{ find, replace }] }) => after.replace(find, replace));
    expect(undone.includes(before)).toBe(isMoved);
  },
);

it.each([
  ["a.js", 'throw new Refusal({ message: "Too many", status: 429 });', ["430"]],
  ["a.js", 'throw redirect(admin ? "/a" : "/b");', ["true ?", "false ?"]],
  ["a.js", 'throw new Error(many ? "Some are gone" : "One is gone");', []],
  ["a.js", 'throw new Error("line:" + (n + 1));', []],
  ["a.js", 'throw new Wait(headers["retry-after"] * ms);', ["/ ms"]],
  ["a.js", 'throw new Error(t("errors.gone", names[0]));', []],
  ["a.js", 'throw new Error(names.slice(0, 10).join(","));', []],
  ["a.py", 'raise Refusal(detail="Too many", headers={"Wait": 5})', ["6"]],
])("mutates the logic but not the wording in %s: %s", async (path, line, edits) => {
  const mutants = await mutantsOf(path, `${line}\n`, [1]);
  const kept = mutants.filter(({ content }) => /^(?:throw|raise) /.test(content));
  expect(kept.map(({ content }) => content)).toEqual(
    edits.map((edit) => expect.stringContaining(edit)),
  );
});

it.each([
  ["make([]int, n+1)", true],
  ["make([]int, 0, n+1)", false],
  ["make(map[int]int, n+1)", false],
])("tells whether %s sets a length that a test could see", async (call, isSeen) => {
  const mutants = await mutantsOf(
    "a.go",
    `package a\nfunc f(n int) any {\nreturn ${call}\n}\n`,
    [3],
  );
  expect(mutants.some(({ content }) => /n ?- ?1/.test(content))).toBe(isSeen);
});

it.each([
  ["a();\nb();\ncheck(n);\ngo(1);\n", "check(n);\na();\nb();\ngo(2);\n", "check(n);"],
  ["found = null;\ngo(1);\n", "go(2);\n", "found = null;"],
  ["const o = {};\no.age = n.age;\n", "const o = { ...n };\n", "o.age = n.age;"],
])(
  "in the change from %j to %j, names %s and does not bring it back",
  async (before, after, line) => {
    const root = changed({ "a.js": before }, { "a.js": after });
    const { plan } = await planFromChange({ directory: root, base: "HEAD", command: ["true"] });
    expect(plan.cases.map(({ edits }) => edits[0].replace.trim())).not.toContain(line);
    expect(plan.change.excuses.map(({ reason }) => reason).join()).toContain(line);
  },
);

it("says of a removed line that it was removed, and not that the next has no mutant", async () => {
  const root = changed({ "a.js": "console.log(n);\ngo(1);\n" }, { "a.js": "go(2);\n" });
  const { plan } = await planFromChange({ directory: root, base: "HEAD", command: ["true"] });
  expect(plan.change.excuses).toEqual([
    { path: "a.js", line: 1, reason: "No mutant brings back what was removed before this line." },
  ]);
});
