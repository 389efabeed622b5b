import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { KINDS } from "../../core/kinds/index.ts";
import { sums } from "../support/plants.ts";
import { newProject, useService } from "../support/service.ts";

const SECRET = "q7Vt2mXc9LbR4nZk8WfH3sDy";
const service = useService("embedded");
beforeEach(() => void vi.stubEnv("SERVICE_TOKEN", SECRET));
afterEach(() => vi.unstubAllEnvs());

const withPlant = (change) => ({ plants: [{ ...sums().plants[0], ...change }] });

it.each([
  ["a checker's name", { checker: `judge@${SECRET}` }],
  ["a plant's id", withPlant({ id: `leaks-${SECRET}` })],
  ["a plant's kind", withPlant({ kind: SECRET })],
  ["a model's role", { provenance: { modelVersions: { [SECRET]: "1" } } }],
])("seals nothing with a secret in %s, and names its variable", async (_, change) => {
  const { client } = await newProject(service);
  const { message } = await client.plants.seal({ ...sums(), ...change }).catch((error) => error);
  expect(message).toContain("SERVICE_TOKEN");
  expect(message).not.toContain(SECRET);
  expect((await client.listRuns()).runs).toEqual([]);
});

it("sends no evidence with a secret in a member's name", async () => {
  const { client } = await newProject(service);
  const { plan, evidence } = structuredClone(KINDS.campaign.example);
  const { run } = await client.campaign.seal({ plan, checker: "bot" });
  evidence.cells[0].scores.rubric[SECRET] = 1;
  await expect(client.submit(run, evidence)).rejects.toThrow("SERVICE_TOKEN");
});

it("takes a name that only shares a word with a setting", async () => {
  vi.stubEnv("AUTH_PROVIDER", "support-assistant");
  const { client } = await newProject(service);
  await client.plants.seal({ ...sums(), checker: "support-assistant@1" });
});
