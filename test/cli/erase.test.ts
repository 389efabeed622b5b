import { expect, it } from "vitest";
import { evidence, intent } from "../kinds/adaptation/cases.ts";
import { newUser } from "../support/cli.ts";
import { newProject, useService } from "../support/service.ts";

const service = useService("embedded");
const LEAK = "hunter2-hunter2";

/** An accepted run that holds the leak, then a judged and an open run that rest on it. */
async function leakedBaseline() {
  const { client, url, project, key, withKey } = await newProject(service);
  const runner = await withKey(["submit"]);
  const seal = async (provenance) =>
    (await client.adaptation.seal({ checker: "sharing", intent: intent(), provenance })).run;
  const baseline = await seal({ modelVersions: { healer: `model-${LEAK}` } });
  await runner.client.adaptation.submit(baseline, { ...evidence(), surface: LEAK });
  await client.adaptation.acceptBaseline(baseline);
  const [judged, open] = [await seal(), await seal()];
  await runner.client.adaptation.submit(judged, evidence());
  const user = newUser({ CATCHPROOF_URL: url, CATCHPROOF_PROJECT: project, CATCHPROOF_KEY: key });
  const erase = (...flags) => user.run(["erase", baseline, "--reason", "a leak", ...flags]);
  const served = (run) => client.bundle(run).then(JSON.stringify, ({ message }) => message);
  return { erase, served, judged, open };
}

it("names what can never be erased, and the runs that still hold a copy", async () => {
  const { erase, served, judged, open } = await leakedBaseline();
  const { code, stdout } = await erase();
  expect(code).toBe(0);
  const [copies, permanent] = stdout.split("can never be erased");
  expect(copies).toMatch(new RegExp(`${judged}.*${open}.*--with-copies`, "s"));
  expect(permanent).toContain(`healer=model-${LEAK}`);
  expect(permanent).toMatch(/the seal's .*"share"/);
  expect(await served(judged)).toContain(`"surface":"${LEAK}"`);
});

it("erases those runs too when asked, after it has said so", async () => {
  const { erase, served, judged, open } = await leakedBaseline();
  await erase();
  const { json } = await erase("--with-copies", "--json");
  expect(json).toMatchObject({ alsoErased: [judged, open], copies: [] });
  for (const run of [judged, open]) expect(await served(run)).not.toContain(`"surface":"${LEAK}"`);
});
