import { describe, expect, it } from "vitest";
import { parseTestReport } from "../../../runner/formats/test-reports/read-tests.ts";
import { sample } from "./samples.ts";

const read = (text, root = "/project") => parseTestReport(text, "report", { root });
const outcomes = ({ tests }) =>
  Object.fromEntries(tests.map(({ id, status, failure }) => [id, failure?.kind ?? status]));
const around = ({ setupErrors }) => setupErrors.map(({ kind, where }) => `${kind}: ${where}`);
const junit = (cases, header = "") => read(`<testsuite ${header}>${cases}</testsuite>`);
const go = (...events) =>
  read(events.map((event) => JSON.stringify({ Package: "p", ...event })).join("\n"));

describe("what runners really write", () => {
  const cart = { ok: "passed", asserts: "assertion", throws: "error", slow: "timeout" };
  const within = (prefix) =>
    Object.fromEntries(Object.entries(cart).map(([name, kind]) => [prefix + name, kind]));

  it.each([
    ["vitestXml", "a.test.js > cart > "],
    ["vitestTap", "a.test.js > cart > "],
    ["nodeXml", "cart > "],
    ["nodeTap", "cart > "],
  ])("%s tells assertions, errors and timeouts apart", (name, prefix) => {
    const report = read(sample(name));
    expect(outcomes(report)).toMatchObject({ ...within(prefix), [`${prefix}sk`]: "skipped" });
    expect(report.complete).toBe(true);
  });

  it.each([
    [
      "vitestXml",
      "hook: a.test.js > hook|hook: a.test.js > after|load: b.test.js > b.test.js|hook: c.test.js > c.test.js",
    ],
    ["vitestTap", "hook: a.test.js > hook|hook: a.test.js > after|hook: c.test.js|load: b.test.js"],
    ["nodeXml", "hook: hook > a|hook: each > a|load: body|load: b.test.mjs"],
    ["nodeTap", "hook: hook|hook: after|hook: hook > a|hook: each > a|load: body|load: b.test.mjs"],
    ["pytest", "load: test_b|hook: test_a > test_c|hook: test_a > test_d #2"],
  ])("%s shows broken hooks and files that did not load", (name, expected) => {
    expect(around(read(sample(name)))).toEqual(expected.split("|"));
  });

  it("reads pytest's failures from their messages", () => {
    expect(outcomes(read(sample("pytest")))).toMatchObject({
      "test_a > test_a": "assertion",
      "test_a > test_b": "error",
      "test_a > test_e": "assertion",
      "test_a > test_f": "skipped",
    });
  });

  it.each(["vitestXml", "vitestTap", "nodeXml", "nodeTap", "pytest", "ctrf"])(
    "%s reads alike in any checkout, and with CRLF and a BOM",
    (name) => {
      const moved = sample(name).replaceAll("/project", "/tmp/copy-2/shop");
      const saved = `\ufeff${moved.replaceAll("\n", "\r\n")}`;
      expect(read(saved, "/tmp/copy-2/shop")).toEqual(read(sample(name)));
      expect(JSON.stringify(read(sample(name)))).not.toContain("/project");
    },
  );
});

