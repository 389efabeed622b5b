import { describe, expect, it } from "vitest";
import { KINDS } from "../../../core/kinds/index.ts";
import { standingOf } from "../../../core/runs/reported.ts";
import { standingFrom } from "../../../core/runs/standing.ts";
import { Outcome } from "../../../schemas/common.ts";
import { auditProject, verifyBundle } from "../../../sdk/index.ts";
import { openEmbedded } from "../../../worker/entry/embedded.ts";
import { evidence, intent } from "../../kinds/adaptation/cases.ts";
import { scoresOf, sums } from "../../support/plants.ts";
import { newProject, useService } from "../../support/service.ts";
import { exampleRun, graded } from "../pages/runs.ts";

const service = useService("embedded");

const GREEN = "#1a7f37";
const textOf = async (url) => (await fetch(url)).text();
const badgeOf = ({ url, project }, checker, query = "") =>
  textOf(`${url}/p/${project}/checkers/${checker}.svg${query}`);

/** Every place that tells a run's standing tells this one, and only a pass is green. */
async function expectEverywhere(project, run, standing, { erased = false } = {}) {
  const { client } = project;
  const audit = await auditProject(project);
  expect(audit.faults).toEqual([]);
  const told = [audit.runs, (await client.listRuns()).runs].map(
    (runs) => runs.find((each) => each.run === run).standing,
  );
  if (!erased) {
    const view = await client.verdict(run);
    told.push(view.standing, standingOf(view), (await client.compare(run, run)).newer.standing);
    expect((await textOf(`${view.url}.svg`)).includes(GREEN)).toBe(standing === "passed");
    const proof = await verifyBundle(await client.bundle(run), { ...project, require: "passed" });
    expect(proof.valid).toBe(standing === "passed");
    if (proof.verdict) told.push(proof.verdict.standing);
  }
  expect(new Set(told)).toEqual(new Set([standing]));
}

const partOf = (client, leftOut, more) =>
  exampleRun(client, "mutation", { plan: { ...KINDS.mutation.example.plan, leftOut }, ...more });

it("is the same in the database's index as in the function, in every case", async () => {
  const project = await newProject(service);
  const { run } = await project.client.plants.check(graded());
  const { environment, close } = await openEmbedded(service.data);
  const { DB } = environment;
  for (const outcome of [...Outcome.options, null]) {
    for (let bits = 0; bits < 16; bits++) {
      const [withdrawn, erased, partial, lost] = [1, 2, 4, 8].map((bit) => Math.sign(bits & bit));
      const [{ results }] = await DB.batch([
        DB.prepare(
          "UPDATE runs SET outcome = ?, withdrawn = ?, erased = ?, partial = ?, lostBaseline = ? WHERE id = ? RETURNING standing",
        ).bind(outcome, withdrawn, erased, partial, lost ? run : null, run),
      ]);
      const standing = standingFrom({ outcome, withdrawn, erased, partial, lostBaseline: lost });
      expect(results).toEqual([{ standing }]);
      const { runs } = (await project.client.checker("judge")).record;
      expect(Object.entries(runs).filter(([, count]) => count)).toEqual([[standing, 1]]);
    }
  }
  close();
});

describe("a pass", () => {
  it("stands until it is withdrawn, and erasing it does not bring it back", async () => {
    const project = await newProject(service);
    const { client } = project;
    const older = await client.plants.check(graded());
    const { run } = await client.plants.check(graded());
    await expectEverywhere(project, run, "passed");
    expect((await client.compare(older.run, run)).conclusion).toBe("unchanged");
    await client.withdraw(run, "the plants had leaked");
    await expectEverywhere(project, run, "withdrawn");
    expect((await client.compare(older.run, run)).conclusion).toBe("not-standing");
    await client.erase(run, "a leak");
    await expectEverywhere(project, run, "withdrawn", { erased: true });
  });

  it("does not stand once erased, and can then be withdrawn; a failure still counts", async () => {
    const project = await newProject(service);
    const failed = await project.client.plants.check(graded({ miss: [0] }));
    const { run } = await project.client.plants.check(graded());
    for (const id of [failed.run, run]) await project.client.erase(id, "a leak");
    await expectEverywhere(project, failed.run, "failed", { erased: true });
    await expectEverywhere(project, run, "erased", { erased: true });
    expect(await badgeOf(project, "judge")).not.toContain(GREEN);
    await project.client.withdraw(run, "and it was wrong");
    await expectEverywhere(project, run, "withdrawn", { erased: true });
  });

  it("does not stand where its project has left, though a failure does", () => {
    const there = (outcome) => standingFrom({ outcome, moved: true });
    expect([there("passed"), there("failed")]).toEqual(["moved", "failed"]);
  });

  it("of part of a plan is partial", async () => {
    const project = await newProject(service);
    await expectEverywhere(project, (await partOf(project.client, 2)).run, "partial");
    await expectEverywhere(project, (await partOf(project.client, 0)).run, "passed");
  });
});

