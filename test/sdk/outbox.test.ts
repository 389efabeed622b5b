import { expect, it } from "vitest";
import { createClient } from "../../sdk/client.ts";
import { NetworkError } from "../../sdk/errors.ts";
import { createProject } from "../../sdk/project.ts";
import { actionsOf, expectSoundHistory } from "../durability/history.ts";
import { newStage, RIGS } from "../durability/stage.ts";
import { openRun } from "../durability/writes.ts";
import { checksTheSum, sums } from "../support/plants.ts";
import { useService } from "../support/service.ts";

const rig = useService(RIGS.embedded);

/** A client whose line dies after some requests. The last of them may arrive, and go unanswered. */
function cutOff({ access }, { after = 0, arrives = false, ...options } = {}) {
  const outbox = new Map();
  let requests = 0;
  async function fetch(url, init) {
    if (++requests <= after) return access.fetch(url, init);
    if (arrives && requests === after + 1) await access.fetch(url, init);
    throw new Error("the line is dead");
  }
  return {
    outbox,
    client: createClient({ ...access, outbox, fetch, ...options }),
    sendKept: (more) => createClient({ ...access, outbox, ...more }).sendKept(),
  };
}

it.each([false, true])(
  "finishes a withheld run that closes early, wherever the line dies (the request arrives: %s)",
  async (arrives) => {
    let after = 0;
    for (; ; after++) {
      const stage = await newStage(rig);
      const { run, halves, opening } = await openRun(stage, { withhold: true });
      const { client, outbox, sendKept } = cutOff(stage, { after, arrives });
      const error = await client.submit(run, halves[0], { close: true, opening }).then(
        () => null,
        (thrown) => thrown,
      );
      if (!error) {
        expect(outbox.size).toBe(0);
        break;
      }
      expect(error).toBeInstanceOf(NetworkError);
      expect(error.message).toContain([...outbox.keys()][0]);
      expect(await sendKept()).toMatchObject([{ run: { run, state: "judged", answered: 5 } }]);
      expect(outbox.size).toBe(0);
      const { log } = await expectSoundHistory(stage.access);
      expect(actionsOf(log.slice(3))).toEqual(["evidence", "close", "reveal", "verdict"]);
    }
    expect(after).toBeGreaterThanOrEqual(4);
  },
);

it("sends the rest of evidence that was cut off between its parts, with no key", async () => {
  const stage = await newStage(rig);
  const { run, results } = await openRun(stage, sums({ items: 16_000 }));
  const { client, sendKept } = cutOff(stage, { after: 2 });
  await expect(client.submit(run, { results })).rejects.toThrow(NetworkError);
  expect((await stage.client.verdict(run)).answered).toSatisfy(
    (count) => count > 0 && count < 16_004,
  );
  expect(await sendKept({ key: undefined })).toMatchObject([{ run: { outcome: "passed" } }]);
});

it("keeps what check graded", async () => {
  const stage = await newStage(rig);
  const { client, sendKept } = cutOff(stage, { after: 1 });
  await expect(
    client.plants.check({ ...sums(), withhold: true, grade: checksTheSum }),
  ).rejects.toThrow(NetworkError);
  expect(await sendKept()).toMatchObject([{ run: { outcome: "passed" } }]);
});

it("keeps evidence unsigned when not even the log's name is known", async () => {
  const stage = await newStage(rig);
  const { run, results } = await openRun(stage);
  const { client, sendKept } = cutOff(stage, { logKey: undefined });
  await expect(client.submit(run, { results }, { provenance: { codeSha: "abc" } })).rejects.toThrow(
    NetworkError,
  );
  expect(await sendKept()).toMatchObject([{ run: { outcome: "passed" } }]);
  const { log } = await expectSoundHistory(stage.access);
  expect(log.at(-2).provenance.codeSha).toBe("abc");
});

it("checks kept evidence against its run before sending any of it", async () => {
  const stage = await newStage(rig);
  const { run, results } = await openRun(stage, sums({ items: 16_000 }));
  const { client, outbox, sendKept } = cutOff(stage);
  const foreign = { itemId: "~sorts-last", score: 1 };
  await expect(client.submit(run, { results: [...results, foreign] })).rejects.toThrow(
    NetworkError,
  );
  expect(await sendKept()).toMatchObject([{ error: { code: "foreign_id" } }]);
  expect([outbox.size, (await stage.client.verdict(run)).answered]).toEqual([1, 0]);
});

it("reveals the plan even if the run was closed before the evidence came", async () => {
  const stage = await newStage(rig);
  const { run, results, opening } = await openRun(stage, { withhold: true });
  const { client, sendKept } = cutOff(stage);
  await expect(client.submit(run, { results }, { opening })).rejects.toThrow(NetworkError);
  await stage.client.close(run);
  expect(await sendKept()).toMatchObject([{ error: { code: "run_closed" } }]);
  expect((await stage.client.verdict(run)).outcome).toBe("inconclusive");
});

it("keeps nothing that the service has refused for good", async () => {
  const stage = await newStage(rig);
  const { run, results } = await openRun(stage);
  await stage.client.close(run);
  const { client, outbox } = cutOff(stage, { after: Number.POSITIVE_INFINITY });
  await expect(client.submit(run, { results })).rejects.toMatchObject({ code: "run_closed" });
  expect(outbox.size).toBe(0);
});

it("is not stopped by an outbox that cannot be written, and says so when that matters", async () => {
  const stage = await newStage(rig);
  const { run, results } = await openRun(stage);
  const fail = () => Promise.reject(new Error("no space left"));
  const outbox = { set: fail, delete: fail, entries: () => [] };
  await expect(cutOff(stage, { outbox }).client.submit(run, { results })).rejects.toThrow(
    "could not be kept either: no space left",
  );
  const { client } = cutOff(stage, { outbox, after: Number.POSITIVE_INFINITY });
  expect((await client.submit(run, { results })).outcome).toBe("passed");
});

it("needs no outbox when only answers are lost: the client's own retries suffice", async () => {
  const { url, adminToken, access } = await newStage(rig);
  const seen = new Set();
  async function fetch(address, init) {
    const response = await access.fetch(address, init);
    if (!init.body || seen.has(init.body)) return response;
    seen.add(init.body);
    throw new Error("the answer was lost");
  }
  const lossy = { url, fetch, retries: 1 };
  const made = await createProject({ ...lossy, adminToken, project: "lossy" });
  const client = createClient({ ...made, ...lossy });
  const { run } = await client.plants.check({ ...sums(), withhold: true, grade: checksTheSum });
  await client.withdraw(run, "Superseded.");
  const { log } = await expectSoundHistory({ ...access, ...made });
  expect(actionsOf(log.slice(2))).toEqual(["seal", "evidence", "reveal", "verdict", "decide"]);
});

it("names the run of a seal that landed while its answer was lost", async () => {
  const { access } = await newStage(rig);
  async function fetch(url, init) {
    const answer = await access.fetch(url, init);
    if (init.method === "POST") throw new Error("the line is dead");
    return answer;
  }
  const sealing = createClient({ ...access, fetch }).plants.seal(sums());
  const error = await sealing.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(NetworkError);
  expect(error.message).toContain(error.run);
  expect(await createClient(access).verdict(error.run)).toMatchObject({ state: "open" });
});
