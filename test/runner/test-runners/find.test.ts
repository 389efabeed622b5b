import { expect, test } from "vitest";
import { openRepository } from "../../../runner/git/git.ts";
import { findTestRunner } from "../../../runner/test-runners/index.ts";
import { buildRepository } from "../../kinds/repro/repository.ts";

async function runnerFor(files, paths) {
  const { root, write } = buildRepository({
    only: { ".gitignore": "node_modules\ndist\n_version.py\n" },
  });
  const programs = ["mocha", "jest", "tape"].map((name) => [`node_modules/.bin/${name}`, ""]);
  write({ ...Object.fromEntries(programs), "test/setup.js": "", ...files });
  return findTestRunner(await openRepository(root), { paths });
}

const scripts = (given) => ({ "package.json": JSON.stringify({ scripts: given }) });
const shown = (argv) =>
  argv.join(" ").replace(/node_modules\/\.bin\/|\.\/\.catchproof-reporters\//g, "");

test.each([
  [
    { test: "eslint . && nyc --reporter=text mocha -r test/setup.js -R dot --bail test" },
    "mocha -r test/setup.js --reporter=mocha.cjs test/a.js",
  ],
  [
    { test: "run-s lint unit", lint: "xo", unit: "cross-env TZ=UTC tape 'test/*.js' | tap-spec" },
    "env TZ=UTC tape -r tape.cjs test/a.js",
  ],
  [
    { test: "node --experimental-vm-modules node_modules/jest/bin/jest.js --coverage" },
    "node --experimental-vm-modules node_modules/jest/bin/jest.js --reporters=jest.cjs --coverage=false --ci test/a.js",
  ],
  [
    { test: "vitest --run typecheck && jest" },
    "jest --reporters=jest.cjs --coverage=false --ci test/a.js",
  ],
  [
    { test: "TZ=UTC npm run unit -- --recursive", unit: "mocha" },
    "env TZ=UTC mocha --recursive --reporter=mocha.cjs test/a.js",
  ],
  [{ test: "yarn unit --exit", unit: "mocha" }, "mocha --exit --reporter=mocha.cjs test/a.js"],
  [
    { test: "CI=1 yarn run-s lint unit", lint: "eslint --plugin jest", unit: "mocha" },
    "env CI=1 mocha --reporter=mocha.cjs test/a.js",
  ],
  [{ test: "mocha 2>&1 > log --exit | tee" }, "mocha --exit --reporter=mocha.cjs test/a.js"],
  [{ test: "./check.sh" }, "npm test"],
])("%j leads to its runner, without the linters", async (given, command) => {
  const runner = await runnerFor(scripts(given), ["a.js"]);
  expect(shown(runner.command({ files: ["test/a.js"] }))).toBe(command);
});

test.each([
  ["oxlint test && tsc -p test && echo tests && mocha", []],
  ["mocha && jest e && npm test --workspaces && codecov", ["jest e", "npm test --workspaces"]],
])("the script %j has other steps that test: %j", async (test, steps) => {
  expect((await runnerFor(scripts({ test }), ["a.js"])).skippedSteps).toEqual(steps);
});

test("in a monorepo, the changed tests choose the project, and generated code is carried", async () => {
  const files = {
    ...scripts({ test: "jest" }),
    "api/pyproject.toml": "",
    "api/_version.py": "",
    "dist/a": "",
  };
  const runner = await runnerFor(files, ["web/a.js", "api/tests/test_a.py"]);
  expect(runner).toMatchObject({ name: "pytest", directory: "api/", leftOut: ["dist"] });
  expect(runner.carry).toContain("api/_version.py");
  expect(runner.command({ files: ["api/tests/test_a.py", "web/a.test.js"] }).at(-1)).toBe(
    "tests/test_a.py",
  );
});

const workspace = (test) => ({
  "package.json": JSON.stringify({ scripts: { test }, devDependencies: { mocha: "*" } }),
  ...Object.fromEntries(
    ["a", "b"].flatMap((name) => [
      [
        `${name}/package.json`,
        JSON.stringify({ exports: { ".": "./dist/index.js" }, scripts: { test: "mocha" } }),
      ],
      [`${name}/dist/index.js`, ""],
    ]),
  ),
});

test.each([
  ["turbo run test", "b/"],
  ["pnpm --color -r run test", "b/"],
  ["npm test --workspaces", "b/"],
  ["mocha", ""],
])(
  "a workspace that runs %j has tests of several packages run in %j",
  async (script, directory) => {
    const paths = ["a/test/a.test.js", "b/src/b.js", "b/test/b.test.js"];
    expect(await runnerFor(workspace(script), paths)).toMatchObject({ directory });
  },
);

test("the build of a sibling package is carried, and that of a changed one is not", async () => {
  const { carry, leftOut } = await runnerFor(workspace("turbo run test"), ["b/src/b.js"]);
  expect([carry.includes("a/dist"), leftOut]).toEqual([true, ["b/dist"]]);
});