describe.each(["withdraw", "erase"])("after %s, a baseline", (end) => {
  async function history() {
    const project = await newProject(service);
    const { adaptation } = project.client;
    const runner = await project.withKey(["submit"]);
    const seal = async () => (await adaptation.seal({ checker: "sharing", intent: intent() })).run;
    const finish = (run) => runner.client.adaptation.submit(run, evidence());
    const accepted = [];
    for (let count = 0; count < 2; count++) {
      accepted.push((await finish(await seal())).run);
      await adaptation.acceptBaseline(accepted.at(-1));
    }
    return { project, adaptation, seal, finish, accepted };
  }

  it("gives no more passes, and the one before does not come back", async () => {
    const { project, adaptation, seal, finish, accepted } = await history();
    const [passed, open] = [(await finish(await seal())).run, await seal()];
    const stale = { ...intent(), baseline: await adaptation.baseline("sharing") };
    await expectEverywhere(project, passed, "passed");
    const { copies } = await project.client[end](accepted[1], "it was wrong");
    expect(copies).toEqual(end === "erase" ? [passed, open] : undefined);
    await finish(open);
    for (const run of [passed, open]) await expectEverywhere(project, run, "unsupported");
    await expect(adaptation.crystallize(passed)).rejects.toThrow(/unsupported/);

    expect(await adaptation.baseline("sharing")).toBeNull();
    await expect(
      project.client.seal({ kind: "adaptation", checker: "sharing", plan: stale }),
    ).rejects.toThrow(/baseline/);
    const first = await finish(await seal());
    expect(first.outcome).toBe("inconclusive");
    await adaptation.acceptBaseline(first.run);
    await expectEverywhere(project, (await finish(await seal())).run, "passed");
  });

  it("that was replaced takes nothing from runs that rest on its successor", async () => {
    const { project, seal, finish, accepted } = await history();
    await project.client[end](accepted[0], "it was wrong");
    await expectEverywhere(project, accepted[1], "unsupported");
    await expectEverywhere(project, (await finish(await seal())).run, "passed");
  });
});

describe("a bundle's signed list of entries", () => {
  it("shows that a withdrawal was taken out, and cannot be stripped, swapped or forged", async () => {
    const project = await newProject(service);
    const { run } = await project.client.plants.check(graded());
    const before = await project.client.bundle(run);
    await project.client.withdraw(run, "the plants had leaked");
    const after = await project.client.bundle(run);
    const entries = after.entries.slice(0, -1);
    const forged = after.contents.replace(/ \d+\n\n/, "\n\n");
    for (const contents of [after.contents, undefined, before.contents, forged]) {
      const { valid, checks } = await verifyBundle({ ...after, entries, contents }, project);
      expect([valid, checks.at(-1)]).toMatchObject([false, { name: "contents", status: "failed" }]);
    }
  });
});

