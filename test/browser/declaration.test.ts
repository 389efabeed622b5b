import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { linkPackages } from "../support/checkout.ts";
import { newUser, ROOT } from "../support/cli.ts";
import { runAs } from "../support/tools.ts";

const SPEC = `import { expect } from "@playwright/test";
import { test } from "catchproof/playwright";
const declared = { source: "qa", actions: { go: () => null }, claims: { "It went.": () => false } };
test("not awaited", ({ catchproof }) => void catchproof(declared));
test("refused", ({ catchproof }) => catchproof({ ...declared, claims: {} }).catch(() => {}));
test("a failed expect", async ({ catchproof, page }) => {
  let via = null;
  const act = await catchproof({ ...declared, actions: { go: () => via }, claims: { "It went.": () => true } });
  await page.setContent("<button>Go</button>");
  await act("go", async () => {
    await page.getByRole("button").click();
    via = "ui";
    expect(1).toBe(2);
  });
});
`;

it("fails a Playwright test whose declaration was not awaited or was refused, or whose own check failed", async () => {
  const user = newUser();
  cpSync(join(ROOT, "docs/examples"), user.cwd, { recursive: true });
  linkPackages(user.cwd);
  symlinkSync(ROOT, join(user.cwd, "node_modules/catchproof"));
  user.write("playwright/revoke.spec.mjs", SPEC);
  const args = ["node_modules/@playwright/test/cli.js", "test", "-c", "playwright"];
  const { stdout } = await runAs(user, process.execPath, [...args, "-u", "--reporter=json"]);
  expect(JSON.parse(stdout).suites[0].specs.map(({ tests }) => tests[0].results[0])).toMatchObject([
    { error: { message: expect.stringContaining("No observer reported") } },
    { error: { message: expect.stringContaining("at least one claim") } },
    {
      error: {
        message: expect.stringMatching(
          /the test itself failed.*\n"go" stopped with: .*expect\(.*toBe/,
        ),
        cause: { stack: expect.stringContaining("revoke.spec.mjs:13:") },
      },
    },
  ]);
});
