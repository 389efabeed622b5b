import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { classifyRepro } from "../../core/kinds/repro/classify.ts";
import { reproduce } from "../../runner/repro/reproduce.ts";
import { buildRepository, scratchDirectory } from "../kinds/repro/repository.ts";
import { tool } from "../support/tools.ts";

vi.stubEnv("GOTOOLCHAIN", "local");
vi.stubEnv("CGO_ENABLED", "0");

const cart = (guard) => `package shop
const Fixed = ${guard !== ""}
func First(cart []int) int {
  ${guard}
  return cart[0]
}
`;

const EMPTY = 'if First(nil) != 0 { t.Fatal("not free") }';
const subtest = (before = "") => `t.Run("empty", func(t *testing.T) { ${before}\n ${EMPTY} })`;

async function judge(body, options = {}) {
  const { root, write } = buildRepository({
    buggy: { "go.mod": "module shop\n", "cart.go": cart("") },
    fixed: { "cart.go": cart("if len(cart) == 0 { return 0 }") },
  });
  write({
    "bug_test.go": `package shop
import ("os/exec"; "testing")
var run = exec.Command
func TestCart(t *testing.T) { ${body} }
`,
  });
  const { plan, evidence } = await reproduce({
    cwd: root,
    buggy: "buggy",
    fixed: "fixed",
    testFiles: ["bug_test.go"],
    command: [tool("go"), "test", "./..."],
    minRuns: 2,
    mutants: 0,
    shrinkTries: 0,
    ...options,
  });
  return classifyRepro(plan, evidence).result;
}

test("every rerun really runs, though Go would replay a pass from its cache", async () => {
  const runs = join(scratchDirectory(), "runs");
  const result = await judge(`run("/bin/sh", "-c", "printf x >> ${runs}").Run(); ${EMPTY}`);
  expect(result.verdict).toBe("VERIFIED");
  // The suite runs twice more, and so does the check with comments.
  expect(readFileSync(runs, "utf8")).toHaveLength(
    result.grid.flatMap((row) => row.runs).length + 4,
  );
});

test("the subtest that fails is declared, with the panic that Go prints under its parent", async () => {
  const stated = { type: "panic", messageContains: "out of range" };
  expect(await judge(subtest(), { expect: stated })).toMatchObject({
    verdict: "VERIFIED",
    claim: { tests: ["shop > TestCart/empty"] },
  });
});

test.each([
  ["skipped after the fix", subtest("if Fixed { t.Skip() }"), undefined],
  ["skipped under a named parent", subtest("if Fixed { t.Skip() }"), ["shop > TestCart"]],
  ["gone after the fix", `if !Fixed { ${subtest()} }`, undefined],
])("a subtest that is %s proves nothing", async (_, body, tests) => {
  expect(await judge(body, { tests })).toMatchObject({ verdict: "UNCERTAIN", gate: { number: 4 } });
});
