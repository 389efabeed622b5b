import { once } from "node:events";
import { createServer } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { Interceptor } from "../../runner/adaptation/intercept.ts";
import { recordDetours, recordLocators } from "../../runner/adaptation/locators.ts";
import { stateOf } from "../../runner/adaptation/page-state.ts";
import { namesSet, placeOf } from "../../runner/adaptation/step-names.ts";
import { launch } from "./chromium.ts";
import { CLICK, newTester } from "./playwright-tester.ts";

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
  const browser = await launch();
  onTestFinished(() => browser.close());
  const FORM = '<form method="post"><button>Revoke</button></form>';
  const GAP = '<div style="height: 3000px"></div>';
  const detoursOn = async (html, steps = CLICK) => {
    const page = await browser.newPage({ hasTouch: steps.includes("touch") });
    await page.route("**", (route) => {
      const body = route.request().frame().parentFrame() ? FORM : html;
      return route.fulfill({ contentType: "text/html", body });
    });
    await page.goto("http://127.0.0.1/");
    const cdp = await page.context().newCDPSession(page);
    const pause = await recordDetours(page);
    await new Function("page", "cdp", `return ${steps}`)(page, cdp);
    return pause().finally(() => page.close());
  };
  const inShell = (height) =>
    `<div style="height: 99px; overflow: hidden"><div style="height: ${height}; overflow: auto">${GAP}${FORM}</div></div>`;
  const scrolling = `page.locator("button").scrollIntoViewIfNeeded().then(() => ${CLICK})`;
  for (const [html, steps] of [
    [`<div style="height: 9px; overflow: hidden">${GAP}${FORM}</div>`, scrolling],
    [`<body style="overflow: hidden">${GAP}${FORM}`, scrolling],
    [inShell("200px"), scrolling],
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
    [
      `<p>a</p><div style="height: 9px; overflow: hidden">${GAP}<b>b</b></div>`,
      'page.locator("p").dragTo(page.locator("b"))',
    ],
    [
      "<select><option>a<option>b",
      'page.selectOption("select", "b").then(() => page.selectOption("select", { index: 1 }))',
    ],
    [
      `<iframe srcdoc="<form method=post action=/><select onchange=form.submit()><option>a<option>b</select>"></iframe><p style="position: fixed; inset: 0">`,
      'page.frameLocator("iframe").locator("select").selectOption("b")',
    ],
    [
      FORM,
      `cdp.send("Emulation.setTouchEmulationEnabled", { enabled: false }).then(() => ${CLICK})`,
    ],
  ])
    expect(await detoursOn(html, steps), html).toHaveLength(1);
  const needsTwo =
    '<form method="post"><button onclick="return this.tried || !(this.tried = true)"><b>Revoke</b></button></form><p onclick="this.append(1)">Other';
  for (const again of [
    'page.getByText("Other").click().then(() => page.click("form b"))',
    "page.mouse.click(15, 15)",
  ])
    expect(await detoursOn(needsTwo, `${CLICK}.then(() => ${again})`), again).toEqual([
      "a step after one that showed nothing",
      "a repeated click",
    ]);
  for (const html of [
    inShell("100%"),
    `<style>html { height: 100%; overflow: hidden } body { height: 100%; overflow: auto }</style>${GAP}${FORM}`,
    `<div style="height: 9px; overflow: hidden"><div style="position: absolute; top: 99px">${FORM}</div></div>`,
    `<style>form { opacity: 0 } form:hover { opacity: 1 }</style><br><br>${FORM}`,
  ])
    expect(await detoursOn(html), html).toEqual([]);
  const styled = '<label><input type="checkbox" style="opacity: 0">Revoked</label>';
  expect(await detoursOn(styled, 'page.check("input")')).toEqual([]);
  const twice = (step) => `Promise.all([1, 2].map((n) => ${step}))`;
  for (const [step, last] of [
    ['page.keyboard.press("Escape")', /Escape, 2 times$/],
    ['page.keyboard.press("Control+s")', /s, 2 times$/],
    ['page.keyboard.type("ab")', /repeated/],
    ['page.keyboard.type("a")', /^the keyboard$/],
    ['page.keyboard.press("Delete")', /Delete, 2 times$/],
    ['page.hover("input", { modifiers: ["Alt"] })', /modifiers Alt, 2 times$/],
    ['page.type("input", "a")', /repeated/],
    ['page.dblclick("input")', /double click, 2 times$/],
    ['page.fill("input", "a")', /field, 2 times$/],
    ["page.evaluate((n) => (window.n = n), n)", /in 2 ways$/],
    ["page.evaluate((n) => (window.n = n), 1)", /= n\)$/],
  ])
    expect((await detoursOn("<input>", twice(step))).at(-1), step).toMatch(last);
});

