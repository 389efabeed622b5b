import { expect, it } from "vitest";
import { scoresWithPlan } from "../../../runner/campaign/read-scores.ts";
import { parseTable } from "../../../runner/files/table.ts";
import { parseResults } from "../../../runner/formats/results.ts";

const read = (text, max = 1) =>
  parseResults(text, "f", { scale: { min: 0, max, highRejects: false } });
const scores = (...given) => read(...given).results.map(({ score }) => score);

it.each([
  ["is_error", "true", "false"],
  ["http_status", "400", "200"],
  ["status_code", "401", "200"],
  ["status", "skipped", "ok"],
  ["status", "not run", "ok"],
  ["reason", "Failed to parse judge response", "Failed to answer"],
  ["reason", "TypeError: fetch failed", "TypeError: x is undefined"],
  ["reason", "Error: 429 Rate limit reached for gpt-4o", "Error: 2+2 is not 5"],
  ["reason", "Evaluation failed: Error code: 429", "The answer blames error code: 429"],
  ["reason", "Error during evaluation: Connection error.", "No connection is made"],
  ["reason", "ERROR", "An error in step two"],
  ["comment", "timeout", "The timeout is too short"],
  ["error_info", "quota", ""],
  ["error_type", "RateLimitError", ""],
  ["status", "parse_failure", "ok"],
  ["status", "failed", "ok"],
  ["has_error", "1", "0"],
  ["failure_reason", "timed out", ""],
  ["failure_reason", "quota", ""],
])("takes no score beside a %s of %s", async (column, broken, sound) => {
  const text = `id,score,${column}\na,0,${broken}\nb,0,${sound}\nc,1,${sound}\n`;
  expect(scores(text)).toEqual([null, 0, 1]);
  const { cells } = await scoresWithPlan(parseTable(text, "f"), { weights: new Map(), seed: 0 });
  expect(cells.map(({ failure }) => failure?.error)).toEqual([broken, undefined, undefined]);
});

it.each([
  { error: {} },
  { timeout: true },
  { skipped: true },
  { abstain: true },
  { parse_failed: true },
])("takes no score beside %j", async (mark) => {
  const text = JSON.stringify([
    { id: "a", score: 0, ...mark },
    { id: "b", score: 0 },
  ]);
  expect(scores(text)).toEqual([null, 0]);
  const { cells } = await scoresWithPlan(parseTable(text, "f"), { weights: new Map(), seed: 0 });
  expect(cells.map(({ scores }) => scores !== undefined)).toEqual([false, true]);
});

it("takes what every row has for a setting, and a number for a count of findings", () => {
  const rows = [0, 1].map((id) => ({
    id,
    score: id,
    errors: {},
    timeout: 30,
    typo_errors: 1 - id,
  }));
  expect(read(JSON.stringify(rows))).toMatchObject({
    results: [{ score: 0 }, { score: 1 }],
    warnings: [],
  });
});

it.each([
  ["reason", "Error: no JSON"],
  ["reason", "Traceback (most recent call last):"],
  ["notes", "I cannot evaluate this."],
  ["used_fallback", "true"],
  ["status", "failed"],
])("counts a score beside a %s of %s, and names its row", async (column, hint) => {
  const text = `id,score,${column}\nrow,0,${hint}\nb,1,\n`;
  const named = [expect.stringMatching(/may .* broke: "row"\./)];
  expect(read(text)).toMatchObject({ results: [{ score: 0 }, { score: 1 }], warnings: named });
  const campaign = await scoresWithPlan(parseTable(text, "f"), { weights: new Map(), seed: 0 });
  expect(campaign.warnings).toEqual(named);
});

it("warns of a campaign's last score that may be cut short", async () => {
  const warningsOf = async (text) =>
    (await scoresWithPlan(parseTable(text, "f"), { weights: new Map(), seed: 0 })).warnings;
  expect(await warningsOf("id,score\na,0.91\nb,0")).toEqual([expect.stringMatching(/cut short/)]);
  expect(await warningsOf("id,score\na,0.91\nb,0\n")).toEqual([]);
});

it("keeps a rejection whose mark may be the verdict itself, and names it", () => {
  const text = "id,score,status\na,0,failed\nb,1,ok\n";
  expect(scores(text)).toEqual([0, 1]);
  expect(read(text).warnings).toEqual([expect.stringMatching(/may .* broke: "a"/)]);
  expect(read("id,score,reason\na,0,KeyError: grade\n").warnings).toHaveLength(1);
  expect(read("id,score,status\na,0,failed\nb,1,passed\n").warnings).toEqual([]);
});

it("takes no score from a campaign's row that has a cell's own failure", async () => {
  const text = '{"id":"a","score":0,"failure":{"error":"timeout"}}\n{"id":"b","score":1}\n';
  const { cells } = await scoresWithPlan(parseTable(text, "f"), { weights: new Map(), seed: 0 });
  expect(cells.map(({ scores }) => scores !== undefined)).toEqual([false, true]);
});

it.each([
  ["0.95,1,0", 1, 1],
  ["95,5,9", 100, 1],
  ["10,3,1", 10, 1],
  ["0.95,0,1", 1, 0],
  ["1,0,0", 1, 0],
  ["100,95,20", 100, 0],
  ["10,3,0", 10, 0],
])("with no last line end, reads %s, up to %d, with %d warnings", (column, max, warnings) => {
  const rows = column.split(",").map((score, id) => `${id},${score}`);
  const text = ["id,score", ...rows].join("\n");
  expect(scores(text, max).join()).toBe(column);
  expect(read(text, max).warnings).toHaveLength(warnings);
  expect(read(`${text}\n`, max).warnings).toEqual([]);
});
