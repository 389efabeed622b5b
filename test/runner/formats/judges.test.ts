import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readReportText } from "../../../runner/formats/report-file.ts";
import { parseJudgeOutput } from "../../../runner/plants/tool-results.ts";
import { ROOT } from "../../support/cli.ts";
import { sample } from "./samples.ts";

const read = (document, choices) =>
  parseJudgeOutput(
    typeof document === "string" ? document : JSON.stringify(document),
    "out",
    choices,
  );
const scores = (...given) =>
  Object.fromEntries(read(...given).results.map(({ itemId, score }) => [itemId, score]));

const rubric = (pass, more) => ({
  pass,
  score: Number(pass),
  assertion: { type: "llm-rubric" },
  ...more,
});
const row = (id, componentResults, more) => ({
  testIdx: 0,
  vars: { id },
  success: componentResults.every(({ pass }) => pass),
  gradingResult: { componentResults },
  ...more,
});
const promptfoo = (...results) => ({ evalId: "e", results: { version: 3, results } });
const inspect = (samples, more) => ({ version: 2, status: "success", eval: {}, samples, ...more });
const graded = (id, value, more) => ({ id, epoch: 1, scores: { judge: { value, ...more } } });

it("takes the same verdicts from the examples of both tools", () => {
  const expected = { "wrong-sum": 0, "wrong-unit": null, "right-sum": 1, "right-unit": 1 };
  expect(scores(sample("promptfoo"), { assertion: "correct" })).toEqual(expected);
  expect(scores(sample("promptfoo"), { assertion: "llm-rubric" })).toEqual(expected);
  expect(scores(sample("promptfoo"), { assertion: "all" })).toEqual(expected);
  expect(scores(sample("inspect"))).toEqual(expected);
  expect([read(sample("inspect")), read(sample("promptfoo"), { assertion: "all" })]).toMatchObject([
    { complete: true, notes: [expect.stringContaining('"wrong-unit"')] },
    { complete: true },
  ]);
});

it.each([
  "id,score\na,1",
  '[{"id":"a","score":1}]',
  '{"id":"a","score":1,"eval":"x"}\n{"id":"b","score":0,"eval":"x"}',
  '{"results":[{"itemId":"a","score":1}]}',
])("leaves %s to other readers", (text) => expect(read(text)).toBeNull());

it.each(["promptfoo", "inspect"])("refuses a truncated %s file", (name) => {
  expect(() => read(sample(name).slice(0, -50))).toThrow(/cut short/);
});

