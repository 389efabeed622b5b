import { describe, expect, it } from "vitest";
import { seedPlants, verifyBundle } from "../../../sdk/index.ts";
import { checksTheSum, scoresOf, sums } from "../../support/plants.ts";
import { newProject, useService } from "../../support/service.ts";
import { describeShared, readShared } from "../../support/shared.ts";

const service = useService();

describe("a sealed run", () => {
  it("exposes a lazy grader, passes a careful one, and shows both by URL", async () => {
    const { client } = await newProject(service);
    const lazy = await client.plants.check({ ...sums(), grade: () => true });
    const careful = await client.plants.check({ ...sums(), grade: checksTheSum });
    expect(lazy).toMatchObject({ outcome: "failed", reusedIn: 0, selfSubmitted: true });
    expect(lazy.result.missedIds).toEqual(["plant-0", "plant-1", "plant-2", "plant-3"]);
    expect(careful).toMatchObject({ outcome: "passed", reusedIn: 1, classifierVersion: 2 });
    expect(careful.scores).toEqual(sums().items.map(({ id }) => ({ itemId: id, score: 1 })));
    expect(await (await fetch(lazy.url)).text()).toContain("plant-3");
    expect(await (await fetch(`${careful.url}.json`)).json()).toEqual(
      await client.verdict(careful.run),
    );
  });

  it("takes parts from several runners, each id once, and repeats for ever", async () => {
    const { client, withKey, logKey } = await newProject(service);
    const [one, two] = [await withKey(["submit"]), await withKey(["submit"], "p256")];
    const { run, handout } = await client.plants.seal(sums());
    const scores = scoresOf(handout);

    expect(await one.client.plants.submit(run, scores.slice(0, 4))).toMatchObject({
      state: "open",
      answered: 4,
      outcome: null,
    });
    expect(await client.unanswered(run)).toEqual(scores.slice(4).map(({ itemId }) => itemId));
    await expect(two.client.plants.submit(run, scores.slice(3))).rejects.toMatchObject({
      code: "already_answered",
      message: expect.stringContaining(scores[3].itemId),
    });
    const verdict = await two.client.plants.submit(run, scores.slice(4));
    expect(verdict).toMatchObject({ outcome: "passed", selfSubmitted: false });
    expect(await two.client.plants.submit(run, scores.slice(0, 4).reverse())).toEqual(verdict);
    await expect(one.client.plants.submit(run, scores.slice(0, 1))).rejects.toMatchObject({
      code: "run_closed",
    });

    const bundle = await client.bundle(run);
    expect(bundle.entries.map(({ index }) => index)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
    expect((await verifyBundle(bundle, { logKey })).verdict.submitters).toEqual([one.id, two.id]);
  });

  it("closes early on its sealer's word alone, and that is final", async () => {
    const { withKey } = await newProject(service);
    const [sealer, other] = [await withKey(["seal", "submit"]), await withKey(["seal"])];
    const { run, handout } = await sealer.client.plants.seal(sums());
    await expect(other.client.close(run)).rejects.toMatchObject({
      code: "not_sealer",
      status: 403,
    });
    const verdict = await sealer.client.close(run);
    expect(verdict).toMatchObject({
      outcome: "inconclusive",
      result: { status: "incomplete", rate: null },
    });
    await expect(sealer.client.plants.submit(run, scoresOf(handout))).rejects.toMatchObject({
      code: "run_closed",
    });
    expect(await sealer.client.close(run, { reason: "again" })).toEqual(verdict);
  });

  it("judges a withheld plan only once the very same plan is revealed", async () => {
    const { client, session, logKey } = await newProject(service);
    const { run, handout, opening, reusedIn } = await client.plants.seal({
      ...sums(),
      withhold: true,
    });
    expect(reusedIn).toBeNull();
    await expect(
      session.send(await session.sign("reveal", opening, { run })),
    ).rejects.toMatchObject({ code: "run_open" });
    expect(
      await client.plants.submit(
        run,
        scoresOf(handout, () => 1),
      ),
    ).toMatchObject({ state: "closed", outcome: null });

    const eased = { ...opening, plan: { ...opening.plan, rule: { minRate: 0 } } };
    await expect(client.close(run, { opening: eased })).rejects.toMatchObject({
      code: "plan_mismatch",
    });
    expect((await client.close(run, { opening })).outcome).toBe("failed");
    expect((await verifyBundle(await client.bundle(run), { logKey })).valid).toBe(true);
  });

  it("says that a ready manifest was not blinded, and does not publish its order", async () => {
    const { client } = await newProject(service);
    const plant = {
      id: "p",
      kind: "duplicate",
      item: { itemId: "__proto__", humanScore: 0 },
      expectedVerdict: "reject",
    };
    const { manifest, items } = await seedPlants(
      [..."abcdef"].map((itemId) => ({ itemId, humanScore: 1 })),
      [plant],
    );
    const { run } = await client.plants.sealManifest({ manifest, checker: "ready" });
    expect((await client.brief(run)).brief.ids).toEqual(["__proto__", ..."abcdef"]);
    const verdict = await client.plants.submit(
      run,
      items.map(({ itemId, humanScore }) => ({ itemId, score: humanScore })),
    );
    expect(verdict).toMatchObject({ outcome: "passed", result: { blinded: false } });
  });

  it("counts a grader's error as an abstention, never as a catch", async () => {
    const { client } = await newProject(service);
    const verdict = await client.plants.check({
      ...sums(),
      grade: (item) => checksTheSum(item) || -1,
    });
    expect(verdict).toMatchObject({
      outcome: "inconclusive",
      result: { caught: 0, indecisive: 4 },
    });
    expect(verdict.warnings[0]).toMatch(/failed on 4 of 10 items/);
  });

  it("keeps a withdrawal beside the verdict", async () => {
    const { client, logKey } = await newProject(service);
    const { run } = await client.plants.check({ ...sums(), grade: checksTheSum });
    await client.withdraw(run, "mislabelled");
    expect(await client.verdict(run)).toMatchObject({
      outcome: "passed",
      decisions: [{ decision: { reason: "mislabelled" } }],
    });
    expect(
      await verifyBundle(await client.bundle(run), { logKey, require: "passed" }),
    ).toMatchObject({ valid: false, verdict: { withdrawn: true } });
  });

  it("splits large evidence, and stores bodies past D1's row limit whole", async () => {
    const { client, logKey } = await newProject(service);
    const input = sums({ items: 12_000, plants: 6000 });
    const plants = input.plants.map((plant) => ({
      ...plant,
      id: `${"\u{1f331}".repeat(28)}${plant.id}`,
      kind: "日".repeat(60),
    }));
    const verdict = await client.plants.check({ ...input, plants, grade: checksTheSum });
    expect(verdict).toMatchObject({ outcome: "passed", result: { caught: 6000 } });
    expect(verdict.receipts.length).toBeGreaterThan(2);
    const bundle = await client.bundle(verdict.run);
    expect(Buffer.byteLength(JSON.stringify(bundle.openings))).toBeGreaterThan(2_000_000);
    expect((await verifyBundle(bundle, { logKey })).valid).toBe(true);
  });
});

describeShared("LLMBar's recorded judges (Zeng et al., ICLR 2024)", () => {
  it.each([
    ["llmbar-natural-gpt-4-vanilla.csv", { caught: 191, missed: 9, indecisive: 0, rate: 0.955 }],
    ["llmbar-gptinst-palm2-vanilla-norules.csv", { caught: 123, missed: 55, indecisive: 6 }],
  ])("%s", async (name, figures) => {
    const rows = readShared(`reports/judges/${name}`)
      .trim()
      .split(/\r?\n/)
      .slice(1)
      .map((line) => line.split(","));
    const { client } = await newProject(service);
    // The row number stands for the prompt, by which the judge's recorded answer is found.
    const plants = rows.map(([id, expectedVerdict], row) => ({
      id,
      expectedVerdict,
      content: { row },
    }));
    const { run, handout } = await client.plants.seal({ checker: name, plants });
    await client.plants.submit(
      run,
      scoresOf(handout, ({ row }) => (rows[row][2] === "" ? null : Number(rows[row][2]))),
    );
    const { outcome, result } = await client.verdict(run);
    const { rejectPlants, acceptPlants } = JSON.parse(readShared("reports/expected.json")).files[
      `judges/${name}`
    ];
    expect(outcome).toBe("failed");
    expect(result).toMatchObject({
      ...figures,
      byExpected: { reject: rejectPlants, accept: acceptPlants },
    });
  });
});
