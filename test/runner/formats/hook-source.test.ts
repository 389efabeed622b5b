import { expect, it } from "vitest";
import { markBrokenHooks } from "../../../runner/formats/test-reports/hook-source.ts";
import { parseTestReport } from "../../../runner/formats/test-reports/read-tests.ts";
import { project } from "../../kinds/mutation/project.ts";

const CART_TEST = `package shop;
class CartTest {
  @BeforeEach void open() { log("}"); if (true) { help(); } }
  @Test void totals() { help(); }
  @AfterEach
  void close() {
    help();
  }
  void help() { Cart.first(null); }
}`;

it.each([
  ["open", 3, "hook"],
  ["totals", 4, "error"],
  ["close", 7, "hook"],
  ["close", 8, "hook", "core/"],
])(
  "a JVM trace that begins in %s, at line %i, is of the kind %s",
  (method, line, kind, module = "") => {
    const root = project({ [`${module}src/test/java/shop/CartTest.java`]: CART_TEST });
    const text = `<testsuite><testcase name="totals"><error type="java.lang.NullPointerException">java.lang.NullPointerException
	at shop.Cart.first(Cart.java:2)
	at shop.CartTest.help(CartTest.java:9)
	at shop.CartTest.${method}(CartTest.java:${line})
	at java.base/java.lang.reflect.Method.invoke(Method.java:569)</error></testcase></testsuite>`;
    const { tests, setupErrors } = markBrokenHooks(parseTestReport(text, "report"), root);
    expect([tests[0].failure.kind, setupErrors.length]).toEqual([kind, Number(kind === "hook")]);
  },
);

it("sees a beforeAll that is charged to the test", () => {
  const root = project({ "a.spec.ts": "test.beforeAll(() => {\n  open();\n});\n" });
  const text = `<testsuite><testcase name="a"><failure>Error: no\n    at ${root}/a.spec.ts:2:3</failure></testcase></testsuite>`;
  const report = markBrokenHooks(parseTestReport(text, "report", { root }), root);
  expect(report.tests[0].failure.kind).toBe("hook");
});

const DEEP = Array(12).fill("lib.js:1:1");

it.each([
  ["a hook passed by name", "beforeEach(reset);", ["lib.js:1:1", "helper.js:1:1"], "hook"],
  ["a hook that a call made", "afterEach(checker());", ["helper.js:1:1"], "hook"],
  ["a trace cut short", "beforeEach(() => {});", DEEP, "hook"],
  ["the body, beside such a hook", "beforeEach(reset);", ["lib.js:1:1", "a.test.js:2:30"], "error"],
  ["a trace cut short, with no hook", "", DEEP, "error"],
  ["a callback's trace", "beforeEach(() => {});", ["lib.js:1:1"], "error"],
])("does not take %s for more than it shows", (_, hook, places, kind) => {
  const source = `${hook}\nit.each([f(1)])("a", () => { use(); });`;
  const root = project({ "a.test.js": source, "lib.js": "use", "helper.js": "reset" });
  const trace = places.map((place) => `\n    at ${root}/${place}`).join("");
  const text = `<testsuite><testcase classname="a.test.js" name="a"><failure type="TypeError">TypeError: no${trace}</failure></testcase></testsuite>`;
  const report = markBrokenHooks(parseTestReport(text, "report", { root }), root);
  expect(report.tests[0].failure.kind).toBe(kind);
});

it.each([
  [[2], "hook"],
  [[4], "assertion"],
  [[2, 4], "hook"],
  [[4, 2], "assertion"],
])("a failure of testify's at the lines %j is of the kind %s", (lines, kind) => {
  const code =
    "func (s *S) SetupTest() {\n\ts.NoError(open())\n}\nfunc (s *S) TestA() { s.Fail() }\n";
  const root = project({ "a_test.go": code });
  const Output = lines
    .map(
      (n) => `    a_test.go:${n}: \n\tError Trace:\t${root}/a_test.go:${n}\n\tError:      \tno\n`,
    )
    .join("");
  const events = [{ Action: "run" }, { Action: "output", Output }, { Action: "fail" }]
    .map((event) => ({ ...event, Test: "TestS/TestA" }))
    .toSpliced(0, 0, { Action: "run", Test: "TestS" })
    .concat({ Action: "fail", Test: "TestS" }, { Action: "fail" })
    .map((event) => `${JSON.stringify({ Package: "shop", ...event })}\n`);
  const report = markBrokenHooks(parseTestReport(events.join(""), "report", { root }), root);
  expect(report.tests.map(({ failure }) => failure.kind)).toEqual([
    kind === "hook" ? kind : "unknown",
    kind,
  ]);
});
