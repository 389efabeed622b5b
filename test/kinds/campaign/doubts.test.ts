import { expect, it } from "vitest";
import { campaignKind } from "../../../core/kinds/campaign/kind.ts";
import { reportCampaign } from "../../../report/kinds/campaign.ts";
import { scoresWithPlan } from "../../../runner/campaign/read-scores.ts";
import { parseTable } from "../../../runner/formats/tables/table.ts";
import { cellsWith, plan } from "./cases.ts";

const read = async (text) =>
  scoresWithPlan(
    parseTable(`${text.replaceAll(" | ", "\n")}\n`, "scores.csv", { headerNames: ["id"] }),
    {
      weights: new Map(),
      seed: 0,
    },
  );
const judged = (plan, cells) =>
  campaignKind.classifiers.at(-1)(plan, campaignKind.merge([{ cells }]));

it.each([
  ["id,score,success | a,0.9,True | b,0.6,True | c,0,False", ["c:0"]],
  ["id,score,_merge | a,0.9,both | b,0.6,both | c,0,left_only", ["c:0"]],
  ["id,score,imputed | a,1,0 | b,0,0 | c,0,1", ["c:0"]],
  ["id,score,judge_reply | a,0.9,Score: 0.9 | b,0,Score: 0.7 | c,0,Score: 0.8", ["b:0", "c:0"]],
  ["id,score,judge_reply | a,0,Score: 0.9 | b,0,Score: 0.7", ["a:0", "b:0"]],
  ["id,score,judge_reply | a,0.9,Score: 0.9 | b,0.7,Score: 0.7 | c,0,The answer is", ["c:0"]],
  ["id,score,judge_reply | a,1,Score: 5 | b,0,Score: 2 | c,0,Score: 3", undefined],
  ["id,score,passed | a,0.9,True | b,0.6,True | c,0,False", undefined],
])("tells whoever reads the report of %s to doubt %j", async (text, ids) => {
  const { plan, cells } = await read(text);
  const judgement = judged(plan, cells);
  expect(judgement.result.doubtedIds).toEqual(ids);
  expect(JSON.stringify(reportCampaign(judgement)).includes("left a placeholder")).toBe(!!ids);
});

it.each([
  [{ judge_tokens: 90 }, { judge_tokens: 0 }, ["b:2"]],
  [{}, { truncated: 1 }, ["b:2"]],
  [{ words: 9 }, { words: 4 }, undefined],
])("among cells with %j, doubts a 0 with %j", (usual, odd, ids) => {
  const cells = cellsWith([1, 1, 0.5, 0.5, 0, 0]);
  for (const [at, { scores }] of cells.entries())
    Object.assign(scores.rubric, at === 5 ? odd : usual);
  expect(judged(plan(), cells).result.doubtedIds).toEqual(ids);
});

it("lets no row that was written twice fill in for a lost rep", async () => {
  const withLast = (rep) => read(`id,rep_idx,score | a,0,1 | a,1,1 | b,0,1 | b,${rep},1`);
  await expect(withLast(0)).rejects.toThrow('line 5: this repeats line 4 in "rep_idx"');
  expect((await withLast(1)).cells).toHaveLength(4);
});