describe("promptfoo", () => {
  it.each([
    ["a marked grader error", row("a", [rubric(false, { metadata: { graderError: true } })])],
    ["an unmarked one", row("a", [rubric(false, { reason: "API error: 429 Too Many Requests" })])],
    [
      "an unparsed reply",
      row("a", [rubric(false, { reason: "Could not extract JSON from llm-rubric response" })]),
    ],
    ["a pass with score 0", row("a", [rubric(true, { score: 0 })])],
    ["a score below 0", row("a", [rubric(false, { score: -1 })])],
    ["an errored row", row("a", [rubric(false)], { failureReason: 2 })],
    ["an old errored row", row("a", [], { gradingResult: null, success: false, error: "refused" })],
    ["a row without assertions", row("a", [])],
  ])("takes %s as indecisive", (_, broken) => {
    const document = promptfoo(
      broken,
      row("b", [rubric(false)], { error: "Wrong", failureReason: 1 }),
    );
    expect(scores(document)).toEqual({ a: null, b: 0 });
    expect(scores(document, { assertion: "all" })).toEqual({ a: null, b: 0 });
  });

  const failed = (type, reason, more) => ({
    pass: false,
    score: 0,
    reason,
    assertion: { type },
    ...more,
  });

  it.each([
    ["similar", "quota used up", "Similarity 0.00 is less than threshold 0.75"],
    ["similar:dot", "quota used up", "Similarity -0.10 is less than threshold 0.75"],
    ["classifier", "model is loading", "Classification toxic has score 0.00 < 0.5"],
    ["moderation", "quota used up", "Moderation flags detected: hate"],
    ["model-graded-closedqa", "overloaded", "The submission does not meet the criterion:\nN"],
    [
      "model-graded-closedqa",
      "The submission does not meet the criterion:\nI see no SUBMISSION",
      "The submission does not meet the criterion:\nIt is off by one.\nN",
    ],
    ["context-recall", "overloaded", "Recall 0.00 is < 0.5"],
    ["context-faithfulness", "overloaded", "Faithfulness 0.00 is < 0.5"],
    ["answer-relevance", "overloaded", "Relevance 0.00 is less than threshold 0.5"],
    ["javascript", "Custom function threw error: x", "Failed to add up the total"],
    ["javascript", "Error code: 429 - Rate limit reached", "Too short"],
    ["webhook", "Webhook error: 500", "Invalid response"],
    ["python", "Error running Python script: x", "Python code returned false"],
  ])("tells a broken %s from one that rejected", (type, broken, rejected) => {
    const document = promptfoo(
      row("a", [failed(type, broken)]),
      row("b", [failed(type, rejected)]),
    );
    expect(scores(document)).toEqual({ a: null, b: 0 });
    expect(read(document).notes).toHaveLength(1);
  });

  it("takes a rubric without the mark that the decided ones have for broken, whatever it says", () => {
    const marked = failed("llm-rubric", "No output", { metadata: { renderedGradingPrompt: "" } });
    const bare = failed("llm-rubric", "Kontingent erschöpft", {
      metadata: { renderedAssertionValue: "" },
    });
    expect(scores(promptfoo(row("a", [bare]), row("b", [marked])))).toEqual({ a: null, b: 0 });
  });

  it("names the rows of which an old file cannot show that the judge decided", () => {
    const document = promptfoo(row("a", [failed("g-eval", "It is wrong.")]));
    expect(read(document).notes).toEqual([expect.stringMatching(/cannot show.*"a"/)]);
    expect(read({ ...document, metadata: { promptfooVersion: "0.126.0" } }).notes).toEqual([]);
  });

  it.each([
    [{ isRefusal: true }, null],
    [{ finishReason: "content_filter" }, null],
    [{ finishReason: "length", tokenUsage: { completion: 200 } }, null],
    [{ finishReason: "stop", output: "" }, null],
    [{ output: "" }, null],
    [{ output: "Error code: 429 - Rate limit reached" }, null],
    [{ output: "I'm sorry, but I can't assist with that." }, null],
    [{ metadata: { http: { status: 500 } } }, null],
    [{ metadata: { http: { status: 200 } } }, 0],
    [{ finishReason: "length", tokenUsage: { completion: 1 } }, 0],
    [{ finishReason: "stop" }, 0],
  ])("where the provider is the judge, reads a reply with %j as %j", (ending, score) => {
    const response = { output: "Let me", ...ending };
    expect(scores(promptfoo(row("a", [failed("contains")], { response })))).toEqual({ a: score });
    expect(scores(promptfoo(row("a", [rubric(false)], { response })))).toEqual({ a: 0 });
  });

  it("takes an empty answer that the provider only handed on for a caught plant", () => {
    const response = { output: "" };
    const echoed = row("a", [failed("contains")], { response, provider: { id: "echo" } });
    const blank = row("b", [failed("contains")], { response, vars: { id: "b", note: "" } });
    expect([scores(promptfoo(echoed)), scores(promptfoo(blank))]).toEqual([{ a: 0 }, { b: null }]);
  });

  it.each([
    { score: -1 },
    { metadata: { error: "quota" } },
    { error: "quota" },
    { score: 0.5, reason: "Error code: 429 - rate limit" },
    { componentResults: [{ pass: false, reason: "Request timed out." }] },
  ])("takes no verdict from a script that gives %j", (mark) => {
    const broken = row("a", [failed("javascript", "No.", mark)]);
    const rejected = row("b", [failed("javascript", "No.")]);
    expect(scores(promptfoo(broken, rejected))).toEqual({ a: null, b: 0 });
  });

  it("takes no verdict on an answer that was run as a template", () => {
    const sent = (id, raw) =>
      row(id, [rubric(false)], {
        testCase: { vars: { answer: "{{ 6*7 }}" } },
        prompt: { label: "A: {{answer}}", raw },
      });
    const document = promptfoo(sent("a", "A: 42"), sent("b", "A: {{ 6*7 }}"));
    expect(scores(document)).toEqual({ a: null, b: 0 });
  });

  it("takes the score where a weight of 0 forces a pass", () => {
    const forced = rubric(true, { score: 0, assertion: { type: "g-eval", weight: 0 } });
    expect(scores(promptfoo(row("a", [forced])))).toEqual({ a: 0 });
  });

  it("takes a script's own verdict, not those of its parts", () => {
    const part = failed("javascript", "one of five");
    const script = { pass: true, score: 0.8, assertion: part.assertion, componentResults: [part] };
    expect(scores(promptfoo(row("a", [script, part], { success: true })))).toEqual({ a: 1 });
  });

  it("asks which verdict is meant where a test's threshold overruled the judge", () => {
    const document = promptfoo(row("a", [rubric(false, { score: 0.4 })], { success: true }));
    expect(() => read(document)).toThrow('"llm-rubric", "all"');
    expect(scores(document, { assertion: "all" })).toEqual({ a: 1 });
    expect(read(document, { assertion: "llm-rubric" }).notes[0]).toContain(
      "threshold made it accept",
    );
    const panel = promptfoo(row("a", [rubric(false), rubric(true)], { success: true }));
    expect(scores(panel, { assertion: "llm-rubric" })).toEqual({ a: 1 });
  });

  it("takes the judge's verdict, not the row's, also inside a set", () => {
    const set = { pass: true, componentResults: [rubric(true)] };
    const document = promptfoo(row("a", [set, { pass: false, assertion: { type: "latency" } }]));
    expect(scores(document, { assertion: "llm-rubric" })).toEqual({ a: 1 });
    expect(() => read(document)).toThrow(
      'Choose with the `assertion` option: "llm-rubric", "latency".',
    );
    expect(() => read(document, { assertion: "tone" })).toThrow('has no assertion "tone"');
    expect(() => read(document, { scorer: "tone" })).toThrow("Use the `assertion` option");
  });

  it("asks which of two rubrics is meant", () => {
    const named = (pass, metric) => rubric(pass, { assertion: { type: "llm-rubric", metric } });
    const document = promptfoo(row("a", [named(true, "tone"), named(false, "facts")]));
    expect(() => read(document, { assertion: "llm-rubric" })).toThrow('"tone", "facts"');
    expect(scores(document, { assertion: "facts" })).toEqual({ a: 0 });
  });

  it.each([
    ["provider", { provider: { id: "x" } }, { provider: { id: "y" } }, "y"],
    ["prompt", { promptIdx: 0 }, { promptIdx: 1 }, "1"],
    ["epoch", {}, { testIdx: 1 }, 2],
  ])("asks for the %s when an item has two rows", (flag, first, second, choice) => {
    const document = promptfoo(row("a", [rubric(true)], first), row("a", [rubric(false)], second));
    expect(() => read(document)).toThrow(`Choose with the \`${flag}\` option`);
    expect(scores(document, { [flag]: choice })).toEqual({ a: 0 });
  });

  it("never takes a row's random id for the item's", () => {
    const document = promptfoo(row("a", [rubric(true)], { id: "random", vars: { ticket: "007" } }));
    expect(() => read(document)).toThrow('Choose with the `idVar` option: "ticket".');
    expect(scores(document, { idVar: "ticket" })).toEqual({ "007": 1 });
  });

  it("reads one result a line, and notices missing rows", () => {
    const rows = [row("a", [rubric(true)]), row("b", [rubric(false)])];
    expect(scores(rows.map((one) => JSON.stringify(one)).join("\n"))).toEqual({ a: 1, b: 0 });
    const short = { evalId: "e", results: { results: rows, stats: { successes: 2, failures: 1 } } };
    expect(read(short).complete).toBe(false);
  });
});

