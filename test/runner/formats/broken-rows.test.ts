import { expect, it } from "vitest";
import { scoresWithPlan } from "../../../runner/campaign/read-scores.ts";
import { parseResults } from "../../../runner/formats/results.ts";
import { parseTable } from "../../../runner/formats/tables/table.ts";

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
  ["reason", "Client error '429 Too Many Requests' for url", "Client errors are not handled"],
  ["reason", "ERROR", "An error in step two"],
  ["comment", "timeout", "The timeout is too short"],
  ["error_info", "quota", ""],
  ["error_type", "RateLimitError", ""],
  ["status", "parse_failure", "ok"],
  ["status", "failed", "ok"],
  ["status", "TimeoutError", "ok"],
  ["status", "429 Too Many Requests", "done"],
  ["status", "RESOURCE_EXHAUSTED", "ok"],
  ["status", "queued", "completed"],
  ["status", "started", "completed"],
  ["reason", "Request failed with status code 429", "The request is not met"],
  ["reason", "500 Server Error: Internal Server Error", "500 is too many"],
  ["judge_reasoning", "Error code: 429 - Rate limit reached", "The sum is 42"],
  ["accuracy_explanation", "Request timed out.", "The sum is 42"],
  ["eval_status", "timeout", "ok"],
  ["has_error", "1", "0"],
  ["failure_reason", "timed out", ""],
  ["failure_reason", "quota", ""],
  ["reason", "Incorrect API key provided", "The API key is printed"],
  ["status", "refused", "ok"],
])("takes no score beside a %s of %s", async (column, broken, sound) => {
  const text = `id,score,${column}\na,0,${broken}\nb,0,${sound}\nc,1,${sound}\n`;
  expect(scores(text)).toEqual([null, 0, 1]);
  const { cells } = await scoresWithPlan(parseTable(text, "f"), { weights: new Map(), seed: 0 });
  expect(cells.map(({ failure }) => failure?.error)).toEqual([broken, undefined, undefined]);
});

