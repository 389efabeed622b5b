import { afterAll, beforeAll, expect, it } from "vitest";
import { recordDetours, recordLocators } from "../../runner/adaptation/locators.ts";
import { launch } from "./chromium.ts";

let browser;
beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser?.close());

/** The detours in some steps on a page. A write is answered with its own body, as JSON. */
async function detoursOf(body, steps, { isLate = false, ...settings } = {}) {
  const page = await browser.newPage(settings);
  await page.route("**", (route) => {
    const posted = route.request().postData();
    return route.fulfill({
      contentType: posted ? "application/json" : "text/html",
      body: posted ?? `<!doctype html>${body}`,
    });
  });
  const pause = await recordDetours(page, isLate);
  await page.goto("http://127.0.0.1/");
  await steps(page);
  const detours = await pause().finally(() => page.close());
  return detours.filter((step) => step !== "goto /");
}

const DEAD = "a step after one that showed nothing";
const LATE = "a step that writes after an action's effect";
const WRITE = "fetch(`/save`, { method: `POST` })";

it("takes no screenshot for the page's answer to a dead click", async () => {
  const fields = '<input><input style="color:red">';
  const detours = await detoursOf(`${fields}<b>Go</b><p>Next`, async (page) => {
    await page.click("b");
    await page.screenshot({ mask: [page.locator("b")], animations: "disabled" });
    await page.locator("p").highlight();
    await page.click("p");
  });
  expect(detours).toEqual([DEAD]);
});

it.each([
  ["a double click", "ondblclick", (page) => page.dblclick("b")],
  ["a drag", "ondragstart", (page) => page.dragAndDrop("b", "p")],
  ["Enter at an element", "onkeydown", (page) => page.press("b", "Enter")],
  ["Space", "onkeydown", (page) => page.press("b", "Space")],
  ["Control and Enter", "onkeydown", (page) => page.press("b", "Control+Enter")],
  ["a typed line end", "onkeydown", (page) => page.locator("b").pressSequentially("\n")],
  [
    "a drag by hand",
    "onmousedown",
    async (page) => {
      await page.hover("b");
      await page.mouse.down();
      await page.hover("p");
      await page.mouse.up();
    },
  ],
  ["Enter", "onkeydown", (page) => page.focus("b").then(() => page.keyboard.press("Enter"))],
])("tells whether %s showed nothing", async (_, handler, step) => {
  const isDead = async (script) => {
    const body = `<b tabindex=0 draggable=true ${handler}="${script}">Go</b><p>Next`;
    return (await detoursOf(body, (page) => step(page).then(() => page.click("p")))).includes(DEAD);
  };
  expect([await isDead(""), await isDead("style.color = `red`")]).toEqual([true, false]);
});

it.each([
  ["{ errors: [1] }", true],
  ["{ error: { code: 1 } }", true],
  ["{ ok: false }", true],
  ["{ success: false }", true],
  ["{ errors: { name: ['taken'] } }", true],
  ["[{ data: 1 }, { errors: [1] }]", true],
  ["{ status: 'error' }", true],
  ["{ status: 'failed' }", true],
  ["{ type: 'failure', status: 400 }", true],
  ["{ code: 500 }", true],
  ["{ data: { lastPayment: { status: 'FAILED' } } }", false],
  ["{ query: '{ job }', data: { job: { ok: false } } }", false],
  ["{ query: '{ job }', errors: [1] }", true],
  ["{ code: 200, data: { code: 404 } }", false],
  ["{ data: { save: { userErrors: [1] } } }", true],
  ["{ data: { save: { ok: true, userErrors: [] } } }", false],
  ["{ error: [], errors: {} }", false],
  ["{ errors: [], error: null, ok: true }", false],
])("tells whether the answer %s refuses a write", async (answer, isRefused) => {
  const script = `fetch('/save', { method: 'POST', body: JSON.stringify(${answer}) }).then(() => this.append('!'))`;
  const detours = await detoursOf(`<b onclick="${script}">Go</b><p>Next`, async (page) => {
    await page.click("b");
    await page.click("p");
  });
  expect(detours).toEqual(isRefused ? ["a step after one that met an error"] : []);
});

it.each([
  ["once as it loads", WRITE, [LATE]],
  ["again and again", `${WRITE}; setTimeout(() => ${WRITE}, 700)`, []],
])("tells whether a write is late that the page also sends %s", async (_, script, detours) => {
  const body = `<b onclick="${WRITE}">Go</b><script>${script}</script>`;
  const steps = async (page) => {
    await page.waitForTimeout(1500);
    await Promise.all([page.waitForRequest("**/save"), page.click("b")]);
  };
  expect(await detoursOf(body, steps, { isLate: true })).toEqual(detours);
});

it.each([
  ["Tab", (page) => page.keyboard.press("Tab")],
  ["blur", (page) => page.locator("#a").blur()],
])("notices a late write when %s leaves a field", async (_, leave) => {
  const steps = async (page) => {
    await page.waitForSelector("#a:focus");
    await Promise.all([page.waitForRequest("**/save"), leave(page)]);
  };
  const body = `<input id=a autofocus onblur="${WRITE}"><input>`;
  expect(await detoursOf(body, steps, { isLate: true })).toEqual([LATE]);
});

it.each([false, true])(
  "tells whether hovering shows a button where touch is %s",
  async (hasTouch) => {
    const body = "<style>b { opacity: 0 } p:hover b { opacity: 1 }</style><br><p><b>Go</b>";
    const detours = await detoursOf(body, (page) => page.click("b"), { hasTouch });
    expect(detours).toEqual(hasTouch ? ["locator('b'), which is hidden or covered"] : []);
  },
);

