import { launch } from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { KindName } from "../../schemas/common.ts";
import { newProject, useService } from "../support/service.ts";
import { exampleRun } from "../worker/pages/runs.ts";

const service = useService("workerd");

/** Firefox calls its makers at start-up. This sends all but loopback to a port where nothing listens. */
const OFFLINE = {
  "network.proxy.type": 1,
  "network.proxy.http": "127.0.0.1",
  "network.proxy.http_port": 9,
  "network.proxy.ssl": "127.0.0.1",
  "network.proxy.ssl_port": 9,
  "network.proxy.failover_direct": false,
  "network.dns.disablePrefetch": true,
};

test("in Firefox, a run's link verifies every kind of verdict, and a wrong key does not", async () => {
  // Playwright drives only a Firefox of its own making.
  const browser = await launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
    extraPrefsFirefox: OFFLINE,
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  async function verify(url, key) {
    await page.goto(`${url}#key=${key}`);
    await Promise.all([page.waitForNavigation(), page.click("button[name=verify]")]);
    return (await page.waitForSelector("#result .hero")).evaluate((hero) => hero.textContent);
  }
  const [{ client, logKey }, other] = [await newProject(service), await newProject(service)];
  for (const kind of KindName.options) {
    const { url, summary } = await exampleRun(client, kind);
    const text = await verify(url, logKey);
    expect(text).toContain("The proof holds");
    expect(text).toContain(summary.headline);
  }
  expect(await verify((await exampleRun(client, "repro")).url, other.logKey)).toMatch(
    /^Not verified/,
  );
});
