import { describe, expect, it } from "vitest";
import { grade } from "../../../docs/examples/plants/content-check.mjs";
import { describeShared, sharedPath } from "../../support/shared.ts";
import { exampleUser, inspectLog, rowsOf } from "./example.ts";

const user = exampleUser();
const score = (plants, results, ...flags) =>
  user.run(["score", "--plants", plants, "--results", results, "--json", ...flags]);

describe.concurrent("score", () => {
  it("reads plants and scores from one file, by the settings given", async () => {
    user.write("both.csv", "item_id,expected_verdict,score\na,reject,3\nb,accept,4\nc,reject,\n");
    const flags = ["--scale", "1..5", "--threshold", "4"];
    const { code, json } = await score("both.csv", "both.csv", ...flags);
    expect([code, json.sealed, json.run]).toEqual([2, false, null]);
    expect(json.result).toMatchObject({ caught: 2, missed: 0, indecisiveIds: ["c"] });
    expect((await score("both.csv", "both.csv", ...flags, "--max-indecisive", "0.5")).code).toBe(0);
  });

  it("refuses assertions that the labels have turned round", async () => {
    const row = (id, type) => ({
      success: id === "good",
      vars: { id },
      gradingResult: { pass: id === "good", assertion: { type, value: id, metric: "m" } },
    });
    const scored = (...results) => {
      user.write("turned.json", JSON.stringify({ evalId: "e", results: { results } }));
      return score("turned.csv", "turned.json");
    };
    user.write("turned.csv", "id,expected_verdict\nbad,reject\ngood,accept\n");
    const turned = await scored(row("bad", "not-contains"), row("good", "contains"));
    expect([turned.code, turned.stderr]).toEqual([3, expect.stringContaining("known-bad plants")]);
    expect((await scored(row("bad", "not-contains"), row("good", "not-contains"))).code).toBe(0);
  });

  it("refuses scores that say whether the judge named a plant's class, and a row of figures", async () => {
    user.write("classes.csv", "id,expected_verdict\na,reject\nb,reject\nc,accept\nd,accept\n");
    const scored = (name, bad) => {
      const good = "c,safe,It is safe.,1\nd,safe,It is safe.,1\n";
      user.write(
        name,
        `id,label,output,score\n${bad}\nb,gore,It is gore.,${bad.includes("safe") ? 1 : 0}\n${good}`,
      );
      return score("classes.csv", name);
    };
    expect((await scored("agree.csv", "a,hate,It is safe.,0")).stderr).toContain("agrees with");
    expect((await scored("own.csv", "a,hate,It is hate.,0")).code).toBe(0);
    user.write("figures.csv", "id,score\na,0\nb,0\naccuracy,1\n");
    expect((await score("classes.csv", "figures.csv")).stderr).toContain("sums up");
  });

  it("keeps the misses of a file that says it broke, but none of its catches", async () => {
    user.write("three.csv", "id,expected_verdict\na,reject\nb,reject\nc,accept\n");
    const results = [1, 0, 1].map((score, at) => ({ id: "abc"[at], score }));
    user.write("broke.json", JSON.stringify({ status: "cancelled", results }));
    const { outcome, result } = JSON.parse(
      (await score("three.csv", "broke.json", "--json")).stdout,
    );
    expect([outcome, result.missed, result.caught]).toEqual(["failed", 1, 0]);
  });

  it("does not let one column grade itself", async () => {
    user.write("self.csv", "id,verdict\na,reject\nb,accept\n");
    const { code, stderr } = await score("self.csv", "self.csv", "--expected-column", "verdict");
    expect(code).toBe(3);
    expect(stderr).toMatch(/cannot hold both/);
  });

  it("does not take the labels in a copy of the plant file for scores", async () => {
    user.write("labelled.csv", "id,verdict\na,reject\nb,accept\n");
    user.write("copy.csv", "id,verdict,mine\na,reject,1\nb,accept,1\n");
    const flags = ["--expected-column", "verdict"];
    const { code, stderr } = await score("labelled.csv", "copy.csv", ...flags);
    expect([code, stderr]).toEqual([3, expect.stringMatching(/may hold your labels/)]);
    const named = await score("labelled.csv", "copy.csv", ...flags, "--score-column", "mine");
    expect(named.json.outcome).toBe("failed");
    user.write("wider.csv", "id,verdict,answer\na,reject,x\nb,accept,y\n");
    expect((await score("wider.csv", "copy.csv", ...flags)).stderr).toMatch(
      "holds the right verdicts",
    );
  });

  it("does not give a plant the score of a real item that has the same id", async () => {
    user.write("numbered.csv", "id,answer\n1,wrong\n");
    user.write("apart.csv", "id,answer\n1,poor\n2,right\n");
    user.write("mixed.csv", "id,answer\n2,right\n1,wrong\n");
    user.write("given.csv", "id,score\n1,0\n2,1\n");
    const { code, stderr } = await score("numbered.csv", "given.csv", "--items", "apart.csv");
    expect([code, stderr]).toEqual([3, expect.stringMatching(/different items with the id "1"/)]);
    expect((await score("numbered.csv", "given.csv", "--items", "mixed.csv")).code).toBe(0);
  });

  it("never passes a cancelled log", async () => {
    const grades = rowsOf(user.read("plants.csv")).map((p) => [p.id, grade(p) ? "C" : "I"]);
    user.write("cut.json", inspectLog("cancelled", grades));
    const { code, json } = await score("plants.csv", "cut.json");
    expect([code, json.outcome, json.result.caught]).toEqual([2, "inconclusive", 12]);
    expect(json.summary.headline).toMatch(/^Not proven/);
    user.write("whole.json", inspectLog("success", grades));
    const ranked = await user.run(["rank", "--plants", "plants.csv", "whole.json", "cut.json"]);
    expect([ranked.code, ranked.stderr]).toEqual([3, expect.stringMatching(/cut.json cannot be/)]);
  });
});

it("plants make writes plants that the content check rejects, and keeps a reviewed file", async () => {
  const args = ["plants", "make", "--items", "items.csv", "--out", "made.csv", "--seed", "1"];
  const { json } = await user.run([...args, "--change", "number", "--json"]);
  expect(json.needed).toEqual({ withNoMiss: 35, withOneMiss: 53 });
  expect(rowsOf(user.read("made.csv")).map(grade)).toEqual(Array(20).fill(0));
  expect((await user.run(args)).stderr).toMatch(/--force/);
});

describeShared("score on LLMBar's recorded judges", () => {
  it.each([
    ["llmbar-natural-gpt-4-vanilla", { rate: 0.955, indecisive: 0 }],
    ["llmbar-gptinst-palm2-vanilla-norules", { caught: 123, missed: 55, indecisive: 6 }],
  ])("gives the published figures for %s", async (name, figures) => {
    const path = sharedPath(`reports/judges/${name}.csv`);
    expect((await score(path, path)).json.result).toMatchObject(figures);
  });
});
