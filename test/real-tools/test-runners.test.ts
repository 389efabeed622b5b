import { expect, onTestFinished, test } from "vitest";
import { openRepository } from "../../runner/git/git.ts";
import { stageFrom } from "../../runner/mutation/stages.ts";
import { takeSnapshot } from "../../runner/process/snapshot.ts";
import { findTestRunner } from "../../runner/test-runners/index.ts";
import { PROJECTS, projectFor } from "./projects.ts";

async function open(name, ...changes) {
  const { root } = projectFor(name, ...changes);
  const runner = await findTestRunner(await openRepository(root), {
    paths: Object.keys(PROJECTS[name].fix),
  });
  const snapshot = await takeSnapshot({ root, carry: runner.carry });
  onTestFinished(snapshot.dispose);
  const copy = await snapshot.checkout();
  return { runner, copy, run: (files?) => runner.run(copy, { files, timeoutSeconds: 100 }) };
}

const statuses = ({ tests }) =>
  tests.map(({ id, status }) => `${/even|odd|other$/.exec(id)?.[0]} ${status}`).sort();

test.each(Object.keys(PROJECTS).filter((name) => name !== "uvu"))(
  "%s is found, reports each test, runs one file again, and tells code that does not load",
  async (name) => {
    const { runner, copy, run } = await open(name, PROJECTS[name].tests);
    expect(runner).toMatchObject({ name, hasReport: true });
    const whole = await run();
    expect(whole.report, whole.log).toMatchObject({
      complete: true,
      setupErrors: [],
      ambiguousIds: [],
    });
    expect(statuses(whole.report), whole.log).toEqual([
      "even passed",
      "odd failed",
      "other passed",
    ]);
    const odd = whole.report.tests.find(({ failure }) => failure);
    expect(odd.failure.kind).toBe("assertion");

    const part = await run([runner.fileOf(odd) ?? Object.keys(PROJECTS[name].tests)[0]]);
    expect(part.report.tests.map(({ id }) => id)).toContain(odd.id);
    expect(part.report.tests).toHaveLength(name === "AVA" ? 3 : 2);

    copy.write(Object.keys(PROJECTS[name].fix)[0], "this is not ( code");
    const broken = await run();
    expect(broken.report?.setupErrors[0], broken.log).toMatchObject({ kind: "load" });
    expect(stageFrom("test", broken).stage.selection.setupErrors[0]).not.toContain("failed to run");
  },
);

test("uvu has only an exit code", async () => {
  const { runner, run } = await open("uvu", PROJECTS.uvu.tests);
  expect([runner.hasReport, runner.command()]).toEqual([false, ["node_modules/.bin/uvu", "test"]]);
  expect(await run()).toMatchObject({ report: null, outcome: { code: 1 } });
});

test("node --test reports a failure whose values cannot be copied between processes", async () => {
  const { run } = await open("node --test", {
    "test/half.test.js": `const test = require("node:test");
      test("odd", () => require("node:assert").equal({ run() {} }, null));
      test("even", () => { throw Object.create(null); });`,
  });
  const { report, log } = await run();
  expect(statuses(report), log).toEqual(["even failed", "odd failed", "other passed"]);
  expect(report.tests.find(({ name }) => name === "odd").failure.kind).toBe("assertion");
});

test.each(["go test", "Vitest"])("the log of %s ends with what failed, in words", async (name) => {
  const { run } = await open(name, PROJECTS[name].tests);
  const { log } = stageFrom("test", await run());
  expect(log).toMatch(/odd: .*(?:got|expected) 1.*$/);
  expect(log).not.toContain('"Action"');
});

const unitClass = (member) =>
  `import unittest\nclass A(unittest.TestCase):\n${member}\n    def test_a(self): pass\n`;

test.each([
  ["a broken setUp", unitClass("    def setUp(self): assert False"), "hook"],
  ["a broken tearDown", unitClass("    def tearDown(self): assert False"), "hook"],
  ["a broken setUpClass", unitClass("    @classmethod\n    def setUpClass(cls): 1 / 0"), "hook"],
  ["a function that only pytest runs", "def test_a(): pass\n", "load"],
  ["a class that only pytest runs", "class TestA:\n    def test_a(self): pass\n", "load"],
])("unittest takes %s for neither a failure nor a pass", async (_, text, kind) => {
  const { run } = await open("unittest", { "tests/test_more.py": text });
  expect((await run()).report.setupErrors).toMatchObject([{ kind }]);
});

test("a project that is set up for pytest is told to install it", async () => {
  await expect(open("unittest", { "pytest.ini": "[pytest]\n" })).rejects.toThrow("install pytest");
});

test("pytest leaves out the checks that a linter's plugin adds as tests", async () => {
  const { run } = await open("pytest", {
    "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "--mypy"\n',
    "conftest.py":
      'def pytest_addoption(parser):\n    parser.addoption("--mypy", action="store_true")\n',
    "tests/test_types.py": "import pytest\n@pytest.mark.mypy\ndef test_types(): assert False\n",
  });
  expect(statuses((await run()).report)).toEqual(["even passed", "other passed"]);
});
