import { expect, it, vi } from "vitest";
import { KINDS } from "../../../core/kinds/index.ts";
import { scoresOf, sums } from "../../support/plants.ts";
import { newProject, useService } from "../../support/service.ts";

const service = useService("embedded");

it("refuses a disclosure that an erasure overtakes, and keeps none of its text", async () => {
  const { client, api } = await newProject(service);
  const { run, handout, kept } = await client.plants.seal(sums());
  await client.plants.submit(
    run,
    scoresOf(handout, () => 1),
  );
  const { checkDisclosure } = KINDS.plants;
  vi.spyOn(KINDS.plants, "checkDisclosure").mockImplementationOnce(async (...given) => {
    await client.erase(run, "a leak");
    return checkDisclosure(...given);
  });
  const findings = [{ ...kept[0], reason: "a private remark" }];
  const ending = await client.plants.disclose(run, findings, kept).catch(({ code }) => code);
  const left = await (await fetch(`${api}/runs/${run}/bundle`)).text();
  expect([ending, left.includes("a private remark")]).toEqual(["erased", false]);
  await client.withdraw(run, "and it was wrong");
});
