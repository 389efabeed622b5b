import { expect, it } from "vitest";
import { newProject, post, useService } from "../../support/service.ts";
import { definition, evidence, tested } from "./builders.ts";

const service = useService("workerd");

it("gives a sealed run in parts the result that the open route gives", async () => {
  const { client } = await newProject(service);
  const ids = ["a", "b", "a test with a name too long to travel in place"];
  const plan = { cases: ["m", "__proto__"].map((id) => definition({ id })) };
  const cases = [
    { id: "m", evidence: evidence([tested({ executedIds: ids })]) },
    {
      id: "__proto__",
      evidence: evidence([tested({ executedIds: ids.toReversed(), failedIds: ids })]),
    },
  ];
  const { run } = await client.seal({ kind: "mutation", plan, checker: "tests" });
  expect((await client.submit(run, { cases: cases.slice(0, 1) })).state).toBe("open");
  const { outcome, result } = await client.submit(run, { cases: cases.slice(1) });
  expect([outcome, ...result.cases.map(({ verdict }) => verdict)]).toEqual([
    "failed",
    "caught",
    "wrong-failure",
  ]);

  const open = await post(`${service.url}/v1/classify/mutation`, { plan, evidence: { cases } });
  expect(open.body.result).toEqual(result);
});
