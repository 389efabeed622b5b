import { beforeAll, describe, expect, test } from "vitest";
import { KINDS } from "../../core/kinds/index.ts";
import { newUser } from "../support/cli.ts";
import { newProject, useService } from "../support/service.ts";
import { exampleRun, graded } from "../worker/pages/runs.ts";
import { faultsOf, useBrowser } from "./chromium.ts";

// What a reader can learn and do by clicking alone.

const service = useService("workerd");
const open = useBrowser();

async function click(page, name) {
  await page.getByRole("link", { name }).first().click();
  await page.waitForLoadState();
}

const userOf = ({ project, key, logKey }) =>
  newUser({
    CATCHPROOF_URL: service.url,
    CATCHPROOF_PROJECT: project,
    CATCHPROOF_KEY: key,
    CATCHPROOF_LOG_KEY: logKey,
  });

async function heroOf(url) {
  const { page } = await open(url);
  const text = await page.innerText(".hero");
  await page.close();
  return text;
}

describe("a checker with runs on two branches", () => {
  const runs = [];
  let project;
  beforeAll(async () => {
    project = await newProject(service);
    for (let at = 0; at < 70; at++) {
      const branch = at % 2 ? "feature" : "main";
      const provenance = { branch, codeSha: `${at}`.padEnd(40, "a") };
      const miss = branch === "main" && at >= 60 ? [0] : [];
      runs.push(
        await project.client.plants.check(graded({ checker: `judge@${at}`, miss, provenance })),
      );
    }
  });

  test("the run where main fell is compared with main", async () => {
    const { page } = await open(runs[60].url);
    await click(page, "Compare with the run before");
    const text = await page.innerText("main");
    expect(text).toMatch(/^Now fails.*A pass became a failure/s);
    expect(text).toMatch(/judge@58.* · main · 58aaaaaaaa · \d{4}-/);
    expect(text).toMatch(/plant-0\s+wrong-value.*caught, score 0\s+missed, score 1/s);
    expect(await faultsOf(page)).toEqual([]);
    await click(page, "Back to the newer run");
    expect(page.url()).toBe(runs[60].url);
  });

  test("its headline, counts, trend and list follow the default branch", async () => {
    const { page } = await open(`${service.url}/p/${project.project}`);
    await click(page, "judge");
    expect(await page.innerText(".hero")).toMatch(/^Failed.*Runs on main:\s+30 passed\s+5 failed/s);
    expect(await page.locator(".trend .point").count()).toBe(35);
    expect(await faultsOf(page)).toEqual([]);
    await click(page, "30 passed");
    expect(await page.innerText("#runs ol")).not.toContain("feature");
    await click(page, "On all branches");
    expect(await page.locator(".trend .join").count()).toBe(68);
    expect(await page.innerText(".hero")).toMatch(/^Failed.*Latest verdict on main/s);
    await click(page, "feature");
    expect(await page.innerText(".hero")).toMatch(/^Passed.*Runs on feature:\s+35 passed/s);
  });

  test("the filter finds a version as the list shows it", async () => {
    const { page } = await open(`${service.url}/p/${project.project}?checker=judge@2`);
    expect(await page.locator("#runs .name").allInnerTexts()).toEqual(["judge@2"]);
  });

  test("a comparison leads with added plants that were missed", async () => {
    const { run } = await project.client.plants.check(graded({ bad: 12, miss: [0, 10, 11] }));
    const text = await heroOf(`${service.url}/p/${project.project}/compare/${runs[60].run}/${run}`);
    expect(text).toMatch(/^New misses.*missed 2 added plants/s);
  });
});

