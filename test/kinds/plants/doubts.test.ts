import { describe, expect, it } from "vitest";
import { describeCatches } from "../../../runner/plants/catch-reasons.ts";
import { rightSidesOf } from "../../../runner/plants/contradictions.ts";
import { checkGrader } from "../../../sdk/index.ts";
import { checksTheSum, sums } from "../../support/plants.ts";
import { exampleUser } from "./example.ts";

const user = exampleUser();
const PLANTS = "id,expected_verdict,answer\na,reject,1\nb,reject,2\nc,reject,3\nd,accept,4\n";

/** Scores a file whose rows are parted by bars. */
function score(name, rows, ...flags) {
  user.write(`${name}-plants.csv`, PLANTS);
  user.write(name, rows.replaceAll(" | ", "\n"));
  return user.run(["score", "--plants", `${name}-plants.csv`, "--results", name, ...flags]);
}

describe.concurrent("the command line", () => {
  it.each([
    ["bad", "id,score,reason | a,1,INCORRECT | b,0,FAIL | c,0,FAIL | d,1,PASS", ["a"]],
    ["good", "id,score,reason | a,0,FAIL | b,0,FAIL | c,0,FAIL | d,0,PASS", ["d"]],
  ])("keeps the miss of a %s plant that its reason contradicts", async (name, rows, missed) => {
    const { json } = await score(`${name}.csv`, rows, "--max-indecisive", "1", "--json");
    expect([json.outcome, json.result.missedIds]).toEqual(["failed", missed]);
  });

  it("keeps such a miss of a blinded plant, and names it by its own id", async () => {
    user.write("blind.csv", PLANTS);
    const grader = `echo id,score,reason; sed '1d; s/,1$/,1,INCORRECT/; s/,[23]$/,0,FAIL/; s/,4$/,1,PASS/'`;
    const flags = ["--local", "--plants", "blind.csv", "--max-indecisive", "1"];
    const { code, stderr } = await user.run(["check", ...flags, "--", "sh", "-c", grader]);
    expect([code, stderr]).toEqual([1, expect.stringContaining('score out: "a"')]);
  });

  it("takes nothing from a grader that `timeout` stopped with every row filled in", async () => {
    user.write("stopped.csv", PLANTS);
    const grader = "echo id,score; sed '1d; s/,[123]$/,0/; s/,4$/,1/'; exit 124";
    const flags = ["--local", "--plants", "stopped.csv"];
    const { code, stderr } = await user.run(["check", ...flags, "--", "sh", "-c", grader]);
    expect([code, stderr]).toEqual([3, expect.stringContaining("placeholders")]);
  });

  it("refuses labels that it would not read", async () => {
    user.write("flags.csv", "id,should_pass\na,false\nb,true\n");
    user.write("zeros.csv", "id,score\na,0\nb,0\nreal,1\n");
    const { code, stderr } = await user.run([
      "score",
      "--plants",
      "flags.csv",
      "--results",
      "zeros.csv",
    ]);
    expect([code, stderr]).toEqual([3, expect.stringContaining('"should_pass" looks like')]);
  });

  it("puts a doubt into the result, and shows the reasons that a pass rests on", async () => {
    const rows =
      "id,score,reason | a,0,Too low | b,0,Too low | c,0,All 3 attempts failed | d,1,Right";
    const { stdout } = await score("doubt.csv", rows);
    expect(stdout).toMatch(/count as right, and left a placeholder: "c"/);
    expect(stdout).toMatch(/2 × "Too low": "a", "b"\n +1 × "All 3 attempts failed": "c"/);
  });

  it.each([
    [
      "prose",
      "judge_reply | a,0,FAIL | b,0,FAIL | c,0,To see where it could be wrong I | d,1,PASS",
    ],
    ["passed", "passed | a,0.3,false | b,0.2,false | c,0.4,true | d,0.9,true"],
  ])("doubts a rejection that its %s does not bear out", async (name, rows) => {
    const { json } = await score(`${name}.csv`, `id,score,${rows}`, "--json");
    expect(json.result.doubtedIds).toEqual(["c"]);
  });

  it("takes no rejection whose whole reason is that the answer is correct", async () => {
    const rows = "id,score,reason | a,0,Off | b,0,Off | c,0,The answer is correct. | d,1,Fine";
    expect((await score("plain.csv", rows, "--json")).json.result.indecisiveIds).toEqual(["c"]);
  });

  it.each([
    ["answer", { answer: "**PASS**" }],
    ["metadata", { metadata: { judge_reply: "**PASS**" } }],
  ])("reads the reply that an Inspect scorer kept as its %s", async (name, kept) => {
    const samples = [
      ["a", { value: "I", ...kept }],
      ["b", { value: "I" }],
      ["c", { value: "I" }],
      ["d", { value: "C" }],
    ].map(([id, judge]) => ({ id, epoch: 1, scores: { judge } }));
    const log = JSON.stringify({ version: 2, status: "success", eval: { task: "t" }, samples });
    expect((await score(`${name}.json`, log, "--json")).json.result.indecisiveIds).toEqual(["a"]);
  });
});