describe("JUnit XML", () => {
  it("counts elements, and notes a header that announces fewer", () => {
    const report = junit('<testcase name="a"/><testcase name="b"/>', 'tests="1"');
    expect(report).toMatchObject({ complete: true, tests: [{ id: "a" }, { id: "b" }] });
    expect(report.notes).toEqual([expect.stringContaining("announces 1 test")]);
  });

  it.each(['result="suppressed"', 'status="untested"', 'ignored="true"', 'status="PENDING"'])(
    "does not take a test with %s for a pass",
    (mark) => expect(outcomes(junit(`<testcase name="a" ${mark}/>`))).toEqual({ a: "skipped" }),
  );

  it("joins the attempts of a test only where the header shows them to be one", () => {
    const twice = '<testcase name="a"/><testcase name="a"/>';
    expect(junit(twice, 'tests="1"').tests).toMatchObject([{ flaky: true, retries: 1 }]);
    expect(junit(twice, 'tests="2"').tests).toMatchObject([{ flaky: false }, { flaky: false }]);
  });

  it("takes a failure with no name for its class's set-up", () => {
    const report = junit('<testcase name="" classname="shop.CartTest"><failure/></testcase>');
    expect(outcomes(report)).toEqual({ "shop.CartTest": "hook" });
  });

  it("keeps a failure beside a skip when the header counts it", () => {
    const both = '<testcase name="a"><skipped/><failure/></testcase>';
    expect(outcomes(junit(both, 'failures="1"'))).toEqual({ a: "unknown" });
    expect(outcomes(junit(both, 'failures="0"'))).toEqual({ a: "skipped" });
  });

  it("reads references to characters that XML forbids", () => {
    const name = "&#0;&#x7;&#55357;&#56832;&#55357;&#233;";
    expect(junit(`<testcase name="${name}"/>`).tests[0].id).toBe("\ufffd\ufffd😀\ufffdé");
  });

  it.each([
    ["tests that it does not list", "", 'tests="6"'],
    ["a failure that it does not list", '<testcase name="a"/>', 'failures="1"'],
    ["more tests than it lists", '<testcase name="a"/>', 'tests="2"'],
    [
      "more failures than it lists",
      '<testcase name="a"><failure/></testcase><testcase name="b"/>',
      'failures="1" errors="1"',
    ],
    ["a skip that it does not mark", '<testcase name="a"/>', 'skipped="1"'],
    ["a cancelled test", '<testcase name="a" status="run" result="cancelled"/>', ""],
    ["an interrupted test", '<testcase name="a"/><testcase time="0.1"/>', ""],
    [
      "a failure only in Node's totals",
      '<testcase name="a"/><!-- fail 1 --><!-- duration_ms 1 -->',
      "",
    ],
  ])("is incomplete with %s", (_, cases, header) => {
    expect(junit(cases, header).complete).toBe(false);
  });

  it("gives repeated names unique ids, and calls them ambiguous", () => {
    const report = junit('<testcase name="a"/><testcase name="a"/><testcase name="a #2"/>');
    expect(report.tests.map(({ id }) => id)).toEqual(["a", "a #3", "a #2"]);
    expect(report.ambiguousIds).toEqual(["a", "a #3"]);
  });

  it("keeps Playwright's projects apart, and ignores other hosts", () => {
    const suite = (host) =>
      `<testsuite name="a.spec.ts" hostname="${host}"><testcase classname="a.spec.ts" name="t"/></testsuite>`;
    const ids = (header) =>
      read(`<testsuites ${header}>${suite("webkit")}</testsuites>`).tests.map(({ id }) => id);
    expect(ids('id=""')).toEqual(["[webkit] > a.spec.ts > t"]);
    expect(ids("")).toEqual(["a.spec.ts > t"]);
  });

  it("does not take a test for a broken hook because a suite has its name", () => {
    const test = (name, body = "") =>
      `<testcase classname="a.js" name="${name}">${body}</testcase>`;
    const cases = test("cart", '<failure type="AssertionError"/>') + test("cart > adds");
    expect(junit(cases).setupErrors).toEqual([]);
  });

  it("sees retries, disabled tests and the worst of several results", () => {
    const report = junit(`<testcase name="a"><flakyFailure/></testcase>
      <testcase name="b" status="disabled"/>
      <testcase name="c"><skipped/><failure/><error/></testcase><error message="no database"/>`);
    expect(report.tests).toMatchObject([
      { status: "passed", flaky: true, retries: 1 },
      { status: "skipped" },
      { status: "errored" },
    ]);
    expect(report.setupErrors).toMatchObject([{ kind: "hook", message: "no database" }]);
  });

  it.each([
    ['message="Failed: Timeout &gt;1.0s"', "timeout"],
    ['type="org.junit.runners.model.TestTimedOutException"', "timeout"],
    ['type="Error" message="Timeout of 2000ms exceeded. For async tests"', "timeout"],
    ['type="Error" message="Hook timed out in 10ms."', "hook"],
    ['type="AssertionError" message="expected a to be Test timed out in 5ms"', "assertion"],
    ['type="TimeoutError" message="the request timed out"', "error"],
    ['message="nothing more to say"', "unknown"],
  ])("takes <failure %s> for %s", (attributes, kind) => {
    expect(outcomes(junit(`<testcase name="a"><failure ${attributes}/></testcase>`)).a).toBe(kind);
  });

  it("finds a timeout or a broken hook behind a test's first failure", () => {
    const second = (name, message) =>
      `<testcase name="${name}"><failure type="AssertionError" message="expected 1 to be 2"/><failure type="Error" message="${message}"/></testcase>`;
    const report = junit(
      second("a", "Test timed out in 100ms.") +
        second("b", "Hook timed out in 100ms.") +
        second("c", "no"),
    );
    expect(outcomes(report)).toEqual({ a: "timeout", b: "hook", c: "assertion" });
  });

  it("reads coloured output, which is not strictly XML", () => {
    const report = junit('<testcase name="a"><failure>\x1b[31mred\x1b[0m</failure></testcase>');
    expect(report.tests[0].failure.message).toBe("red");
  });
});