test("a self-healing test's pages say how things stand now, and what to run", async () => {
  const project = await newProject(service);
  const { client: job } = await project.withKey(["seal", "submit"]);
  const { plan, evidence } = KINDS.adaptation.example;
  async function runTest(verdict = "PASS") {
    const { run } = await job.adaptation.seal({ checker: "sharing", intent: plan });
    return job.adaptation.submit(run, {
      ...evidence,
      verdicts: [{ ...evidence.verdicts[0], verdict }],
    });
  }
  const [older, accepted] = [await runTest(), await runTest()];
  expect(await heroOf(older.url)).toContain(`catchproof adaptation accept ${older.run}`);

  await project.client.adaptation.acceptBaseline(accepted.run, { reason: "looks right" });
  const hero = await heroOf(accepted.url);
  expect(hero).toMatch(/This run is the test's baseline.*looks right/s);
  expect(hero).not.toContain("has been accepted yet");
  expect((await project.client.listRuns({ waiting: true })).runs).toEqual([]);
  const { page } = await open(older.url);
  expect(await page.innerText(".hero")).not.toContain("adaptation accept");
  expect(await page.innerText(".hero")).toContain("would roll the baseline back");
  await click(page, accepted.run);
  expect(page.url()).toBe(accepted.url);

  const leak = await runTest("FAIL");
  expect(await heroOf(leak.url)).toContain(`adaptation adjudicate ${leak.run}`);
  await click(page, "sharing");
  expect(await page.innerText(".hero")).toContain(`baseline is now ${accepted.run}`);
  await click(page, "See what to run");
  expect(page.url()).toBe(leak.url);
  await project.client.adaptation.adjudicate(leak.run, { as: "defect" });
  expect(await heroOf(leak.url)).toMatch(/A defect.*fix the system.*Do not accept/s);

  const user = userOf(project);
  const accept = async ({ run }) => (await user.run(["adaptation", "accept", run])).stderr;
  expect(await accept(leak)).toMatch(new RegExp(`judged a defect.*accept ${accepted.run}`));
  expect(await heroOf(leak.url)).toContain("Accept a sound run instead");
  expect(await accept(older)).toMatch(new RegExp(`rolls the baseline back.*accept ${leak.run}`));
  expect(await heroOf(accepted.url)).toMatch(
    new RegExp(`used to be.*undo.*accept ${accepted.run}`, "s"),
  );
  const undone = await user.run(["adaptation", "accept", accepted.run]);
  expect([undone.stderr, undone.stdout]).toEqual(["", expect.stringContaining("#key=")]);
  expect(await heroOf(accepted.url)).toContain("This run is the test's baseline");
  expect(await heroOf(leak.url)).not.toContain(`accept ${leak.run}`);
});

test("a key that cannot read is told that its acceptance went unchecked", async () => {
  const project = await newProject(service, { visibility: "private" });
  const { run } = await exampleRun(project.client, "adaptation");
  const { key } = await project.withKey(["decide"]);
  const { code, stderr } = await userOf({ ...project, key }).run(["adaptation", "accept", run]);
  expect([code, stderr]).toEqual([0, expect.stringContaining("To undo this")]);
});

test("an unfinished run says how to end it, and a withdrawn one shows no progress or figure", async () => {
  const { client, project } = await newProject(service);
  const { plan } = KINDS.repro.example;
  const { run, url } = await client.seal({ kind: "repro", checker: "bug", plan });
  const { page } = await open(url);
  expect(await page.innerText("main")).toContain(`catchproof close ${run}`);
  await client.withdraw(run, "given up");
  await client.withdraw((await client.plants.check(graded())).run, "mislabelled");
  await page.reload();
  expect(await page.innerText("main")).not.toContain("Progress");
  await click(page, project);
  expect(await page.innerText("main")).not.toContain("10/10");
});

test("all that a shared run's page offers works for its receiver", async () => {
  const project = await newProject(service, { visibility: "private" });
  await project.client.plants.check(graded());
  const { run } = await project.client.plants.check(graded({ provenance: { branch: "main" } }));
  const owner = newUser({
    CATCHPROOF_URL: service.url,
    CATCHPROOF_PROJECT: project.project,
    CATCHPROOF_KEY: project.key,
    CATCHPROOF_LOG_KEY: project.logKey,
  });
  const { page } = await open((await owner.run(["share", "run", run])).stdout.split("\n")[0]);
  const links = await page.locator("a").evaluateAll((all) => all.map(({ href }) => href));
  for (const link of links)
    expect([link, (await page.request.get(link)).status()]).toEqual([link, 200]);

  const [, address] = /verify '(.*)' --log-key/.exec(await page.innerText("#verify pre"));
  expect((await newUser().run(["verify", address, "--log-key", project.logKey])).code).toBe(0);
  await page.getByRole("button", { name: "Verify in your browser" }).click();
  expect(await page.innerText("#result .hero")).toContain("The proof holds");

  await page.goto(
    `${service.url}/p/${project.project}?token=${await project.client.access.token(60)}`,
  );
  await click(page, "judge");
  expect(await page.innerText("main")).toContain("catchproof share badge judge");
  expect(await page.innerText("main")).not.toContain("[![");
});

test("a dead end offers a way on", async () => {
  const { client, project, api } = await newProject(service);
  const home = `${service.url}/p/${project}`;
  const { run, url } = await exampleRun(client, "repro");
  const { page } = await open(url);
  await client.erase(run, "it held a secret");
  for (const address of [url, `${home}/runs/run_nothing`, `${api}/runs/run_nothing/bundle`]) {
    await page.goto(address);
    await click(page, `The runs of ${project}`);
    expect(page.url()).toBe(home);
  }
  await page.goto(`${service.url}/v1/projects/hidden/runs/${run}/bundle?token=expired`);
  expect(await page.innerText(".hero")).toContain("catchproof token");
  expect(await faultsOf(page)).toEqual([]);
});

test("a campaign's tables and a long badge fit every screen", async () => {
  const project = await newProject(service);
  const user = userOf(project);
  const rows = [
    "angry-customer,1,steady,4.1,",
    "angry-customer,1,strict,1,",
    "refund,1,strict,,late",
  ];
  user.write("scores.csv", ["scenario,rep,judge,score,error", ...rows].join("\n"));
  const { page } = await open((await user.run(["campaign", "scores.csv", "--json"])).json.url);
  expect(await faultsOf(page)).toEqual([]);
  expect(await page.innerText("#scenarios tbody tr")).toMatch(/^refund\s+0\s+not measured\s*$/);
  expect(await page.locator("svg[role=img]").first().locator("text").allTextContents()).toContain(
    "4",
  );

  await project.client.plants.check(graded({ grade: () => 0 }));
  await page.goto(`${service.url}/p/${project.project}/checkers/judge`);
  expect(await faultsOf(page)).toEqual([]);
});
