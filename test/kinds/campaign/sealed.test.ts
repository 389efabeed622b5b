import { describe, expect, it, vi } from "vitest";
import { aggregateCampaign } from "../../../core/kinds/campaign/classify.ts";
import { verifyBundle } from "../../../core/verify/bundle.ts";
import { newUser } from "../../support/cli.ts";
import { newProject, useService } from "../../support/service.ts";
import { cellsWith, plan } from "./cases.ts";

const service = useService("workerd");
const checker = "support-bot";

describe("a sealed campaign", () => {
  it("gives on workerd, from parts in any order, what Node computes", async () => {
    const { client, logKey } = await newProject(service);
    const cells = cellsWith([0.91, 0.12, 0.55, 0.73, 0.38, 0.64]);
    const { run } = await client.campaign.seal({ checker, plan: plan() });
    expect((await client.campaign.submit(run, cells.slice(2))).state).toBe("open");
    await expect(
      client.campaign.submit(run, [{ ...cells[0], scores: { rubric: {} } }]),
    ).rejects.toThrow(/weighted dimension/);
    const { outcome, result } = await client.campaign.submit(run, cells.slice(0, 2));
    expect([outcome, result]).toEqual(["measured", aggregateCampaign(plan(), cells)]);
    expect((await verifyBundle(await client.bundle(run), { logKey })).valid).toBe(true);
  });

  it("takes no score beside a judge's mark of an error, and says when the run was erased", async () => {
    const { client } = await newProject(service);
    const { outcome, result } = await client.campaign.run({
      checker,
      plan: plan({ scenarios: [{ id: "a" }] }),
      runCell: ({ rep }) => ({ scores: { rubric: { score: 0, timed_out: Number(rep === 0) } } }),
    });
    expect([outcome, result.failures.map(({ cellId }) => cellId)]).toEqual([
      "inconclusive",
      ["a:0"],
    ]);

    const { run, schedule } = await client.campaign.seal({ checker, plan: plan() });
    const all = schedule.map(({ cellId }) => ({ cellId, scores: { rubric: { score: 1 } } }));
    await client.campaign.submit(run, all);
    await client.erase(run, "a secret");
    await expect(client.campaign.submit(run, all)).rejects.toMatchObject({ code: "erased" });
  });

  it("lists cells that throw or score badly, and keeps a scenario's content at home", async () => {
    const { client } = await newProject(service);
    const { run, outcome, result } = await client.campaign.run({
      checker,
      plan: plan({ scenarios: [{ id: "a", prompt: "private text" }] }),
      runCell({ rep, scenario }) {
        if (rep === 0) throw new Error("rate limited");
        return {
          scores: { rubric: { score: rep === 1 ? Number.NaN : scenario.prompt.length } },
          usd: 1,
        };
      },
    });
    expect(outcome).toBe("inconclusive");
    expect(result).toMatchObject({
      summary: { n: 1, mean: 12 },
      failures: [
        { cellId: "a:0", stage: "run", error: "rate limited" },
        { cellId: "a:1", stage: "scores" },
      ],
      spend: { usd: 2, isFloor: true },
    });
    expect(JSON.stringify(await client.bundle(run))).not.toContain("private text");
  });

  it.each([Infinity, NaN])("keeps unpriced scores, at a concurrency of %d", async (concurrency) => {
    const { client } = await newProject(service);
    const runCell = () => ({ scores: { rubric: { score: 1 } }, usd: NaN });
    expect(
      await client.campaign.run({ checker, plan: plan(), concurrency, runCell }),
    ).toMatchObject({
      outcome: "measured",
      result: { summary: { n: 6 }, spend: { isFloor: true } },
    });
  });

  it("sends the cells of a slow campaign as it goes", async () => {
    const { client } = await newProject(service);
    vi.useFakeTimers({ toFake: ["Date"] });
    const verdict = await client.campaign
      .run({
        checker,
        plan: plan(),
        concurrency: 1,
        runCell() {
          vi.setSystemTime(Date.now() + 20_000);
          return { scores: { rubric: { score: 1 } } };
        },
      })
      .finally(() => vi.useRealTimers());
    // The seal, and three parts of two cells.
    expect([verdict.outcome, verdict.receipts.length]).toEqual(["measured", 4]);
  });
});

