import { beforeAll, expect, test } from "vitest";
import { KindName } from "../../schemas/common.ts";
import { newUser } from "../support/cli.ts";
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
  project.run = run;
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

test("it tells a forgery from a wrong key and a wrong file", async () => {
  const { page, verify } = await openVerifier();
  const other = await newProject(service);
  const [key, file] = ["the key is mistyped", "Nothing was checked"];
  for (const [content, given, headline, reason] of [
    [
      project.bundle.replace('"score":1', '"score":0'),
      project.logKey,
      "The proof does not hold",
      "evidence was altered",
    ],
    [project.bundle, other.logKey, key, "The key is for the log"],
    [project.bundle, project.logKey.slice(0, -1), key, "is damaged"],
    [project.bundle, " ", key, "No log key was given"],
    ["{}", project.logKey, file, "not a Catchproof bundle"],
    [project.bundle.slice(0, 500), project.logKey, file, "run.json is not valid JSON"],
  ]) {
    const text = await verify(content, given);
    expect(text).toMatch(/^Not verified/);
    expect(await page.innerText("#result .hero h2")).toContain(headline);
    expect(text).toContain(reason);
    expect(await page.locator("#result .list").count()).toBe(reason.includes("altered") ? 1 : 0);
  }
  expect(await faultsOf(page)).toEqual([]);
});

test("the link that the CLI prints verifies in one click, and its key never reaches the server", async () => {
  const { url, project: name, logKey } = project;
  const user = newUser({
    CATCHPROOF_URL: url,
    CATCHPROOF_PROJECT: name,
    CATCHPROOF_LOG_KEY: logKey,
  });
  const [, link] = /^Report: (.*)$/m.exec((await user.run(["verdict", project.run])).stdout);
  const { page, errors, requests } = await open(link);
  await page.getByRole("button", { name: "Verify in your browser" }).click();
  expect(await page.innerText("#result .hero")).toMatch(
    /The proof holds.*whoever gave you that link/s,
  );
  expect([errors, await faultsOf(page)]).toEqual([[], []]);
  expect(requests.map((request) => request.split("#")[0]).join()).not.toContain(
    logKey.split("+")[1],
  );

  await page.getByRole("link", { name: "Back to the run" }).click();
  await page.waitForURL(link.split("#")[0]);

  const stranger = await newUser().run(["verify", link]);
  expect([stranger.code, stranger.stderr]).toEqual([0, expect.stringContaining("in the link")]);
  const unpinned = newUser({ CATCHPROOF_URL: url, CATCHPROOF_PROJECT: name });
  expect((await unpinned.run(["verdict", project.run])).stdout).not.toContain("#key");
});

test("it takes a run's address, and no key from a query", async () => {
  const address = `${service.url}/p/${project.project}/runs/${project.run}`;
  const asked = await open(
    `${service.url}/verify?${new URLSearchParams({ run: `${address}#key=${project.logKey}`, key: project.logKey })}`,
  );
  expect(await asked.page.inputValue("#key")).toBe("");

  const { page } = await open(`${service.url}/verify`);
  await page.fill("#address", address);
  await page.fill("#key", project.logKey);
  await page.keyboard.press("Enter");
  const text = await page.innerText("#result .hero");
  expect(text).toContain("The proof holds");
  expect(text).not.toContain("came from the link");
  await expect(page.evaluate((url) => fetch(url), `${service.url}/health`)).rejects.toThrow(
    "Failed to fetch",
  );
});

test("its policy allows no connection, even to its own server", async () => {
  const { page } = await open(`${service.url}/verify`);
  await expect(page.evaluate((url) => fetch(url), `${service.url}/health`)).rejects.toThrow(
    "Failed to fetch",
  );
});
