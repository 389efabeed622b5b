import { expect, test } from "vitest";
import { verifyBundle } from "../../../core/verify/bundle.ts";
import { newProject, post, useService } from "../../support/service.ts";
import { endingIn, evidence, failingWith, passing, plan, times } from "./runs.ts";

const service = useService("workerd");

async function judged(client, runs) {
  const { run } = await client.seal({ kind: "repro", plan: plan(), checker: "bug.js" });
  return client.submit(run, runs);
}

test("the sealed flow, /v1/classify and the verifier give one result", async () => {
  const { client, logKey } = await newProject(service);
  for (const [runs, outcome] of [
    [evidence({ measurements: { mutation: { killed: 2, survived: 1 } } }), "passed"],
    [endingIn("buggy", passing()), "inconclusive"],
  ]) {
    const { run, result, ...verdict } = await judged(client, runs);
    expect(verdict.outcome).toBe(outcome);
    const classified = await post(`${service.url}/v1/classify/repro`, {
      plan: plan(),
      evidence: runs,
    });
    expect(classified.body).toMatchObject({ outcome, result });
    const verification = await verifyBundle(await client.bundle(run), { logKey });
    expect(verification).toMatchObject({ valid: true, verdict: { outcome, result } });
  }
});

test("evidence is sent once: a better second try is refused", async () => {
  const { client } = await newProject(service);
  const { run } = await judged(client, endingIn("buggy", passing()));
  await expect(client.submit(run, evidence())).rejects.toMatchObject({ status: 409 });
  expect((await client.verdict(run)).outcome).toBe("inconclusive");
});

test("verified reproductions are listed by strength, within each coverage", async () => {
  const { client, api } = await newProject(service);
  const killing = (killed) =>
    evidence({ measurements: { mutation: { killed, survived: 4 - killed } } });
  for (const runs of [killing(1), evidence(), killing(3), endingIn("buggy", passing())])
    await judged(client, runs);
  const { runs } = await (await fetch(`${api}/runs?kind=repro&order=figure&outcome=passed`)).json();
  expect(runs.map(({ summary: { figure } }) => [figure.group, figure.text])).toEqual([
    ["coverage 0.70", "0.89 from 3 of 5 measures"],
    ["coverage 0.70", "0.68 from 3 of 5 measures"],
    ["coverage 0.40", "1.00 from 2 of 5 measures"],
  ]);
});

test("the page shows the grid, the gate and the strength, with a failure's text as text", async () => {
  const { client } = await newProject(service);
  const { url } = await judged(
    client,
    evidence({ buggy: times(5, failingWith({ message: "<i>empty</i>" })) }),
  );
  const page = await (await fetch(url)).text();
  for (const text of [
    "Runs by revision",
    "Deciding gate",
    "from 2 of 5 measures",
    "no probability",
  ])
    expect(page).toContain(text);
  expect(page).toMatch(/(&lt;|&#60;)i(&gt;|&#62;)empty/);
  expect(page).not.toContain("<i>empty");
});
