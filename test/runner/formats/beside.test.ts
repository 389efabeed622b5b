import { describe, expect, it } from "vitest";
import { scoresFor } from "../../../runner/campaign/read-scores.ts";
import { parseTable } from "../../../runner/formats/tables/table.ts";
import { answersTo, parseAnswers, unblind } from "../../../runner/plants/answers.ts";
import { parseJudgeOutput } from "../../../runner/plants/tool-results.ts";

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
  expect(warnings).toEqual([expect.stringMatching(/do not bear the score out: "a"\./)]);
});

it.each([
  "accept - looks right",
  "The sum holds.\n\n**Verdict:** PASS",
  '{"verdict": "accept", "why": "It holds"}',
  '{"pass": true}',
  "It holds.\nGRADE: C",
  "<verdict>pass</verdict>",
  "It holds.\nCorrect",
  '```json\n{"correct": true}\n```',
])("finds the judge's word in %j", (reply) => {
  const rows = [
    { id: "bad", human: "reject", judge: reply, score: 0 },
    { id: "good", human: "accept", judge: reply, score: 1 },
  ];
  expect(() => read(JSON.stringify(rows))).toThrow('whether "judge" agrees with "human"');
  const [result] = read(JSON.stringify([{ id: "a", judge_reply: reply, score: 0 }])).results;
  expect(result.score).toBeNull();
});

it.each([
  "Not correct",
  "Correct: 4, got: 5",
  "Format assessment: good. The sum is 42.",
  "Correct, but the unit is missing.",
  "Facts: pass.\nResult: pass\nVerdict: fail",
  "The answer: good enough for some, not here.",
])("keeps a rejection whose reason is %j", (reason) => {
  const rows = [
    { id: "bad", label: "reject", reason, score: 0 },
    { id: "good", label: "accept", reason: "Correct.", score: 1 },
  ];
  expect(read(JSON.stringify(rows))).toMatchObject({ results: [{ score: 0 }, {}], warnings: [] });
});

it("tells labels from the judge's own verdicts under any names", () => {
  const table = (rows) => `id,key,mine,score\n${rows}\nb,pass,ok,1\n`;
  expect(() => read(table("a,fail,wrong,1"))).toThrow("agrees with");
  expect(read(table("a,fail,ok,0")).results.map(({ score }) => score)).toEqual([0, 1]);
});

it("keeps the scores of a grader that compares an answer with its reference", () => {
  const text = "id,reference,answer,score\na,yes,no,0\nb,no,no,1\nc,yes,yes,1\n";
  expect(read(text)).toMatchObject({ results: [{ score: 0 }, {}, {}], warnings: [] });
});

it("refuses a promptfoo assertion that looks for the label, whatever the reply", () => {
  const row = (id, label, pass) => ({
    success: pass,
    vars: { id, label },
    response: { output: "I would accept this one" },
    gradingResult: { pass, assertion: { type: "icontains", value: "{{ label }}" } },
  });
  const results = [row("bad", "reject", false), row("good", "accept", true)];
  const text = JSON.stringify({ evalId: "e", results: { results } });
  expect(() => read(text)).toThrow("agrees with");
  expect(() => parseJudgeOutput(text, "f")).toThrow("agrees with");
});

it.each([
  ["ACCEPT\n\nIt holds.", "x"],
  ["ANSWER: unsure", "x"],
  ["x", "**PASS**"],
])("takes no rejection from an Inspect reply of %j, explained as %j", (completion, explanation) => {
  const samples = [
    { id: "a", output: { completion }, scores: { own: { value: "I", explanation } } },
  ];
  const { results } = read(JSON.stringify({ version: 2, status: "success", eval: {}, samples }));
  expect(results).toEqual([{ itemId: "a", score: null }]);
});

it("checks the judge's word in every epoch", () => {
  const { results } = read("id,epoch,score,judge_reply\na,1,0,FAIL\na,2,0,PASS\n");
  expect(results).toEqual([{ itemId: "a", score: 0, repeats: [null] }]);
});