describe("TAP", () => {
  it.each([
    ["no plan", "ok 1 - a\n"],
    ["only a version", "TAP version 14\n"],
    ["an unmet plan", "1..2\nok 1 - a\n"],
    ["unclosed diagnostics", "1..1\nnot ok 1 - a\n  ---\n  error: test timed"],
    ["a bail-out", "1..1\nok 1 - a\nBail out! no database\n"],
    ["an unmet plan in a subtest", "1..1\n# Subtest: s\n    1..2\n    ok 1 - a\nok 1 - s\n"],
    ["a second stream after the plan", "ok 1 - a\n1..1\nTAP version 13\nnot ok 1 - b\n1..1\n"],
    ["a result beyond the plan", "1..1\nok 1 - a\nnot ok 2 - b\n"],
  ])("is incomplete with %s", (_, text) => {
    expect(read(text).complete).toBe(false);
  });

  it("ignores spaces at the ends of lines", () => {
    expect(read(sample("nodeTap").replaceAll("\n", "  \n"))).toEqual(read(sample("nodeTap")));
  });

  it("finds a timeout behind a test's first error, as vitest lists them", () => {
    const error = (name, message) =>
      `    ---\n    error:\n        name: "${name}"\n        message: "${message}"\n    at: "a.js:1:1"\n`;
    const point = (number, message) =>
      `not ok ${number} - t${number}\n${error("AssertionError", "expected 1")}${error("Error", message)}    ...\n`;
    const report = read(
      `TAP version 13\n1..2\n${point(1, "Test timed out in 9ms.")}${point(2, "no")}`,
    );
    expect(outcomes(report)).toEqual({ t1: "timeout", t2: "assertion" });
  });

  it("follows directives, after other output", () => {
    const text = "> npm test\n1..3\nnot ok 1 - a # todo\nok 2 - b # SKIP\nnot ok 3 - c \\# TODO\n";
    expect(outcomes(read(text))).toEqual({ a: "skipped", b: "skipped", "c # TODO": "unknown" });
  });

  it("takes no failure for a skip", () => {
    expect(outcomes(read("1..1\nnot ok 1 - a # SKIP b\n"))).toEqual({ "a # SKIP b": "unknown" });
  });

  it("lists a parent only when it failed by itself", () => {
    const found = outcomes(read(sample("nodeTap")));
    expect(found).toMatchObject({ parent: "assertion", "parent > child": "passed" });
    expect(Object.keys(found)).not.toContain("cart");
    expect(Object.keys(found)).not.toContain("empty");
  });
});

