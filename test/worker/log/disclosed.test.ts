import { expect, it } from "vitest";
import { auditProject } from "../../../sdk/index.ts";
import { newProject, useService } from "../../support/service.ts";
import { graded } from "../pages/runs.ts";

const service = useService("embedded");

it("an audit takes a disclosure for no withdrawal, even once it is erased", async () => {
  const project = await newProject(service);
  const { run } = await project.client.plants.check(graded({ miss: [0], disclose: true }));
  expect((await project.client.verdict(run)).decisions).toHaveLength(1);
  const audited = { faults: [], runs: [{ standing: "failed", withdrawn: false }] };
  expect(await auditProject(project)).toMatchObject(audited);
  await project.client.erase(run, "a leak");
  expect(await auditProject(project)).toMatchObject(audited);
});
