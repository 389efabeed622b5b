import { describe, expect, it } from "vitest";
import { campaignProtocol } from "../../../core/kinds/campaign/protocol.ts";
import { parseWeights } from "../../../runner/campaign/cells.ts";
import { checkRunId } from "../../../runner/campaign/doubts.ts";
import { scoresFor, scoresWithPlan } from "../../../runner/campaign/read-scores.ts";
import { parseTable } from "../../../runner/formats/tables/table.ts";
import { plan } from "./cases.ts";

const table = (text) =>
  parseTable(`${text.replaceAll(" | ", "\n")}\n`, "scores.csv", { headerNames: ["scenario"] });
const read = async (text, ...weights) =>
  scoresWithPlan(table(text), { weights: parseWeights(weights), seed: 0 });
const ids = ({ cells }) => cells.map(({ cellId }) => cellId).join(" ");

describe("a table of scores", () => {
  it("needs only scenarios and scores, and takes repeats as reps", async () => {
    const scores = await read("scenario,score | a,1 | b,0 | a,50%");
    expect(scores.plan).toEqual(
      plan({ seed: 0, reps: 2, judges: [{ id: "judge", weights: { score: 1 } }] }),
    );
    expect(scores.cells[1]).toEqual({ cellId: "b:0", scores: { judge: { score: 0 } }, usd: null });
    expect(ids(scores)).toBe("a:0 b:0 a:1");
  });

  it("does not know the price of a cell that lacks a judge's row", async () => {
    const { cells } = await read("scenario,judge,score,usd | a,x,1,1 | a,y,1,9 | b,x,1,1");
    expect(cells.map(({ usd }) => usd)).toEqual([10, null]);
  });

  it("says which column stands in the way of a column for each dimension", async () => {
    await expect(read("scenario,metric,x | a,support,1", "x")).rejects.toThrow(
      '"metric" would mean',
    );
  });

  it("reads a score inside an object, a rating of cost, and a row that was never tried", async () => {
    const rows = [
      { id: "a", scores: { x: 1 }, cost: 5 },
      { id: "b", attempts: 0, error: "No budget" },
    ];
    const { cells } = await read(
      JSON.stringify({ id: "run", score: 1, cells: rows }),
      "scores.x",
      "cost",
    );
    expect(cells).toMatchObject([
      { scores: { judge: { "scores.x": 1, cost: 5 } }, usd: null },
      { failure: { attempts: 0 } },
    ]);
  });

  it("reads the same with a column or a row for each dimension", async () => {
    const wide = await read("Scenario;Judge;x;y;latency;Cost | a;j;0,5;1;900;$0,5", "x", "y=1");
    const long = await read("scenario,judge,dimension,score,usd | a,j,x,0.5,0.25 | a,j,y,1,0.25");
    expect(wide.cells).toEqual([{ cellId: "a:0", scores: { j: { x: 0.5, y: 1 } }, usd: 0.5 }]);
    expect(long).toEqual(wide);
  });

  it("names the unread columns when it takes repeats for reps", async () => {
    const pooled = async (text) => (await read(text)).pooled;
    expect(await pooled("Task,Model,Score,Cost | a,x,1,1 | a,y,0,1")).toEqual(["Model"]);
    expect(await pooled("Task,Model,Score | a,x,1 | b,y,0")).toEqual([]);
    expect(await pooled("Task,Model,Score,Rep | a,x,1,0 | a,y,0,1")).toEqual([]);
  });

  it.each([[[]], [["x"]]])(
    "takes a metric that marks an error for none of the weights %j",
    async (weights) => {
      const text = "scenario,metric,score | a,x,1 | a,judge_failed,0 | b,x,0 | b,judge_failed,1";
      expect((await read(text, ...weights)).cells).toEqual([
        { cellId: "a:0", scores: { judge: { x: 1 } }, usd: null },
        {
          cellId: "b:0",
          failure: expect.objectContaining({ error: "judge_failed is 1" }),
          usd: null,
        },
      ]);
    },
  );

  it("takes a dimension's own error column, even if every row fills it", async () => {
    const { cells } = await read("scenario,tone,tone_error | a,0,no JSON", "tone");
    expect(cells).toMatchObject([{ failure: { error: "no JSON" } }]);
  });

  it("lets one score pass under one threshold and fail under another", async () => {
    const { cells } = await read(
      "scenario,metric,score,threshold,success | a,x,0.6,0.5,true | a,y,0.6,0.7,false",
    );
    expect(cells).toEqual([{ cellId: "a:0", scores: { judge: { x: 0.6, y: 0.6 } }, usd: null }]);
  });

  it("reads the rows of a run that has a name and a score of its own", async () => {
    const run = { scenario: "all", score: 1, results: [{ scenario: "a", score: 0 }] };
    expect(ids(await read(JSON.stringify(run)))).toBe("a:0");
  });

  it.each([
    ["scenario,repeat,score | a,0,1 | a,1,1 | a,1,0", "repeats line 3"],
    ['[{"scenario": "a", "score": 1, "gradingResult": null}]', "promptfoo's own results"],
    [
      "scenario,Score,Named Scores,Grader Reason | a,1.00,,No assertions",
      "promptfoo's own results",
    ],
  ])("refuses %s", (text, why) => expect(read(text)).rejects.toThrow(why));

  it("scores neither a blank nor the zero beside an error", async () => {
    const { cells } = await read("scenario,judge,score,error | a,j,0,timeout | a,k,1,none | b,j,,");
    expect(cells).toEqual([
      {
        cellId: "a:0",
        scores: { k: { score: 1 } },
        failure: { stage: "unknown", error: "timeout", attempts: 1 },
        usd: null,
      },
      { cellId: "b:0", usd: null },
    ]);
  });

  it("takes no score from a row whose status or other error column shows a failure", async () => {
    const { cells } = await read(
      "scenario,score,status,judge_error,errors | a,0,timeout,, | b,0,ok,no JSON, | c,0,ok,,3",
    );
    expect(cells.map(({ failure }) => failure?.error)).toEqual(["timeout", "no JSON", undefined]);
  });

  it.each([
    "tone_error",
    "refused",
    "failed",
    "cancelled",
    "model_error",
    "judge_failures",
    "json_parse_error",
    "llm_judge_error",
  ])("takes a row of %s for a mark, not a score", async (mark) => {
    const rows = `scenario,metric,score | a,tone,1 | a,${mark},0 | b,tone,0 | b,${mark},1`;
    for (const { cells } of [await read(rows), await read(rows, "tone")])
      expect(cells.map(({ failure }) => failure?.error)).toEqual([undefined, `${mark} is 1`]);
  });

  it.each([
    ["tone_timed_out", "false", "true"],
    ["tone_status", "ok", "parse_error"],
    ["toneError", "", "no JSON"],
  ])("takes no score beside a mark on one dimension, such as %s", async (mark, sound, broken) => {
    const rows = `scenario,facts,tone,${mark} | a,1,4,${sound} | b,2,3,${broken}`;
    const { cells } = await read(rows, "facts", "tone");
    expect(cells.map(({ failure }) => failure?.error)).toEqual([undefined, broken]);
  });

  it.each([
    ["judge_reply | a,8,Rating: 8 | b,1,Rating: 10 | c,7,Rating: 7", true],
    ["judge_reply | a,0.8,Rating: 8 | b,1,Rating: 10 | c,0.7,Rating: 7", false],
    ["judge_valid | a,0.9,1 | b,0,0 | c,0.7,1", true],
    ["mistakes | a,0.9,0 | b,0,1 | c,0.7,0", false],
    ["judge_tokens | a,0,0 | b,0,0", true],
    ["graded | a,0,0 | b,0,0", true],
  ])("beside %s, a warning is %s", async (rows, warns) => {
    const { warnings } = await read(`scenario,score,${rows}`);
    expect(warnings).toEqual(warns ? [expect.stringContaining("judge broke")] : []);
  });

  it("takes the rows of a run that has a score of its own, but not a row's criteria", async () => {
    const rows = [
      { scenario: "a", score: 1 },
      { scenario: "b", score: null },
    ];
    expect(ids(await read(JSON.stringify({ scenario: "run", score: 1, items: rows })))).toBe(
      "a:0 b:0",
    );
    expect(ids(await read(JSON.stringify({ scenario: "one", score: 1, criteria: rows })))).toBe(
      "one:0",
    );
  });

  it.each([
    ["dataset_samples", 3, "declares 3 scenarios"],
    ["epochs", 2, "declares 2 reps"],
    ["status", "incomplete", "broke on each row"],
  ])("warns of rows that all give %s as %s", async (column, value, words) => {
    const { warnings } = await read(`scenario,score,${column} | a,1,${value} | b,1,${value}`);
    expect(warnings).toEqual([expect.stringContaining(words)]);
  });

  it("warns of rows whose state is not that of the finished ones", async () => {
    const { warnings } = await read(
      "scenario,score,state | a,1,finished | b,0.4,failed | c,0.2,finished | d,0.6,killed",
    );
    expect(warnings).toEqual([expect.stringContaining('the judge broke: "b", "d"')]);
  });

  it("refuses a part whose rows all failed with one score", async () => {
    const table = parseTable("scenario,score,success\na,0,false\na,0,false\na,0,false\n", "f");
    const judges = [{ id: "j", dimensions: ["score"] }];
    const ids = ["a:0", "a:1", "a:2"];
    expect(() => scoresFor(table, { ids: [...ids, "b:0"], judges })).toThrow("marks each of its");
    expect(scoresFor(table, { ids, judges }).cells).toHaveLength(3);
  });

  it("reads a column judge_id as the judge", async () => {
    const { plan } = await read("scenario,judge_id,score | a,one,1 | b,two,0.5");
    expect(plan.judges.map(({ id }) => id)).toEqual(["one", "two"]);
  });

  it("names the dimensions whose rows it leaves out", async () => {
    const { warnings } = await read("scenario,metric,score | a,facts,1 | a,tone,0", "facts=3");
    expect(warnings).toEqual([expect.stringContaining('rows of "tone" are not read')]);
  });

  it.each([
    ["-2", 1],
    ["-0.5", 0],
  ])("takes -1 beside %s for a code %d times", async (other, count) => {
    expect((await read(`scenario,score | a,1 | b,-1 | c,${other}`)).warnings).toHaveLength(count);
  });

  it("knows tone_error for the mark of tone_score, and keeps the price beside a cost_score", async () => {
    const rows = "scenario,tone_score,cost_score,tone_error,cost_usd | a,0,1,no model,2";
    const [{ failure, usd }] = (await read(rows, "tone_score", "cost_score")).cells;
    expect([failure.error, usd]).toEqual(["no model", 2]);
  });

  it.each([
    "scenario,metric,score | a,facts,0 | a,errors,1",
    '[{"scenario": "a", "score": 0, "errors": ["no such model"]}]',
  ])("warns of the errors in %s", async (text) => {
    expect((await read(text)).warnings).toEqual([expect.stringContaining('"errors"')]);
  });

  it("does not put a cell that comes twice in the place of the next", () => {
    const rows = table("scenario,cellId,score | a,a:0,1 | a,a:0,1");
    expect(() => scoresFor(rows, campaignProtocol.briefOf(plan()))).toThrow(
      'line 3: the row names the cell "a:0"',
    );
  });

  it("keeps judge_failed as a mark beside judge_score, and takes failed beside passed for a count", async () => {
    const marked = await read(
      "scenario,judge_score,judge_failed | a,0,true | b,1,false",
      "judge_score",
    );
    const counted = await read("scenario,metric,score | a,passed,8 | a,failed,2", "passed");
    expect([marked, counted].map(({ cells }) => "failure" in cells[0])).toEqual([true, false]);
  });

  it("takes n_reps from the first row, though another leaves it empty", async () => {
    const { warnings } = await read("scenario,score,n_reps | a,1,2 | b,1,");
    expect(warnings).toEqual([expect.stringContaining("declares 2 reps")]);
  });

  it("shifts reps that count from 1, but not a later part of a schedule", async () => {
    const brief = campaignProtocol.briefOf(plan());
    expect(ids(await read("scenario,rep,score | a,1,1 | a,2,1"))).toBe("a:0 a:1");
    expect(ids(scoresFor(table("scenario,rep,score | a,1,1 | a,3,1"), brief))).toBe("a:0 a:2");
    expect(ids(scoresFor(table("scenario,rep,score | a,1,1 | a,2,1"), brief))).toBe("a:1 a:2");
  });

  it.each([
    ["scenario,x,y | a,1,1", [], /needs one column "score".*weight/],
    ["scenario,x,y | a,1,1 | b,1,", ["x", "y"], /line 3: the cell "b:0" has no "y"/],
    ["scenario,rep,score | a,0,1 | a,0,0", [], /line 3: this repeats line 2/],
    ["scenario,rep,score | a,0.5,1", [], /line 2, column "rep": expected a whole number/],
    ["scenario,rep,score | a,900000,1", [], /itemsPerRun/],
    ["scenario,score | a,1 | Average,1", [], /row of totals/],
    ["scenario,score | a,1 | b,0 | overall_mean,0.5", [], /row of totals/],
    ["scenario,score | a,good", [], /line 2, column "score": "good" is not a number/],
    ["scenario,score,usd | a,1,-1", [], /column "usd": expected a number from 0 up/],
    ["scenario,score | a,1", ["score=-1"], /"score=-1" does not fit/],
  ])("refuses %s", async (text, weights, message) => {
    await expect(read(text, ...weights)).rejects.toThrow(message);
  });

  it("refuses a row that the plan has no place for", () => {
    const brief = campaignProtocol.briefOf(plan());
    expect(() => scoresFor(table("scenario,score | c,1"), brief)).toThrow(
      /line 2: the plan has no cell "c:0"/,
    );
    expect(() => scoresFor(table("scenario,judge,score | a,x,1"), brief)).toThrow(
      /the plan has "rubric"/,
    );
  });
});

