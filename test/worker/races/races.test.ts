import { afterAll, describe, expect, it } from "vitest";
import { actionsOf, expectSoundHistory, logOf, report } from "../../durability/history.ts";
import { newStage, RIGS } from "../../durability/stage.ts";
import { useService } from "../../support/service.ts";
import { RACES } from "./races.ts";

const LONG = 100;
const repeat = (lane, times) => Array(times).fill(lane);

/** One request stops after each of its calls in turn, while the other runs from start to end. */
async function withOnePause(run) {
  for (const [first, second] of [
    [0, 1],
    [1, 0],
  ]) {
    for (let calls = 1; ; calls++) {
      const steps = await run([...repeat(first, calls), ...repeat(second, LONG)]);
      if (!steps[calls].ready.includes(first)) break;
    }
  }
}

/** Every order in which the two requests' calls can reach the database. */
async function inEveryOrder(run, order = []) {
  const steps = await run(order);
  for (let at = order.length; at < steps.length; at++) {
    if (steps[at].ready.length === 2)
      await inEveryOrder(run, [...steps.slice(0, at).map(({ ran }) => ran), 1]);
  }
}

const exhaustive = process.env.RACES === "all";

describe("two requests at once, on workerd with D1", () => {
  const rig = useService(RIGS.workerd);
  let orders = 0;
  afterAll(() => report(`races: ${RACES.length} pairs in ${orders} orders`));

  it.each(RACES)(
    "$name",
    { timeout: exhaustive ? 3_600_000 : 300_000 },
    async ({ prepare, endings, shared = true }) => {
      const seen = new Set();
      let stage: Awaited<ReturnType<typeof newStage>>;
      let acknowledged = [];
      let logged = 0;
      const audit = () => stage && expectSoundHistory(stage.access, acknowledged);

      await (exhaustive ? inEveryOrder : withOnePause)(async (order) => {
        if (!stage || !shared || logged > 200) {
          await audit();
          [stage, acknowledged, logged] = [await newStage(rig), [], 0];
        }
        const { requests, check } = await prepare(stage);
        const start = logged + (await logOf(stage.access, logged)).length;
        const warmUp = stage.read("/keys").url;
        const { answers, steps } = (
          await stage.send(stage.request("/rig/race", { requests, order, warmUp }))
        ).body;
        const added = await logOf(stage.access, start);
        logged = start + added.length;
        orders++;

        const said = answers.map(({ body }) => body.code ?? (body.repeated ? "repeat" : "ok"));
        const ending = `${said.join(" and ")}: ${actionsOf(added).join(", ")}`;
        expect(endings, `in the order ${steps.map(({ ran }) => ran).join("")}`).toContain(ending);
        seen.add(ending);
        const bodies = answers.map(({ body }) => body);
        acknowledged.push(...bodies.filter(({ receipt }) => receipt));
        const views = bodies.map((body) => (body.state ? body : body.run));
        const verdicts = views.filter(
          (view) => view?.state === "judged" && !ending.includes("erase"),
        );
        for (const verdict of verdicts) {
          const stored = await stage.client.verdict(verdict.run);
          expect(verdict.proof.envelope).toEqual(stored.proof.envelope);
        }
        await check?.(said, verdicts[0]);
        return steps;
      });
      await audit();
      // Each side must really have won, or the test shows nothing.
      expect([...seen].sort()).toEqual(endings.toSorted());
    },
  );
});