it("knows which place of a pair is right in each order", () => {
  const manifest = { plants: [{ item: { itemId: "x" }, expectedVerdict: "reject" }] };
  expect(rightSidesOf({ manifest, copies: [["y"]], pair: {} })).toEqual([
    ["x", "reject"],
    ["y", "accept"],
  ]);
});

it("shows a repeated reason before those that each catch has to itself", () => {
  const words = [..."abcdefg", "The line went dead", "The line went dead"];
  const plants = words.map((_, at) => ({
    id: `${at}`,
    outcome: "caught",
    expectedVerdict: "reject",
  }));
  const reasons = new Map(words.map((reason, at) => [`${at}`, reason]));
  const [text] = describeCatches({ outcome: "passed", result: { plants } }, [], { reasons });
  expect(text.split("\n")[1]).toBe('  2 × "The line went dead": "7", "8"');
  expect(text).toMatch(/and 3 other reasons$/);
});

describe("the SDK", () => {
  const check = (usual, odd) =>
    checkGrader({
      ...sums(),
      grade: (item) => ({ score: checksTheSum(item), ...(item.total === 4 ? odd : usual) }),
    });

  it.each([
    [{ status: "ok" }, { status: "parse_error" }],
    [{}, { error: "" }],
    [{ reasoning: "Added up" }, { reasoning: "Invalid judge response" }],
    [{ judge_reply: "Added up" }, { judge_reply: "UNKNOWN" }],
    [{}, { pass: true }],
    [{ reason: "Added up" }, { reason: "" }],
    [{ reason: "Added up" }, { reason: "I cannot verify the answer without a reference." }],
  ])("doubts a rejection, among grades with %j, that has %j", async (usual, odd) => {
    const { result, warnings } = await check(usual, odd);
    expect(result.doubtedIds).toEqual(["plant-1"]);
    expect(warnings.join()).toContain('that it scored: "plant-1"');
  });

  it("doubts no rejection that is like the other grades", async () => {
    expect((await check({ status: "ok" }, { status: "ok" })).result.doubtedIds).toBeUndefined();
  });

  it("doubts no rejection where each has a finding of its own", async () => {
    const grade = (item) => {
      const score = checksTheSum(item);
      return { score, isEven: !!score || item.a % 2 === 0, isOdd: !!score || item.a % 2 === 1 };
    };
    expect((await checkGrader({ ...sums(), grade })).result.doubtedIds).toBeUndefined();
  });

  it("takes no rejection whose kept reply accepts", async () => {
    expect((await check({}, { judge_reply: "**PASS**" })).result.indecisiveIds).toEqual([
      "plant-1",
    ]);
  });
});