it.each([
  [
    "scenario,judge,score,success | a,x,0.9,true | a,y,0,false | b,x,0.8,true | b,y,0,false",
    'each row of "y"',
  ],
  [
    "scenario,judge,score,reason | a,x,0.9,Good | a,y,1, | b,x,0, | b,y,1, | c,x,0.7,Fair | c,y,0,",
    'broke: "b".',
  ],
  [
    "scenario,metric,score,comment | a,tone,1, | b,tone,0, | b,judge_error,,KeyError: 'x'",
    'broke: "b".',
  ],
  [
    "scenario,metric,score,judge_reply | a,x,9,Rating: 9 | a,y,8,Rating: 8 | b,x,1,Rating: 10 | b,y,9,Rating: 9",
    'broke: "b".',
  ],
])("finds the broken judge among the sound rows of %s", async (rows, words) => {
  expect((await read(rows)).warnings.at(-1)).toContain(words);
});

it.each(["judge", "metric"])("gives a crash that names no %s a rep of its own", async (column) => {
  const { cells } = await read(
    `scenario,${column},score,error | a,x,1, | a,y,1, | a,,,crashed | a,x,0, | a,y,0,`,
  );
  expect(cells.map(({ cellId, failure }) => [cellId, failure?.error])).toEqual([
    ["a:0", undefined],
    ["a:1", "crashed"],
    ["a:2", undefined],
  ]);
});

