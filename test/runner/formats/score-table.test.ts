import { expect, it } from "vitest";
import { parseResults } from "../../../runner/formats/results.ts";

const scale = { min: 0, max: 1, highRejects: false };
const read = (text, choices, expected) => parseResults(text, "f", { scale, ...expected }, choices);
const scores = (...given) => read(...given).results.map(({ score }) => score);

it.each([
  ["an error column", "id,score,error\na,0,rate limit\nb,0,\nc,1,None\n"],
  ["an error code off the scale", "id,score,Error Message\na,-1,boom\nb,0,\nc,1,\n"],
  ["a parser's error", "id,score,parse_error\na,0,no JSON\nb,0,\nc,1,\n"],
  ["an HTTP status", "id,score,status_code\na,0,429\nb,0,200\nc,1,200\n"],
  ["a reply that was cut off", "id,score,judge_finish_reason\na,0,length\nb,0,stop\nc,1,stop\n"],
  [
    "a client's error as its reason",
    "id,score,reason\na,0,Error code: 429\nb,0,Error: 2+2\nc,1,\n",
  ],
  ["a status", "id,score,status\na,0,timeout\nb,0,done\nc,1,done\n"],
  ["a call that did not succeed", "id,score,success\na,0,False\nb,0,True\nc,1,True\n"],
  [
    "a reply that was not parsed",
    '[{"id":"a","score":0,"parse_ok":false},{"id":"b","score":0,"parse_ok":true},{"id":"c","score":1,"parse_ok":true}]',
  ],
  ["a verdict without its score", "id,passed,score\na,false,\nb,false,0.1\nc,true,0.9\n", "passed"],
  [
    "an error beside a nested score",
    '{"id":"a","judge":{"score":0,"error":{"code":429}}}\n{"id":"b","judge":{"score":0}}\n{"id":"c","judge":{"score":1}}',
  ],
])("takes a row with %s as indecisive, and names it", (_, text, scoreColumn) => {
  expect(scores(text, { scoreColumn })).toEqual([null, 0, 1]);
  expect(read(text, { scoreColumn }).warnings.join()).toMatch(
    /shows that the judge broke(?:, in "[^"]+")?: "a"/,
  );
});

it("takes a success that follows the score for the verdict again", () => {
  const text = "id,score,success\na,0,false\nb,0.4,false\nc,1,true\n";
  expect(scores(text)).toEqual([0, 0.4, 1]);
  expect(read(text).warnings).toEqual([expect.stringContaining('from "score", not "success"')]);
});

it("reads a score and a reason from inside an object, in JSON or in a cell", () => {
  for (const text of [
    '[{"id":"a","result":{"score":0.2,"reason":"Off by one."}}]',
    'id,reply\na,"{""score"": 0.2, ""reason"": ""Off by one.""}"\n',
  ]) {
    expect(read(text)).toMatchObject({ results: [{ score: 0.2 }], warnings: [] });
    expect(read(text).reasons.get("a")).toBe("Off by one.");
  }
});

it("asks which of two nested scores is meant", () => {
  const text = '[{"id":"a","tone":{"score":1},"facts":{"score":0}}]';
  expect(() => read(text)).toThrow('"tone.score", "facts.score"');
  expect(scores(text, { scoreColumn: "facts.score" })).toEqual([0]);
});

it("keeps the epochs of a table apart", () => {
  const text = "id,epoch,score\na,2,0\na,1,1\n";
  expect(
    read(text, { repeats: true })
      .repeats.flat()
      .map(({ score }) => score),
  ).toEqual([1, 0]);
  expect(scores(text, { epoch: 2 })).toEqual([0]);
});

it("reads the winner of a pair as judges write it", () => {
  const winners = ["A", "2", "[[B>>A]]", "b<a", "Output (b)", "Old", "tie", ""];
  const text = `id,winner\n${winners.map((winner, id) => `${id},${winner}\n`).join("")}`;
  const pair = { pairColumns: ["old", "new"] };
  expect(scores(text, {}, pair)).toEqual([0, 1, 1, 0, 1, 0, null, null]);
  expect(() => read("id,winner\na,C\n", {}, pair)).toThrow(/line 2.*names no winner/);
});
