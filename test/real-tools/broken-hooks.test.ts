import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { mutate, project } from "../kinds/mutation/project.ts";
import { tool } from "../support/tools.ts";

// These runners report a broken hook in the same words as a failed test.

const VITEST = fileURLToPath(new URL("../../node_modules/vitest/vitest.mjs", import.meta.url));
const PLACES = ["before", "body", "after"];

const python = (traceback) => ({
  source: "lib.py",
  files: {
    "lib.py": 'def use(place): assert place != "nowhere"\n',
    "test_lib.py": `import unittest
from lib import use
class Cart(unittest.TestCase):
    def setUp(self): use("before")
    def tearDown(self): use("after")
    def test_it(self): use("body")
`,
  },
  test: [tool("python"), "-m", "pytest", `--tb=${traceback}`],
  id: "test_lib.Cart > test_it",
  places: PLACES,
});

const RUNNERS = {
  vitest: {
    source: "lib.mjs",
    files: {
      "lib.mjs": 'export function use(place) { if (place === "nowhere") throw new Error(); }\n',
      "my lib.test.mjs": `import { use } from "./lib.mjs";
        const withCart = test.extend({ cart: async ({}, give) => { use("fixture"); await give(1); } });
        afterEach(async () => { await ")"; use("after"); });
        beforeEach(() => { /\\(/.test("("); use("before"); }); withCart("it", ({ cart }) => use("body"));`,
    },
    test: ["node", VITEST, "run", "--globals"],
    id: "my lib.test.mjs > it",
    places: [...PLACES, "fixture"],
  },
  pytest: python("auto"),
  "pytest with short traces": python("short"),
};

it.each(Object.keys(RUNNERS))("under %s, only the test's body catches a mutant", async (name) => {
  const { source, files, test, id, places } = RUNNERS[name];
  const cases = places.map((place) => ({
    id: place,
    edits: [{ path: source, find: "nowhere", replace: place }],
    expect: { failures: [id] },
  }));
  const { verdicts } = await mutate(project(files), { test, cases });
  expect(verdicts).toEqual({
    ...Object.fromEntries(places.map((place) => [place, "infrastructure-error"])),
    body: "caught",
  });
});