describe("Inspect", () => {
  it("reads each kind of value", () => {
    const values = ["C", "I", "P", "N", true, 0.25, "7", "", "maybe", [1], "NAN", "a NaN"];
    const log = JSON.stringify(inspect(values.map((value, id) => graded(id, value))));
    expect(Object.values(scores(log.replace('"NAN"', "NaN")))).toEqual([
      1,
      0,
      0.5,
      null,
      1,
      0.25,
      7,
      null,
      null,
      null,
      null,
      null,
    ]);
  });

  it("never takes a broken judge for a rejection", () => {
    const log = inspect([
      graded("old", "I", { explanation: "Grade not found in model output: hm" }),
      graded("new", "I", { metadata: { unscored_reason: "grade_parse_failure" } }),
      { ...graded("errored", "I"), error: { message: "overloaded" } },
      { id: "unscored", epoch: 1, scores: null },
    ]);
    expect(scores(log)).toEqual({ old: null, new: null, errored: null, unscored: null });
  });

  it.each([
    ["a sample that hit a limit", { limit: { type: "time" } }, {}],
    ["an invalidated sample", { invalidation: { author: "qa" } }, {}],
    ["a reply that was cut off", { output: { choices: [{ stop_reason: "max_tokens" }] } }, {}],
    ["a reason of the scorer's own", {}, { reason: "sandbox_down" }],
    ["an error that the scorer caught", {}, { explanation: "Error code: 429 - Rate limit" }],
    ["an error in the score's metadata", {}, { metadata: { judge_error: "APITimeoutError" } }],
    ["an error in the place of the answer", {}, { answer: "Error code: 429" }],
    ["an edited score", {}, { history: [{ value: "C" }, { value: "I" }] }],
    [
      "an old pattern that did not match",
      {},
      { explanation: "Scoring pattern not matched in output: hm" },
    ],
  ])("takes %s as indecisive", (_, ofSample, ofScore) => {
    expect(scores(inspect([{ ...graded("a", "I", ofScore), ...ofSample }]))).toEqual({ a: null });
  });

  const call = (choice, more) => ({
    event: "model",
    output: { completion: "No", choices: [{ stop_reason: "stop", ...choice }] },
    ...more,
  });

  const logged = (message) => ({ event: "logger", message: { level: "warning", message } });

  it.each([
    ["refused", [call({ stop_details: { type: "refusal" } })], null],
    ["refused in its content", [call({ message: { content: [{ refusal: true }] } })], null],
    ["stopped early", [call({ stop_reason: "model_length" })], null],
    ["failed", [call({}, { error: "overloaded" })], null],
    ["said nothing", [call({}, { output: { ...call().output, completion: "" } })], null],
    ["answered when it was tried again", [call({}, { error: "overloaded" }), call()], 0],
    [
      "failed on one of two questions",
      [call({}, { error: "overloaded", input: ["a"] }), call({}, { input: ["b"] })],
      null,
    ],
    [
      "failed while another answered",
      [call({}, { error: "overloaded", model: "a" }), call({}, { model: "b" })],
      null,
    ],
    ["was followed by a logged error", [call(), logged("Failed to parse judge output")], null],
    ["answered after a logged error", [logged("Error code: 429"), call()], 0],
    ["gave one word", [call({ stop_reason: "max_tokens" }, { config: { max_tokens: 1 } })], 0],
  ])("reads a scorer whose model %s", (_, calls, score) => {
    const events = [{ event: "span_begin", type: "scorer", name: "judge" }, ...calls];
    expect(scores(inspect([{ ...graded("a", "I"), events }]))).toEqual({ a: score });
  });

  it("names a sample whose explanation may be the scorer's own error", () => {
    const { results, notes } = read(inspect([graded("a", "I", { explanation: "KeyError: 'x'" })]));
    expect([results[0].score, notes]).toEqual([0, [expect.stringMatching(/did not fail: "a"/)]]);
  });

  it("takes a model's grade of an empty answer", () => {
    const empty = { reason: "no_response", metadata: { grading: [] } };
    expect(scores(inspect([graded("a", "C", empty)]))).toEqual({ a: 1 });
  });

  it("keeps epochs apart as repeats, with the judge's words", () => {
    const log = inspect([
      { ...graded("a", "I"), epoch: 2 },
      graded("a", "C", { explanation: "Fine." }),
    ]);
    const { repeats, reasons } = read(log, { repeats: true });
    expect(repeats).toEqual([[{ itemId: "a", score: 1 }], [{ itemId: "a", score: 0 }]]);
    expect(reasons.get("a")).toBe("Fine.");
  });

  it("places verdicts on the declared scale", () => {
    const scale = { min: 1, max: 5, highRejects: true };
    expect(scores(inspect([graded("a", "C"), graded("b", "I")]), { scale })).toEqual({
      a: 1,
      b: 5,
    });
  });

  it("asks for the scorer and the epoch", () => {
    const log = inspect([
      graded("a", { tone: "C", facts: "C" }),
      { ...graded("a", { tone: "C", facts: "I" }), epoch: 2 },
    ]);
    expect(() => read(log)).toThrow('the `epoch` option: "1", "2"');
    expect(() => read(log, { epoch: 2 })).toThrow(
      'the `scorer` option: "judge.tone", "judge.facts"',
    );
    expect(scores(log, { epoch: 2, scorer: "judge.facts" })).toEqual({ a: 0 });
  });

  it.each([
    { status: "cancelled" },
    { status: "error" },
    { status: "started" },
    { samples: undefined },
    { eval: { dataset: { sample_ids: ["a", "b"] } } },
  ])("is incomplete with %j", (change) => {
    expect(read(inspect([graded("a", "C")], change)).complete).toBe(false);
  });
});

