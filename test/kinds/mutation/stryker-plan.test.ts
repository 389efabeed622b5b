import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { editMaker } from "../../../runner/mutation/stryker/edit.ts";
import { planFromStryker } from "../../../runner/mutation/stryker/plan.ts";
import { MutationPlanFile } from "../../../schemas/mutation-plan-file.ts";
import { SAMPLES, sample } from "../../runner/formats/samples.ts";
import { newUser } from "../../support/cli.ts";

const SOURCE = "src/shipping.js";
const source = readFileSync(join(dirname(SAMPLES.stryker), SOURCE), "utf8");
const SMALL = "is charged on a small order";
const LARGE = "is free on a large order";

/** The example's report, and a command that lists tests as Vitest would. */
function plan({ change = () => {}, text = source, titles = [SMALL, LARGE] } = {}) {
  const user = newUser();
  const report = JSON.parse(sample("stryker"));
  change(report);
  user.write("mutation.json", JSON.stringify(report));
  user.write(SOURCE, text);
  const points = titles.map((title) => `ok - test/shipping.test.js > shipping > ${title}\n`);
  user.write("list.mjs", `console.log(${JSON.stringify(`${points.join("")}1..${titles.length}`)})`);
  const options = { root: user.cwd, command: [process.execPath, "list.mjs"], report: "-" };
  return planFromStryker(join(user.cwd, "mutation.json"), options);
}

it("gives each kill a case that runs only its killer, after the survivor, which runs them all", async () => {
  const made = await plan();
  const { cases, leftOut } = MutationPlanFile.parse(made.plan);
  expect([cases.length, leftOut]).toEqual([5, 0]);
  expect(cases[0]).toMatchObject({
    test: [process.execPath, "list.mjs"],
    expect: { kind: "any-test" },
  });
  expect(cases.find(({ edits }) => edits[0].replace === "false")).toMatchObject({
    edits: [{ path: SOURCE, find: "total >= 50" }],
    test: expect.arrayContaining([`--testNamePattern=^ ?(?:shipping ${LARGE})$`]),
    expect: { failures: [`test/shipping.test.js > shipping > ${LARGE}`] },
  });
  expect(JSON.stringify(made.plan)).not.toMatch(/export function|toBe\(/);
});

it("gives the same plan whatever Stryker's order and ids", async () => {
  const change = ({ files }) => {
    for (const mutant of files[SOURCE].mutants.reverse()) mutant.id += "0";
  };
  expect(await plan({ change })).toEqual(await plan());
});

it("follows a checkout that has CRLF", async () => {
  const text = source.replaceAll("\n", "\r\n");
  for (const { edits } of (await plan({ text })).plan.cases) expect(text).toContain(edits[0].find);
});

it.each([
  ["is gone", [SMALL]],
  ["shares its name", [SMALL, LARGE, LARGE]],
])("runs every test for a kill whose test %s", async (_, titles) => {
  const { leftOut, cases } = (await plan({ titles })).plan;
  expect([leftOut, cases.length]).toEqual([0, 5]);
  expect(cases.find(({ edits }) => edits[0].replace === "false")).toMatchObject({
    test: [process.execPath, "list.mjs"],
    expect: { kind: "any-test" },
  });
});

it.each([
  ["a changed source", { text: `// new\n${source}` }, /"src\/shipping.js" changed since/],
  [
    "only timeouts",
    {
      change: ({ files }) =>
        files[SOURCE].mutants.map((one) => Object.assign(one, { status: "Timeout" })),
    },
    /no mutant to run.*5 mutants with the status "Timeout"/,
  ],
  ["another runner", { change: (report) => delete report.config }, /names no test runner/],
  [
    "a path outside the project",
    { change: ({ files }) => Object.assign(files, { "../outside.js": files[SOURCE] }) },
    /outside\.js/,
  ],
])("refuses %s", (_, given, message) => expect(plan(given)).rejects.toThrow(message));

it.each([
  ["f()\n", "void 0, (a || b)"],
  ["f() // why\n", "void 0, (a || b)"],
  ["f();\n", "(a || b)"],
  ["const x =\n", "(a || b)"],
])("keeps a bracket from calling the line %j", (before, expected) => {
  const location = { start: { line: 2, column: 1 }, end: { line: 2, column: 7 } };
  const mutant = { location, replacement: "a || b", mutatorName: "LogicalOperator" };
  const text = `${before}a && b && c()`;
  const { find, replace } = editMaker(text)(mutant);
  expect(text.replace(find, replace)).toBe(`${before}${expected} && c()`);
});

it.each([
  ["a && b // why\n  && c", "a || b", "(a || b) // why\n  && c"],
  ["a && b /* why */ && c", "a || b", "(a || b) /* why */ && c"],
  ["a && b && c", "a || b // why", "(a || b // why\n) && c"],
])("makes Stryker's own mutant of %j, whatever its comments", (text, replacement, expected) => {
  const location = { start: { line: 1, column: 1 }, end: { line: 1, column: 7 } };
  const mutant = { location, replacement, mutatorName: "LogicalOperator" };
  const { find, replace } = editMaker(text)(mutant);
  expect(text.replace(find, replace)).toBe(expected);
});
