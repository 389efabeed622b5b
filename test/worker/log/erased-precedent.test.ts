import { expect, it } from "vitest";
import { auditProject } from "../../../sdk/index.ts";
import { evidence, intent } from "../../kinds/adaptation/cases.ts";
import { newProject, useService } from "../../support/service.ts";

const service = useService("embedded");

it("audits a line of baselines with one erased from its middle", async () => {
  const project = await newProject(service);
  const owner = project.client.adaptation;
  const runner = await project.withKey(["submit"]);
  const runs = [];
  for (let count = 0; count < 4; count++) {
    const { run } = await owner.seal({ checker: "sharing", intent: intent() });
    await runner.client.adaptation.submit(run, evidence());
    await owner.acceptBaseline(run);
    runs.push(run);
  }
  await project.client.erase(runs[1], "it held a credential");
  const audit = await auditProject(project);
  expect(audit.faults).toEqual([]);
  expect(audit.runs.map(({ state }) => state)).toEqual([
    "verified",
    "erased",
    "erased",
    "verified",
  ]);
});
