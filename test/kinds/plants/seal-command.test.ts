import { beforeAll, describe, expect, it } from "vitest";
import { sha256Hex } from "../../../core/crypto/hash.ts";
import { seedPlants } from "../../../core/kinds/plants/manifest.ts";
import { grade } from "../../../docs/examples/plants/content-check.mjs";
import { newUser } from "../../support/cli.ts";
import { useService } from "../../support/service.ts";
import { EXAMPLE, exampleUser, inspectLog, rowsOf } from "./example.ts";

const service = useService("embedded");
const user = exampleUser();
let project = {};
beforeAll(async () => {
  project = await user.init(service);
});

const seal = (out, files = EXAMPLE) =>
  user.run(["seal", ...files, "--checker", "grader@1", "--out", out, "--json"]);
const csv = (rows) => rows.map((row) => `${row.join(";")}\r\n`).join("");

describe.concurrent("seal, submit and unblind", () => {
  it("takes scores in parts from a machine with only a submit key", async () => {
    const { run } = (await seal("a.jsonl")).json;
    const text = user.read("a.jsonl");
    const handout = rowsOf(text);
    expect(new Set(handout.map((item) => Object.keys(item).join()))).toEqual(
      new Set(["id,order,answer"]),
    );
    expect(text).not.toMatch(/T-10|reject|wrong-value|one-cent-off/);

    const key = await user.run(["keys", "add", "--scope", "submit", "--json"]);
    const runner = newUser({
      CATCHPROOF_URL: service.url,
      CATCHPROOF_PROJECT: project.project,
      CATCHPROOF_KEY: key.json.privateKey,
    });
    const rows = [
      ["Item ID", "Verdict", "reason"],
      ...handout.map((item) => [item.id, grade(item) ? "Pass" : "Fail", item.answer]),
    ];
    runner.write("part.csv", csv(rows.slice(0, 31)));
    runner.write("all.csv", Buffer.from(`\ufeff${csv(rows)}`, "utf16le"));
    const part = await runner.run(["submit", run, "part.csv", "--json"]);
    expect(part.code).toBe(2);
    expect(part.json.unanswered).toEqual(handout.slice(30).map(({ id }) => id));
    expect((await runner.run(["submit", run, "all.csv"])).stderr).toContain("--resume");
    const all = await runner.run(["submit", run, "all.csv", "--resume", "--json"]);
    expect([all.code, all.json.outcome, all.json.selfSubmitted]).toEqual([0, "passed", false]);

    runner.write("other.csv", csv(rows).replaceAll("Fail", "Pass"));
    const other = await runner.run(["submit", run, "other.csv", "--resume"]);
    expect([other.code, other.stderr]).toEqual([
      3,
      expect.stringMatching(/9 scores here are not what/),
    ]);

    expect((await runner.run(["unblind", run, "all.csv"])).stderr).toMatch(/machine that sealed/);
    user.write("a-scores.csv", csv(rows));
    const own = rowsOf((await user.run(["unblind", run, "a-scores.csv"])).stdout);
    expect(own).toEqual(
      rowsOf(user.read("items.csv")).map((item) => ({
        id: item.id,
        score: String(grade(item)),
        reason: item.answer,
      })),
    );
    await user.run(["bundle", run, "--out", "a-bundle.json"]);
    expect(user.read("a-bundle.json")).toContain(await sha256Hex(text));
  });

  it("warns of scores from another commit than the seal", async () => {
    const { run } = (await seal("moved.csv", [...EXAMPLE, "--commit", "aaaaaaa"])).json;
    const rows = rowsOf(user.read("moved.csv")).map((item) => [item.id, grade(item)]);
    user.write("moved-scores.csv", csv([["id", "score"], ...rows]));
    const { stderr } = await user.run(["submit", run, "moved-scores.csv", "--commit", "bbbbbbb"]);
    expect(stderr).toContain('the commit "bbbbbbb", not "aaaaaaa"');
  });

  it("sends nothing of a file that contradicts earlier scores, or says to withdraw the run", async () => {
    const { run } = (await seal("mixed.csv")).json;
    const rows = rowsOf(user.read("mixed.csv")).map((item) => [item.id, grade(item)]);
    const [[id, score], ...rest] = rows;
    user.write("mixed-first.csv", csv([["id", "score"], rows[0]]));
    user.write("mixed-all.csv", csv([["id", "score"], [id, score ? 0 : 1], ...rest]));
    await user.run(["submit", run, "mixed-first.csv"]);
    const refused = await user.run(["submit", run, "mixed-all.csv", "--resume"]);
    expect([refused.code, refused.stderr]).toEqual([3, expect.stringMatching(/Nothing was sent/)]);
    expect((await user.run(["verdict", run, "--json"])).json.answered).toBe(1);

    const key = await user.run(["keys", "add", "--scope", "submit", "--json"]);
    const elsewhere = newUser({
      CATCHPROOF_URL: service.url,
      CATCHPROOF_PROJECT: project.project,
      CATCHPROOF_KEY: key.json.privateKey,
    });
    elsewhere.write("mixed-all.csv", user.read("mixed-all.csv"));
    const mixed = await elsewhere.run(["submit", run, "mixed-all.csv", "--resume"]);
    expect([mixed.code, mixed.stderr]).toEqual([3, expect.stringMatching(/mixes.*withdraw it/s)]);
  });

  it("sends nothing of a cancelled log or of a file with a fault", async () => {
    const { run } = (await seal("b.csv")).json;
    const grades = rowsOf(user.read("b.csv")).map((item) => [item.id, grade(item) ? "C" : "I"]);
    user.write("b-bad.csv", `id,score\n${grades[0][0]},1\n${grades[1][0]},-1\n`);
    const bad = await user.run(["submit", run, "b-bad.csv"]);
    expect(bad.code).toBe(3);
    expect(bad.stderr).toMatch(/b-bad.csv, line 3, column "score": "-1" is outside the scale/);
    user.write("b-cut.json", inspectLog("cancelled", grades));
    const cut = await user.run(["submit", run, "b-cut.json", "--json"]);
    expect([cut.code, cut.json.state, cut.json.answered]).toEqual([2, "open", 0]);
    user.write("b-whole.json", inspectLog("success", grades));
    expect((await user.run(["submit", run, "b-whole.json"])).code).toBe(0);
  });

  it("seals a ready manifest, withheld, on a scale where high rejects", async () => {
    const item = { itemId: "a-bad", humanScore: 0 };
    const plant = { id: "p", kind: "duplicate", item, expectedVerdict: "reject" };
    const seeded = await seedPlants([{ itemId: "b-good", humanScore: 1 }], [plant]);
    user.write("c.json", JSON.stringify(seeded));
    const flags = ["--withhold", "--scale", "1..5", "--high-rejects"];
    const { run } = (await seal("c.csv", ["--plants", "c.json", "--items", "c.json", ...flags]))
      .json;
    expect(user.read("c.csv")).toBe("id\na-bad\nb-good\n");
    user.write("c-scores.json", '{"a-bad": "reject", "b-good": 2}');
    expect((await user.run(["submit", run, "c-scores.json", "--json"])).json.state).toBe("closed");
    const { outcome, result } = (await user.run(["close", run, "--json"])).json;
    expect([outcome, result.blinded, result.plants[0].score]).toEqual(["passed", false, 5]);
  });

  it("warns of plants that stand out, and of a run that cannot pass", async () => {
    user.write("d.csv", "id,answer,hint\np,x,bad one\n");
    const files = ["--plants", "d.csv", "--items", "items.csv", "--min-lower-bound", "0.9"];
    const { warnings } = (await seal("d-out.csv", files)).json;
    expect(warnings.join()).toMatch(/only plants fill "hint".*No grader can pass/);
  });

  it("holds a tool's verdicts to the threshold that was sealed", async () => {
    const { run } = (await seal("t.jsonl", [...EXAMPLE, "--threshold", "0.3"])).json;
    const testCases = user
      .read("t.jsonl")
      .trim()
      .split("\n")
      .map((line, at) => ({
        name: JSON.parse(line).id,
        metricsData: [{ name: "Correct", score: at % 2 ? 0.4 : 0.9, success: at % 2 === 0 }],
      }));
    user.write("t.json", JSON.stringify({ testCases, metricsScores: [] }));
    expect((await user.run(["submit", run, "t.json"])).stderr).toContain("0.3 would give others");
  });

  it("will not write the handout over the plants", async () => {
    const before = user.read("plants.csv");
    expect((await seal("./plants.csv")).stderr).toMatch(/would overwrite plants.csv/);
    expect(user.read("plants.csv")).toBe(before);
  });
});
