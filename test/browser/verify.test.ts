import { beforeAll, expect, test } from "vitest";
import { KindName } from "../../schemas/common.ts";
import { newProject, useService } from "../support/service.ts";
import { exampleRun, graded } from "../worker/pages/runs.ts";
import { faultsOf, useBrowser } from "./chromium.ts";

const service = useService("workerd");
const open = useBrowser();
const project = {};
const CHECKER = "<img src=x onerror=alert(1)>";

beforeAll(async () => {
  Object.assign(project, await newProject(service));
  const { run } = await project.client.plants.check(graded({ miss: [0], checker: CHECKER }));
  project.bundle = JSON.stringify(await project.client.bundle(run));
});

/** Once the page has loaded it is offline, so whatever it shows was worked out in the browser. */
async function openVerifier() {
  const { page, errors, requests } = await open(`${service.url}/verify`);
  await page.context().setOffline(true);
  async function answer() {
    const text = await page.innerText("#result .hero");
    expect([errors, requests]).toEqual([[], [`${service.url}/verify`]]);
    return text;
  }
  async function verify(content, key = project.logKey) {
    await page.setInputFiles("#bundle", {
      name: "run.json",
      mimeType: "application/json",
      buffer: Buffer.from(content),
    });
    await page.fill("#key", key);
    await page.keyboard.press("Enter");
    return answer();
  }
  return { page, answer, verify };
}

test("a sound proof of a failure shows the failure, and is forgotten when the key changes", async () => {
  const { page, verify } = await openVerifier();
  const text = await verify(project.bundle);
  expect(text).toContain("The proof holds, and its verdict is “failed”.");
  expect(text).toContain(CHECKER);
  expect(await faultsOf(page)).toEqual([]);
  await page.fill("#key", "another");
  expect(await page.innerText("#result")).toBe("");
});

test("it recomputes a verdict of every kind", async () => {
  const { verify } = await openVerifier();
  for (const kind of KindName.options) {
    const { run, summary } = await exampleRun(project.client, kind);
    const text = await verify(JSON.stringify(await project.client.bundle(run)));
    expect(text).toContain("The proof holds");
    expect(text).toContain(summary.headline);
  }
});

test("it takes a dropped file, and one saved as UTF-16", async () => {
  const { page, answer, verify } = await openVerifier();
  await page.fill("#key", ` "${project.logKey}" `);
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "run.json"));
    return transfer;
  }, project.bundle);
  await page.dispatchEvent("#drop", "drop", { dataTransfer });
  expect(await answer()).toContain("The proof holds");
  expect(await verify(Buffer.from(`\ufeff${project.bundle}`, "utf16le"))).toContain(
    "The proof holds",
  );
});

test("it refuses an edited bundle, another key, no key and a file that is no bundle", async () => {
  const { page, verify } = await openVerifier();
  const other = await newProject(service);
  for (const [content, key, reason] of [
    [project.bundle.replace('"outcome":"failed"', '"outcome":"passed"'), project.logKey, "digest"],
    [project.bundle, other.logKey, "The key is for the log"],
    [project.bundle, " ", "No log key was given"],
    ["{}", project.logKey, "not a Catchproof bundle"],
    [project.bundle.slice(0, 500), project.logKey, "run.json is not valid JSON"],
  ]) {
    const text = await verify(content, key);
    expect(text).toMatch(/^Not verified/);
    expect(text).toContain(reason);
  }
  expect(await faultsOf(page)).toEqual([]);
});

test("its policy allows no connection, even to its own server", async () => {
  const { page } = await open(`${service.url}/verify`);
  await expect(page.evaluate((url) => fetch(url), `${service.url}/health`)).rejects.toThrow(
    "Failed to fetch",
  );
});