describe("CTRF", () => {
  it("reads both layouts, raw statuses and retries", () => {
    const report = read(sample("ctrf"));
    expect(outcomes(report)).toEqual({
      "cart.test.js > cart > adds": "passed",
      "cart > removes": "assertion",
      loads: "timeout",
      saves: "passed",
      prints: "skipped",
    });
    expect(report.tests.filter(({ flaky }) => flaky)).toMatchObject([{ id: "saves" }]);
    expect(report.complete).toBe(true);
  });

  it("is incomplete when tests are missing or were interrupted", () => {
    expect(read(sample("ctrf").replace('"tests": 5', '"tests": 6')).complete).toBe(false);
    expect(read(sample("ctrf").replace("timedOut", "interrupted")).complete).toBe(false);
  });
});

describe("go test -json", () => {
  it("lists parents and subtests, and tells a panic from an assertion", () => {
    expect(outcomes(read(sample("go")))).toEqual({
      "shop/cart > TestTotal": "unknown",
      "shop/cart > TestTotal/empty": "assertion",
      "shop/cart > TestLabel": "passed",
      "shop/cart > TestSlow": "skipped",
      "shop/cart > TestNil": "error",
    });
  });

  it("does not let a rerun hide a failure", () => {
    const attempt = (Action) => [{ Action: "run", Test: "T" }, { Action, Test: "T" }, { Action }];
    expect(go(...attempt("fail"), ...attempt("pass")).tests).toMatchObject([
      { status: "passed", flaky: true, retries: 1 },
    ]);
  });

  it("is incomplete when its time limit ends a test", () => {
    const Output = "panic: test timed out after 1s\n";
    const report = go(
      { Action: "run", Test: "T" },
      { Action: "output", Test: "T", Output },
      { Action: "fail" },
    );
    expect(report.tests[0].status).toBe("unfinished");
    expect(report.incomplete).toEqual([expect.stringContaining("timed out")]);
  });

  it("reports a package that fails without a failed test, old or new", () => {
    expect(around(go({ Action: "fail" }))).toEqual(["load: p"]);
    expect(around(go({ Action: "fail", FailedBuild: "p" }))).toEqual(["load: p"]);
    expect(around(read("# p\n./a.go:1: undefined: x\nFAIL\tp [build failed]\n"))).toEqual([
      "load: p",
    ]);
  });
});

describe("limits", () => {
  it.each([
    ["", /is empty/],
    ["All tests passed", /is not JUnit XML, TAP/],
    ["<suites/>", /root element is <suites>/],
    ['<testsuite>\n<testcase name="a">', /cut short.*line 2, inside <testcase>/],
    ['{"results": {"tests": [', /cut short/],
    ['{"results":\n {"tests": [{"name": "a" "status"}]}}', /line 2, column 26: this is not JSON/],
    ['<!DOCTYPE a [<!ENTITY b "c">]><testsuite>&b;</testsuite>', /DOCTYPE/],
    ["<testsuite>&b;</testsuite>", /undefined entity/],
    ["<testsuite>".repeat(1000), /reportDepth/],
    [`{"results":${"[".repeat(1000)}`, /reportDepth/],
    [`1..1\n${"    ".repeat(1000)}ok 1\n`, /reportDepth/],
  ])("refuses bad input %#", (text, message) => {
    expect(() => read(text)).toThrow(message);
  });

  it("refuses too many entries before building them", () => {
    expect(() => read(`{"results":[${"[],".repeat(5_000_000)}`)).toThrow(/reportNodes/);
  });

  it("takes __proto__ for an ordinary name", () => {
    expect(junit('<testcase name="__proto__" __proto__="x"/>').tests[0].id).toBe("__proto__");
  });
});
