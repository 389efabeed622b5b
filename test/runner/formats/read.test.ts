import { expect, it } from "vitest";
import { newUser } from "../../support/cli.ts";
import { SAMPLES, sample } from "./samples.ts";

const user = newUser();

it.concurrent("counts a test report, saved as UTF-16, and exits 0 though tests failed", async () => {
  user.write("report.txt", Buffer.from(`\ufeff${sample("pytest")}`, "utf16le"));
  const { code, json } = await user.run(["read", "report.txt", "--json"]);
  expect(code).toBe(0);
  expect(json).toMatchObject({
    format: "junit",
    complete: true,
    tests: { total: 8, passed: 0, failed: 4, errored: 3, skipped: 1 },
  });
});

it.concurrent("lists passing ids with --all", async () => {
  expect((await user.run(["read", SAMPLES.go, "--all"])).stdout).toContain("shop/cart > TestLabel");
});

it.concurrent("audits a mutation report", async () => {
  const { code, json } = await user.run(["read", SAMPLES.stryker, "--json"]);
  expect(code).toBe(0);
  expect(json).toMatchObject({
    format: "stryker",
    complete: true,
    mutants: { total: 5, killed: 4, survived: 1, timedOut: 0, uncovered: 0, other: 0 },
    toolScore: 0.8,
    killRate: 0.8,
  });
});

it.concurrent("shows a judge's output and what must be chosen, but refuses a wrong choice", async () => {
  const open = await user.run(["read", SAMPLES.promptfoo]);
  expect([open.code, open.stdout]).toEqual([0, expect.stringContaining("Choose with --assertion")]);
  const wrong = await user.run(["read", SAMPLES.promptfoo, "--assertion", "tone"]);
  expect([wrong.code, wrong.stderr]).toEqual([3, expect.stringContaining('"correct", "digits"')]);
});

it.concurrent.each([
  ["cut.xml", sample("pytest").slice(0, 400), "cut short"],
  ["other.json", "{}", "not a known report"],
  ["mutation.html", "<!DOCTYPE html><html></html>", "web page"],
])("exits 3 for %s", async (name, content, cause) => {
  user.write(name, content);
  const { code, stderr } = await user.run(["read", name]);
  expect([code, stderr]).toEqual([3, expect.stringContaining(cause)]);
});
