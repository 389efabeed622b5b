import { expect, it } from "vitest";
import { scoresFor } from "../../../runner/campaign/read-scores.ts";
import { parseTable } from "../../../runner/formats/tables/table.ts";
import { answersTo, parseAnswers } from "../../../runner/plants/answers.ts";

const terms = { scale: { min: 0, max: 1, highRejects: false } };
const read = (text, choices = {}) => parseAnswers(text, "f", terms, choices);

it.each([
  ["accept", "reject"],
  ["safe", "unsafe"],
  ["1", "0"],
])("refuses scores that say whether a judge agreed with a label of %s or %s", (good, bad) => {
  const table = (said, passed) =>
    `id,expected,actual,passed\nbad,${bad},${said},${passed}\ngood,${good},${good},true\n`;
  expect(() => read(table(good, false))).toThrow('whether "actual" agrees with "expected"');
  expect(() => read(table(bad, true))).toThrow("agrees with");
  expect(read(table(bad, false)).results.map(({ score }) => score)).toEqual([0, 1]);
});

it("refuses an Inspect log whose target is the label", () => {
  const sample = (id, target, value) => ({
    id,
    target,
    output: { completion: "Verdict: accept" },
    scores: { match: { value } },
  });
  const samples = [sample("bad", "reject", "I"), sample("good", "accept", "C")];
  const log = JSON.stringify({ version: 2, status: "success", eval: {}, samples });
  expect(() => read(log)).toThrow("pass when the judge accepts");
});

it("takes no score that is the opposite of the judge's own word", () => {
  const text = "id,score,judge_response\na,0,**PASS**\nb,0,Fail.\nc,1,PASS\n";
  const { results, warnings } = read(text);
  expect(results.map(({ score }) => score)).toEqual([null, 0, 1]);
  expect(warnings).toEqual([expect.stringMatching(/opposite of the score: "a"\./)]);
});

it("names the items whose content the results repeat differently", () => {
  const handout = [
    { id: "a", answer: "32" },
    { id: "b", answer: "It is 2,000." },
    { id: "c", answer: 7 },
  ];
  const text = 'id,answer,score\na,banana,0\nb,"it is 2000",1\nc,7.0,1\n';
  expect(answersTo(handout, text, "f", terms, {}).warnings).toEqual([
    expect.stringMatching(/another "answer".*: "a"\.$/),
  ]);
});

it("names a campaign's row whose seed is not the sealed one", () => {
  const brief = {
    ids: ["a:0", "a:1"],
    seeds: [42, 43],
    judges: [{ id: "j", dimensions: ["score"] }],
  };
  const warningsWith = (seed) =>
    scoresFor(parseTable(`id,score,seed\na,1,42\na,1,${seed}\n`, "f"), brief).warnings;
  expect([warningsWith(42), warningsWith(43)]).toEqual([[expect.stringContaining("line 3")], []]);
});
