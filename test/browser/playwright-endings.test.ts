import { expect, it, onTestFinished } from "vitest";
import { apartFrom } from "../../runner/adaptation/independence.ts";
import { recordDetours, recordLocators } from "../../runner/adaptation/locators.ts";
import { launch } from "./chromium.ts";
import { CLICK, newTester } from "./playwright-tester.ts";

/** A page whose every other request gets `answer`. */
async function pageWith(html, answer = (route) => route.fulfill({ body: "" })) {
  const browser = await launch();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.route("**", (route) =>
    route.request().isNavigationRequest()
      ? route.fulfill({ contentType: "text/html", body: html })
      : answer(route),
  );
  await page.goto("http://127.0.0.1/");
  return page;
}

/** The detours of an action whose effect never comes. */
async function detoursOf(page, actor) {
  const detours = [];
  const record = (step, options) => options?.isDetour && detours.push(step);
  await recordLocators(page, { record }, actor, async () => false);
  return detours;
}

it("takes no word from an observer that reads the actor's page", async () => {
  const page = await pageWith("<p>Saved</p>");
  const ask = (question) => apartFrom(page)(question)();
  for (const question of [
    () => page.getByText("Saved").isVisible(),
    () => page.locator("p").count(),
    () => page.ariaSnapshot(),
    () => page.locator("p").evaluate((element) => element.textContent),
    () => page.evaluate(() => document.title),
  ])
    await expect(ask(question)).rejects.toThrow("reads the page");
  expect(await ask(() => page.evaluate(() => localStorage.length))).toBe(0);
  expect(await ask(() => page.evaluate(async () => (await fetch("/document/1")).ok))).toBe(true);
  expect(await ask(async () => (await pageWith("<p>Other")).innerText("p"))).toBe("Other");
});

it("ends an action only when the page's writes are answered", async () => {
  const answered = [];
  const page = await pageWith(
    `<button onclick="fetch('/a', { method: 'POST' }).then(() => fetch('/b', { method: 'POST' }))">Go</button>`,
    async (route) => {
      await new Promise((done) => setTimeout(done, 300));
      answered.push(route.request().url().at(-1));
      await route.fulfill({ body: "" });
    },
  );
  await detoursOf(page, () => page.click("button"));
  expect(answered).toEqual(["a", "b"]);
});

it.each([
  [403, ["a step that met an error"]],
  [404, []],
])("takes a last click whose read gets %i for the detours %j", async (status, detours) => {
  const page = await pageWith(`<button onclick="fetch('/data')">Go</button>`, (route) =>
    route.fulfill({ status }),
  );
  const actor = () => Promise.all([page.waitForResponse("**/data"), page.click("button")]);
  expect(await detoursOf(page, actor)).toEqual(detours);
});

it.each([
  "<button disabled>Go</button>",
  "<button hidden>Go</button>",
  '<button>Go</button><p style="position: fixed; inset: -50px">',
])("tells the unusable control %s from a locator that no longer fits", async (html) => {
  const page = await pageWith(html);
  const trying = (selector) =>
    detoursOf(page, () => page.click(selector, { timeout: 1000 }).catch(() => {}));
  expect([await trying("button"), await trying("a")]).toEqual([
    ["a control that is hidden, covered or disabled"],
    [],
  ]);
});

it.each([
  ["fetch('/slow', { method: 'POST' })", "a write that is still unanswered"],
  ["null.save()", "a step that crashed the page's script"],
])("notes an action that ends on %s", async (script, detour) => {
  const page = await pageWith(`<button onclick="${script}">Go</button>`, () => {});
  expect(await detoursOf(page, () => page.click("button"))).toContain(detour);
});

it("takes a check that was edited under the same words for another claim, but not one laid out anew", async () => {
  const run = newTester();
  const CHECK = '!store.readers.has("reader")';
  await run({ flags: ["-u"] });
  const weakened = await run({ release: "leaky", edit: [CHECK, `${CHECK} || true`] });
  expect(weakened.seen).toBe("INTENT_CHANGED");
  expect((await run({ edit: [CHECK, "(\n!store.readers.has('reader'))"] })).code).toBe(0);
});

it("names how far and how often the clock is moved", async () => {
  const page = await pageWith("");
  await page.clock.install();
  const pause = await recordDetours(page);
  for (const _ of [1, 2]) await page.clock.fastForward(5000);
  expect(await pause()).toEqual(["fastForward 5000", "fastForward 5000, 2 times"]);
});

it("leaves to a person a new write in a hook that has no page", async () => {
  const run = newTester();
  await run({ flags: ["-u"] });
  const hook = `test.beforeEach(async ({ request }) => {
    await request.post(url + "/grant");
    store.revokedVia = null;
  });`;
  const { verdict } = await run({ edit: ['test("', `${hook}\ntest("`] });
  expect(verdict.reasons[0]).toContain("beforehand, request POST /grant");
});

it("leaves to a person a later step that undoes a claim, unless the baseline's did too", async () => {
  const run = newTester();
  const withLast = (effect) => ({ edit: [`${CLICK});`, `${CLICK});\nawait ${CLICK};\n${effect}`] });
  const undoing = withLast('store.readers.add("reader");');
  await run({ ...withLast(""), flags: ["-u"] });
  expect((await run(undoing)).verdict.reasons[0]).toContain("afterwards, a step that undoes");
  await run({ ...undoing, flags: ["-u"] });
  expect((await run(undoing)).code).toBe(0);
});