describe("a checker's badge", () => {
  const failing = { ...KINDS.mutation.example.evidence };
  failing.cases = JSON.parse(JSON.stringify(failing.cases).replace('"code":1', '"code":0'));

  it("is not turned green by part of a plan, or by another kind", async () => {
    const project = await newProject(service);
    const checker = "suite";
    await partOf(project.client, 1, { checker });
    expect(await badgeOf(project, checker)).toContain("partial");
    const { run, outcome } = await partOf(project.client, 0, { checker, evidence: failing });
    expect(outcome).not.toBe("passed");
    await partOf(project.client, 1, { checker });
    await project.client.plants.check(graded({ checker }));
    expect((await project.client.checker(checker)).latest.run).toBe(run);
    expect(await badgeOf(project, checker, "?kind=plants")).toContain(GREEN);
    await partOf(project.client, 0, { checker });
    expect(await badgeOf(project, checker)).toContain(GREEN);
  });

  it.each([
    ["the earlier run fails last", [1, 0], 0, "failed"],
    ["the earlier run passes last", [1, 0], 1, "failed"],
    ["the earlier run fails first", [0, 1], 0, "passed"],
  ])("when %s", async (_, order, wrong, standing) => {
    const { client } = await newProject(service);
    const sealed = [await client.plants.seal(sums()), await client.plants.seal(sums())];
    for (const at of order) {
      const { run, handout } = sealed[at];
      await client.plants.submit(run, scoresOf(handout, at === wrong ? () => 1 : undefined));
    }
    expect((await client.checker("adder")).latest.standing).toBe(standing);
  });

  it("follows main, or the branch that an admin sets, and so does the run before", async () => {
    const project = await newProject(service);
    const { client } = project;
    const on = async (branch, miss) =>
      (await client.plants.check(graded({ miss, provenance: { branch } }))).run;
    const [first, feature, second] = [
      await on("main", [0]),
      await on("next"),
      await on("main", [1]),
    ];
    const last = await on("next");
    const previous = async (run) => (await client.history(run)).previous;
    expect(await Promise.all([feature, second, last].map(previous))).toEqual([
      first,
      first,
      feature,
    ]);
    expect(await client.checker("judge")).toMatchObject({
      branch: "main",
      latest: { run: second },
      record: { runs: { passed: 2, failed: 2 } },
      branchRecord: { runs: { passed: 0, failed: 2 } },
    });
    expect(await badgeOf(project, "judge", "?branch=*")).toContain(GREEN);
    const sealer = await project.withKey(["seal"]);
    await expect(sealer.client.configure({ defaultBranch: "next" })).rejects.toThrow(/admin/);
    await client.configure({ defaultBranch: "next" });
    expect(await badgeOf(project, "judge")).toContain(GREEN);
    await client.configure({ defaultBranch: "trunk" });
    expect(await badgeOf(project, "judge")).toContain("no verdict");
    expect((await auditProject(project)).faults).toEqual([]);
  });

  it.each([
    ["an open run with no branch", (client) => client.plants.seal(graded())],
    [
      "a failure of another kind with no branch",
      (client) => partOf(client, 0, { checker: "judge", evidence: failing }),
    ],
    [
      "a failure on the branch's full name",
      (client) =>
        client.plants.check(graded({ miss: [0], provenance: { branch: "refs/heads/main" } })),
    ],
  ])("is not green after %s", async (_, spoil) => {
    const project = await newProject(service);
    await project.client.plants.check(graded({ provenance: { branch: "main" } }));
    expect(await badgeOf(project, "judge")).toContain(GREEN);
    await spoil(project.client);
    expect(await badgeOf(project, "judge")).not.toContain(GREEN);
  });

  it("is not green when a later run with no branch fails before the pass is in", async () => {
    const project = await newProject(service);
    const input = graded({ provenance: { branch: "main" } });
    let failure;
    await project.client.plants.check({
      ...input,
      async grade(item) {
        failure ??= project.client.plants.check(graded({ miss: [0] }));
        await failure;
        return input.grade(item);
      },
    });
    expect(await badgeOf(project, "judge")).not.toContain(GREEN);
  });

  it("does not offer an inconclusive run as the one before", async () => {
    const { client } = await newProject(service);
    const first = await client.plants.check(graded());
    await client.plants.check({ ...graded(), grade: () => null });
    const last = await client.plants.check(graded({ miss: [0] }));
    expect((await client.history(last.run)).previous).toBe(first.run);
  });

  it("waits for an open run, until that is withdrawn", async () => {
    const project = await newProject(service);
    await project.client.plants.check(graded());
    const { run } = await project.client.plants.seal(graded());
    expect(await badgeOf(project, "judge")).not.toContain(GREEN);
    await project.client.withdraw(run, "the job was cancelled");
    expect(await badgeOf(project, "judge")).toContain(GREEN);
  });
});
