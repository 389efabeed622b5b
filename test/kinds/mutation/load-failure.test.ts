import { expect, test } from "vitest";
import { reproOptionsOf } from "../../../cli/repro/options.ts";
import { describeFailure } from "../../../runner/formats/test-reports/failure-kind.ts";
import { failedToLoad } from "../../../runner/mutation/load-failure.ts";
import { mayInspect } from "../../../runner/syntax/traps.ts";
import { buildErrorIn, otherCheckIn } from "../../../runner/test-runners/load-errors.ts";

const syntax = (trace) => ({ type: "SyntaxError", message: "Unexpected token ';'", trace });
const python = (file) => ({
  message: "invalid syntax",
  trace: `>   run()\nE     File "${file}", line 2\nE       x *\nE   SyntaxError: invalid syntax\n\ntest_c.py:2: SyntaxError`,
});

test.each([
  ["a missing Python module", true, { message: "ModuleNotFoundError: No module named 'c'" }],
  ["a missing Python name", true, { message: "ImportError: cannot import name 'd' from 'c'" }],
  ["a Python file that does not parse", true, python("/shop/c.py")],
  ["a missing class", true, { type: "java.lang.NoClassDefFoundError", message: "shop/Cart" }],
  ["a missing JavaScript module", true, { type: "Error", message: "Cannot find module './c.js'" }],
  [
    "a file that Node cannot parse",
    true,
    syntax("wrapSafe (node:internal/modules/cjs/loader:1464:18)"),
  ],
  ["a file that Vite cannot parse", true, { type: "RolldownError", message: "Parse failure: x" }],
  [
    "a type that ts-jest refuses",
    true,
    { message: "c.ts:6:10 - \u001b[91merror\u001b[0m TS18048: x" },
  ],
  [
    "a type that ts-node refuses",
    true,
    { message: "Command failed\nc.ts(5,22): error TS18048: x" },
  ],
  [
    "a type that ts-jest refuses inside an assertion",
    true,
    { type: "AssertionError", message: 'Error name: "TSError"\nc.ts:6:10 - error TS2322: x' },
  ],
  ["text that Python evaluates", false, python("<string>")],
  [
    "bad JSON",
    false,
    syntax("JSON.parse (<anonymous>)\nrun (node:internal/modules/esm/module_job:1:2)"),
  ],
  ["an assertion", false, { type: "AssertionError", message: "Cannot find module in the list" }],
  ["an ordinary error", false, { message: "TypeError: x is not a function" }],
])("%s: a load failure is %s", (_, verdict, text) => {
  expect(failedToLoad(describeFailure("a test", text))).toBe(verdict);
});

test("a command in quotes is refused before anything is sealed", () => {
  expect(() => reproOptionsOf({}, ["pytest test_bug.py"])).toThrow("without the quotes");
});

test.each([
  ["TS2322 [ERROR]: Type 'undefined' is not assignable to type 'string'.", true],
  ['  /shop/cart.py:6:12 - error: Type "None" is not assignable', true],
  ["coverage 66% is below 90%", true],
  ['Jest: Coverage for lines (50%) does not meet "global" threshold (100%)', true],
  ["Jest: Uncovered count for lines (2) exceeds global threshold (1)", true],
  ['ERROR: Uncovered lines (3) exceed "src/**" threshold (1) for src/a.ts', true],
  ["ERROR: Coverage for lines (50%) does not meet global threshold (85%)", true],
  ["not ok 1 - warns when the load exceeds threshold", false],
  ["not ok 1 - insurance coverage below 80% is refused", false],
])("tells whether %j shows that no test objected", (output, shows) => {
  expect(Boolean(buildErrorIn(output) ?? otherCheckIn(output))).toBe(shows);
});

test("a test that imports a type checker may read the source", () => {
  expect(mayInspect('from mypy import api\napi.run(["shop"])', "shop/cart.py")).toBe(true);
});
