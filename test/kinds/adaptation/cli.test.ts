import { expect, it } from "vitest";
import { newUser } from "../../support/cli.ts";
import { newProject, useService } from "../../support/service.ts";
import { claim, derived, evidence, intent } from "./cases.ts";

const service = useService("embedded");

it("seals, decides, freezes and checks intent from the command line", async () => {
  const user = newUser();
  await user.init(service);
  await user.run(["keys", "add", "--scope", "submit", "--out", "job.pem"]);
  const adaptation = (...args) => user.run(["adaptation", ...args, "--json"]);
  async function runTest(file, given) {
    user.write("evidence.json", JSON.stringify(given));
    const { run } = (await adaptation("seal", file, "--checker", "sharing")).json;
    const submit = ["adaptation", "submit", run, "evidence.json"];
    return {
      run,
      ...(await user
        .run(submit, { env: { CATCHPROOF_KEY: "job.pem" } })
        .then(({ code, stdout }) => ({ code, stdout }))),
    };
  }

  user.write("intent.json", JSON.stringify({ ...intent(), hypotheses: [claim("guess", derived)] }));
  const first = await runTest("intent.json", evidence());
  expect([first.code, first.stdout]).toEqual([2, expect.stringContaining("No baseline yet")]);
  expect((await adaptation("accept", first.run)).code).toBe(0);
  const promoted = await adaptation("promote", first.run, "guess", "--by", "qa-lead");
  expect(promoted.json.claim).toMatchObject(
    claim("guess", { ...derived, promotion: { by: "qa-lead" } }),
  );

  const moved = await runTest("intent.json", { ...evidence(), surface: "menu" });
  expect(moved.code).toBe(0);
  await adaptation("crystallize", moved.run, "--out", "fixed.json");
  const leak = evidence();
  leak.verdicts[1].verdict = "FAIL";
  const failed = await runTest("fixed.json", leak);
  expect([failed.code, failed.stdout]).toEqual([1, expect.stringContaining("from PASS to FAIL")]);
  expect((await adaptation("adjudicate", failed.run, "--as", "defect")).json.as).toBe("defect");
  const checked = await adaptation("check-intent");
  expect([checked.code, checked.json.runs]).toEqual([0, 3]);
});

it("checks intent over more runs than one query reads", async () => {
  const { adaptation } = (await newProject(service)).client;
  const runs = [];
  while (runs.length < 101)
    runs.push((await adaptation.seal({ checker: "sharing", intent: intent() })).run);
  expect((await adaptation.checkIntent()).unread).toEqual(runs);
});