describe("catchproof campaign", () => {
  const PARTIAL = "\uFEFFscenario,score,usd\r\na,1,0.5\r\na,0,\r\nb,1,0.5\r\n";

  it("summarizes a file with no project", async () => {
    const user = newUser();
    user.write("scores.csv", `${PARTIAL}b,0,0.5\r\n`);
    const { code, stdout } = await user.run(["campaign", "scores.csv"]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/4 cells scored a mean of 0\.5.*at least \$1\.50.*too narrow/s);
  });

  it("warns when it may have pooled two systems", async () => {
    const user = newUser();
    user.write("scores.csv", "scenario,model,score\na,x,1\na,y,0\n");
    expect((await user.run(["campaign", "scores.csv"])).stderr).toMatch(/reps.*"model"/);
  });

  it.each([
    ["1=0 1=0 2=1", 0, 0.5],
    ["0=0 1=1 1=1", 0, 0.5],
    // The first epoch comes again with another score, and the second never does.
    ["1=0 1=1", 2, 0],
  ])("takes the epochs and scores %s, one file at a time", async (parts, code, mean) => {
    const user = newUser();
    await user.init(service);
    user.write("plan.json", JSON.stringify(plan({ scenarios: [{ id: "a" }], reps: 2 })));
    const { run } = (await user.run(["campaign", "--plan", "plan.json", "--json"])).json;
    let last = null;
    for (const part of parts.split(" ")) {
      user.write("part.csv", `scenario,epoch,score\na,${part.replace("=", ",")}\n`);
      last = await user.run(["campaign", "part.csv", "--run", run, "--json"]);
    }
    expect([last.code, last.json.result.summary.mean]).toEqual([code, mean]);
  });

  it("refuses scores that name another run of the same plan", async () => {
    const user = newUser();
    await user.init(service);
    user.write("plan.json", JSON.stringify(plan({ reps: 1 })));
    const seal = async () => (await user.run(["campaign", "--plan", "plan.json", "--json"])).json;
    const [old, fresh] = [await seal(), await seal()];
    const cells = old.cells.map((cell) => ({ ...cell, score: 1 }));
    user.write("scores.json", JSON.stringify({ ...old, cells }));
    const send = ({ run }) => user.run(["campaign", "scores.json", "--run", run]);
    expect(await send(fresh)).toMatchObject({ code: 3, stderr: expect.stringContaining(old.run) });
    expect((await send(old)).code).toBe(0);
  });

  it("closes a run over a file with gaps, and leaves one that was sealed first open", async () => {
    const user = newUser();
    await user.init(service);
    user.write("scores.csv", PARTIAL);
    const whole = await user.run(["campaign", "scores.csv", "--json"]);
    expect([whole.code, whole.json.result.missingIds]).toEqual([2, ["b:1"]]);

    user.write("plan.json", JSON.stringify(plan({ reps: 2 })));
    user.write("rest.csv", "scenario,rep,score\nb,1,1\n");
    const { run, cells } = (await user.run(["campaign", "--plan", "plan.json", "--json"])).json;
    expect(cells[3]).toEqual({ scenario: "b", rep: 1, cellId: "b:1", cellSeed: 45 });
    expect((await user.run(["campaign", "scores.csv", "--run", run, "--json"])).json.state).toBe(
      "open",
    );
    const last = await user.run(["campaign", "rest.csv", "--run", run, "--json"]);
    expect([last.code, last.json.result.summary.mean]).toEqual([0, 0.75]);
  });

  it("refuses a part that may be nothing but an outage, and notices an edit since the seal", async () => {
    const user = newUser();
    await user.init(service);
    user.write("plan.json", JSON.stringify(plan({ reps: 3 })));
    const send = (commit, ...args) => user.run(["campaign", ...args, "--commit", commit, "--json"]);
    const { run } = (await send("abc", "--plan", "plan.json")).json;
    const part = (last) => `scenario,rep,score,status\na,0,0,failed\na,1,0,failed\na,2,${last}\n`;
    user.write("outage.csv", part("0,failed"));
    user.write("sound.csv", part("1,passed"));
    expect((await send("abc", "outage.csv", "--run", run)).stdout).toContain("marks each of its");
    expect((await send("abc-dirty", "sound.csv", "--run", run)).stderr).toContain(
      'the commit "abc-dirty", not "abc"',
    );
  });

  it("says when scores come from another branch or model than the seal", async () => {
    const user = newUser();
    await user.init(service);
    user.write("plan.json", JSON.stringify(plan({ reps: 2 })));
    user.write("scores.csv", PARTIAL);
    user.write("rest.csv", "scenario,rep,score\nb,1,1\n");
    const from = (branch, model, ...args) =>
      user.run(["campaign", ...args, "--branch", branch, "--model", model, "--json"]);
    const { run } = (await from("main", "old", "--plan", "plan.json")).json;
    const same = await from("refs/heads/main", "old", "scores.csv", "--run", run);
    const other = await from("try", "new", "rest.csv", "--run", run);
    expect(same.stderr).not.toContain("Evidence names");
    expect(other.stderr).toContain('the branch "try", not "main"; the model "new", not "old"');
    await user.run(["report", run, "--out", "run.html"]);
    expect(user.read("run.html")).toContain("Evidence names the branch");
  });
});