it.each([
  ["a choice", "<select id=a><option>x<option>y</select>", (one) => one.selectOption("y")],
  ["typing", "<input id=a>", (one) => one.pressSequentially("y")],
])("notices %s that is repeated through another locator", async (_, field, use) => {
  const detoursWith = (other) =>
    detoursOf(`<label>Plan ${field}</label>${field.replace("=a", "=b")}`, async (page) => {
      await use(page.getByLabel("Plan"));
      await use(page.locator(other));
    });
  expect(await detoursWith("#a")).toEqual(["a repeated choice, drag or typing"]);
  expect(await detoursWith("#b")).toEqual([]);
});

it("counts an arrow key, and notices its late write", async () => {
  const steps = async (page) => {
    await page.waitForSelector("input:focus");
    await page.keyboard.press("ArrowUp");
    await Promise.all([page.waitForRequest("**/save"), page.keyboard.press("ArrowUp")]);
  };
  const body = `<input autofocus onkeydown="if (this.isOn) ${WRITE}; this.isOn = true">`;
  expect(await detoursOf(body, steps, { isLate: true })).toEqual([
    "the key ArrowUp",
    "the key ArrowUp, 2 times",
    LATE,
  ]);
});

it.each([
  ["query", []],
  ["mutation", [LATE]],
])("tells whether a %s in one batch with a query is a late write", async (kind, detours) => {
  const batch = `JSON.stringify([{ query: 'query { a }' }, { query: '${kind} { b }' }])`;
  const body = `<b onclick="fetch('/save', { method: 'POST', body: ${batch} })">Go</b>`;
  const steps = (page) => Promise.all([page.waitForRequest("**/save"), page.click("b")]);
  expect(await detoursOf(body, steps, { isLate: true })).toEqual(detours);
});

it("sees a dead Enter in a field that was clicked, and Tab after it", async () => {
  const detours = await detoursOf("<input><input>", async (page) => {
    await page.locator("input").first().click();
    await page.keyboard.type("a\n");
    await page.keyboard.press("Tab");
    expect(await page.locator("input").first().inputValue()).toBe("a");
  });
  expect(detours).toEqual(["the key Enter", DEAD]);
});

it("takes no hidden token for the page's answer to a dead click", async () => {
  const body = '<input type=hidden id=t><b onclick="t.value = 1">Go</b><p>Next';
  const steps = (page) => page.click("b").then(() => page.click("p"));
  expect(await detoursOf(body, steps)).toEqual([DEAD]);
});

it.each([
  ["POST", 200, "{}", 800, false],
  ["POST", 500, "{}", 800, true],
  ["POST", 200, '{"ok":false}', 0, true],
  ["GET", 500, "{}", 0, true],
])(
  "tells whether a %s that is answered with %i and %s as HTML, after %i ms, met an error",
  async (method, status, body, lag, hasFailed) => {
    const page = await browser.newPage();
    const script = `this.append('…'); fetch('/save', { method: '${method}' })`;
    await page.route("**", async (route) => {
      const isSave = route.request().url().endsWith("/save");
      if (isSave) await page.waitForTimeout(lag);
      const answer = isSave ? { status, body } : { body: `<b onclick="${script}">Go</b><p>Next` };
      return route.fulfill({ contentType: "text/html", ...answer });
    });
    await page.goto("http://127.0.0.1/");
    const detours = [];
    const record = (step, options) => options?.isDetour && detours.push(step);
    const actor = async () => {
      await Promise.all([
        page[lag ? "waitForRequest" : "waitForResponse"]("**/save"),
        page.click("b"),
      ]);
      await page.click("p");
    };
    await recordLocators(page, { record }, actor, async () => false).finally(() => page.close());
    expect(detours).toEqual(hasFailed ? ["a step after one that met an error"] : []);
  },
);

it("takes a form that refuses its own field for a dead end", async () => {
  const body = '<form><input pattern="x" value="y"><button>Go</button></form><p>Next';
  const steps = (page) => page.click("button").then(() => page.click("p"));
  expect(await detoursOf(body, steps)).toEqual([DEAD]);
});

it.each([
  ["logs a crash", "try { null.a } catch (error) { console.error(error) }", true],
  ["logs a remark", "console.error('slow')", false],
  ["lacks its code", "import('/gone.js').catch(() => {})", true],
  ["lacks some data", "fetch('/gone.json')", false],
  ["loses a request", "fetch('/lost').catch(() => {})", true],
])("tells whether a click that %s met an error", async (_, script, hasFailed) => {
  const body = `<b onclick="(async () => { ${script} })().then(() => setTimeout(() => this.append('!'), 200))">Go</b><p>Next`;
  const detours = await detoursOf(body, async (page) => {
    await page.route("**/gone.*", (route) => route.fulfill({ status: 404 }));
    await page.route("**/lost", (route) => route.abort("connectionreset"));
    await page.click("b");
    await page.click("p");
  });
  expect(detours.includes("a step after one that met an error")).toBe(hasFailed);
});

it("does not take drawing on a canvas for a dead drag", async () => {
  const detours = await detoursOf("<canvas></canvas><p>Next", async (page) => {
    await page.hover("canvas");
    await page.mouse.down();
    await page.mouse.up();
    await page.click("p");
  });
  expect(detours).toEqual([]);
});
