import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { reportPlants } from "../../../report/kinds/plants.ts";
import { prepareHandout } from "../../../runner/plants/handout.ts";
import { scoreFiles } from "../../../runner/plants/score.ts";
import { checkGrader, deriveBattery, rankJudges } from "../../../sdk/index.ts";
import { newUser } from "../../support/cli.ts";
import { describeShared, sharedPath } from "../../support/shared.ts";
import { ANSWERS } from "./answers.ts";
import { rowsOf } from "./example.ts";
import { judge } from "./scores.ts";

const times = (count, value) => Array(count).fill(value);
const told = (judged) =>
  reportPlants(judged)
    .map(({ text, title }) => text ?? title)
    .join("\n");
const user = newUser();
function saved(name, text) {
  user.write(name, text);
  return `${user.cwd}/${name}`;
}

it("gives no figure that was not asked for", async () => {
  expect(Object.keys((await judge({})).result).join()).not.toMatch(
    /auc|repeats|pairs|corrected|intervals/,
  );
});

it("counts ties as half, whichever way the scale runs, and says when that is too little", async () => {
  const judged = await judge({ bad: [0.2, 0.6, null], good: [0.6, 0.9] });
  expect(judged.result).toMatchObject({ auc: 0.875, suggestedThreshold: null });
  expect(told(judged)).toMatch(/Too little data.*more known-bad plants and \d+ more known-good/);
  expect(told(judged)).not.toContain("87.5%");
  const flipped = await judge({ bad: [0.8, 0.4], good: [0.4, 0.1], scale: { highRejects: true } });
  expect(flipped.result.auc).toBe(0.875);
});

it("suggests a threshold, with rates from plants that did not choose it", async () => {
  const scale = { min: 1, max: 5 };
  const judged = await judge({
    bad: [...times(18, 2), 3, 3],
    good: [3, ...times(19, 4)],
    real: [],
    scale,
  });
  expect(judged.result.suggestedThreshold).toMatchObject({ threshold: 4, acceptRate: 0.95 });
  // Only the two known-bad 3s speak for 4, so a fold that lacks one of them chooses 3.
  expect(judged.result.suggestedThreshold.catchRate).toBe(0.9);
  expect(told(judged)).toMatch(/best threshold here is 4[\s\S]*Both rates at each threshold/);
});

it("hands out repeats under different ids, and counts a plant with its repeats once", async () => {
  const { plants } = await deriveBattery(ANSWERS.prose, { kinds: ["echo", "unchanged"] });
  const ids = new Set();
  let lapses = 1;
  function grade({ id, question, answer }) {
    ids.add(id);
    return answer === question && lapses-- > 0
      ? { score: 1, reason: "A lapse." }
      : { score: answer !== question, reason: "Usual." };
  }
  const { result, findings } = await checkGrader({ plants, grade, repeat: 3 });
  expect([ids.size, result.seeded, result.missed, result.repeats]).toEqual([
    30,
    10,
    1,
    { plants: 10, unstable: 1 },
  ]);
  expect(findings).toMatchObject([{ reason: "A lapse." }]);
});

it("reads a log's epochs as repeats", async () => {
  const samples = ["C", "I"].flatMap((value, at) => [
    { id: "a", epoch: at + 1, scores: { judge: { value } } },
    { id: "b", epoch: at + 1, scores: { judge: { value: "C" } } },
  ]);
  const log = saved(
    "log.json",
    JSON.stringify({ version: 2, status: "success", eval: { task: "t" }, samples }),
  );
  const { verdict } = await scoreFiles(
    { plants: saved("ab.csv", "id,expected_verdict\na,reject\nb,accept\n") },
    log,
    {},
    {},
  );
  expect([verdict.outcome, verdict.result.repeats]).toEqual(["failed", { plants: 2, unstable: 1 }]);
});

it("takes a column of trials for repeats only where an id is repeated", async () => {
  const plants = saved(
    "trials.csv",
    "id,expected_verdict,trial,score\na,reject,1,0\nb,accept,2,1\n",
  );
  const { verdict } = await scoreFiles({ plants }, plants, {}, {});
  expect([verdict.outcome, verdict.result.repeats]).toEqual(["passed", undefined]);
});