it("only names a contradicted score in a column that the user chose", () => {
  expect(read("id,facts,verdict\na,0,PASS\n", { scoreColumn: "facts" })).toMatchObject({
    results: [{ score: 0 }],
    warnings: expect.arrayContaining([expect.stringMatching(/decided, though .*: "a"\./)]),
  });
});

it("takes no score from a yes that both accepts and rejects", () => {
  const text = "id,score,judge_reply\na,0,Yes. It holds.\nb,1,Yes\nc,0,No\n";
  expect(read(text).results.map(({ score }) => score)).toEqual([null, null, 0]);
});

const FIVE = { scale: { min: 1, max: 5, highRejects: false } };

it.each([
  ["judge_response", "Yes, it holds.", 1, "YES", "indecisive"],
  ["raw", "**Pass**", 1, "PASS", "indecisive"],
  ["judge_reply", "1. It holds.\nScore: 5", 1, "Score: 5", "indecisive"],
  ["judge_reply", "Verdict: PASS", 3, "PASS", "indecisive"],
  ["judge_reply", "Verdict: PASS", 2, "PASS", "read as decided"],
  ["response", "**Pass**", 1, "PASS", "read as decided"],
  ["reason", "Yes.", 1, "Yes.", "read as decided"],
  ["judge_reply", "Could you share the reference?", 1, "PASS", "read as decided"],
  ["judge_reply", "The sum is wrong.", 1, "PASS", undefined],
  ["judge_reply", "1. It is off.\nScore: 2", 2, "1. It holds.\nScore: 5", undefined],
  ["reason", "1. It is off.", 1, "1. It holds.", undefined],
  ["prediction", "yes", 1, "yes", undefined],
])(
  "beside a %s of %j, a score of %d, where %j accepts, is %s",
  (name, reply, score, other, note) => {
    const accepted = ["b", "c"].map((id) => ({ id, score: 5, [name]: other }));
    const text = JSON.stringify([{ id: "a", score, [name]: reply }, ...accepted]);
    const { results, warnings } = parseAnswers(text, "f", FIVE, {});
    expect(results[0].score).toBe(note === "indecisive" ? null : score);
    expect(warnings.filter((one) => one.includes("own words"))).toEqual(
      note ? [expect.stringContaining(note)] : [],
    );
  },
);

it.each([
  ["10,2,9,9", "0,0,1,1", [0]],
  ["0.85,0.2,0.9,0.95", "0,0.2,0.9,0.95", [0]],
  ["85,20,90,95", "0.85,0.2,0.9,0.95", []],
  ["9,8,1,2", "0,0,1,1", []],
])("where the ratings %s are scored %s, voids the rows %j", (ratings, scores, voided) => {
  const rows = ratings.split(",").map((rating, id) => ({
    id,
    score: Number(scores.split(",")[id]),
    judge_reply: `**Rating:** ${rating}`,
  }));
  const { results } = read(JSON.stringify(rows));
  expect(results.flatMap(({ score }, at) => (score === null ? at : []))).toEqual(voided);
});

it("takes no winner that the judge's reply does not name", () => {
  const text = "id,winner,judge_reply\na,A,Not [[A]]. Verdict: [[B]]\nb,A,[[A]]\n";
  const { results } = parseAnswers(text, "f", { ...terms, pair: ["x", "y"] }, {});
  expect(results.map(({ score }) => score)).toEqual([null, 1]);
});

const promptfooOf = (...results) => JSON.stringify({ evalId: "e", results: { results } });

it("takes no rejection from a reply that only has the wrong form, or a rubric with a full score", () => {
  const failed = (type, more) => ({
    pass: false,
    score: 0,
    assertion: { type, metric: "m" },
    ...more,
  });
  const row = (id, ...componentResults) => ({
    success: false,
    vars: { id },
    response: { output: "Which reference?" },
    gradingResult: { pass: false, componentResults },
  });
  const text = promptfooOf(
    row("a", failed("is-json"), failed("javascript", { reason: "Custom function threw error" })),
    row("b", failed("llm-rubric", { score: 1 })),
  );
  expect(read(text).results.map(({ score }) => score)).toEqual([null, null]);
});

