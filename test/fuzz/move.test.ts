import { afterAll, expect, it } from "vitest";
import { ExportTable } from "../../schemas/move.ts";
import { expectSoundHistory, report } from "../durability/history.ts";
import { newStage, RIGS } from "../durability/stage.ts";
import { freezing, importSteps, judgedRun, sendAll } from "../durability/writes.ts";
import { useService } from "../support/service.ts";
import { damager, RUNS } from "./damage.ts";

// These routes answer only in the middle of a move, which the fuzzing of every route never reaches.

const rig = useService(RIGS.embedded);
let tried = 0;
afterAll(() => report(`fuzzed moves: ${tried} requests`));

it("an export answers any cursor with no 500", async () => {
  const damage = damager("export");
  const stage = await newStage(rig);
  await judgedRun(stage, "plants");
  await sendAll(stage, [await freezing(stage)]);
  await stage.presentToken();
  for (let run = 0; run < RUNS; run++, tried++) {
    const after = JSON.stringify(damage.value(damage.pick([[1], ["run_", 0], ["", "a", 0]])));
    const query = new URLSearchParams({ table: damage.pick(ExportTable.options), after });
    expect((await stage.send(stage.read(`/export/rows?${query}`))).status, after).toBeLessThan(500);
  }
});

it("an import answers a damaged step with no 500", async () => {
  const damage = damager("import");
  for (let round = 0; round < RUNS / 50; round++) {
    const stage = await newStage(rig);
    const steps = Object.values(await importSteps(stage));
    for (const step of steps) {
      for (let run = 0; run < 10; run++, tried++) {
        const body = JSON.stringify(damage.value(JSON.parse(step.body)));
        const answer = await stage.send({ ...step, body });
        expect(answer.status, body).toBeLessThan(500);
      }
      expect((await stage.send(step)).status).toBeLessThan(500);
    }
  }
});

it.each(["keys", "bodies", "runs"])("an import that lacks its %s does not open", async (table) => {
  const stage = await newStage(rig);
  const steps = await importSteps(stage);
  const { [table]: _lost, finish, ...rest } = steps;
  await sendAll(stage, Object.values(rest));
  expect((await stage.send(finish)).status).toBe(422);
  await sendAll(stage, Object.values(steps));
  await expectSoundHistory(stage.access);
});