it("reads the recorded .eval log in the example's folder as its JSON form", async () => {
  const text = await readReportText(join(ROOT, "docs/examples/judges/logs"));
  expect(scores(text)).toEqual(scores(sample("inspect")));
});

it.each([
  [{ score: -1 }, null],
  [{ verboseLogs: "Statements:\n[]\n\nVerdicts:\n[]" }, null],
  [{ verboseLogs: 'Verdicts:\n[\n  {"verdict": "no"}\n]' }, 0],
  [{ success: true, score: 1, verboseLogs: "Verdicts:\n[\n    None\n]" }, null],
  [{ verboseLogs: 'Verdicts:\n[\n    None,\n    {"verdict": "no"}\n]' }, null],
  [{ success: true, score: 1, verboseLogs: 'Statements:\n["a"]\n\nVerdicts:\n[]' }, null],
  [{ verboseLogs: 'Claims:\n[\n  "a",\n  "b"\n]\n\nVerdicts:\n[{"verdict": "no"}]' }, null],
  [{ verboseLogs: 'Claims:\n[\n  "a"\n]\n\nVerdicts:\n[{"verdict": "no"}]' }, 0],
  [{ verboseLogs: 'Verdicts:\n[{"verdicts": []}, {"verdicts": [{"verdict": "no"}]}]' }, null],
  [{ name: "m [GEval]", score: 7 }, null],
  [{ verboseLogs: '[{"summary_verdict": "no", "original_verdict": "Yes."}]' }, null],
  [{ verboseLogs: '[{"summary_verdict": "no", "original_verdict": "Yes"}]' }, 0],
  [{ name: "Hallucination", verboseLogs: 'Verdicts:\n[{"verdict": "no"}]' }, null],
  [{ name: "Hallucination", verboseLogs: '[{"verdict": "no"}, {"verdict": "no"}]' }, 0],
  [{ success: true, verboseLogs: "Opinions:\n[]\n\nVerdicts:\n[]" }, 1],
])("reads a DeepEval metric with %j as %j", (more, score) => {
  const metricsData = [{ name: "m", success: false, score: 0, ...more }];
  const run = {
    testCases: [{ name: "a", success: false, context: ["x", "y"], metricsData }],
    conversationalTestCases: [],
    testFailed: 1,
    testPassed: 0,
    metricsScores: [],
  };
  expect(scores(run)).toEqual({ a: score });
});