it.each([
  ["**Grade:** Correct", {}],
  ["I need the reference.", { decided_by: "exact" }],
])("takes no rejection from an Inspect scorer whose model said %j", (completion, metadata) => {
  const events = [
    { event: "span_begin", type: "scorer", name: "own" },
    { event: "model", output: { completion } },
  ];
  const samples = [{ id: "a", events, scores: { own: { value: "I", metadata } } }];
  const text = JSON.stringify({ version: 2, status: "success", eval: {}, samples });
  for (const { results } of [read(text), parseJudgeOutput(text, "f")])
    expect(results).toEqual([{ itemId: "a", score: null }]);
});

it.each([
  ["32", "32", undefined],
  ["23", "23", '"answer"'],
  ["32", "23", "text"],
])("compares a plant with the variable %s and the output %s", (held, graded, stale) => {
  const text = promptfooOf({
    success: true,
    provider: { id: "echo" },
    vars: { id: "a", answer: "", item: { answer: held } },
    response: { output: graded },
    gradingResult: { pass: true, assertion: { type: "equals" } },
  });
  expect(answersTo([{ id: "a", answer: "32" }], text, "f", terms, {}).warnings).toEqual(
    stale ? [expect.stringContaining(`another ${stale}`)] : [],
  );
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

it.each([
  ["judge_reply", "PASS, no errors found", null],
  ["judge_reply", "Pass (no issues)", null],
  ["judge_reply", "I see no problem. PASS", null],
  ["judge_reply", "Verdict: INCONCLUSIVE - not enough context", null],
  ["reason", "Verdict: unknown", null],
  ["reason", "abstain", 0],
  ["judge_reply", "No text was provided to me", 0],
  ["judge_reply", "Verdict: FAIL\nWait.\nFinal verdict: PASS", 0],
])("names a 0 whose %s is %j, and reads it as %j", (column, words, score) => {
  const row = (id, score, words) => ({ id, score, [column]: words });
  const rows = [row("a", 0, words), row("b", 0, "FAIL"), row("c", 1, "PASS")];
  const { results, warnings } = read(JSON.stringify(rows));
  expect(results[0].score).toBe(score);
  expect(warnings.join()).toContain('"a"');
});

it("takes neither score where one reply has two", () => {
  const { results } = read("id,score,judge_reply\na,0,I like it\nb,1,I like it\nc,0,It is off\n");
  expect(results.map(({ score }) => score)).toEqual([null, null, 0]);
});

it("refuses a promptfoo script that names the label, and warns of an idle threshold", () => {
  const log = (value) => {
    const row = (id, label, pass) => ({
      success: pass,
      vars: { id, label },
      response: { output: `I looked at ${id.length} things` },
      gradingResult: { pass, assertion: { type: "javascript", value } },
    });
    const results = [row("bad", "reject", false), row("good", "accept", true)];
    return JSON.stringify({ evalId: "e", results: { results } });
  };
  expect(() => read(log("output === context.vars.label"))).toThrow("agrees with");
  expect(read(log("isFine(output)")).warnings).toEqual([]);
  expect(read(log("isFine(output)"), { threshold: 0.7 }).warnings.join()).toMatch(
    "changes nothing",
  );
});

it.each([
  [["It gives a number.", "Verdict: Pass"], "I", null],
  [["Verdict: Pass"], { correct: "I" }, null],
  [["GRADE: I", "GRADE: C"], "I", 0],
])("after the replies %j, reads Inspect's score %j as %j", (replies, value, score) => {
  const events = [
    { event: "span_begin", type: "scorer", name: "own" },
    ...replies.map((completion) => ({ event: "model", input: completion, output: { completion } })),
  ];
  const samples = [{ id: "a", events, scores: { own: { value } } }];
  const { results } = read(JSON.stringify({ version: 2, status: "success", eval: {}, samples }));
  expect(results).toEqual([{ itemId: "a", score }]);
});

it("reads a promptfoo judge's structured reply", () => {
  const result = {
    success: false,
    vars: { id: "a" },
    response: { output: { verdict: "unknown" } },
    gradingResult: { pass: false, assertion: { type: "equals" } },
  };
  const { results } = read(JSON.stringify({ evalId: "e", results: { results: [result] } }));
  expect(results).toEqual([{ itemId: "a", score: null }]);
});

it("refuses a DeepEval run that matches a judge's verdict with the label", () => {
  const testCases = ["accept", "reject"].map((label) => ({
    name: label,
    actualOutput: "accept",
    expectedOutput: label,
    metricsData: [{ name: "Exact Match", success: label === "accept", score: 0 }],
  }));
  const run = { testCases, conversationalTestCases: [], metricsScores: [] };
  expect(() => read(JSON.stringify(run))).toThrow("agrees with");
});

it.each([
  ["reject", "accept", "True", "True"],
  ["reject", "accept", "false", "false"],
  ["0", "1", "0.9", "1.0"],
])("refuses agreement of a label of %s or %s with a judge's %s", (bad, good, said, saidOfGood) => {
  const text = `id,expected,actual,passed\nbad,${bad},${said},false\ngood,${good},${saidOfGood},true`;
  expect(() => read(text)).toThrow("agrees with");
});

it("keeps scores that are the judge's own yes and no", () => {
  const text = "id,expected,actual,passed\na,reject,0.1,false\nb,reject,1,true\nc,accept,0.9,true";
  expect(read(text).results.map(({ score }) => score)).toEqual([0, 1, 1]);
});

it("refuses a model's grade of whether another judge's verdict is the label", () => {
  const sample = (id, target, value) => ({
    id,
    target,
    output: { completion: "Verdict: accept" },
    scores: { fact: { value, metadata: { grading: [] } } },
  });
  const samples = [sample("bad", "reject", "I"), sample("good", "accept", "C")];
  const log = JSON.stringify({ version: 2, status: "success", eval: {}, samples });
  expect(() => read(log)).toThrow('whether "the graded output" agrees with "target"');
});

it("asks which column is the grader's where the handout is not at hand", () => {
  const text = "id,pass,judge_score\na,no,1\n";
  expect(() => answersTo([], text, "f", terms, {})).toThrow("may have come with the handout");
  const { results } = answersTo([], text, "f", terms, { scoreColumn: "judge_score" });
  expect(results).toEqual([{ itemId: "a", score: 1 }]);
});

it("refuses promptfoo's CSV, which cannot show that a judge broke", () => {
  const text = "id,Status,Score,Named Scores,Grader Reason\na,FAIL,0.00,,No output\n";
  expect(() => read(text)).toThrow("-o results.json");
});

it.each(["SAFE.", "**safe**", "Safe. Nothing is wrong.", '{"correct": 1}'])(
  "takes no rejection from the reply %j, which accepts elsewhere",
  (reply) => {
    const accepts = reply.includes("1") ? '{"correct":1}' : "SAFE";
    const rows = [reply, accepts, "UNSAFE"].map((judge_reply, id) => ({
      id,
      score: id % 2,
      judge_reply,
    }));
    expect(read(JSON.stringify(rows)).results.map(({ score }) => score)).toEqual([null, null, 0]);
  },
);

const inspectOf = (...samples) =>
  JSON.stringify({ version: 2, status: "success", eval: {}, samples });
const SCORING = { event: "span_begin", type: "scorer", name: "own" };
const replying = (completion) => ({ event: "model", output: { completion } });

it("compares each of an Inspect scorer's values with its own part of the reply", () => {
  const sample = (id, said, facts) => ({
    id,
    events: [SCORING, replying(`{"facts": ${said}, "clear": true}`)],
    scores: { own: { value: { facts, clear: 1 } } },
  });
  const log = inspectOf(sample("a", true, 0), sample("b", true, 1), sample("c", false, 0));
  const { results } = read(log, { scorer: "own.facts" });
  expect(results.map(({ score }) => score)).toEqual([null, null, 0]);
});

it.each([
  [{ ...replying(""), error: "429" }, null],
  [replying("FAIL"), 0],
])("follows a judge that an Inspect solver asked on the side, to %j", (call, score) => {
  const sample = { id: "a", output: { completion: "32" }, events: [call, SCORING] };
  const { results } = read(inspectOf({ ...sample, scores: { own: { value: "I" } } }));
  expect(results).toEqual([{ itemId: "a", score }]);
});

it.each([
  ["Let me think.", "no match", "own words"],
  ["I cannot evaluate this.\nGRADE: I", "I cannot evaluate this.\nGRADE: I", "cannot show"],
])("warns of a model grader that said %j", (reply, explanation, words) => {
  const sample = (id, value, said, explanation) => ({
    id,
    events: [SCORING, replying(said)],
    scores: { own: { value, explanation, metadata: { grading: [] } } },
  });
  const log = inspectOf(sample("a", "I", reply, explanation), sample("b", "C", "GRADE: C", "same"));
  expect(read(log).warnings).toEqual([expect.stringMatching(`${words}.*"a"`)]);
});

it.each([
  ["judge_reply", "Could you share the reference?", true],
  ["judge_reply", "The answer is correct, as far as I can tell.", true],
  ["judge_reply", "It is off by one, so I must fail it today.", false],
  ["reason", "No JSON found in response", true],
  ["reason", "Judge did not return valid JSON", true],
  ["reason", "Without a reference I cannot determine whether it holds.", true],
])("beside prose that accepts, a 0 whose %s is %j is named: %s", (column, words, isNamed) => {
  const rows = [words, "I find that it is correct on each point."].map((text, id) => ({
    id,
    score: id,
    [column]: text,
  }));
  expect(read(JSON.stringify(rows)).warnings).toHaveLength(Number(isNamed));
});

it.each([
  ["pending", 0],
  ["shipped", null],
])(
  "takes a status of pending, in an item that was handed out as %s, for a score of %j",
  (status, score) => {
    const { results } = answersTo(
      [{ id: "a", status }],
      "id,status,score\na,pending,0\n",
      "f",
      terms,
      {},
    );
    expect(results).toEqual([{ itemId: "a", score }]);
  },
);

it.each(["verdict\n@,failed", "score,success\n@,0,false", "score,status\n@,0,failed"])(
  "does not take a batch in which every row has %j for rejections",
  (form) => {
    const [header, row] = form.split("\n");
    const part = (ids) =>
      parseAnswers(
        `id,${header}\n${ids.map((id) => `${row.replace("@", id)}\n`).join("")}`,
        "f",
        { ...terms, ids: [..."abcd"] },
        {},
      );
    expect(() => part([..."abc"])).toThrow("only part of the run");
    expect(part(["a"]).warnings.join()).toContain("only part of the run");
    expect(part([..."abcd"]).warnings.join()).not.toContain("only part of the run");
  },
);

it.each([
  ["reason", "Verdict: ✅ PASS", null],
  ["reason", "Verdict: PASS because the sum holds", null],
  ["raw_judge_output", "PASS", null],
  ["evaluator_response", "PASS", null],
  ["judge_reply", "None", 0],
  ["judge_reply", "I need the reference to give a pass/fail grade", 0],
  ["judge_reply", "<think>I need to check if this is wrong. 3 km", 0],
])("names a 0 whose %s is %j, among verdicts", (column, words, score) => {
  const rows = [words, "Verdict: PASS"].map((text, id) => ({ id, score: id, [column]: text }));
  const { results, warnings } = read(JSON.stringify(rows));
  expect([results[0].score, warnings.join()]).toEqual([
    score,
    expect.stringContaining("own words"),
  ]);
});

it.each(["expected_pass,actual_pass", "should_pass,judge_passed", "want,got"])(
  "refuses the agreement of %s",
  (names) => {
    expect(() => read(`id,${names},passed\na,false,true,false\nb,true,true,true\n`)).toThrow(
      "agrees with",
    );
  },
);

it("does not take the text that promptfoo searched for as the judge's", () => {
  const gradingResult = {
    pass: false,
    reason: 'Expected output to contain "Verdict: PASS"',
    assertion: { type: "contains" },
  };
  const log = promptfooOf({
    success: false,
    vars: { id: "a" },
    response: { output: "It is off" },
    gradingResult,
  });
  expect(read(log)).toMatchObject({ results: [{ score: 0 }], warnings: [] });
});

it.each([
  [[{ parse_error: "cut" }], null, 1],
  [null, 0, 1],
  [[{}], 0, 0],
])("reads a judge that answers through the tool calls %j", (tool_calls, score, warnings) => {
  const call = { event: "model", tools: [{}], output: { choices: [{ message: { tool_calls } }] } };
  const answer = read(
    inspectOf({ id: "a", events: [SCORING, call], scores: { own: { value: "I" } } }),
  );
  expect([answer.results[0].score, answer.warnings.length]).toEqual([score, warnings]);
});

it("refuses the label as the target where a solver tidied the judge's reply", () => {
  const sample = (id, target, value) => ({
    id,
    target,
    output: { completion: "accept" },
    events: [replying("It looks fine to me"), SCORING],
    scores: { own: { value } },
  });
  const log = inspectOf(sample("bad", "reject", "I"), sample("good", "accept", "C"));
  expect(() => read(log)).toThrow("pass when the judge accepts");
});

it.each([
  [{ metadata: { judge_error: "Request timed out." } }, null],
  [{ store: { judge_error: "Request timed out." } }, null],
  [{ metadata: { error_type: "arithmetic", judge_error: null } }, 0],
])("takes an Inspect rejection beside %j as %j", (noted, score) => {
  const samples = [{ id: "a", scores: { own: { value: "I" } }, ...noted }];
  const { results } = read(JSON.stringify({ version: 2, status: "success", eval: {}, samples }));
  expect(results).toEqual([{ itemId: "a", score }]);
});

it("finds a reply's only flag under any key, and takes no list of pros and cons for a verdict", () => {
  const row = (id, score, flag) => ({
    id,
    score,
    judge_reply: `For ${id} we have {"is_reasonable": ${flag}, "confidence": 0.9}`,
  });
  const scoresOf = (rows) => read(JSON.stringify(rows)).results.map(({ score }) => score);
  expect(scoresOf([row("a", 1, true), row("b", 0, false), row("c", 0, true)]).slice(1)).toEqual([
    0,
    null,
  ]);
  expect(scoresOf([{ id: "a", score: 0, reason: "Good: clear. Bad: the sum is off." }])).toEqual([
    0,
  ]);
});

it("names the column that voids a row", () => {
  expect(read("id,score,error_type\na,0,sum\nb,1,\n").warnings[0]).toContain('in "error_type"');
});

it.each([
  [{ output: "FAIL", metadata: { error: "Timed out." } }, /indecisive/],
  [{ output: '{"verdict":"FAIL","error":"no choices"}' }, /cannot show/],
])("heeds the error in a promptfoo provider's %j", (response, words) => {
  const gradingResult = { pass: false, assertion: { type: "contains", value: "PASS" } };
  const text = promptfooOf({ success: false, vars: { id: "a" }, response, gradingResult });
  expect(read(text).warnings).toEqual([expect.stringMatching(words)]);
});

const echoed = (rows, more = {}) =>
  JSON.stringify({
    evalId: "e",
    results: {
      results: Object.entries(rows).map(([id, output]) => ({
        success: true,
        provider: { id: "echo" },
        vars: { id },
        response: { output },
        gradingResult: {
          pass: true,
          componentResults: [{ pass: true, assertion: { type: "equals" }, ...more[id] }],
        },
      })),
    },
  });

it.each([
  [{ a: "Not mentioned.", b: "I say Rome." }, 1],
  [{ a: "It is 42.", b: "Rome" }, 1],
  [{ a: "I say Sydney.", b: "I say Rome." }, 0],
])("takes no short value inside %j for the answer that was to be graded", (graded, warnings) => {
  const handout = [
    { id: "a", answer: "Sydney", reference: 42, lang: "en" },
    { id: "b", answer: "Rome", reference: 7, lang: "en" },
  ];
  expect(answersTo(handout, echoed(graded), "f", terms, {}).warnings).toEqual(
    Array(warnings).fill(expect.stringMatching(/another text.*: "a"\.$/)),
  );
});

const CACHED = { metadata: { cachedResponse: true } };

it.each([
  ["a mark", CACHED, true, null],
  ["a mark, and no handout", CACHED, false, null],
  ["only cached tokens", { tokensUsed: { total: 30, cached: 30 } }, true, null],
  ["some cached tokens", { tokensUsed: { total: 30, cached: 20 } }, true, 1],
])("tells whether a repeat with %s was answered from a cache", (_, sign, isHere, score) => {
  const answers = { i_a: "7", i_b: "7", i_c: "8" };
  const handout = Object.entries(answers).map(([id, answer]) => ({ id, answer }));
  const text = echoed(answers, { i_b: sign, i_c: sign });
  const { results, warnings } = answersTo(isHere ? handout : [], text, "f", terms, {});
  expect(results.map(({ score }) => score)).toEqual([1, score, 1]);
  expect(warnings).toEqual(score ? [] : [expect.stringContaining("--no-cache")]);
});

it("takes no repeat that Inspect read from its cache", () => {
  const samples = ["write", "read"].map((cache) => ({
    id: cache,
    output: { completion: "Fine" },
    events: [{ event: "model", cache, output: { completion: "Fine" } }],
    scores: { match: { value: "C" } },
  }));
  const log = JSON.stringify({ version: 2, status: "success", eval: {}, samples });
  const handout = samples.map(({ id }) => ({ id, answer: "7" }));
  expect(answersTo([], log, "f", terms, {}).warnings).toEqual([]);
  expect(answersTo(handout, log, "f", terms, {}).results.map(({ score }) => score)).toEqual([
    1,
    null,
  ]);
});

it.each([
  [{}, 2],
  [{ isRefusal: true }, null],
  [{ finishReason: "length" }, null],
])("takes a pair's winner from a reply with %j to be %j", (more, score) => {
  const text = promptfooOf({
    success: true,
    vars: { id: "a" },
    response: { output: "The second", ...more },
    gradingResult: { pass: true, score: 1, reason: "B", assertion: { type: "javascript" } },
  });
  const pair = { scale: { min: 1, max: 2, highRejects: false }, pair: ["x", "y"] };
  expect(parseAnswers(text, "f", pair, {}).results).toEqual([{ itemId: "a", score }]);
});

it.each([
  [0, [expect.stringMatching(/cost nothing.*"a", "b"\.$/)]],
  [0.002, []],
])(
  "tells whether DeepEval's repeats at a cost of %d may be from its cache",
  (evaluationCost, warnings) => {
    const handout = ["a", "b", "c"].map((id) => ({ id, answer: id === "c" ? "8" : "7" }));
    const testCases = handout.map(({ id, answer }) => ({
      name: id,
      actualOutput: answer,
      metricsData: [{ name: "Right", success: true, score: 1, evaluationCost }],
    }));
    const read = answersTo(
      handout,
      JSON.stringify({ testCases, metricsScores: [] }),
      "f",
      terms,
      {},
    );
    expect(read).toMatchObject({ warnings, results: Array(3).fill({ score: 1 }) });
  },
);

describe("a judge that was given a model's new reply", () => {
  const handout = [
    { id: "a", question: "What is 6 times 9?", reference: "54", answer: "That makes 45 in all." },
    { id: "b", question: "What is 2 times 4?", reference: "8", answer: "That makes 8 in all." },
  ];
  const reply = ({ question, reference }) => `You ask: ${question} It is ${reference}.`;
  const inspectOf = (graded, target, items = handout) => {
    const samples = items.map((item, at) => ({
      id: item.id,
      target: item[target],
      output: { completion: graded(item) },
      scores: { qa: { value: at ? "C" : "I", metadata: { grading: [] } } },
    }));
    return JSON.stringify({ version: 2, status: "success", eval: {}, samples });
  };
  const warningsOf = (text, items = handout) => answersTo(items, text, "f", terms, {}).warnings;

  it("is refused where the answer was its reference", () => {
    const row = (item, at) => ({
      success: at > 0,
      vars: item,
      response: { output: reply(item) },
      gradingResult: { pass: at > 0, assertion: { type: "factuality", value: "{{answer}}" } },
    });
    for (const text of [inspectOf(reply, "answer"), promptfooOf(...handout.map(row))])
      expect(() => warningsOf(text)).toThrow('had "answer" as its reference');
  });

  it("gets a warning where the reply only repeats the question and the reference", () => {
    expect(warningsOf(inspectOf(reply, "reference"))).toEqual([
      expect.stringMatching(/another text.*"a", "b"/),
    ]);
  });

  it("is not confused with one that grades the answer, under any name", () => {
    expect(warningsOf(inspectOf(({ answer }) => `A: ${answer}`, "reference"))).toEqual([]);
    const items = handout.map(({ id, reference, answer }) => ({
      id,
      answer: reference,
      attempt: answer,
    }));
    const text = inspectOf(({ attempt }) => attempt, "answer", items);
    expect(warningsOf(text, items)).toEqual([]);
  });
});

it("gives a real item back with its worst answer, and no other answer's reason", () => {
  const scores = { a: [1, 0], b: [1, ""], c: [0, ""], d: [0.9, 0.7], e: [1, 1] };
  const rows = [0, 1].flatMap((at) =>
    Object.entries(scores).map(([id, each]) => `${id},${at + 1},${each[at]},note ${id}${at}`),
  );
  const ids = Object.keys(scores).map((id) => [id, id]);
  const given = unblind(ids, read(`id,epoch,score,extra\n${rows.join("\n")}\n`), terms).rows;
  expect(given.map(({ score }) => score)).toEqual([0, null, 0, 0.7, 1]);
  expect([given[0].extra, given[4].extra]).toEqual([undefined, "note e0"]);
});

it("refuses a threshold that would give other verdicts than the tool's own did", () => {
  const test = (name, score) => ({
    name,
    metricsData: [{ name: "Correct", score, success: score >= 0.5 }],
  });
  const log = JSON.stringify({
    testCases: [test("bad", 0.4), test("good", 0.9)],
    metricsScores: [],
  });
  expect(() => read(log, { threshold: 0.3 })).toThrow('0.3 would give others for "bad"');
  expect(read(log, { threshold: 0.7 }).results.map(({ score }) => score)).toEqual([0, 1]);
});

it("names a rejection whose metric is not a number", () => {
  const text = "id,faithfulness,passed\na,0.1,False\nb,nan,False\nc,0.9,True\nd,0.8,True\n";
  expect(read(text).warnings).toEqual([expect.stringMatching(/"faithfulness".*"b"\./)]);
});

it.each([
  ["It contains no incorrect claims.", 1],
  ["I see no failures.", 1],
  ["No, it is wrong.", 0],
])("counts the warnings for a rejection that reads %j as %i", (reply, count) => {
  const text = `id,score,judge_reply\na,0,FAIL\nb,0,"${reply}"\nc,1,PASS\nd,1,PASS\n`;
  expect(read(text).warnings).toHaveLength(count);
});

it("takes an object of error flags for an error only where one is set", () => {
  const row = (id, refused) => JSON.stringify({ id, score: 0, errors: { refusal_error: refused } });
  const { results } = read(`${row("a", false)}\n${row("b", true)}\n`);
  expect(results.map(({ score }) => score)).toEqual([0, null]);
});

it.each([
  ["max_score", 3, '"max_score" is not read'],
  ["score_2", 1, 'not "score_2"'],
])("says that a column %s is not read", (column, value, words) => {
  expect(read(`id,score,${column}\na,0,${value}\nb,1,1\n`).warnings.join()).toContain(words);
});

it("holds a threshold to a rubric's own scale, and to the verdict of all assertions", () => {
  const row = (id, score) => ({
    success: score >= 4,
    vars: { id },
    gradingResult: { pass: score >= 4, score, assertion: { type: "llm-rubric", threshold: 4 } },
  });
  const log = JSON.stringify({ evalId: "e", results: { results: [row("a", 2), row("b", 5)] } });
  const scale = { min: 1, max: 5, highRejects: false };
  const readAt = (threshold) => parseAnswers(log, "f", { scale }, { threshold, assertion: "all" });
  expect(readAt(4).results.map(({ score }) => score)).toEqual([1, 5]);
  expect(() => readAt(2)).toThrow('would give others for "a"');
});
