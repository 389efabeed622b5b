import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { linkPackages } from "../support/checkout.ts";
import { newUser, ROOT } from "../support/cli.ts";
import { newProject, useService } from "../support/service.ts";
import { runAs } from "../support/tools.ts";

const service = useService("workerd");
const SPEC = "playwright/revoke.spec.mjs";
const CLICK = 'page.getByRole("button", { name: "Revoke" }).click()';

function newTester(variables) {
  const user = newUser(variables);
  cpSync(join(ROOT, "docs/examples"), user.cwd, { recursive: true });
  linkPackages(user.cwd);
  symlinkSync(ROOT, join(user.cwd, "node_modules/catchproof"));
  const original = user.read(SPEC);
  // `onLoad` changes the page as a release would.
  return async ({ release = "", onLoad = "", edit = ["", ""], flags = [] } = {}) => {
    const script = JSON.stringify(`addEventListener("DOMContentLoaded", () => {
      if (window === top) { ${onLoad} }
    })`);
    const hook = `test.beforeEach(({ page }) => page.addInitScript(${script}));`;
    user.write(SPEC, original.replace(...edit) + hook);
    const args = [
      "node_modules/@playwright/test/cli.js",
      "test",
      "-c",
      "playwright",
      "--reporter=json",
      ...flags,
    ];
    const { code, stdout } = await runAs(user, process.execPath, args, {
      env: { RELEASE: release },
    });
    const [{ attachments, error }] = JSON.parse(stdout).suites[0].specs[0].tests[0].results;
    const attached = attachments.find(({ name }) => name === "catchproof");
    const verdict = attached && JSON.parse(Buffer.from(attached.body, "base64"));
    return { code, verdict, message: error?.message, seen: verdict?.result.classification };
  };
}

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
  const run = newTester({
    CATCHPROOF_URL: service.url,
    CATCHPROOF_PROJECT: project.project,
    CATCHPROOF_KEY: (await project.withKey(["seal", "submit"])).key,
  });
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
  for (const detour of [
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
  ]) {
    const { verdict } = await run({ edit: [CLICK, `${detour}.then(() => ${CLICK})`] });
    expect([verdict.outcome, verdict.result.findings[0].code], detour).toEqual([
      "inconclusive",
      "NEW_DETOUR",
    ]);
  }
  const edit = [CLICK, `page.goto(url).then(() => ${CLICK})`];
  await run({ edit, flags: ["-u"] });
  expect(await run({ edit })).toMatchObject({ code: 0, seen: "UNCHANGED" });
});

it("gives no pass for a key pressed under an error screen, but waits for a spinner", async () => {
  const run = newTester();
  const under = (lasts) => ({
    onLoad: `const layer = document.body.appendChild(document.createElement("div"));
      layer.style = "position: fixed; inset: 0";
      setTimeout(() => layer.remove(), ${lasts});`,
    edit: [CLICK, 'page.press("button", "Enter").then(() => page.waitForTimeout(300))'],
  });
  expect((await run({ ...under(500), flags: ["-u"] })).code).toBe(0);
  expect((await run(under(60_000))).verdict.outcome).toBe("inconclusive");
});

it("leaves to a person a control that a release has hidden, and a new address for the same page", async () => {
  const run = newTester();
  const acting = (style, steps) => ({
    onLoad: `if (!location.hash) document.querySelector("form").style = "${style}"`,
    edit: [CLICK, steps],
  });
  const focusing = `page.focus("button").then(() => page.goto(url + "?at#/home")).then(() => ${CLICK})`;
  await run({ ...acting("", focusing), flags: ["-u"] });
  expect((await run(acting("margin-top: 3000px", focusing))).code).toBe(0);
  for (const given of [
    acting("opacity: 0.01", focusing),
    acting("height: 0; overflow: hidden", focusing),
    acting("position: fixed; left: 100%", focusing),
    acting("", focusing.replace("home", "share")),
    acting("", `page.reload().then(() => ${focusing})`),
  ]) {
    const { verdict } = await run(given);
    expect(verdict.result.findings[0].code, JSON.stringify(given)).toBe("NEW_DETOUR");
  }
});

