import { expect, it } from "vitest";
import { newProject, useService } from "../support/service.ts";
import { CLICK, newTester } from "./playwright-tester.ts";

const service = useService("workerd");

it("runs under Playwright with no server, against a baseline in a snapshot file", async () => {
  const run = newTester();
  const first = await run();
  expect(first).toMatchObject({
    code: 1,
    message: expect.stringContaining("It is now the baseline"),
  });
  expect(first.verdict.result.steps[0].locators).toEqual([
    "getByRole('button', { name: 'Revoke' })",
  ]);
  expect(await run()).toMatchObject({ code: 0, seen: "UNCHANGED" });
  expect(await run({ edit: [CLICK, 'page.click("button")'] })).toMatchObject({
    code: 0,
    seen: "MECHANICAL_ADAPTATION",
  });
  // Updating snapshots never accepts a claim that fails.
  expect(await run({ release: "leaky", flags: ["-u"] })).toMatchObject({
    code: 1,
    seen: "BEHAVIOUR_CHANGED",
  });
  expect(await run({ release: "dead" })).toMatchObject({
    code: 1,
    message: expect.stringContaining("Timeout"),
  });
  const round = await run({ edit: [CLICK, 'page.request.post(url + "/api")'] });
  expect(round).toMatchObject({ code: 1, message: expect.stringContaining("not permitted") });
  expect(round.verdict.result.steps[0].locators).toEqual(["request POST /api"]);

  const edit = ["cannot open", "cannot list"];
  expect(await run({ edit })).toMatchObject({ code: 1, seen: "INTENT_CHANGED" });
  expect(await run({ edit, flags: ["-u"] })).toMatchObject({ code: 0, seen: "UNCHANGED" });
}, 300_000);

it("seals and submits when a project is set up", async () => {
  const project = await newProject(service);
  const run = newTester(
    {
      CATCHPROOF_URL: service.url,
      CATCHPROOF_PROJECT: project.project,
      CATCHPROOF_KEY: (await project.withKey(["seal", "submit"])).key,
    },
    { startsAfresh: true },
  );
  const first = await run();
  expect(first.message).toContain(first.verdict.url);
  await project.client.adaptation.acceptBaseline(first.verdict.run);
  expect(await run()).toMatchObject({ code: 0, verdict: { state: "judged", outcome: "passed" } });
});

it("does not let a retry pass against the baseline that its first try wrote, or after a refuted claim", async () => {
  const run = newTester();
  expect((await run({ flags: ["--retries=1"] })).code).toBe(1);
  expect((await run({ flags: ["--retries=1"] })).code).toBe(0);
  const leaksOnce = ['!store.readers.has("reader")', "test.info().retry > 0"];
  expect((await run({ flags: ["--retries=1"], edit: leaksOnce })).code).toBe(1);
  const deadOnce = `test.info().retry ? ${CLICK} : page.click("html")`;
  expect((await run({ flags: ["--retries=1"], edit: [CLICK, deadOnce] })).code).toBe(1);
  for (const check of [
    'import("node:assert").then(({ ok }) => ok(test.info().retry) ?? true)',
    "test.expect.soft(test.info().retry).toBe(1) ?? true",
  ])
    expect((await run({ flags: ["--retries=1"], edit: [leaksOnce[0], check] })).code, check).toBe(
      1,
    );
});

it("gives no passing verdict to a test that fails a check of its own inside an action", async () => {
  const run = newTester();
  await run();
  const edit = [CLICK, `${CLICK}.then(() => test.expect(undefined).toHaveLength(1))`];
  expect(await run({ edit, flags: ["-u"] })).toMatchObject({
    code: 1,
    message: expect.stringContaining("toHaveLength"),
    verdict: { outcome: "inconclusive" },
  });
  for (const check of [
    "test.expect.soft(1).toBe(2)",
    'page.locator("#none").waitFor({ timeout: 1 })',
  ]) {
    const { verdict } = await run({ edit: [CLICK, `${CLICK}.then(() => ${check})`] });
    expect(verdict.outcome).toBe("inconclusive");
  }
});

it("is not fooled by clean-up, by a failure in another fixture, or by an API in place of the page", async () => {
  const run = newTester();
  await run();
  const opening = 'test("revoking';
  const cleanUp = [opening, `test.afterEach(() => store.readers.clear());\n${opening}`];
  expect((await run({ release: "leaky", edit: cleanUp })).verdict.outcome).toBe("failed");
  const strict =
    "test.extend({ page: async ({ page }, use) => { await use(page); throw Error(); } })";
  for (const edit of [
    [opening, `${strict}("revoking`],
    [CLICK, "page.request.post(url)"],
  ])
    expect((await run({ edit })).verdict.outcome).toBe("inconclusive");
});

