import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { expect, it } from "vitest";
import { expandPlan, parsePlanFile, planJsonSchema } from "../../../runner/mutation/plan-file.ts";

const edits = [{ path: "a.js", find: "<", replace: ">" }];
const named = (id, more) => ({ id, edits, expect: { failures: ["t"] }, ...more });
const file = (cases, more) => ({ test: ["check"], report: "-", ...more, cases });

const readDoc = (path) =>
  JSON.parse(readFileSync(new URL(`../../../docs/${path}`, import.meta.url), "utf8"));

it("keeps the published JSON Schema as `catchproof mutate --schema` prints it", () => {
  expect(readDoc("mutation-plan.schema.json")).toEqual(planJsonSchema());
});

it("publishes a schema that takes the example and refuses a misspelling", () => {
  const fits = new Ajv({ strict: false }).compile(planJsonSchema());
  const example = readDoc("examples/mutation/plan.json");
  expect([fits(example), fits({ ...example, tests: [] })]).toEqual([true, false]);
});

it("spells out the defaults that each case uses", () => {
  const rejection = { kind: "build-rejection", exitCode: 2, outputContains: "E1" };
  const written = file([named("a", { build: [] }), named("b", { expect: rejection })], {
    build: ["make"],
    exitCode: 100,
  });
  const common = {
    description: 'In a.js, "<" becomes ">".',
    edits: [{ kind: "replace", count: 1, ...edits[0] }],
  };
  expect(expandPlan(written)).toStrictEqual({
    leftOut: 0,
    cases: [
      {
        id: "a",
        ...common,
        build: [],
        test: ["check"],
        report: "-",
        expect: { kind: "named-tests", failures: ["t"], exitCode: 100, replayRequired: false },
      },
      { id: "b", ...common, build: ["make"], expect: rejection },
    ],
  });
});

it("asks a known test runner for its report, unless the plan names one", () => {
  const [known, own] = expandPlan({
    test: ["node", "--test"],
    cases: [named("a"), named("b", { report: "r.xml" })],
  }).cases;
  expect([known.test, known.report]).toEqual([["node", "--test", "--test-reporter=tap"], "-"]);
  expect([own.test, own.report]).toEqual([["node", "--test"], "r.xml"]);
});

it("counts the cases that a filter leaves out", () => {
  const { cases, leftOut } = expandPlan(
    file(
      ["a1", "a2", "b", "bb"].map((id) => named(id)),
      { leftOut: 5 },
    ),
    ["a*", "b"],
  );
  expect([cases.map(({ id }) => id), leftOut]).toEqual([["a1", "a2", "b"], 6]);
  expect(() => expandPlan(file([named("a")]), ["a", "z"])).toThrow('No case has an id like "z"');
});

it.each([
  ["", "plan.json is empty"],
  ['{\n"cases": [}', "plan.json, line 2, column 11"],
  [file([named("a", { timeout: 3 })]), 'plan.json: plan.cases[0]: Unrecognized key: "timeout"'],
  [file([named("a", { edits: [{ path: "a.js", find: "<" }] })]), "plan.cases[0].edits[0].replace"],
  [file([named("a"), named("a")]), 'Two cases have the id "a"'],
  [file([{ id: "a", edits }]), "`record`"],
  [file([named("a", { edits: [] })]), "A mutant needs at least one edit"],
  [{ test: ["check"], cases: [named("a")] }, 'Named tests need "report"'],
  [file([named("a", { expect: { failures: ["t"], replayRequired: true } })]), '"replay" command'],
])("names the fault in %j", (given, message) => {
  const text = typeof given === "string" ? given : JSON.stringify(given);
  expect(() => expandPlan(parsePlanFile(text, "plan.json"))).toThrow(message);
});
