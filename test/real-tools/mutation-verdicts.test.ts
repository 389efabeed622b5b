import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { contents, mutate, project } from "../kinds/mutation/project.ts";

const VITEST = fileURLToPath(new URL("../../node_modules/vitest/vitest.mjs", import.meta.url));
const PYTHON = "/usr/bin/python3";

const javascript = (header, options) => ({
  source: "lib.mjs",
  files: {
    "lib.mjs":
      "export const add = (a, b) => a + b;\nexport const sub = (a, b) => a - b;\n// note\n",
    "lib.test.mjs": `${header}
      import assert from "node:assert";
      import { add, sub } from "./lib.mjs";
      test("adds", ${options}, async () => assert.equal(await add(2, 3), 5));
      test("subtracts", () => assert.equal(sub(3, 2), 1));
      test.skip("later", () => {});`,
  },
  build: ["node", "--check", "lib.mjs"],
  note: "// note",
  throws: 'throw new Error("at load");',
  spins: "{ for (;;); }",
  dawdles: "new Promise((done) => setTimeout(done, 3000, 5))",
});

const RUNNERS = {
  vitest: {
    ...javascript("", "{ timeout: 1000 }"),
    test: ["node", VITEST, "run", "--globals", "--reporter=junit", "--outputFile=out/junit.xml"],
    report: "out/junit.xml",
    id: (name) => `lib.test.mjs > ${name}`,
  },
  "node --test": {
    ...javascript('import { test } from "node:test";', "{ timeout: 1000 }"),
    test: ["node", "--test", "--test-reporter=tap"],
    report: "-",
    id: (name) => name,
  },
  pytest: {
    source: "lib.py",
    files: {
      "lib.py": "def add(a, b): return a + b\ndef sub(a, b): return a - b\n# note\n",
      "test_lib.py": [
        "import pytest\nfrom lib import add, sub",
        "def test_adds(): assert add(2, 3) == 5",
        "def test_subtracts(): assert sub(3, 2) == 1",
        "@pytest.mark.skip\ndef test_later(): pass\n",
      ].join("\n"),
    },
    build: [PYTHON, "-c", "compile(open('lib.py').read(), 'lib.py', 'exec')"],
    test: [PYTHON, "-m", "pytest", "--junitxml=junit.xml"],
    report: "junit.xml",
    id: (name) => `test_lib > test_${name}`,
    note: "# note",
    throws: "raise RuntimeError('at load')",
    spins: "sum(iter(int, 1))",
  },
};

it.each(Object.keys(RUNNERS))(
  "%s gives each of the nine verdicts",
  async (name) => {
    const { source, files, build, test, report, id, note, throws, spins, dawdles } = RUNNERS[name];
    const row = (verdict, label, find, replace, named = "adds", more = {}) => ({
      id: `${verdict} ${label}`,
      edits: [{ path: source, find, replace }],
      expect: { failures: [id(named)] },
      ...more,
    });
    const cases = [
      row("caught", "first", "a + b", "a * b"),
      // Of the same size as the last, so a cache that goes by size and time would repeat its result.
      row("caught", "second", "a - b", "a * b", "subtracts"),
      row("survived", "equivalent", "a + b", "b + a"),
      row("wrong-failure", "another test", "a - b", "a * b"),
      row("uncovered", "skipped", "a + b", "a * b", "later"),
      row("timed-out", "by us", "a + b", spins, "adds", { timeoutSeconds: 10 }),
      ...(dawdles ? [row("timed-out", "by the framework", "a + b", dawdles)] : []),
      row("unexpected-build-failure", "syntax", "a + b", "a +* b"),
      row("invalid-mutation", "no match", "a / b", "a * b"),
      row("not-run", "red baseline", "a + b", "a * b", "adds", { build: ["false"] }),
      row("infrastructure-error", "load", note, throws),
      { id: "caught control", expect: { kind: "control" } },
    ];
    const root = project(files);
    const { verdicts, outcome } = await mutate(root, { build, test, report, cases });
    expect(verdicts).toEqual(
      Object.fromEntries(cases.map((one) => [one.id, one.id.split(" ")[0]])),
    );
    expect(new Set(Object.values(verdicts)).size).toBe(9);
    expect(outcome).toBe("inconclusive");
    expect(contents(root)).toEqual(files);
  },
  300_000,
);