it("measures a control's reach as a user has it, whatever a script has scrolled", async () => {
  const run = newTester();
  await run();
  const FORM = '<form method="post"><button>Revoke</button></form>';
  const GAP = '<div style="height: 3000px"></div>';
  const outcomeOn = async (html, steps = CLICK) => {
    const edit = [
      /(test\("revoking.*)await act\("revoke".*?click\(\)/s,
      `test.use({ hasTouch: ${steps.includes("touch")} });
      let cdp;
      test.beforeEach(async ({ page }) => { cdp = await page.context().newCDPSession(page); });
      $1await act("revoke", () => ${steps}.then(() => page.waitForTimeout(200))`,
    ];
    const onLoad = `document.body.outerHTML = ${JSON.stringify(html)}`;
    const { verdict } = await run({ edit, onLoad });
    return verdict.outcome === "passed" ? "passed" : verdict.result.findings[0].code;
  };
  const scrolling = `page.locator("button").scrollIntoViewIfNeeded().then(() => ${CLICK})`;
  for (const [html, steps] of [
    [`<div style="height: 9px; overflow: hidden">${GAP}${FORM}</div>`, scrolling],
    [`<body style="overflow: hidden">${GAP}${FORM}`, scrolling],
    [`<div style="opacity: 0">${FORM}</div>`, "page.mouse.click(15, 15)"],
    [
      '<iframe style="opacity: 0" src="/"></iframe>',
      'page.frameLocator("iframe").locator("button").click()',
    ],
    [`<div style="opacity: 0">${FORM}</div>`, "page.touchscreen.tap(15, 15)"],
    [
      '<form method="post"><select onchange="form.submit()"><option>a<option hidden>b</select></form>',
      'page.selectOption("select", "b")',
    ],
    [
      '<form method="post"><select onchange="form.submit()"><option>a<optgroup hidden><option>b</select></form>',
      'page.selectOption("select", { index: 1 })',
    ],
    [FORM.replace("<button", '<button style="height: 1px; padding: 0; border: 0"'), CLICK],
    [FORM, "page.mouse.click(15, 15, { delay: 50 })"],
    ...[
      'page.getByText("Other").click().then(() => page.click("form b"))',
      "page.mouse.click(15, 15)",
    ].map((again) => [
      '<form method="post"><button onclick="return this.tried || !(this.tried = true)"><b>Revoke</b></button></form><p>Other',
      `${CLICK}.then(() => ${again})`,
    ]),
    [
      `<iframe srcdoc="<form method=post action=/><select onchange=form.submit()><option>a<option>b</select>"></iframe><p style="position: fixed; inset: 0">`,
      'page.frameLocator("iframe").locator("select").selectOption("b")',
    ],
    [
      FORM,
      `cdp.send("Emulation.setTouchEmulationEnabled", { enabled: false }).then(() => ${CLICK})`,
    ],
  ])
    expect(await outcomeOn(html, steps), html).toBe("NEW_DETOUR");
  for (const html of [
    `<style>html { height: 100%; overflow: hidden } body { height: 100%; overflow: auto }</style>${GAP}${FORM}`,
    `<div style="height: 9px; overflow: hidden"><div style="position: absolute; top: 99px">${FORM}</div></div>`,
    `<style>form { opacity: 0 } form:hover { opacity: 1 }</style><br><br>${FORM}`,
  ])
    expect(await outcomeOn(html), html).toBe("passed");
});

it("notices a way that is cleared before the first action, or before the declaration", async () => {
  const run = newTester();
  const sized = (width) => [
    "await act(",
    `await page.setViewportSize({ width: ${width}, height: 600 }); $&`,
  ];
  expect((await run({ edit: sized(400), flags: ["-u"] })).code).toBe(0);
  expect((await run({ edit: sized(400) })).seen).toBe("UNCHANGED");
  for (const [edit, step] of [
    [sized(2000), "setViewportSize"],
    [["await act(", 'await page.evaluate("document.body.inert = false"); $&'], "the script"],
    [["const act", 'await page.route("**/flags", (route) => route.abort()); $&'], "route"],
  ])
    expect((await run({ edit })).verdict.reasons[0]).toContain(`beforehand, ${step}`);
});

it("fails a test that returns before it declares anything, but not one that is skipped", async () => {
  const run = newTester();
  expect(await run({ edit: ["const act", "return; $&"] })).toMatchObject({
    code: 1,
    message: expect.stringContaining("before it declared"),
  });
  expect((await run({ edit: ["const act", "test.skip(); $&"] })).code).toBe(0);
});

it("notices a way that is cleared between two actions", async () => {
  const run = newTester();
  const between = (step) => [
    /actions: \{(.*?)await act\("revoke"/s,
    `actions: { open: () => store.opened ?? null, $1await act("open", () => { store.opened = "ui"; });
    await ${step};
    await act("revoke"`,
  ];
  expect((await run({ edit: between("page.title()"), flags: ["-u"] })).code).toBe(0);
  const { verdict } = await run({ edit: between('page.addStyleTag({ content: "p {}" })') });
  expect(verdict.reasons[0]).toContain("beforehand, addStyleTag");
});

it("notices a plain request between two actions, and a claim that moves to another moment", async () => {
  const run = newTester();
  const twoActions = (step, check = "$2") => [
    /actions: \{(.*?": )(\(\) => !store.readers.has\("reader"\))(.*?)await act\("revoke"/s,
    `actions: { open: () => store.opened ?? null, $1${check}$3await act("open", () => { store.opened = "ui"; });
    await ${step};
    await act("revoke"`,
  ];
  expect((await run({ edit: twoActions("0"), flags: ["-u"] })).code).toBe(0);
  const { verdict } = await run({ edit: twoActions("fetch(url)") });
  expect(verdict.reasons[0]).toContain("beforehand, request GET /");
  const moved = await run({ edit: twoActions("0", '{ after: "revoke", holds: $2 }') });
  expect(moved.seen).toBe("INTENT_CHANGED");
});

it("takes an accepted detour for no other, and a handler's work for the actor's", async () => {
  const run = newTester();
  const steps = (cookie, query, method) => [
    CLICK,
    `page.context().addCookies([{ name: "${cookie}", value: "1", url }]).then(() => page.goto(url + "?old=${query}"))
      .then(() => ${CLICK}).then(() => page.request.${method}(url))`,
  ];
  const accepted = steps("consent", 0, "get");
  expect((await run({ edit: accepted, flags: ["-u"] })).code).toBe(0);
  for (const edit of [
    steps("role", 0, "get"),
    steps("consent", 1, "get"),
    steps("consent", 0, "delete"),
  ])
    expect((await run({ edit })).verdict.result.findings[0].code, edit[1]).toBe("NEW_DETOUR");

  await run({ flags: ["-u"] });
  const covered = (handler) => ({
    onLoad: `document.body.insertAdjacentHTML("beforeend", '<p onclick="this.remove()" style="position: fixed; inset: 0">')`,
    edit: ["await act(", `await page.addLocatorHandler(page.locator("p"), ${handler}); await act(`],
  });
  expect((await run(covered("(p) => p.evaluate((one) => one.remove())"))).code).toBe(1);
  expect(await run(covered("(p) => p.click()"))).toMatchObject({
    code: 0,
    seen: "MECHANICAL_ADAPTATION",
  });
});

it("guards the page under any name", async () => {
  const run = newTester();
  const under = (steps) => [
    /revoke: \(\) => store.revokedVia(.*)page.getByRole.*?click\(\)/s,
    `revoke: { tookEffectVia: () => store.revokedVia && "web", permittedSurfaces: ["web"] }$1${steps}`,
  ];
  expect((await run({ edit: under(CLICK), flags: ["-u"] })).code).toBe(0);
  const round = under('page.click("#gone", { timeout: 100 }).catch(() => page.request.post(url))');
  expect((await run({ edit: round, flags: ["-u"] })).message).toContain("turned to a script");
});
