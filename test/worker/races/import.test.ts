import { expect, it, vi } from "vitest";
import { expectSoundHistory } from "../../durability/history.ts";
import { newStage, RIGS } from "../../durability/stage.ts";
import { importSteps, sendAll } from "../../durability/writes.ts";
import { useService } from "../../support/service.ts";

const rig = useService(RIGS.embedded);

// A request that timed out may still be on its way when its retry has long been answered.
// An import that loses the race is a 503, which the worker logs.
vi.spyOn(console, "error").mockImplementation(() => {});

it("a late copy of an import's first step never harms a project that has opened", async () => {
  let opened = 0;
  for (const lane of [0, 1]) {
    for (let calls = 1; calls <= 8; calls++) {
      const stage = await newStage(rig);
      const { finish, ...steps } = await importSteps(stage);
      await sendAll(stage, Object.values(steps));
      const order = [...Array(calls).fill(lane), ...Array(20).fill(1 - lane)];
      const race = stage.request("/rig/race", { requests: [steps.begin, finish], order });
      const [, finished] = (await stage.send(race)).body.answers;
      expect(finished.status, order.join("")).not.toBe(500);
      if (finished.status === 200) opened++;
      else await sendAll(stage, [...Object.values(steps), finish]);
      await expectSoundHistory(stage.access);
    }
  }
  expect(opened).toBeGreaterThan(0);
});