it.each([
  { error: {} },
  { timeout: true },
  { api_success: false },
  { meta: { error: "Request timed out" } },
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
  ["reason", "KeyError('score')"],
  ["reason", "Unexpected end of JSON input"],
  ["reason", "Error calling model: Connection refused"],
  ["reason", "Parse error"],
  ["reason", "Could not find a score in the reply"],
  ["reason", "Bad Gateway"],
  ["reason", "Deadline Exceeded"],
  ["reason", "Resource has been exhausted"],
  ["reason", "Prompt is too long"],
  ["reason", "No API key provided"],
  ["reason", "Missing credentials"],
  ["reason", "Skipped: too long"],
  ["reason", "Could not extract JSON from response"],
  ["raw_response", "Error code: 429 - Rate limit reached"],
  ["outcome", "error"],
  ["finish_reason", "content_filter"],
  ["done_reason", "RECITATION"],
  ["reason", "I’m sorry but I can’t assist with that."],
  ["refusal", "I would rather not."],
  ["returncode", "-9"],
  ["invalid_result", "true"],
  ["reason", "'NoneType' object has no attribute 'text'"],
  ["accuracy_status", "timeout"],
  ["parse_ok", "false"],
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

it("names a row whose status is not that of the finished rows", () => {
  const { results, warnings } = read("id,score,status\na,0,stalled\nb,0,done\n");
  expect([results[0].score, warnings]).toEqual([0, [expect.stringMatching(/broke: "a"\./)]]);
});

it.each([
  [{ status: "cancelled" }, "cancelled"],
  [{ error: "API key invalid" }, "API key invalid"],
  [{ status: "interrupted" }, "interrupted"],
  [{ run: { status: "error" } }, '"error"'],
  [{ errors: 2 }, "2 failures"],
  [{ parse_failures: 1 }, "1 failure"],
  [{ errored_scenarios: ["b"] }, "1 failure"],
  [{ failures: { b: "Error code: 429" } }, "holds an error"],
  [{ interrupted: true }, "is true"],
  [{ complete: false }, "is false"],
  [{ has_more: true }, "is true"],
  [{ stopped_early: true }, "is true"],
  [{ budget_exceeded: true }, "is true"],
  [{ errors: ["a: Error code: 429"] }, "1 failure"],
  [{ summary: { n_skipped: 1 } }, "1 failure"],
  [{ status: "failed", success: false, errors: 0, error: null, config: { skip: true } }, undefined],
])("reads %j beside the rows", async (members, fault) => {
  const text = JSON.stringify({ ...members, results: [{ id: "a", score: 0 }] });
  expect(read(text).incomplete).toEqual(fault ? [expect.stringContaining(fault)] : []);
  const campaign = scoresWithPlan(parseTable(text, "f"), { weights: new Map(), seed: 0 });
  if (fault) await expect(campaign).rejects.toThrow(fault);
  else expect((await campaign).cells).toHaveLength(1);
});

it("does not doubt a judge that finds an error in the answer", () => {
  expect(read("id,score,reason\na,0,The answer has an arithmetic error.\n").warnings).toEqual([]);
});

it("reads the judge's own verdict where it has its own threshold", () => {
  expect(scores("id,score,threshold,success\na,0.4,0.3,true\nb,0.6,0.7,false\n")).toEqual([1, 0]);
  const row = { id: "a", score: 0.4, passed: true };
  expect(scores(JSON.stringify({ config: { threshold: 0.3 }, results: [row] }))).toEqual([1]);
  expect(scores(JSON.stringify([{ id: "a", result: { ...row, threshold: 0.3 } }]))).toEqual([1]);
  expect(scores("id,score,threshold,status\na,0.4,0.3,PASSED\n")).toEqual([1]);
  expect(read("id,score,status\na,0.4,PASSED\n").warnings).toEqual([
    expect.stringContaining('not "status"'),
  ]);
  expect(read("id,score,threshold\na,0.4,0.3\n").warnings).toEqual([
    expect.stringMatching(/"threshold" is not read/),
  ]);
});

it.each([
  ["id,score\na,0.9\nb,-1\n", /-1 was counted.*"b"/],
  ['{"n_failed":1,"results":[{"id":"a","score":1}]}', /failures in "n_failed"/],
  ['{"passed":1,"failed":1,"results":[{"id":"a","score":1},{"id":"b","score":0}]}', undefined],
  ['id,score,reason\na,1,"fine\nb,0,bad\nc,1,good"\n', /line 2.*stray quote/],
  ['id,score,reason\na,1,"fine,\nclear, short, and true"\n', undefined],
  ["id,score,stage\na,1,done\nb,0,judge_error\n", /broke: "b"/],
  ["id,score,judge_response\na,1,Yes\nb,0.5,\nc,0,No\n", /broke: "b"/],
  ["id,score,graded\na,1,True\nb,0,False\n", /broke: "b"/],
  ["id,score,judge_valid\na,1,True\nb,0,False\n", /broke: "b"/],
  ["id,score,tokens\na,1,52\nb,0,\n", /broke: "b"/],
  ["id,score,is_correct\na,1,True\nb,0,False\n", undefined],
  ["id,score,graded\na,1,True\nb,0.5,False\nc,0,True\n", /broke: "b"/],
  ["id,score,stage\na,1,done\nb,0.5,judge_error\nc,0,done\n", /broke: "b"/],
  ["id,score,n_errors\na,1,0\nb,0,10\n", /broke: "b"/],
  ['{"passed":2,"failed":3,"results":[{"id":"a","score":1}]}', /a total of 5/],
  ['{"config":{"scenarios":["a","b"]},"results":[{"id":"a","score":1}]}', /a total of 2/],
  ["id,score,max_score\na,9,10\nb,80,100\n", /"max_score" is not read/],
  ["id,rep,model,score\na,0,old,1\na,1,new,0\n", /"model" is not read/],
  ["id,metric,score\na,x,1\na,latency_ms,900\n", /"latency_ms" is averaged/],
  ["id,score,error,timeout\na,true,No error,1\nb,false,No error,1\n", undefined],
  ["id,score,total_tokens\na,1,52\nb,0,0\n", /broke: "b"/],
  ["id,score\na,-0.5\nb,-1\n", undefined],
  ["id,score,verdict\na,1,pass\nb,0,abstain\n", /broke: "b"/],
  ["id,score,judge_reply\na,1,PASS\nb,0,Verdict: PASS\nc,0,FAIL\n", /broke: "b"\./],
  ["id,score\na,0.8\nb,85\n", /line 3: 85 is averaged/],
  ["id,score\na,0.5\nb,3\nc,9\n", undefined],
  ["id,score\na,0.9\nb,-100\n", /-100 was counted/],
  ["id,score,n_reps\na,1,5\na,0,5\n", /declares 5 reps/],
  ["id,score\na,4\nb,3\nc,999\n", /line 4: 999 is averaged/],
  ["id,score\na,4\nb,30\nc,99\n", undefined],
  ["id,score,max_score\na,4,5\nb,8,5\n", /line 3: 8 is averaged with scores of at most 5/],
  ["id,score,success\na,0,false\nb,0,false\n", /"success" may show/],
  ["id,score,used_fallback\na,0.5,true\n", /"used_fallback" may show/],
  ['[{"id":"a","score":0.5,"error":{}}]', /"error" may show/],
  ['[{"id":"a","score":1},{"id":"TOTAL","score":1}]', /"TOTAL" is averaged/],
  ['{"n_scenarios":2,"rows":[{"id":"a","score":1},{"id":"a","score":0}]}', /declares 2 scenarios/],
  ['{"total_tasks":2,"rows":[{"id":"a","score":1},{"id":"a","score":0}]}', /declares 2 scenarios/],
  ['{"total_trials":3,"rows":[{"id":"a","score":1}]}', /a total of 3/],
  ['{"error_rate":0.5,"rows":[{"id":"a","score":1}]}', /failures in "error_rate"/],
  ["id,score,status\na,1,passed\nb,0.4,failed\nc,0,max_retries\n", /broke: "c"/],
  ["id,score,status\na,1,correct\nb,0,hallucinated\n", undefined],
  ["id,score,ok\na,1,true\nb,0.1,true\nc,0,false\n", /broke: "c"/],
  ["id,score,ok\na,1,true\nb,0.8,true\nc,0,false\n", /broke: "c"/],
  ["id,score,status\na,0,no_response\n", /"status" may show/],
  ["id,score,run_failed\na,1,0\nb,0,1\n", /broke: "b"/],
  ["id,score,reasoning\na,5,Right\nb,3,\nc,1,Wrong\n", /broke: "b"/],
  ["id,score,reasoning\na,5,\nb,3,Partly\nc,1,Wrong\n", undefined],
  ["id,score,score_source\na,1,judge\nb,0,default\n", /broke: "b"/],
  ["id,score,n_votes\na,1,3\nb,0,0\n", /broke: "b"/],
  ["id,score,graded\na,1,3/3\nb,0,0/3\n", /broke: "b"/],
  ["id,score,votes\na,1,3/3\nb,0,0/3\n", undefined],
  ["id,score,reason\na,1,Right\nb,0,N/A\n", /broke: "b"/],
  ["id,score,judge_reply\na,0,\nb,0,\n", /broke: "a", "b"/],
  ['{"total_count":9,"results":[{"id":"a","score":1}]}', /a total of 9/],
  ['{"remaining":2,"results":[{"id":"a","score":1}]}', /more rows in "remaining"/],
  ['{"next_cursor":"x","results":[{"id":"a","score":1}]}', /more rows in "next_cursor"/],
  ['{"next_cursor":null,"reps":1,"results":[{"id":"a","score":1}]}', undefined],
  ['{"config":{"reps":3},"results":[{"id":"a","score":1}]}', /declares 3 reps/],
  ['{"judges":["j","k"],"results":[{"id":"a","judge":"j","score":1}]}', /declares 2 judges/],
  ["id,judge,score\na,j,0.9\na,k,8\n", /"j" reaches 0.9 and "k" reaches 8/],
  ["id,judge,score\na,j,3\na,k,5\n", undefined],
  ["id,metric,score\na,x,1\na,total,1\n", /"total" is averaged/],
  ["id,judge,score\na,j,1\na,mean,1\n", /"mean" is averaged/],
  ["id,judge,dimension,score\na,j,x,0\na,j,y,1\na,k,y,1\n", /"k" has no score for "x"/],
  ["id,judge,dimension,score\na,j,x,0\na,k,y,1\n", undefined],
])("warns of what may be no score in the campaign %j", async (text, warning) => {
  const { warnings } = await scoresWithPlan(parseTable(text, "f"), { weights: new Map(), seed: 0 });
  expect(warnings).toEqual(warning ? [expect.stringMatching(warning)] : []);
});

it("names a row with an error inside a list", () => {
  const rows = [
    { id: "a", score: 0, checks: [{ error: "quota" }] },
    { id: "b", score: 1, checks: [{ error: null }] },
  ];
  expect(read(JSON.stringify(rows)).warnings).toEqual([expect.stringMatching(/broke: "a"\./)]);
});

it.each(["macro avg", "avg.", "__all__", "Average score", "TOTAL (2)"])(
  "refuses the summary row %s",
  async (name) => {
    const table = parseTable(`scenario,score\na,1\nb,0\n${name},0.5\n`, "f");
    await expect(scoresWithPlan(table, { weights: new Map(), seed: 0 })).rejects.toThrow(/totals/);
  },
);

it.each(["judge_score", "prediction", "is_correct", "score.1"])(
  "says that it left %s unread",
  (name) => {
    expect(read(`id,score,${name},expected_verdict\na,0,1,reject\n`).warnings).toEqual([
      expect.stringContaining(`not "${name}".`),
    ]);
  },
);

it.each([
  ["a,85%\nb,90", /line 3.*may be a percentage/],
  ["a,1\nb,0\nstd,0.7\nmin,0\nmax,1", /line 4.*totals/],
])("refuses the campaign %j", async (rows, fault) => {
  const table = parseTable(`scenario,score\n${rows}\n`, "f");
  await expect(scoresWithPlan(table, { weights: new Map(), seed: 0 })).rejects.toThrow(fault);
});

it.each([
  ["a state", "phase", ["pending", "évalué", "évalué"]],
  ["a refusal", "raw_response", ["I cannot assist with that.", "FAIL", "PASS"]],
  ["a library's mark", "label", ["NOT_PARSABLE", "incorrect", "correct"]],
  ["a flag", "cached_default", ["true", "false", "false"]],
  ["a note", "fehler", ["Kontingent erschöpft", "", ""]],
  ["a missing reply", "judge_output", ["", "Wrong.", "Right."]],
])(
  "names a row with the worst score that %s sets apart",
  async (_, column, [odd, wrong, right]) => {
    const text = `id,score,${column}\na,0,${odd}\nb,0,${wrong}\nc,1,${right}\n`;
    const { warnings } = await scoresWithPlan(parseTable(text, "f"), {
      weights: new Map(),
      seed: 0,
    });
    expect(warnings).toEqual([expect.stringContaining('broke: "a".')]);
    expect(read(text).warnings).toEqual([expect.stringContaining(`broke, in "${column}": "a".`)]);
  },
);

it("names the row whose verdict does not follow its score, and not the others", () => {
  const { warnings } = read("id,score,passed\na,0,true\nb,0,false\nc,0,false\nd,1,true\n");
  expect(warnings).toContainEqual(expect.stringContaining('in "passed": "a".'));
});

it.each([
  ["feedback", "Off by one", ""],
  ["is_wrong", "true", "false"],
  ["typos", "3", "0"],
  ["category", "factual_error", "sound"],
])("takes a %s that comes with every rejection for a finding", (column, wrong, right) => {
  const text = `id,score,${column}\na,0,${wrong}\nb,0,${wrong}\nc,1,${right}\n`;
  expect(read(text).warnings).toEqual([]);
});

it("names a worst row whose word differs from the one that all the better rows share", () => {
  const text = "id,score,source\na,0,default\nb,0,model\nc,1,model\nd,1,model\n";
  expect(read(text).warnings).toEqual([expect.stringContaining('in "source": "a".')]);
});

it("accepts a count of errors that the rows account for, and warns of an unclear status", async () => {
  const results = [
    { id: "a", score: 0, error: "quota" },
    { id: "b", score: 0 },
  ];
  const text = JSON.stringify({ errors: 1, status: "failed", results });
  const unclear = expect.stringContaining('has the status "failed"');
  expect(read(text).incomplete).toEqual([]);
  expect(read(text).warnings).toContainEqual(unclear);
  const { warnings } = await scoresWithPlan(parseTable(text, "f"), { weights: new Map(), seed: 0 });
  expect(warnings).toEqual([unclear]);
});

it("takes no verdict that was worked out from an error code", () => {
  expect(scores("id,score,threshold,success\na,-1,0.5,false\nb,0,0.5,false\n")).toEqual([null, 0]);
});

it.each([
  "Cannot read properties of undefined (reading '0')",
  "Unterminated string starting at: line 1 column 9 (char 8)",
  "list index out of range",
  "'score'",
])("names a rejection whose reason is the runtime's own message, %s", (reason) => {
  const { warnings } = read(JSON.stringify([{ id: "a", score: 0, reason }]));
  expect(warnings).toEqual([expect.stringMatching(/broke: "a"/)]);
});

const warningsOfCampaign = async (document, ...dimensions) => {
  const weights = new Map(dimensions.map((name) => [name, 1]));
  return (await scoresWithPlan(parseTable(JSON.stringify(document), "f"), { weights, seed: 0 }))
    .warnings;
};

it.each([
  ["every row", { error_type: "AuthenticationError" }, { tone: 0, error_type: "KeyError" }],
  ["a status that is not ok", { tone_status: "failed" }, { tone_status: "ok" }],
  ["a reason", { tone_reason: "JSONDecodeError: Expecting value" }, { tone_reason: "Polite." }],
  ["an error with no message", { error: "" }, { error: null }],
])("names a campaign's zero that %s shows to be broken", async (_, broken, other) => {
  const rows = [
    { id: "a", facts: 1, tone: 0, ...broken },
    { id: "b", facts: 1, tone: 1, ...other },
  ];
  expect(await warningsOfCampaign(rows, "facts", "tone")).toEqual([
    expect.stringContaining('broke: "a"'),
  ]);
});

it("warns of a total that the rows do not reach", async () => {
  expect(await warningsOfCampaign({ total: 3, results: [{ id: "a", score: 1 }] })).toEqual([
    expect.stringContaining("a total of 3, though it holds 1 row"),
  ]);
});

it("reads a flag as pandas writes it", () => {
  expect(scores("id,score,skipped\na,0,1.0\nb,0,\nc,1,0.0\n")).toEqual([null, 0, 1]);
});

it.each([
  ["used_fallback", 1, 0],
  ["n_judge_errors", 3, 0],
  ["source", "fallback", "model"],
])("names a row of any score whose %s is %s", async (column, broken, sound) => {
  const rows = [
    { id: "a", score: 0.5, [column]: broken },
    { id: "b", score: 0, [column]: sound },
  ];
  expect(await warningsOfCampaign(rows)).toEqual([expect.stringContaining('broke: "a".')]);
});

it.each([
  [{ success: false }, '"success" set to false'],
  [{ warnings: ["Judge call failed for a: Error code: 429"] }, 'an error in "warnings"'],
])("warns of %j beside the rows", async (members, sign) => {
  expect(await warningsOfCampaign({ ...members, results: [{ id: "a", score: 0 }] })).toEqual([
    expect.stringContaining(sign),
  ]);
});

it("reads a Python dict in a cell as it reads JSON", () => {
  const row = (id, error) => `${id},0,"{'said': 'it\\'s None', 'ok': True, 'error': ${error}}"`;
  const text = ["id,score,meta", row("a", "'quota'"), row("b", "None"), ""].join("\n");
  expect(scores(text)).toEqual([null, 0]);
  expect(read(text).warnings).toEqual([expect.stringMatching(/indecisive.*: "a"\./)]);
});

it.each([
  ["flagged", "true,false,false", 1],
  ["action", "reject,accept,accept", 1],
  ["action", "reject,reject,accept", 0],
  ["expected", "reject,accept,accept", 0],
])("beside 0.1, 0.4 and 0.9, a column %s of %s gets %d warnings", (name, words, count) => {
  const rows = words
    .split(",")
    .map((word, id) => ({ id, score: [0.1, 0.4, 0.9][id], [name]: word }));
  expect(read(JSON.stringify(rows)).warnings.filter((one) => /read from/.test(one))).toHaveLength(
    count,
  );
});

it.each([
  [{ n_errors: 1 }, [], '"n_errors" tells of 1 failure'],
  [{ n_errors: 3 }, [], undefined],
  [{ error_ids: ["a"] }, [{ id: "b", score: null }], '"error_ids" names "a"'],
  [{ error_ids: ["b"] }, [{ id: "b", score: null }], undefined],
])("lets other rows explain %j only if they fit", (beside, more, fault) => {
  const text = JSON.stringify({ ...beside, results: [{ id: "a", score: 0 }, ...more] });
  const scale = { min: 0, max: 1, highRejects: false };
  const { incomplete } = parseResults(text, "f", { scale, ids: new Set("abcd") });
  expect(incomplete).toEqual(fault ? [expect.stringContaining(fault)] : []);
});

it.each([
  [{ stop_reason: "budget_exceeded" }, 1],
  [{ progress: "2/20" }, 1],
  [{ unscored: ["b"] }, 1],
  [{ progress: "20/20", stop_reason: "done", unscored: [] }, 0],
])("counts the signs of more rows in %j as %i", (members, count) => {
  const text = JSON.stringify({ ...members, results: [{ id: "a", score: 0 }] });
  expect(read(text).warnings).toEqual(Array(count).fill(expect.stringContaining("more rows")));
});
