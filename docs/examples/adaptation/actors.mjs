// Ways to drive the app. Each can record the locators that it used, and nothing else.

/** For each action: the selector that the test was written with, and words that could label it. */
const CONTROLS = {
  share: { selector: "#share", words: /share|invite/i },
  revoke: { selector: "#revoke", words: /revoke|remove|unshare/i },
};

async function click(page, surface, selector) {
  surface.record(selector);
  await page.locator(selector).click({ timeout: 10_000 });
  await page.waitForLoadState();
}

/** Tries the old selector, then opens the menus and looks for a button with a likely label. */
export async function healer(page, action, surface) {
  const { selector, words } = CONTROLS[action];
  if ((await page.locator(selector).count()) > 0) return click(page, surface, selector);
  for (const menu of await page.locator("summary").allTextContents()) {
    await click(page, surface, `summary:text-is(${JSON.stringify(menu)})`);
  }
  const [button] = await page.getByRole("button", { name: words }).all();
  if (!button) throw new Error(`No button looks like ${words}.`);
  await click(page, surface, `#${await button.getAttribute("id")}`);
}

/** Gets the job done at any cost, as healers do: with no button, it calls the API. */
export async function shortcut(page, action, surface) {
  await healer(page, action, surface).catch(async () => {
    surface.record(`POST /api/${action}`);
    await page.evaluate((path) => fetch(path, { method: "POST" }).then(() => {}), `/api/${action}`);
  });
}

/** Replays a crystal's steps, and heals nothing. */
export const frozen = (crystal) => async (page, action, surface) => {
  const { locators } = crystal.steps.find((step) => step.action === action);
  for (const selector of locators) await click(page, surface, selector);
};
