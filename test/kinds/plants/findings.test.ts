import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { disclosures } from "../../../core/kinds/disclosures.ts";
import { plantsKind } from "../../../core/kinds/plants/kind.ts";
import { withoutRewritten } from "../../../runner/plants/answers.ts";
import { deriveBattery, verifyBundle } from "../../../sdk/index.ts";
import { disclosureOf, findingsOf } from "../../../sdk/plants/findings.ts";
import { newUser, ROOT } from "../../support/cli.ts";
import { newProject, useService } from "../../support/service.ts";
import { ANSWERS } from "./answers.ts";

const service = useService("embedded");
const GOOD = ["--good", "answers.jsonl"];
const JUDGE = ["--", "node", "judge.mjs"];

function judgeUser(variables) {
  const user = newUser(variables);
  cpSync(join(ROOT, "docs/examples/judge"), user.cwd, { recursive: true });
  return user;
}

describe.concurrent("check --good", () => {
  it("shows what fooled a judge with no project, and keeps its answers for `score`", async () => {
    const user = judgeUser({ GITHUB_STEP_SUMMARY: "summary.md" });
    const { code, stdout } = await user.run(["check", ...GOOD, "--html", "page.html", ...JUDGE]);
    expect(code).toBe(1);
    for (const text of [stdout, user.read("page.html")])
      expect(text).toMatch(
        /wrong-number[\s\S]*The answer has the right number[\s\S]*subtle errors/,
      );
    expect(user.read("summary.md")).not.toContain("The answer has");

    await user.run(["plants", "make", ...GOOD, "--out", "plants.csv"]);
    const answers = /kept in (\S+)/.exec(stdout)[1];
    const { json } = await user.run([
      "score",
      "--plants",
      "plants.csv",
      "--results",
      answers,
      "--json",
    ]);
    expect(stdout).toContain(json.summary.headline);
    expect(json.findings[0]).toMatchObject({
      score: 1,
      reason: expect.stringContaining("right number"),
    });
  });

  it("can still judge output that it could not read at first", async () => {
    const user = judgeUser();
    const failed = await user.run([
      "check",
      ...GOOD,
      "--",
      "sh",
      "-c",
      "node judge.mjs | sed s/score/mark/",
    ]);
    const kept = /catchproof submit (\S+) (\S+)/.exec(failed.stderr).slice(1);
    const { json } = await user.run(["submit", ...kept, "--score-column", "mark", "--json"]);
    expect([failed.code, json.sealed, json.findings.length]).toEqual([
      3,
      false,
      json.result.missed,
    ]);
  });

  it("publishes nothing of a sealed run until it is disclosed", async () => {
    const user = judgeUser();
    await user.init(service);
    const { json } = await user.run(["check", ...GOOD, "--json", ...JUDGE]);
    const page = async () => (await fetch(json.url)).text();
    expect([json.checker, json.findings.length]).toEqual(["judge.mjs", json.result.missed]);
    expect(await page()).not.toContain("right number");
    expect(readFileSync(json.answers, "utf8")).toContain("right number");
    await user.run(["plants", "disclose", json.run]);
    expect(await page()).toContain("The answer has the right number");
  });
});

describe("a disclosure", () => {
  const battery = () => deriveBattery(ANSWERS.prose, { kinds: ["echo", "unchanged"] });
  const grade = async () => ({ score: 1, reason: "<b>Looks fine.</b>" });

  it("is on the page, verifies, warns later seals, and is erased with its run", async () => {
    const { client, logKey } = await newProject(service);
    const input = { ...(await battery()), checker: "lax", grade };
    const { run, url, findings, warnings } = await client.plants.check({
      ...input,
      disclose: true,
    });
    expect([findings.length, warnings]).toEqual([5, []]);
    expect(await (await fetch(url)).text()).toContain("&#60;b&#62;Looks fine");
    const { valid, checks } = await verifyBundle(await client.bundle(run), { logKey });
    expect(valid).toBe(true);
    expect(checks.find(({ name }) => name === "disclosures").detail).toMatch(/5 disclosed plants/);
    expect((await client.plants.seal(input)).warnings.join()).toMatch(
      /disclosed 5 of these plants/,
    );
    await client.erase(run, "It was private.");
    for (const form of ["", ".json", ".md"])
      expect(await (await fetch(url + form)).text()).not.toContain("Looks fine");
  });

  it("must match the seal, for the service and for a verifier", async () => {
    const { client } = await newProject(service);
    const { run, handout, kept, opening } = await client.plants.seal({
      ...(await battery()),
      checker: "lax",
    });
    const results = handout.map(({ id }) => ({ itemId: id, score: 1 }));
    const { result } = await client.plants.submit(run, results);
    const disclosure = disclosureOf(
      findingsOf(result, kept, { results, reasons: new Map() }),
      kept,
    );
    const [first] = disclosure.plants;
    const { itemIds, ...caught } = kept.at(-1);
    for (const [plant, fault] of [
      [
        { ...first, content: { ...first.content, answer: "Something else." } },
        /not what was sealed/,
      ],
      [
        { ...first, derivedFrom: { ...first.derivedFrom, answer: "Other." } },
        /not what was sealed/,
      ],
      [{ ...caught, reason: null }, /not a missed plant/],
    ]) {
      const body = { type: "disclose", plants: [plant] };
      await expect(client.decide(run, body)).rejects.toThrow(fault);
      const entries = [{ receipt: { action: "decide" }, body }];
      await expect(
        disclosures({ kind: plantsKind, entries }, { inputs: opening, result }),
      ).rejects.toThrow(fault);
    }
    expect(JSON.stringify(opening)).not.toContain(first.salt);
  });
});

it("takes no verdict on an answer that a tool's templating rewrote", () => {
  const handout = ["{{ 6*7 }}", "{{ kept }}", "plain"].map((answer, at) => ({
    id: `i${at}`,
    answer,
  }));
  const seen = new Map([
    ["i0", "42"],
    ["i1", "{{ kept }}"],
    ["i2", "plain"],
  ]);
  const results = handout.map(({ id }) => ({ itemId: id, score: 0 }));
  const read = withoutRewritten({ results, seen, warnings: [] }, handout);
  expect(read.results.map(({ score }) => score)).toEqual([null, 0, 0]);
  expect(read.warnings.join()).toMatch(/did not reach the judge unchanged.*"i0"/);
});
