import { expect, it } from "vitest";
import { mutantsOf } from "../../../runner/syntax/mutants.ts";
import { parseSource } from "../../../runner/syntax/parse.ts";
import { behaviourOf } from "../../../runner/syntax/untestable.ts";

/** Each mutated line, for the given lines or for all. */
async function mutated(path, source, lines = source.split("\n").map((_, at) => at + 1)) {
  const mutants = await mutantsOf(path, source, lines);
  return mutants.map(({ line, content }) => content.split("\n")[line - 1].trim());
}

it.each([
  [
    "a.ts",
    '// é😀\nif (é && s !== "?") {}',
    ['if (s !== "?") {}', "if (é) {}", "if (true) {}", "if (false) {}", 'if (é && s !== "~?") {}'],
  ],
  ["a.js", "while (n < 9n) {}", ["while (n <= 9n) {}", "while (false) {}", "while (n < 10n) {}"]],
  ["a.tsx", "const f = (a) => !a;", ["const f = (a) => a;", "const f = (a) => undefined;"]],
  [
    "a.js",
    "const a = 0o777, b = 0x02, c = 1e9, d = .5;",
    [
      "const a = 0o077, b = 0x02, c = 1e9, d = .5;",
      "const a = 0o777, b = 0x12, c = 1e9, d = .5;",
      "const a = 0o777, b = 0x02, c = 2e9, d = .5;",
      "const a = 0o777, b = 0x02, c = 1e9, d = 1.5;",
    ],
  ],
  [
    "A.java",
    "class A { int a = 0xFF, b = 0644; }",
    ["class A { int a = 0x0F, b = 0644; }", "class A { int a = 0xFF, b = 0044; }"],
  ],
  ["a.js", "x = a in b;", [";"]],
  ["a.js", "warnings.push(w);", [";"]],
  ["a.go", "package a\nfunc F() {\nlog.Fatal(e)\n}", ["if false { log.Fatal(e) }"]],
  [
    "a.js",
    "if (await pay()) console.log(1);",
    ["if (true) console.log(1);", "if (false) console.log(1);"],
  ],
  ["a.js", "if (++n) console.log(1);", ["if (true) console.log(1);", "if (false) console.log(1);"]],
  ["A.java", "interface A { int MOST = 1; int f(); }", ["interface A { int MOST = 2; int f(); }"]],
  [
    "a.go",
    "package a\nfunc F() {\nif e := pay(a - b); e != nil { log.Print(e) }\n}",
    ["if e := pay(a + b); e != nil { log.Print(e) }"],
  ],
  ["a.py", "self.log.append(w)", ["pass"]],
  [
    "a.js",
    "const n = Math.min(a, b), p = Promise.all(q);",
    ["const n = Math.max(a, b), p = Promise.all(q);"],
  ],
  ["a.py", "ok = all(a)", ["ok = any(a)"]],
  [
    "a.js",
    "const app = make();\nfunction f() {\nconst ok = R.test(s);\n}",
    ["const ok = undefined;"],
  ],
  ["a.py", "def f():\n  a = g()\n  b = None\n  c = g(1)", ["a = None", "c = g(2)"]],
  ["a.py", "self.x = a not in b", ["pass", "self.x = a in b"]],
  ["a.py", "def f(a):\n  return a // b", ["return a * b", "return None"]],
  [
    "a.go",
    "package a\nfunc F() (n, m T, err error) {\nreturn g()\n}",
    ["if true { return *new(T), *new(T), nil }; return g()"],
  ],
  [
    "a.rs",
    "fn f() -> Option<u8> {\nif let Some(x) = a.0 {\nh(x);\n}\nSome(1u8)\n}",
    ["if false { h(x); }", "Some(2u8)", "None"],
  ],
  ["a.js", "function f() {\nfor (a of b) {\nreturn;\n}\nlet c;\nreturn;\n}", [";"]],
  ["a.py", "def f():\n  global a\n  a = None\n  b = None", ["pass"]],
  [
    "a.rs",
    "fn f(r: R) -> Option<A> {\nmatch r {\nR::X => A::X,\nR::Y => A::Y,\n} }",
    ["None }", "R::X => A::Y,", "R::Y => A::X,"],
  ],
  [
    "A.java",
    "class A { String f() {\nwhile (it.more()) {}\nreturn a;\n} }",
    ["while (false && (it.more())) {}", 'return "";'],
  ],
])("mutates %s: %j", async (path, source, expected) => {
  expect(await mutated(path, source)).toEqual(expected);
});

it.each([
  [
    "a.ts",
    'import a from "a"; type T = 1; a satisfies never; // a < b\nif (a > 1) { console.log(a + 1); }',
  ],
  ["b.ts", "interface A { most: 1; f(a?: 2): true }"],
  ["a.py", '"""a < b"""\nif TYPE_CHECKING:\n  f(1)\nself.logger.info(1)\n__version__ = "1"'],
  ["a.go", 'package a\nfunc F() { log.Printf("%d", 1+1); x := make([]int, 0, 8) }'],
  ["a.rs", "fn f() { debug!(a + 1); }\n#[cfg(test)]\nmod tests { fn t() { g(1); } }"],
  ["A.java", "class A { @Size(max = 1) void f() { LOG.debug(1); } }"],
])("leaves alone what no one would test in %s", async (path, source) => {
  expect(await mutated(path, source)).toEqual([]);
});

it("keeps to the given lines, gives each a few, and deals them out in turn", async () => {
  const source = "f(1);\ng(1, 2, 3, 4, 5, 6, 7, 8);\nh(1);";
  const lines = (await mutantsOf("a.js", source, [2, 3])).map(({ line }) => line);
  expect(lines).toEqual([2, 3, 2, 3, 2, 2, 2, 2]);
});

it.each([
  ["a.ts", "f('a', b)", 'import x from "x";\nf(\n  "a", // why\n  b,\n);', true],
  ["a.ts", "let a: string;", "let a: number;", true],
  ["a.js", "f('a')", "f('a ')", false],
  ["a.py", `f("'")`, `f('"')`, false],
  ["a.js", String.raw`f('it\'s')`, `f("it's")`, true],
  ["a.py", `f'{d["a"]}'`, `f"{d['a']}"`, true],
  ["a.py", "r in (a)", "r in (a,)", false],
  ["a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()", false],
])("compares behaviour, not layout, in %s: %j", async (path, one, other, same) => {
  const [a, b] = [await parseSource(path, one), await parseSource(path, other)];
  expect(behaviourOf(a) === behaviourOf(b)).toBe(same);
});

it.each([
  ["def __init__(self, t):\n  self.t = t", ["self.t = None"]],
  ["def reset(self, t):\n  self.t = t", ["pass"]],
  ["def f(a, b):\n  took = a - b", ["took = a + b", "took = None"]],
])(
  "empties the value in %j where the other edits might only break the line",
  async (source, lines) => {
    expect(await mutated("a.py", source)).toEqual(lines);
  },
);

it("stops a Rust function of whose type no value is known, if nothing else in it can be edited", async () => {
  expect(await mutated("a.rs", "fn f(a: A) -> B {\n  B(a)\n}")).toEqual([
    expect.stringContaining("panic!"),
  ]);
  expect(await mutated("a.rs", "fn f(a: A) -> B {\n  B(a, true)\n}")).toEqual(["B(a, false)"]);
});