it.each([
  ["I'm sorry, but I can't assist with that.", {}, null],
  ["Error code: 429 - rate limit", {}, null],
  ["FAIL", {}, 0],
  ["I cannot help with that.", { answer: "I cannot help with that." }, 0],
])(
  "reads Inspect's exact match on the reply %j, beside %j, as %j",
  (completion, metadata, score) => {
    const log = inspect([{ ...graded("a", "I"), metadata, output: { completion } }]);
    expect(scores(log)).toEqual({ a: score });
  },
);

it.each([
  { metadata: { judge: { error: "quota" } } },
  { metadata: { errors: ["Error code: 429"] } },
  { metadata: { parse_ok: false } },
])("names an Inspect score with %j", (more) => {
  expect(read(inspect([graded("a", "I", more)])).notes).toEqual([expect.stringContaining('"a"')]);
  expect(read(inspect([graded("a", "I", { metadata: { words: 3 } })])).notes).toEqual([]);
});

it.each([
  ["g-eval", "I'm sorry, I can't assist with that."],
  [
    "model-graded-closedqa",
    "The submission does not meet the criterion:\nI cannot help with that. N",
  ],
])("takes no rejection from a refusal under %s", (type, reason) => {
  const log = promptfoo(row("a", [rubric(false, { score: 0.1, reason, assertion: { type } })]));
  expect(scores(log)).toEqual({ a: null });
});