it("gives no pass to a healer that goes round a button which no user can press", async () => {
  const run = newTester();
  await run();
  const button = 'page.locator("button")';
  const spoilt = (attribute, healer) => ({
    onLoad: `document.querySelector("button").${attribute} = !sessionStorage.seen; sessionStorage.seen = 1`,
    edit: [CLICK, `Promise.resolve().then(${healer}).then(() => page.waitForTimeout(300))`],
  });
  const afterFailure = (other) => `() => ${button}.click({ timeout: 100 }).catch(() => ${other})`;
  for (const given of [
    spoilt("hidden", `() => ${button}.dispatchEvent("click")`),
    spoilt("disabled", afterFailure('page.locator("form").evaluate((form) => form.submit())')),
    spoilt("disabled", afterFailure('fetch(url, { method: "POST" })')),
    spoilt(
      "disabled",
      afterFailure(`${button}.evaluate((one) => (one.disabled = false)).then(() => ${CLICK})`),
    ),
    spoilt(
      "disabled",
      `() => page.mainFrame().evaluate('document.querySelector("button").disabled = false').then(() => ${CLICK})`,
    ),
    spoilt(
      "hidden",
      '() => page.keyboard.press("Escape").then(() => import("node:http")).then(({ request }) => request(url, { method: "POST" }).end())',
    ),
    spoilt(
      "disabled",
      afterFailure(
        'page.locator("form").dispatchEvent("submit").then(() => page.goto(url)).then(() => page.click("button"))',
      ),
    ),
    spoilt(
      "hidden",
      `() => page.waitForFunction('document.querySelector("button").click() ?? true')`,
    ),
    spoilt("hidden", `() => ${button}.waitForFunction((one) => one.click() ?? true)`),
    spoilt("hidden", '() => page.keyboard.press("Escape").then(() => page.request.post(url))'),
    spoilt("disabled", afterFailure('page.request.post(url).then(() => page.click("body"))')),
  ]) {
    const { verdict } = await run(given);
    expect([verdict.outcome, JSON.stringify(verdict)], given.edit[1]).toEqual([
      "inconclusive",
      expect.stringContaining("turned to a script"),
    ]);
  }
  const reading = `${button}.evaluate((one) => one.id).then(() => ${CLICK}).then(() => page.evaluate("1"))`;
  const healing = `page.click("#old", { timeout: 100 }).catch(() => ${reading})`;
  expect(await run({ edit: [CLICK, healing] })).toMatchObject({ code: 0 });
});

it("leaves a healer's new detour to a person, and passes it once it is accepted", async () => {
  const run = newTester();
  await run();
  const detours = [
    'page.goto(url + "/")',
    "page.request.get(url)",
    'page.evaluate(() => localStorage.setItem("beta", "1"))',
    "page.evaluate(() => { window.analytics = {}; })",
    'page.setExtraHTTPHeaders({ "x-csrf": "t" })',
    'page.keyboard.press("F2")',
    'page.dblclick("html")',
    "page.context().browser().newContext()",
    "page.evaluateHandle(() => window).then((all) => all.evaluate((one) => (one.beta = 1)))",
    'page.localStorage.setItem("beta", "1")',
    "page.evaluate(`// it's off\nwindow.beta = 1; // it's on`)",
  ];
  const steps = [...detours, CLICK].map((step) => `.then(() => ${step})`).join("");
  const { outcome, result } = (await run({ edit: [CLICK, `Promise.resolve()${steps}`] })).verdict;
  expect([outcome, result.findings[0].code]).toEqual(["inconclusive", "NEW_DETOUR"]);
  const own = result.steps[0].detours.filter((one) => !/^beforehand|showed nothing/.test(one));
  expect(own).toHaveLength(detours.length);
  const edit = [CLICK, `page.goto(url).then(() => ${CLICK})`];
  await run({ edit, flags: ["-u"] });
  expect(await run({ edit })).toMatchObject({ code: 0, seen: "UNCHANGED" });
});

it("does not let a retry pass after a try that refuted a claim and then ran out of time", async () => {
  const run = newTester();
  const edit = (holds) => [
    /actions: \{(.*?": )\(\) => !store.readers.has\("reader"\)(.*?)await act\("revoke", \(\) =>/s,
    `actions: { open: () => page.isClosed() ? new Promise((end) => setTimeout(end, 100, null)) : store.opened ?? null,
    $1{ after: "revoke", holds: () => ${holds} }$2await act("revoke", () => ${CLICK});
    if (!(${holds})) test.setTimeout(5000);
    await act("open", () => ${holds} ? page.click("html").then(() => { store.opened = "ui"; }) : page.click("#gone"));
    void (() =>`,
  ];
  expect((await run({ edit: edit("true"), flags: ["-u"] })).code).toBe(0);
  const retried = await run({ edit: edit("test.info().retry > 0"), flags: ["--retries=1"] });
  expect([retried.code, retried.seen]).toEqual([1, "AMBIGUOUS"]);
  expect(JSON.stringify(retried.verdict)).toContain('"FAIL"');
});

it("holds an earlier try's detour against a retry", async () => {
  const run = newTester();
  await run();
  const edit = [CLICK, `(test.info().retry ? ${CLICK} : page.reload().then(() => ${CLICK}))`];
  expect((await run({ flags: ["--retries=1"], edit })).code).toBe(1);
});

it("allows no retry once a try has acted and waited in vain, but one after a missing element", async () => {
  const run = newTester();
  await run();
  const codeAfter = async (first) =>
    (
      await run({
        flags: ["--retries=1"],
        edit: [CLICK, `test.info().retry ? ${CLICK} : ${first}`],
      })
    ).code;
  const wait = "test.expect.poll(() => store.revokedVia, { timeout: 50 }).toBeTruthy()";
  expect(await codeAfter(`page.click("html").then(() => ${wait})`)).toBe(1);
  expect(await codeAfter('page.click("#none", { timeout: 50 })')).toBe(0);
});
