import { expect, test } from "vitest";
import { definition, edit, evidence, exit, tested } from "../kinds/mutation/builders.ts";
import { newProject, useService } from "../support/service.ts";
import { faultsOf, useBrowser } from "./chromium.ts";

const service = useService("embedded");
const open = useBrowser();

const LONG = `const total = ${"items.reduce((sum, item) => sum + item.price, 0) + ".repeat(8)}`;

test("survivors lead the page by file, each with its line and what differs, and fit a phone", async () => {
  const mutants = Array.from({ length: 200 }, (_, at) => ({
    id: `m${at}`,
    survives: at % 3 === 0,
    difference: {
      path: `src/checkout/part${at % 4}.ts`,
      line: at + 1,
      before: `${LONG}a < ${at};`,
      after: `${LONG}a <= ${at};`,
    },
  }));
  const cases = mutants.map(({ id, difference: { path } }) =>
    definition({ id, edits: [{ ...edit, path }] }),
  );
  const answers = mutants.map(({ id, survives, difference }) => ({
    id,
    evidence: evidence([survives ? tested({ failedIds: [] }, exit(0)) : tested()], {
      mutation: { kind: "changed", differences: [difference] },
    }),
  }));
  const { client } = await newProject(service);
  const { run, url } = await client.seal({ kind: "mutation", plan: { cases }, checker: "tests" });
  await client.submit(run, { cases: answers });

  const { page } = await open(url);
  const text = await page.innerText("main");
  expect(text).toMatch(
    /survived\n[\s\S]*part0.ts:1\b[\s\S]*a < 0;[\s\S]*a <= 0;[\s\S]*part0.ts:13\b[\s\S]*part1.ts:10\b[\s\S]*Mutants caught/,
  );
  expect(await faultsOf(page)).toEqual([]);
  expect(await page.evaluate("document.documentElement.scrollHeight")).toBeLessThan(12_000);
  await page.setViewportSize({ width: 768, height: 800 });
  const overflowing =
    "[...document.querySelectorAll('main *')].filter((one) => one.getBoundingClientRect().right > 768).length";
  expect(await page.evaluate(overflowing)).toBe(0);
});

test("a deleted file does not pass for the loss of its first line", async () => {
  const path = "config.json";
  const cases = [definition({ description: `Delete ${path}.`, edits: [{ kind: "delete", path }] })];
  const differences = [{ path, line: 1, before: "{", after: null }];
  const survived = evidence([tested({ failedIds: [] }, exit(0))], {
    mutation: { kind: "changed", differences },
  });
  const { client } = await newProject(service);
  const { run, url } = await client.seal({ kind: "mutation", plan: { cases }, checker: "tests" });
  await client.submit(run, { cases: [{ id: "m", evidence: survived }] });
  expect(await (await open(url)).page.innerText("#survivors")).toContain("Delete config.json.");
});
