import { expect, it } from "vitest";
import { isFree } from "../../../runner/syntax/free-names.ts";
import { parseSource } from "../../../runner/syntax/parse.ts";

const isFreeIn = async (path, text) => isFree(await parseSource(path, text), "x");

it.each([
  "f(x)",
  "f({ x })",
  "const g = (x) => x; const h = () => x;",
  "function g() { const x = 1; } f(x);",
  "function g({ a = x }) {}",
  "const { x: y } = f(); x;",
])("finds x undeclared in the JavaScript %s", async (text) => {
  expect(await isFreeIn("a.ts", text)).toBe(true);
});

it.each([
  "f(a.x, { x: 1 })",
  "const g = x => () => x;",
  "function g({ a: [x] }, ...rest) { return x; }",
  "function g({ x = 1 }: T) { return x; }",
  "function x() {} x();",
  "class x {} new x();",
  "for (const x of all) f(x);",
  "try {} catch (x) { f(x); }",
  'import { a as x } from "a"; x();',
  'import x from "a"; x();',
  "const o = { m(x) { return x; } };",
])("finds x declared, or unused, in the JavaScript %s", async (text) => {
  for (const path of ["a.js", "a.ts"]) expect(await isFreeIn(path, text)).toBe(false);
});

it.each([
  ["def g(x): pass\ndef h(): return x", true],
  ["def g(a=x): pass", true],
  ["with x as y: pass", true],
  ["f(x=a.x)", false],
  ["def g(*, x: int = 1): return x", false],
  ["def g(*x): return x", false],
  ["a, (b, x) = f()\nx", false],
  ["[x for x in all]", false],
  ["with f() as x: x", false],
  ["try: pass\nexcept E as x: x", false],
  ["from a import x\nx", false],
  ["import x.y\nx", false],
  ["def g():\n  global x\n  x = 1\ndef h(): return x", false],
  ["if (x := f()): x", false],
  ["lambda x: x", false],
])("in the Python %j, x is undeclared: %s", async (text, free) => {
  expect(await isFreeIn("a.py", text)).toBe(free);
});
