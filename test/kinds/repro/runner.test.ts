import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { classifyRepro } from "../../../core/kinds/repro/classify.ts";
import { reproduce } from "../../../runner/repro/reproduce.ts";
import { buildRepository, scratchDirectory, stateOf } from "./repository.ts";
import { BUGGY, FIXED, shop, testOf } from "./shop.ts";

async function judge(cwd, options = {}) {
  const { plan, evidence } = await reproduce({
    cwd,
    buggy: "buggy",
    fixed: "fixed",
    testFiles: ["bug.mjs"],
    command: [process.execPath, "--test-reporter=tap", "bug.mjs"],
    minRuns: 2,
    mutants: 0,
    shrinkTries: 0,
    ...options,
  });
  return classifyRepro(plan, evidence).result;
}

const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

test("from a subdirectory, with a control, a busy repository is left exactly as it was", async () => {
  const { root, git, write } = buildRepository({
    control: within("app", { ...BUGGY, ...FIXED }),
    buggy: within("app", BUGGY),
    fixed: within("app", FIXED),
  });
  write({ "app/bug.mjs": testOf(), "app/cart.mjs": "staged, and no JavaScript" });
  git("add", "app/cart.mjs");
  git("config", "core.splitIndex", "true");
  const marker = join(scratchDirectory(), "hook-ran");
  for (const hook of ["post-checkout", "post-index-change", "reference-transaction"]) {
    write({ [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch "${marker}"\n` });
    chmodSync(join(root, ".git/hooks", hook), 0o755);
  }
  const before = stateOf(root);
  const result = await judge(join(root, "app"), { control: "control", onChangedLines: true });
  expect(result).toMatchObject({
    verdict: "VERIFIED",
    claim: { testFiles: ["app/bug.mjs"], scouted: true },
  });
  expect(result.grid.map(({ role, runs }) => [role, runs.length])).toEqual([
    ["buggy", 3],
    ["fixed", 2],
    ["control", 1],
  ]);
  expect(stateOf(root)).toEqual(before);
  expect(existsSync(marker)).toBe(false);
});

describe("false proofs", () => {
  test.each([
    [
      "edits a source and puts it back",
      'fs.writeFileSync("cart.mjs", fs.readFileSync("cart.mjs"));',
      2,
      "cart.mjs",
    ],
    ["rewrites itself", 'fs.appendFileSync("bug.mjs", " ");', 2, "digest differs"],
    [
      "only names the expected type",
      'if (!fixed) throw new Error("TypeError: x");',
      6,
      "Error: TypeError: x",
    ],
    ["is a todo after the fix", "if (fixed) t.todo();", 4, "skipped"],
  ])("a test that %s", async (_, line, gate, reason) => {
    const result = await judge(shop(testOf(line)).root, { expect: { type: "TypeError" } });
    expect(result).toMatchObject({
      verdict: "UNCERTAIN",
      gate: { number: gate },
      reason: expect.stringContaining(reason),
    });
  });

  test("a test that imports, as it runs, a module that only the fix adds", async () => {
    const { root, write } = buildRepository({ buggy: BUGGY, fixed: { "new.mjs": "" } });
    write({
      "bug.mjs": 'import { test } from "node:test";\ntest("new", () => import("./new.mjs"));\n',
    });
    expect(await judge(root)).toMatchObject({
      verdict: "UNCERTAIN",
      reason: expect.stringContaining("a name is missing"),
    });
    expect((await judge(root, { expect: { type: "Error" } })).reason).toContain(
      "a name is missing",
    );
    const stated = { expect: { type: "Error", messageContains: "Cannot find module" } };
    expect((await judge(root, stated)).verdict).toBe("VERIFIED");
  });

  test("a named test that the fix rewrote, beside an idle --test file", async () => {
    const { root, write } = buildRepository({
      buggy: { ...BUGGY, "old.test.mjs": testOf() },
      fixed: { "other.mjs": "export default 2;", "old.test.mjs": testOf("return;") },
    });
    write({ "bug.mjs": "" });
    const command = [process.execPath, "--test-reporter=tap", "old.test.mjs"];
    expect(await judge(root, { tests: ["an empty cart"], command })).toMatchObject({
      verdict: "UNCERTAIN",
      reason: expect.stringContaining("passed on the buggy revision"),
    });
  });

  test("a test that fails every other time, whatever the revision", async () => {
    const counter = JSON.stringify(join(scratchDirectory(), "runs"));
    const line = `fs.appendFileSync(${counter}, "x"); return assert(fs.statSync(${counter}).size % 2 === 0);`;
    const result = await judge(shop(testOf(line)).root, { tests: ["an empty cart"] });
    expect(result).toMatchObject({
      verdict: "UNCERTAIN",
      reason: expect.stringMatching(/flaky|still fails/),
    });
  });

  test("two tests of one name", async () => {
    const { root } = shop(`${testOf()}test("an empty cart", () => {});\n`);
    expect((await judge(root)).reason).toContain("2 times");
  });

  test("a test that the framework timed out", async () => {
    const hang =
      'test("slow", { timeout: 20 }, () => fixed || new Promise((end) => setTimeout(end, 200)));';
    const { root } = shop(testOf("return;") + hang);
    expect(await judge(root)).toMatchObject({
      gate: { number: 3 },
      reason: expect.stringContaining("slow timed out"),
    });
  });

  test("another file's test that flips is not credited to this one", async () => {
    const { root } = buildRepository({
      buggy: { ...BUGGY, "old.mjs": testOf().replace("an empty cart", "older") },
      fixed: { ...FIXED, "bug.mjs": testOf("return;") },
    });
    const result = await judge(root, {
      command: [process.execPath, "--test", "old.mjs", "bug.mjs"],
    });
    expect(result.reason).toContain('"an empty cart" passed on the buggy revision');
  });
});

test("test code that comes with the fix is not mutated", async () => {
  const { root, write } = buildRepository({
    buggy: BUGGY,
    fixed: { ...FIXED, "test/help.mjs": "export default 1;" },
  });
  write({ "bug.mjs": testOf() });
  const { mutants } = await judge(root, { mutants: 2 });
  expect(mutants.map(({ description }) => description.split(":")[0])).toEqual([
    "cart.mjs",
    "cart.mjs",
  ]);
});

test("named tests are settled before anything runs", async () => {
  const marker = join(scratchDirectory(), "ran");
  const { root } = shop(testOf(`fs.writeFileSync(${JSON.stringify(marker)}, "");`));
  const ranBefore = [];
  const onPlan = async () => void ranBefore.push(existsSync(marker));
  const result = await judge(root, { tests: ["an empty cart"], onPlan });
  expect([result.verdict, ranBefore, existsSync(marker)]).toEqual(["VERIFIED", [false], true]);
});

test("a plan's mutants count only inside the grounded files, and only if they load", async () => {
  const { root, write } = shop();
  const edit = (id, path, find, replace) => ({ id, edits: [{ path, find, replace }] });
  const cases = [
    edit("start", "cart.mjs", ", 0)", ", 1)"),
    edit("sign", "cart.mjs", "a + b", "a - b"),
    edit("imported", "tax.mjs", "* 2", "+ 2"),
    edit("syntax", "cart.mjs", "export", "exports"),
    edit("stale", "cart.mjs", "no such text", "x"),
    edit("unrelated", "other.mjs", "1", "2"),
    { id: "new", edits: [{ kind: "create", path: "new.mjs", content: "" }] },
  ];
  write({ "plan.json": JSON.stringify({ cases }) });
  const { mutants, strength } = await judge(root, { mutantPlan: "plan.json" });
  expect(mutants.map(({ status, reason }) => reason ?? status)).toEqual([
    "killed",
    "survived",
    "killed",
    expect.stringMatching(/setup error/),
    expect.stringMatching(/occurs 0 times/),
    expect.stringMatching(/"other.mjs" is not a source/),
    expect.stringMatching(/"new.mjs" is not a source/),
  ]);
  expect(strength.components.mutation.score).toBe(2 / 3);
});

test("an interrupted measurement is unavailable, and the verdict stands", async () => {
  const interrupt = new AbortController();
  const ui = { note() {}, progress: (text) => text.includes("mutant") && interrupt.abort() };
  const { verdict, strength } = await judge(shop().root, {
    mutants: 3,
    shrinkTries: 3,
    signal: interrupt.signal,
    ui,
  });
  const unavailable = { score: null, basis: expect.stringContaining("interrupted") };
  expect(verdict).toBe("VERIFIED");
  expect(strength.components).toMatchObject({ mutation: unavailable, minimality: unavailable });
});

test("a shrunken test that turns out flaky gives no minimality", async () => {
  // Only the shrunken test counts its runs, and it lets one of the confirming ones pass.
  const counter = JSON.stringify(join(scratchDirectory(), "runs"));
  const flaky = `if (!fs.readFileSync("bug.mjs", "utf8").endsWith("whole\\n")) { fs.appendFileSync(${counter}, "x"); if (fs.statSync(${counter}).size === 6) return; }`;
  const { root } = shop(`${testOf(flaky)}// whole\n`);
  const { verdict, strength } = await judge(root, { shrinkTries: 1 });
  expect(verdict).toBe("VERIFIED");
  expect(strength.components.minimality).toMatchObject({
    score: null,
    basis: expect.stringContaining("judge again"),
  });
});
