import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { KINDS } from "../../core/kinds/index.ts";
import { KindName } from "../../schemas/common.ts";
import { newUser } from "../support/cli.ts";
import { newProject, useService } from "../support/service.ts";
import { exampleRun, graded, HOSTILE } from "../worker/pages/runs.ts";
import { faultsOf, useBrowser } from "./chromium.ts";

const service = useService("workerd");
const open = useBrowser();
const project = {};

beforeAll(async () => {
  Object.assign(project, await newProject(service));
  project.home = `${service.url}/p/${project.project}`;
});

/** Opens a page, holds it to the standard of every page, and gives its text. */
async function visit(url, status = 200) {
  const { page, errors, requests, response } = await open(url);
  expect(response.status()).toBe(status);
  expect(await page.locator("script").count()).toBe(0);
  expect(await faultsOf(page)).toEqual([]);
  expect(
    errors.filter((error) => status === 200 || !error.includes(`status of ${status}`)),
  ).toEqual([]);
  expect(requests.filter((request) => !request.startsWith("data:"))).toEqual([url]);
  const text = await page.innerText("body");
  await page.close();
  return text;
}

test("the front page, an empty project and a wrong address", async () => {
  expect(await visit(`${service.url}/`)).toContain(project.project);
  expect(await visit(project.home)).toContain("No runs yet");
  expect(await visit(`${project.home}/runs/run_nothing`, 404)).toContain(
    'has no run "run_nothing"',
  );
});

test.each(KindName.options)(
  "%s: a run judged, open, closed with no evidence, and its checker",
  async (kind) => {
    const { client } = project;
    const checker = `${kind}-example`;
    const { url, summary } = await exampleRun(client, kind);
    expect(await visit(url)).toContain(summary.headline);
    const plan =
      kind === "adaptation"
        ? { ...KINDS[kind].example.plan, baseline: null }
        : KINDS[kind].example.plan;
    const sealed = await client.seal({ kind, checker, plan });
    expect(await visit(sealed.url)).toContain("No verdict yet");
    const closed = await client.close(sealed.run);
    expect(await visit(sealed.url)).toContain(closed.summary.headline);
    expect(await visit(`${project.home}/checkers/${checker}`)).toContain(summary.headline);
  },
);

test("a run of 100,000 items stays a small page, and its list turns", async () => {
  const input = graded({ bad: 20_000, real: 80_000, checker: "large" });
  const { url } = await project.client.plants.check({ ...input, grade: () => 1 });
  expect(await visit(url)).toContain("0 of 20,000 known-bad plants");
  const { page, response } = await open(url, { javaScriptEnabled: false });
  expect((await response.body()).length).toBeLessThan(50_000);
  await page.getByRole("link", { name: "Last" }).click();
  expect(await page.innerText("#missed")).toContain("19,951 to 20,000 of 20,000");
});

test("a campaign of 100,000 cells", async () => {
  const scenarios = Array.from({ length: 1000 }, (_, at) => ({ id: `s${at}` }));
  const cells = scenarios.flatMap(({ id }, at) =>
    Array.from({ length: 100 }, (_, rep) => ({
      cellId: `${id}:${rep}`,
      scores: { j: { a: ((at * rep) % 101) / 100 } },
      usd: null,
    })),
  );
  const plan = { scenarios, seed: 1, reps: 100, judges: [{ id: "j", weights: { a: 1 } }] };
  const { url } = await exampleRun(project.client, "campaign", { plan, evidence: { cells } });
  expect(await visit(url)).toMatch(/100,000 cells scored.*1 to 50 of 1,000/s);
});

test("hostile text stays text on every page, in the badge and in a saved report", async () => {
  const { client, home } = project;
  const checker = `<img src=x onerror=alert(1)>\u202e${"w".repeat(120)}`;
  const [script] = HOSTILE;
  const provenance = { branch: script, codeSha: script, modelVersions: { [script]: script } };
  const older = await client.plants.check(graded({ checker, ids: HOSTILE }));
  const newer = await client.plants.check(
    graded({ checker, ids: HOSTILE, miss: [...HOSTILE.keys()], provenance }),
  );
  await client.withdraw(newer.run, HOSTILE.join(" "));
  const user = newUser();
  await user.run(["report", newer.url, "--out", "saved.html"]);
  const status = await client.checker(checker);
  for (const url of [
    newer.url,
    home,
    status.url,
    `${home}/compare/${older.run}/${newer.run}`,
    pathToFileURL(join(user.cwd, "saved.html")).href,
  ]) {
    const text = await visit(url);
    expect(text).toContain(script);
    expect(text).toContain("<img src=x onerror=alert(1)>\\u202e");
    expect(text).not.toContain("\u202e");
  }
  const { page, errors } = await open(`${status.url}.svg`);
  expect(await page.locator("text").allTextContents()).toEqual([
    "known-bad plants caught",
    `withdrawn on ${script}`,
  ]);
  expect(errors).toEqual([]);
});

test("the policy lets the style sheet in, and keeps injected markup from running", async () => {
  const { page, errors } = await open(project.home, { colorScheme: "dark" });
  expect(await page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe(
    "rgb(13, 17, 23)",
  );
  await expect(page.addScriptTag({ content: "document.title = 'ran'" })).rejects.toThrow();
  expect(await page.title()).not.toBe("ran");
  expect(errors.join()).toContain("Content Security Policy");
});

test("with a keyboard and no JavaScript, a reader filters the runs and opens one", async () => {
  const { client, project: name } = await newProject(service);
  const { url } = await client.plants.check(graded({ miss: [0] }));
  await client.plants.check(graded());
  const { page } = await open(`${service.url}/p/${name}`, { javaScriptEnabled: false });
  async function tabTo(selector) {
    for (let presses = 0; (await page.locator(`${selector}:focus`).count()) === 0; presses++) {
      expect(presses).toBeLessThan(20);
      await page.keyboard.press("Tab");
    }
  }
  await tabTo("[name=outcome]");
  await page.keyboard.type("failed");
  await tabTo("button");
  await Promise.all([page.waitForURL(/outcome=failed/), page.keyboard.press("Enter")]);
  expect(await page.locator("#runs li").count()).toBe(1);
  await tabTo("#runs .name");
  await Promise.all([page.waitForURL(url), page.keyboard.press("Enter")]);
  expect(await page.innerText("h1")).toContain("9 of 10");
});
