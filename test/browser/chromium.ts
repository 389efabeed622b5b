import { existsSync } from "node:fs";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, beforeAll } from "vitest";

/** The first opens a tab in under half the time of the others. */
const INSTALLED = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
export const executablePath =
  process.env.CHROMIUM ?? INSTALLED.map((name) => `/usr/bin/${name}`).find(existsSync);

export const launch = () => chromium.launch({ executablePath });

/** Gives `open(url, options)`: a tab that records its errors and every request that it makes. */
export function useBrowser() {
  let browser = null;
  beforeAll(async () => {
    browser = await launch();
  });
  afterAll(() => browser?.close());
  return async (url, options = {}) => {
    const page = await browser.newPage(options);
    const [errors, requests] = [[], []];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("dialog", (dialog) => errors.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on("request", (request) => requests.push(request.url()));
    const response = await page.goto(url);
    return { page, errors, requests, response };
  };
}

const CUT_TABLES = `[...document.querySelectorAll(".scroll")]
  .filter((table) => table.scrollWidth > table.clientWidth).map((table) => table.ariaLabel)`;

/** What is wrong with the page on a desktop, a tablet and a phone, in light and dark. */
export async function faultsOf(page) {
  const faults = [];
  await page.evaluate(axe.source);
  for (const [width, colorScheme] of [
    [1280, "light"],
    [768, "light"],
    [375, "dark"],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(
      "axe.run({ resultTypes: ['violations'], preload: false })",
    );
    for (const { id, nodes } of violations) faults.push(`${width}px ${id}: ${nodes[0].html}`);
    const drawn = await page.evaluate("document.documentElement.scrollWidth");
    if (drawn > width) faults.push(`${width}px: the page is ${drawn}px wide`);
    for (const title of await page.evaluate(CUT_TABLES))
      faults.push(`${width}px: "${title}" scrolls sideways`);
  }
  return faults;
}