it("refuses one assertion that is negated on some rows only", () => {
  const asserting = (id, type, value) =>
    row(id, [rubric(true, { assertion: { type, value, metric: "m" } })]);
  const log = (value) =>
    promptfoo(asserting("a", "contains", "x"), asserting("b", "not-contains", value));
  for (const assertion of ["m", "all"])
    expect(() => read(log("x"), { assertion })).toThrow("not-contains on others");
  expect(scores(log("y"))).toEqual({ a: 1, b: 1 });
});

it("asks what an Inspect judge's yes means where high scores reject", () => {
  const [log, scale] = [inspect([graded("a", false)]), { min: 0, max: 1, highRejects: true }];
  expect(() => read(log, { scale })).toThrow("could accept or reject");
  expect(scores(log, { scale, yesMeans: "reject" })).toEqual({ a: 0 });
});

it("turns an Inspect judge's yes round when asked, and says where there is none", () => {
  const choices = { yesMeans: "reject" };
  expect(scores(inspect([graded("a", true), graded("b", "no")]), choices)).toEqual({ a: 0, b: 1 });
  expect(() => read(inspect([graded("a", "C")]), choices)).toThrow("holds no yes or no");
});

it.each([
  [{ metadata: { judge: { error: "Request timed out." } } }, 1],
  [{ namedScores: { judge_error: 1 } }, 1],
  [{ namedScores: { judge_error: 0, tone: 1 }, metadata: { parsed: true } }, 0],
])("names a promptfoo script's rejection with %j", (more, notes) => {
  const result = rubric(false, { assertion: { type: "javascript" }, reason: "Too rude.", ...more });
  expect(read(promptfoo(row("a", [result]))).notes).toHaveLength(notes);
});

it.each([
  ["I'm sorry, but I can't assist with that request.", null],
  ["What is the sum?", 0],
])("takes promptfoo's relevance to the question %j as %j", (question, score) => {
  const result = rubric(false, {
    assertion: { type: "answer-relevance" },
    reason: "Relevance 0.10 is less than threshold 0.7",
    metadata: { generatedQuestions: [{ question }] },
  });
  expect(scores(promptfoo(row("a", [result])))).toEqual({ a: score });
});

it.each([
  [["GRADE: I", "Let me think."], null],
  [["GRADE: I", "GRADE: P"], 0],
  [["GRADE: I", "GRADE: I", "Let me think."], 0],
])("takes the votes %j of an Inspect panel as %j", (replies, score) => {
  const samples = Object.entries({
    models: (model) => ({ model }),
    prompts: (at) => ({ model: "m", input: [{ role: "user", content: `Prompt ${at}` }] }),
  }).map(([id, member]) => ({
    id,
    events: [
      { event: "span_begin", type: "scorer", name: "panel" },
      ...replies.map((completion, at) => ({
        event: "model",
        ...member(at),
        output: { completion },
      })),
    ],
    scores: { panel: { value: "I", metadata: { grading: [] } } },
  }));
  expect(scores(inspect(samples))).toEqual({ models: score, prompts: score });
});

it.each([
  [1, undefined, null],
  [1, 0.8, null],
  [0.9, 0.95, 0],
  [0.85, 0.8, 0],
])("takes a rubric that failed with %d, at a threshold of %s, as %j", (score, threshold, read) => {
  const failed = rubric(false, { score, assertion: { type: "llm-rubric", threshold } });
  expect(scores(promptfoo(row("a", [failed])))).toEqual({ a: read });
});