it("corrects the accepted share for the judge's errors, or says why it cannot", async () => {
  const real = [...times(130, 1), ...times(70, 0)];
  const judged = await judge({
    bad: [...times(70, 0), ...times(30, 1)],
    good: [...times(90, 1), ...times(10, 0)],
    real,
    sampled: true,
  });
  expect(judged.result.corrected.rate).toBeCloseTo((0.65 + 0.7 - 1) / (0.7 + 0.9 - 1), 12);
  expect(told(judged)).toMatch(
    /accepted 65% of the real items.*58\.3% are truly good \(95% interval/,
  );
  const chance = await judge({
    bad: [...times(7, 0), ...times(3, 1)],
    good: [...times(3, 1), ...times(7, 0)],
    sampled: true,
  });
  expect(chance.result).toMatchObject({
    corrected: null,
    correctedReason: expect.stringMatching(/chance/),
  });
});

it.each([
  ["bad", 0.5],
  ["good", 0.9],
])("covers the true rate when the judge gives up on %s work alone", async (_, truth) => {
  const judged = await judge({
    bad: times(200, 0),
    good: times(200, 1),
    real: [...times(500, 1), ...times(100, 0), ...times(400, null)],
    sampled: true,
  });
  const { lower, upper } = judged.result.corrected;
  expect([lower < truth, upper > truth, upper - lower < 0.55]).toEqual([true, true, true]);
  expect(told(judged)).toMatch(/did not decide 400, and the interval allows/);
});

describe("a misuse is refused by name", () => {
  const good = () => saved("good.csv", "question,answer\nWhat is 2+3?,5\n");
  const pair = ["a", "b"];
  it.each([
    [
      () => prepareHandout({ good: good() }, { sampled: true }),
      /Derived plants cannot be declared as sampled/,
    ],
    [
      () =>
        scoreFiles(
          { plants: saved("made.csv", "id,plant_source\np,q\n") },
          saved("s.csv", "id,score\np,0\n"),
          { sampled: true },
          {},
        ),
      /Derived plants/,
    ],
    [
      () => prepareHandout({ plants: saved("p.csv", "id,a,b\np,x,y\n"), pair }, {}),
      /no column "winner"/,
    ],
    [
      () => prepareHandout({ plants: saved("t.csv", "id,a,b,winner\np,x,y,tie\n"), pair }, {}),
      /line 2.*names no winner/,
    ],
    [
      () =>
        prepareHandout(
          { plants: saved("w.csv", "id,a,b,winner\np,x,y,B\n"), pair },
          { threshold: 1 },
        ),
      /no scale or threshold/,
    ],
    [
      async () =>
        rankJudges([
          { name: "x", ...(await judge({ good: [] })) },
          { name: "y", ...(await judge({ bad: [] })) },
        ]),
      /no plant in common/,
    ],
  ])("%#", (misuse, message) => expect(misuse()).rejects.toThrow(message));
});

it("ranks by the mean of both rates, counts abstentions against a judge, and says what it cannot tell", async () => {
  const entry = async (name, bad, good) => ({ name, ...(await judge({ bad, good })) });
  const { judges, headline } = rankJudges([
    await entry("strict", times(40, 0), times(10, 0)),
    await entry("shy", [0, ...times(39, null)], times(10, 1)),
    await entry("near", [1, 1, 1, ...times(37, 0)], times(10, 1)),
    await entry("best", [1, ...times(39, 0)], times(10, 1)),
  ]);
  expect(judges.map(({ name, behindBest }) => [name, behindBest])).toEqual([
    ["best", false],
    ["near", false],
    ["shy", true],
    ["strict", true],
  ]);
  expect(headline).toMatch(/cannot tell it apart from "near".*about \d+ more plants/);
});

it("takes pairs through a file, a command and its winners", async () => {
  saved("pairs.csv", "id,left,right,winner\np,long and good,bad,left\nq,long but bad,good,2\n");
  const script = `for await (const line of require("readline").createInterface({ input: process.stdin })) {
    const { id, left, right, ...rest } = JSON.parse(line);
    console.log(JSON.stringify({ id, winner: left.length > right.length ? "A>B" : "B>A", reason: JSON.stringify(rest) }));
  }`;
  const command = ["node", "-e", `(async () => { ${script} })()`];
  const { json } = await user.run([
    "check",
    "--plants",
    "pairs.csv",
    "--pair",
    "left,right",
    "--format",
    "jsonl",
    "--json",
    "--",
    ...command,
  ]);
  expect(json.result.pairs).toMatchObject({
    n: 2,
    accuracy: 0.5,
    bothOrders: 0.5,
    consistent: 1,
    firstShare: 0.5,
    longerShare: 1,
  });
  expect(json.findings).toMatchObject([{ id: "q", reason: "{}" }]);
});

describeShared("LLMBar's recorded judges", () => {
  const read = (name) => readFileSync(sharedPath(`judges/${name}`), "utf8");

  it("give the published figures on pairs, through the blind flow", async () => {
    const rows = rowsOf(read("llmbar-pairs.jsonl"));
    const plants = rows.map(({ id, winner, ...content }) => ({ id, winner, content }));
    const choices = rowsOf(read("llmbar-choices.csv"));
    for (const [name, figures] of Object.entries(JSON.parse(read("expected.json")).pairs)) {
      function grade({ input, output_1, output_2 }) {
        const row = rows.find(
          (row) =>
            row.input === input &&
            [output_1, output_2].includes(row.output_1) &&
            [output_1, output_2].includes(row.output_2),
        );
        const first = output_1 === row.output_1 ? "1" : "2";
        const { chosen } = choices.find(
          (each) => each.id === row.id && each.judge === name && each.first_shown === first,
        );
        return { winner: chosen === first ? "A" : "B" };
      }
      const judged = await checkGrader({ plants, pair: ["output_1", "output_2"], grade });
      expect(judged.result.pairs).toMatchObject({ n: 100, ...figures });
      if (name !== "LLaMA2")
        expect(/favours the (first|second)/.test(told(judged))).toBe(name !== "GPT-4");
    }
  });

  it("give their AUCs, and are ranked", async () => {
    const expected = JSON.parse(read("expected.json")).ratings;
    const columns = Object.keys(expected).flatMap((name) => ["--score-column", name]);
    const path = sharedPath("judges/llmbar-ratings.csv");
    const { json } = await user.run([
      "rank",
      "--plants",
      path,
      ...columns,
      "--scale",
      "0..10",
      "--json",
    ]);
    for (const { name, auc } of json.judges) expect(auc).toBeCloseTo(expected[name].auc, 12);
    expect(
      json.judges.map(({ name, behindBest }) => (name === "chatgpt-rating") === behindBest),
    ).toEqual([true, true, true]);
  });
});
