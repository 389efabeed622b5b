import { expect, test } from "vitest";
import { classifyRepro } from "../../core/kinds/repro/classify.ts";
import { reproduce } from "../../runner/repro/reproduce.ts";
import { PROJECTS, projectFor } from "./projects.ts";

async function judge(name, edit = (text) => text, options = {}) {
  const { tests, fix } = PROJECTS[name];
  const files = Object.entries({ ...tests, ...fix }).map(([path, text]) => [
    path,
    edit(text, path),
  ]);
  const { root } = projectFor(name, Object.fromEntries(files));
  const { plan, evidence } = await reproduce({ cwd: root, base: "base", minRuns: 2, ...options });
  return classifyRepro(plan, evidence).result;
}

test.each(["Jest", "tap", "tape", "pytest", "unittest", "go test", "cargo test", "Maven"])(
  "%s: a fix and its test are verified with no command",
  async (name) => {
    const { verdict, reason, tests } = await judge(name);
    expect(verdict, reason).toBe("VERIFIED");
    expect(tests).toEqual([
      { id: expect.stringContaining("odd"), change: "added", before: "failed", after: "passed" },
    ]);
  },
);

test.each([
  [
    "pytest",
    (text, path) =>
      path.startsWith("src")
        ? `${text}third = half\n`
        : text.replace("half(3)", '__import__("half").third(3)'),
  ],
  [
    "go test",
    (text, path) =>
      path === "half.go" ? `${text}var third = Half\n` : text.replace("Half(3)", "third(3)"),
  ],
  ["cargo test", (text) => `pub use half as third;\n${text.replace("half(3)", "third(3)")}`],
  [
    "Maven",
    (text) =>
      text
        .replace("static int", "static int third(int n) { return 2; }\n$&")
        .replace("half(3)", "third(3)"),
  ],
])(
  "%s: a test of a new name is not verified, and the reason shows the error",
  async (name, edit) => {
    expect(await judge(name, edit)).toMatchObject({
      gate: { name: "no-new-name" },
      reason: expect.stringContaining("third"),
    });
  },
);

test.each(["Vitest", "Jest", "Mocha", "AVA", "tap", "tape"])(
  "%s: a call of a new function is not verified",
  async (name) => {
    const edit = (text, path) =>
      path === "half.js"
        ? `${text}exports.third = exports.half;`
        : text.replace("half(3)", 'require("../half.js").third(3)');
    expect(await judge(name, edit)).toMatchObject({
      gate: { name: "no-new-name" },
      reason: expect.stringContaining("third is not a function"),
    });
  },
);

test("uvu needs a message, and is then verified", async () => {
  expect((await judge("uvu")).reason).toContain("states no message");
  expect((await judge("uvu", undefined, { message: '"odd"' })).verdict).toBe("VERIFIED");
});

test.each([
  ["has the new code", "any(isinstance(node, ast.Add) for node in ast.walk(tree))"],
  ["lacks the old code", "'Name(id=\\'n\\', ctx=Load()), op=FloorDiv' not in ast.dump(tree)"],
  ["ends as it should", "isinstance(tree.body[0].body[-1].value.left, ast.BinOp)"],
])("pytest: a test that the syntax tree %s is not verified", async (_, claim) => {
  const reads = `import ast, inspect\nfrom half import half\ndef test_odd():
    tree = ast.parse(inspect.getsource(half))\n    assert ${claim}\n`;
  const edit = (text, path) => (path.startsWith("tests") ? reads : text);
  expect((await judge("pytest", edit)).reason).toContain("reads the source as text");
});