it.each([
  "scenario,metric,score | a,model_error,0.1 | b,model_error,0 | a,tone,1 | b,tone,0.5",
  "scenario,metric,score | a,model_success,1 | b,model_success,0",
  "scenario,metric,score,judge_tokens | a,exact,1,0 | b,exact,0,0 | a,tone,1,9 | b,tone,0.5,9",
])("finds no broken judge in %s", async (rows) => {
  const { cells, warnings } = await read(rows);
  expect([cells.filter(({ failure }) => failure), warnings]).toEqual([[], []]);
});

it("refuses a row that names another run, but not a harness's own name for one", () => {
  const [own, other] = ["a", "b"].map((letter) => `run_${letter.repeat(20)}`);
  const check = (id) => checkRunId(table(`scenario,score,run_id | a,1,${id}`), own);
  expect(() => check(other)).toThrow(other);
  for (const id of [own, "run_3"]) expect(() => check(id)).not.toThrow();
});

it.each([
  ["request_status", 200, 500],
  ["request_ok", 1, 0],
  ["model_error_count", 0, 2],
])("takes a row of %s for a mark", async (mark, sound, broken) => {
  const { cells } = await read(
    `scenario,metric,score | a,tone,1 | a,${mark},${sound} | b,tone,0 | b,${mark},${broken}`,
  );
  expect(cells.map(({ failure }) => failure?.error)).toEqual([undefined, `${mark} is ${broken}`]);
});