it("notices a way that is cleared before the first action, before the declaration or in a hook", async () => {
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
    [["await act(", "await fetch(url); $&"], "request GET /"],
    [["const act", 'await fetch(url + "/flags", { method: "PUT" }); $&'], "request PUT /flags"],
    [["const act", 'await page.route("**/flags", (route) => route.abort()); $&'], "route"],
    [["test(", 'test.beforeEach(({ page }) => page.addInitScript("0")); $&'], "addInitScript"],
    [
      ["test(", 'test.beforeEach(({ context }) => context.addInitScript("0")); $&'],
      "addInitScript",
    ],
    [["test(", "test.use({ bypassCSP: true }); $&"], "the settings viewport 1280 720, bypassCSP"],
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

const twoActions = (step, check = "$2") => [
  /actions: \{(.*?": )(\(\) => !store.readers.has\("reader"\))(.*?)await act\("revoke"/s,
  `actions: { open: () => store.opened ?? null, $1${check}$3await act("open", () => { store.opened = "ui"; });
  await ${step};
  await act("revoke"`,
];

it("notices a way that is cleared between two actions", async () => {
  const run = newTester();
  expect((await run({ edit: twoActions("page.title()"), flags: ["-u"] })).code).toBe(0);
  const { verdict } = await run({ edit: twoActions('page.addStyleTag({ content: "p {}" })') });
  expect(verdict.reasons[0]).toContain("beforehand, addStyleTag");
});

it("notices a plain request between two actions, and a claim that moves to another moment", async () => {
  const run = newTester({}, { startsAfresh: true });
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

it("takes one accepted route, style or script for no other", async () => {
  const run = newTester();
  const first = (...steps) => [
    "await act(",
    `${steps.map((one) => `await page.${one};`).join("")} $&`,
  ];
  const route = (pattern) => `route("${pattern}", (route) => route.continue())`;
  const style = (selector) => `addStyleTag({ content: "${selector} { color: red }" })`;
  const script = (selector) => `locator("${selector}").evaluate((one) => (one.title = "t"))`;
  const accepted = [route("**/ads"), style("p"), script("form")];
  expect((await run({ edit: first(...accepted), flags: ["-u"] })).code).toBe(0);
  expect((await run({ edit: first(...accepted) })).seen).toBe("UNCHANGED");
  for (const [step, words] of [
    [route("**/readers"), "route /**/readers"],
    [style("#crash"), "addStyleTag"],
    [script("body"), "on locator('body')"],
  ])
    expect((await run({ edit: first(...accepted, step) })).verdict.reasons[0]).toContain(words);
});

it("watches the hooks of a test that has the fixture through another", async () => {
  const run = newTester();
  const through = (hook) => [
    /test\("revoking(.*?)catchproof \}(.*?)await catchproof/s,
    `test.beforeEach(async ({ page }) => { ${hook} });
    test.extend({ declare: ({ catchproof }, use) => use(catchproof) })("revoking$1declare }$2await declare`,
  ];
  expect((await run({ edit: through(""), flags: ["-u"] })).code).toBe(0);
  const unseen = 'await page.setContent("<p style=opacity:0>a"); await page.click("p")';
  const { verdict } = await run({ edit: through(unseen) });
  expect(verdict.result.steps[0].detours.join()).toMatch(
    /beforehand, setContent.*hidden or covered/,
  );
});

it("notices a second try under another locator, before the action or at a box, and typing that is left out", async () => {
  const run = newTester();
  await run();
  const losesFirstPost = `document.forms[0].onsubmit = () =>
    !!sessionStorage.tried || ((sessionStorage.tried = 1), location.reload(), false)`;
  const settled = "page.waitForTimeout(300)";
  const adding = (html) => `document.body.insertAdjacentHTML("beforeend", '${html}')`;
  const before = (step) => [CLICK, `${step}.then(() => ${CLICK})`];
  for (const [onLoad, edit, words] of [
    [losesFirstPost, before(`page.click("button").then(() => ${settled})`), "a repeated click"],
    [losesFirstPost, ["await act(", `await ${CLICK}; await ${settled}; $&`], "a repeated click"],
    [
      adding('<input type=checkbox onclick="return this.tried || !(this.tried = true)">'),
      before('test.expect(() => page.check("input")).toPass()'),
      "a repeated click",
    ],
    [adding("<input>"), before('page.fill("input", "reader")'), "straight into a field"],
    ["", before('page.keyboard.press("Escape")'), "the key Escape"],
  ])
    expect((await run({ onLoad, edit })).verdict.result.steps[0].detours.join(), edit[1]).toContain(
      words,
    );
});

it("leaves to a person a step that writes once the effect is there, but not one that only closes a message", async () => {
  const run = newTester();
  await run();
  const then = (script) => ({
    onLoad: `document.body.insertAdjacentHTML("beforeend", '<b onclick="${script}">More</b>')`,
    edit: [CLICK, `${CLICK}.then(() => page.waitForTimeout(300)).then(() => page.click("b"))`],
  });
  expect((await run(then("this.remove()"))).seen).toBe("MECHANICAL_ADAPTATION");
  const write = "fetch(location, { method: `POST`, body: `query=a` })";
  const { verdict } = await run(then(write));
  expect(verdict.reasons[0]).toContain("writes after an action's effect");
  const debounced = then(`setTimeout(() => ${write}, 700)`);
  debounced.edit = [
    /(\(\) => )(!store.readers.*?)page.getByRole.*?click\(\)/s,
    `async $1(await page.waitForRequest(url)) && $2${debounced.edit[1]}`,
  ];
  const { steps } = (await run(debounced)).verdict.result;
  expect(steps[0].detours).toContain("a step that writes after an action's effect");
});

it("leaves to a person a step after a click that led nowhere, but not one after a click that opened the way", async () => {
  const run = newTester();
  await run();
  const refusing = createServer((_, response) => response.writeHead(500).end());
  await once(refusing.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => refusing.close());
  const broken = `http://127.0.0.1:${refusing.address().port}`;
  const first = (html) => ({
    onLoad: `document.body.insertAdjacentHTML("beforeend", '${html}')`,
    edit: [CLICK, `page.click("#first").then(() => page.waitForTimeout(100)).then(() => ${CLICK})`],
  });
  const control = (script) => first(`<button id=first onclick="${script}">More</button>`);
  for (const opening of [
    control("setTimeout(() => (this.textContent = `Less`), 250)"),
    first("<label id=first>Express delivery <input type=radio></label>"),
    first("<input id=first><iframe hidden loading=lazy src=/></iframe>"),
    first('<b id=first onclick="this.textContent = 2">1</b>'),
    first("<button id=first popovertarget=menu>More</button><p id=menu popover>Menu"),
    { edit: [CLICK, `${CLICK.replace("click()", "click({ trial: true })")}.then(() => ${CLICK})`] },
  ])
    expect((await run(opening)).seen, opening.onLoad).toMatch(/MECHANICAL|UNCHANGED/);
  for (const [script, words] of [
    [
      "fetch(`/?poll`); this.append(document.createElement(`div`)); document.head.append(new Image())",
      "one that showed nothing",
    ],
    ["this.remove(); gone()", "one that met an error"],
    [`fetch(\`${broken}\`, { method: \`POST\`, mode: \`no-cors\` })`, "one that met an error"],
  ])
    expect((await run(control(script))).verdict.reasons[0], script).toContain(words);
  const box = first('<input id=first type=checkbox onclick="gone()">');
  box.edit[1] = box.edit[1].replace('click("#first")', 'check("#first")');
  expect((await run(box)).verdict.reasons[0]).toContain("met an error");
  const beforehand = { ...control(""), edit: ["await act(", 'await page.click("#first"); $&'] };
  expect((await run(beforehand)).verdict.reasons[0]).toContain("showed nothing");
});

it("leaves a test's own mock of fetch in place", async () => {
  const holder = { fetch: () => "real" };
  const interceptor = new Interceptor();
  interceptor.replace(holder, ["fetch"], () => "followed");
  await interceptor.run(() => {
    const inner = holder.fetch;
    holder.fetch = () => `mocked ${inner()}`;
  });
  expect(holder.fetch()).toBe("mocked real");
});

it("tells long names and versions in an address apart, but not ids", () => {
  const [place] = placeOf("/document-sharing-settings-old/sharing-v2/a1b2c3d4", "about:blank");
  expect(place).toBe("/document-sharing-settings-old/sharing-v2/*");
});

it("takes no write for a habit that only clicks have sent, and follows a second context", async () => {
  const browser = await launch();
  onTestFinished(() => browser.close());
  const [page, other] = [await browser.newPage(), await browser.newPage()];
  await other.route("**/*", (route) =>
    route.fulfill({
      contentType: "text/html",
      body: '<b onclick="this.append(`!`); fetch(`/1`, { method: `POST` }); fetch(`/2`, { method: `POST` })">More</b>',
    }),
  );
  await other.goto("http://127.0.0.1/");
  const pause = await recordDetours(page, true);
  for (const _ of [1, 2, 3]) await Promise.all([other.waitForRequest("**/2"), other.click("b")]);
  expect(await pause()).toContain("a step that writes after an action's effect, 3 times");
});

it("tells one new context's settings from another's", () => {
  const [owner, admin] = ["owner.json", "admin.json"].map((storageState) =>
    namesSet("newContext", { storageState }),
  );
  expect(owner).not.toEqual(admin);
});

it.each([0, 1])("tells whether a key goes to a control of opacity %d", async (opacity) => {
  const browser = await launch();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.setContent(`<button style="opacity: ${opacity}">Revoke</button>`);
  await page.focus("button");
  const pause = await recordDetours(page);
  await page.keyboard.press("Enter");
  expect((await pause()).some((step) => step.includes("hidden or covered"))).toBe(opacity === 0);
});

it.each([
  ["a dead click beside a clock", "", 900, 1],
  [
    "a click that opens something beside a clock",
    "setTimeout(() => this.append(`!`), 250)",
    900,
    0,
  ],
  ["a click that only chooses a time", "tick()", 99_000, 0],
])("tells %s", async (_, script, tickMs, detours) => {
  const browser = await launch();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.setContent(`<b onclick="${script}">More</b><i>Next</i><p>10:10</p><script>
    let seconds = 10;
    const tick = () => (document.querySelector("p").textContent = "10:" + ++seconds);
    setInterval(tick, ${tickMs});
  </script>`);
  const pause = await recordDetours(page);
  await page.click("b");
  await page.waitForTimeout(1000);
  await page.click("i");
  expect(await pause()).toHaveLength(detours);
});

it("reads the state of a page that is busy for a long time", async () => {
  const browser = await launch();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto("data:text/html,<p id=marked>");
  const busy = page.evaluate("for (const end = Date.now() + 4000; Date.now() < end; );");
  await page.waitForTimeout(200);
  expect(await stateOf(page)).toContain("idmarked");
  await busy;
});

const givingUp =
  "fetch('/hang', { method: 'POST', signal: AbortSignal.timeout(200) }).catch(() => setTimeout(() => this.append('!'), 100))";

it.each([
  ["a dead button that keeps the focus", '<b onmousedown="return false">Go</b>', /showed nothing/],
  [
    "a write that hangs",
    '<b onclick="fetch(`/hang`, { method: `POST` })">Go</b>',
    /showed nothing/,
  ],
  ["a write that the page gives up on", `<b onclick="${givingUp}">Go</b>`, /met an error/],
  [
    "a write that the page sends again",
    `<b onclick="${givingUp}.then(() => fetch('/hang', { method: 'POST' }))">Go</b>`,
    /^$/,
  ],
  [
    "a write that is cut short by the next page",
    `<a href="/?next" onclick="fetch('/hang', { method: 'POST' })"><b>Go</b></a><script>document.write(location.search)</script>`,
    /^$/,
  ],
  ["a link with no handler", '<a href="#"><b>Go</b></a>', /showed nothing/],
  ["an error page", '<a href="/down"><b>Go</b></a>', /met an error/],
  ["a page that is not found", '<a href="/gone"><b>Go</b></a>', /met an error/],
  ["a click that moves the focus", '<b onclick="other.focus()">Go</b><input id=other>', /^$/],
  ["a click on the label of the focused field", "<label for=first><b>Go</b></label>", /^$/],
])("tells whether a step follows %s", async (_, control, words) => {
  const browser = await launch();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.route("**", (route) => {
    const path = new URL(route.request().url()).pathname;
    const body = `<input id=first>${control}<p>Next`;
    const status = { "/": 200, "/gone": 404 }[path] ?? 500;
    if (path !== "/hang") route.fulfill({ status, contentType: "text/html", body });
  });
  await page.goto("http://127.0.0.1/");
  await page.focus("#first");
  const pause = await recordDetours(page);
  await page.click("b");
  await page.click("p");
  expect((await pause()).join()).toMatch(words);
});

it("takes no request of an app in the test's own process for the test's", async () => {
  const browser = await launch();
  onTestFinished(() => browser.close());
  const app = createServer(async (request, response) => {
    if (request.url === "/") await fetch(`${address}/backend`, { method: "POST" });
    response.end("<a href=/>Again</a>");
  });
  await once(app.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => app.close());
  const address = `http://127.0.0.1:${app.address().port}`;
  const page = await browser.newPage();
  const pause = await recordDetours(page);
  await page.goto(address);
  await fetch(`${address}/seed`, { method: "POST" });
  expect(await pause()).toEqual(["goto /", "request POST /seed"]);
});

it.each([
  ["an address", (page) => page.goto("http://127.0.0.1/down"), undefined],
  [
    "a key",
    (page) => page.keyboard.press("Enter").then(() => page.waitForURL("**/down")),
    undefined,
  ],
  ["an earlier action", (page) => page.click("a"), async () => true],
])("remembers an error page that %s led to", async (_, step, hasEffect) => {
  const browser = await launch();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.route("**", (route) =>
    route.fulfill({
      status: route.request().url().endsWith("down") ? 500 : 200,
      contentType: "text/html",
      body: '<a href="/down">Go</a><p>Next',
    }),
  );
  await page.goto("http://127.0.0.1/");
  await page.focus("a");
  await recordLocators(page, { record() {} }, () => step(page), hasEffect);
  const pause = await recordDetours(page);
  await page.click("p");
  expect(await pause()).toEqual(["a step after one that met an error"]);
});

it("lets a person accept a healer's call to another host, unless that call did the work", async () => {
  const model = createServer((_, response) => response.end("button"));
  await once(model.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => model.close());
  const ask = `fetch("http://127.0.0.1:${model.address().port}/ask", { method: "POST" })`;
  const run = newTester();
  const asking = { edit: [CLICK, `${ask}.then(() => ${CLICK})`] };
  await run();
  expect((await run(asking)).verdict.result.findings[0].code).toBe("NEW_DETOUR");
  expect((await run({ ...asking, flags: ["-u"] })).code).toBe(0);
  const effect = 'store.revokedVia = "ui"; store.readers.clear();';
  const doing = `${ask}.then(() => { setTimeout(() => { ${effect} }, 200); }).then(() => ${CLICK})`;
  const asApp = [CLICK, asking.edit[1].replace("fetch", "page.request.fetch")];
  expect((await run({ edit: asApp })).message).toContain("turned to a script");
  const onLoad = `fetch("http://127.0.0.1:${model.address().port}", { mode: "no-cors" })`;
  expect((await run({ ...asking, onLoad })).message).toContain("turned to a script");
  expect((await run({ edit: [CLICK, doing] })).message).toContain("turned to a script");
});

it.each([
  ['{"event":"remove"}', ["a step that writes after an action's effect"]],
  ['{"event":"heartbeat"}', []],
])(
  "tells whether a late step writes when it sends %s through a new tab's socket",
  async (message, steps) => {
    const browser = await launch();
    onTestFinished(() => browser.close());
    const sockets = new WebSocketServer({ host: "127.0.0.1", port: 0 });
    await once(sockets, "listening");
    onTestFinished(() => sockets.close());
    const first = await (await browser.newContext()).newPage();
    const setUp = await recordDetours(first);
    const page = await first.context().newPage();
    await page.setContent(`<b>More</b><script>
    const socket = new WebSocket("ws://127.0.0.1:${sockets.address().port}");
    socket.onopen = () => document.body.append(document.createElement("hr"));
    onclick = () => socket.send('${message}');
  </script>`);
    const [client] = await page.waitForSelector("hr").then(() => sockets.clients);
    await setUp();
    const pause = await recordDetours(first, true);
    await Promise.all([once(client, "message"), page.click("b")]);
    expect(await pause()).toEqual(steps);
  },
);
