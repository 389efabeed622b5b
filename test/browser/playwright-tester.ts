import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll } from "vitest";
import { chromiumOptions } from "../../docs/examples/adaptation/browser.mjs";
import { linkPackages } from "../support/checkout.ts";
import { newUser, ROOT } from "../support/cli.ts";
import { runAs, tool } from "../support/tools.ts";
import { executablePath } from "./chromium.ts";

const SPEC = "playwright/revoke.spec.mjs";
export const CLICK = 'page.getByRole("button", { name: "Revoke" }).click()';

let server;
beforeAll(async () => {
  server = await chromium.launchServer({ ...chromiumOptions(), executablePath, host: "127.0.0.1" });
});
afterAll(() => server?.close());

/**
 * Gives a way to run the example, with an edit, under the real Playwright. Starting is most of a
 * run, so runs share a browser, and use a Node that keeps what it has compiled.
 */
export function newTester(variables, { startsAfresh = false } = {}) {
  const user = newUser(variables);
  cpSync(join(ROOT, "docs/examples"), user.cwd, { recursive: true });
  linkPackages(user.cwd);
  symlinkSync(ROOT, join(user.cwd, "node_modules/catchproof"));
  const original = user.read(SPEC);
  // `onLoad` changes the page as a release would, by a way that the fixture does not watch.
  return async ({ release = "", onLoad = "", edit = ["", ""], flags = [] } = {}) => {
    const script = JSON.stringify(`addEventListener("DOMContentLoaded", () => {
      if (window === top) { ${onLoad} }
    })`);
    const fixture = `test.use({
      context: ({ context }, use) => context._channel.addInitScript({ source: ${script} }).then(() => use(context)),
    });`;
    user.write(SPEC, original.replace(...edit) + fixture);
    const args = [
      "node_modules/@playwright/test/cli.js",
      "test",
      "-c",
      "playwright",
      "--reporter=json",
      ...flags,
    ];
    const { code, stdout } = await runAs(
      user,
      startsAfresh ? process.execPath : tool("node24"),
      args,
      {
        env: {
          RELEASE: release,
          CHROMIUM_PATH: executablePath,
          NODE_COMPILE_CACHE: join(ROOT, ".tools/compiled"),
          ...(!startsAfresh && { PW_TEST_CONNECT_WS_ENDPOINT: server.wsEndpoint() }),
        },
      },
    );
    const [{ attachments, error }] = JSON.parse(stdout).suites[0].specs[0].tests[0].results;
    const attached = attachments.find(({ name }) => name === "catchproof");
    const verdict = attached && JSON.parse(Buffer.from(attached.body, "base64"));
    return { code, verdict, message: error?.message, seen: verdict?.result.classification };
  };
}
