import { expect, it } from "vitest";
import { filledParameter, newParameters } from "../../../runner/repro/new-parameters.ts";

it.each([
  ["function f(a) {}", "function f(a, now = Date.now) {}", "f({ b: 1, c: 2 }, () => 5)", "now"],
  ["function f(a) {}", "function f(a, now = Date.now) {}", 'f("a, b", )', undefined],
  ["exports.f = (a) => a", "exports.f = (a, read) => a", "lib.f(1,\n  fake)", "read"],
  ["class A {}", "class A { constructor(private read: Read) {} }", "new A(vi.fn())", "read"],
  ["class A extends B {}", "class A extends B { constructor(a) {} }", "new A(1)", undefined],
  ["function f({ a }) {}", "function f({ a, now = Date.now }) {}", "f({ a, now })", "now"],
  // An option that was ignored is an ordinary bug, as is a wrong use of what was always taken.
  ["function f({ a }) {}", "function f({ a, wait = 5 }) {}", "f({ a, wait: 1 })", undefined],
  ["function f(a) { arguments[1] }", "function f(a, b) {}", "f(1, 2)", undefined],
  ["function f(...all) {}", "function f(a, b) {}", "f(1, 2)", undefined],
])("where %s becomes %s, takes %j to fill %s", async (before, after, call, name) => {
  const source = {
    path: "a.ts",
    before: `${before}\nexport { f };`,
    after: `${after}\nexport { f };`,
  };
  expect(filledParameter(await newParameters([source]), call)).toBe(name);
});

it("takes no call of a test for one of a function that its module keeps to itself", async () => {
  const [before, after] = ["a", "a, b"].map((list) => `function f(${list}) {}\nexport { g };`);
  expect(await newParameters([{ path: "a.ts", before, after }])).toEqual([]);
});
