import { expect, it } from "vitest";
import { KINDS } from "../../../core/kinds/index.ts";
import { classifyUnsealed } from "../../../core/runs/unsealed.ts";
import { REPORTS } from "../../../report/kinds/index.ts";

const judges = ["steady", "wild"].map((id) => ({ id, weights: { score: 1 } }));
const cell = (cellId, steady, wild) => ({
  cellId,
  scores: { steady: { score: steady }, ...(wild && { wild: { score: wild } }) },
});

async function told(cells, plan = {}) {
  const verdict = await classifyUnsealed(KINDS.campaign, {
    plan: { scenarios: [{ id: "refund" }, { id: "never" }], seed: 1, reps: 3, judges, ...plan },
    evidence: { cells, repsFromOne: true },
  });
  const blocks = REPORTS.campaign.report(verdict);
  return { ...verdict, blocks, rows: (id) => blocks.find((block) => block.id === id).rows };
}

const cells = [cell("refund:0", 3, 1), cell("refund:1", 4, 5), cell("refund:2", 3)];

it("draws every judge on one axis", async () => {
  const charts = (await told(cells)).blocks.filter(({ type }) => type === "histogram");
  expect(charts.map(({ bins }) => [bins[0].from, bins.at(-1).to])).toEqual(Array(3).fill([1, 5]));
});

it("names a cell by the runner's own rep, with the judge that it lacks", async () => {
  const { reasons, rows } = await told(cells);
  expect(rows("incomplete")).toEqual([["refund", 3, ["wild"]]]);
  expect(reasons).toContain(`1 cell lacked a judge's scores: "refund, rep 3".`);
  expect(reasons).toContain('The judge "wild" gave no score for 1 reported cell.');
});

it("lists a scenario with no scores first", async () => {
  const { rows, result } = await told(cells);
  expect(rows("scenarios")[0].slice(0, 3)).toEqual(["never", 0, null]);
  expect(REPORTS.campaign.tabulate(result).rows.map((row) => row.slice(0, 3))).toContainEqual([
    "scenario",
    "never",
    0,
  ]);
});

it("keeps the warning that the scores came first", async () => {
  const warns = async (plan) =>
    JSON.stringify((await told(cells, plan)).blocks).includes("before this seal");
  expect([await warns({ scoredFirst: true }), await warns({})]).toEqual([true, false]);
});

it("gives equal scores no deviation", async () => {
  const { result } = await told([0, 1, 2].map((rep) => cell(`refund:${rep}`, 0.7, 0.7)));
  expect([
    result.summary.stdev,
    result.byJudge.steady.stdev,
    result.byScenario.refund.stdev,
  ]).toEqual([0, 0, 0]);
});

it.each([
  [0.5, ["refund, rep 2"]],
  [-0.5, []],
])("beside a score of %d, names the cells where a mean hides a -1", async (other, names) => {
  const { blocks } = await told([cell("refund:0", 1, other), cell("refund:1", 1, -1)]);
  expect(blocks.filter(({ text }) => /often write/.test(text)).map(({ text }) => text)).toEqual(
    names.map((name) => expect.stringContaining(name)),
  );
});

it("takes a mark under the judge's own name for a failure", async () => {
  const scores = { steady: { score: 0, steady_error: 1 }, wild: { score: 1 } };
  const { result } = await told([{ cellId: "refund:0", scores }]);
  expect(result.failures.map(({ cellId }) => cellId)).toEqual(["refund:0"]);
});
