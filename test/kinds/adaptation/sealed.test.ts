import { describe, expect, it } from "vitest";
import { verifyBundle } from "../../../core/verify/bundle.ts";
import { describeRun } from "../../../report/run.ts";
import { newProject, post, useService } from "../../support/service.ts";
import { claim, derived, evidence, human, intent, plan } from "./cases.ts";

const service = useService("workerd");
const CHECKER = "sharing / a+b&c@1";
const withGuess = () => ({ ...intent(), hypotheses: [claim("guess", derived)] });

/** A project whose test has an accepted run, submitted by a key that may do nothing else. */
async function accepted() {
  const project = await newProject(service);
  const owner = project.client.adaptation;
  const runner = await project.withKey(["submit"]);
  const seal = async (sealed = withGuess(), checker = CHECKER) =>
    (await owner.seal({ checker, intent: sealed })).run;
  const submit = (run, given = evidence()) => runner.client.adaptation.submit(run, given);
  const first = await submit(await seal());
  await owner.acceptBaseline(first.run);
  return { project, owner, runner, seal, submit, first };
}

const codeOf = (attempt) =>
  attempt.then(
    () => "allowed",
    (error) => error.code,
  );

describe("a sealed self-healing test", () => {
  it("is classified without an account too", async () => {
    const request = { plan: plan(), evidence: { ...evidence(), surface: "menu" } };
    const { body } = await post(`${service.url}/v1/classify/adaptation`, request);
    expect(body).toMatchObject({
      outcome: "passed",
      sealed: false,
      result: { classification: "MECHANICAL_ADAPTATION" },
    });
  });

  it("still waits for a person after a promotion", async () => {
    const { project, owner, seal, submit } = await accepted();
    const given = evidence();
    given.verdicts[0].verdict = "FAIL";
    const { run } = await submit(await seal(), given);
    const waits = async () => [
      (await project.session.json("/runs?waiting=true")).runs.length === 1,
      describeRun(await project.client.verdict(run)).present.next !== undefined,
    ];
    await owner.promote(run, { hypothesis: "guess", by: "qa-lead" });
    expect(await waits()).toEqual([true, true]);
    await owner.adjudicate(run, { as: "defect" });
    expect(await waits()).toEqual([false, false]);
  });

  it("carries its baseline and promotions in a bundle that needs them", async () => {
    const { project, owner, seal, submit, first } = await accepted();
    expect(first.summary.waitsFor).toMatch(/first baseline/);
    const promotion = await owner.promote(first.run, { hypothesis: "guess", by: "qa-lead" });
    const grown = { ...intent(), claims: [...intent().claims, promotion.claim] };
    const given = evidence();
    given.verdicts.push({ claim: "guess", verdict: "PASS", observer: "store" });
    const changed = await submit(await seal(grown), given);
    expect(changed.result.classification).toBe("INTENT_CHANGED");
    const acceptance = await owner.acceptBaseline(changed.run);

    const { run, outcome, precedents } = await submit(await seal(grown), given);
    expect([outcome, precedents]).toEqual(["passed", [promotion.receipt, acceptance.receipt]]);
    const bundle = await project.client.bundle(run);
    const holds = async (entries) =>
      (await verifyBundle({ ...bundle, entries }, { logKey: project.logKey })).valid;
    expect(await holds(bundle.entries)).toBe(true);
    for (const { index } of [promotion, acceptance]) {
      expect(await holds(bundle.entries.filter((entry) => entry.index !== index))).toBe(false);
    }
    const crystal = await (await fetch(`${project.api}/runs/${run}/crystal`)).json();
    expect(crystal).toEqual(await owner.crystallize(run));
    expect(crystal.claims).toEqual(grown.claims);
    await project.client.withdraw(run, "the store was stale");
    await expect(owner.crystallize(run)).rejects.toThrow(/withdrawn/);
  });

  it("keeps a failed verdict, however it is adjudicated", async () => {
    const { project, owner, seal, submit } = await accepted();
    const given = evidence();
    given.verdicts[1].verdict = "FAIL";
    const { run } = await submit(await seal(), given);
    await owner.adjudicate(run, { as: "intended" });
    expect(await project.client.verdict(run)).toMatchObject({
      outcome: "failed",
      decisions: [{ decision: { type: "adjudicate", as: "intended" } }],
    });
    expect((await submit(await seal(), given)).result.classification).toBe("BEHAVIOUR_CHANGED");
  });

  it("refuses a stale, absent or withheld baseline, and an invented promotion", async () => {
    const { project, owner, seal, submit } = await accepted();
    const stale = await owner.baseline(CHECKER);
    await owner.acceptBaseline(
      (await submit(await seal(), { ...evidence(), surface: "menu" })).run,
    );
    const baseline = await owner.baseline(CHECKER);
    const raw = (parts, withhold) =>
      codeOf(
        project.client.seal({
          kind: "adaptation",
          checker: CHECKER,
          withhold,
          plan: { ...intent(), baseline, ...parts },
        }),
      );
    const invented = claim("new", { ...derived, promotion: { by: "qa-lead", at: "2026-01-01" } });
    expect(await raw({})).toBe("allowed");
    expect(await raw({ baseline: stale })).toBe("precedent_changed");
    expect(await raw({ baseline: null })).toBe("precedent_changed");
    expect(await raw({}, true)).toBe("invalid_input");
    expect(await raw({ claims: [invented] })).toBe("invalid_input");
  });

  it("lets a submit key alter no claim, baseline or provenance", async () => {
    const { project, owner, runner, seal, submit, first } = await accepted();
    const before = await owner.baseline(CHECKER);
    const open = await seal();
    const { session, client } = runner;
    const send = async (action, body) =>
      codeOf(session.send(await session.sign(action, body, { run: open })));
    const weakened = [claim("granted")];

    expect(
      await Promise.all([
        codeOf(
          client.adaptation.seal({ checker: CHECKER, intent: { ...intent(), claims: weakened } }),
        ),
        codeOf(client.adaptation.acceptBaseline(first.run)),
        codeOf(client.adaptation.promote(first.run, { hypothesis: "guess", by: "runner" })),
        codeOf(client.withdraw(first.run, "inconvenient")),
        codeOf(client.keys.add({ publicKey: runner.publicKey, scopes: ["decide"] })),
        send("reveal", { kind: "adaptation", plan: plan(), salt: "0".repeat(64) }),
        send("close", {}),
      ]),
    ).toEqual(Array(7).fill("wrong_scope"));
    const [verdict] = evidence().verdicts;
    for (const extra of [
      { claims: weakened },
      { baseline: plan().baseline },
      { verdicts: [{ ...verdict, statement: "Less." }] },
      { verdicts: [{ ...verdict, provenance: human }] },
      { actions: [{ ...evidence().actions[0], permittedSurfaces: ["api"] }] },
    ]) {
      expect(await send("evidence", { ...evidence(), ...extra })).toMatch(/^invalid_/);
    }

    const { result } = await submit(open);
    expect(result.claims).toMatchObject(intent().claims);
    expect([result.baseline, await owner.baseline(CHECKER)]).toEqual([before, before]);

    const both = (await project.withKey(["submit", "decide"])).client.adaptation;
    const { run } = await both.submit(await seal(), evidence());
    expect(await codeOf(both.acceptBaseline(run))).toBe("own_evidence");
  });

  it("finds a relabelled hypothesis that sealing could not see, and shows no open plan", async () => {
    const { project, owner, seal, submit, first } = await accepted();
    expect(await owner.checkIntent()).toEqual({
      outcome: "passed",
      runs: 1,
      unread: [],
      dependent: [],
    });
    const run = await seal({ ...intent(), claims: [claim("guess")] }, "another-test");
    expect(await owner.checkIntent()).toMatchObject({
      outcome: "inconclusive",
      unread: [run],
      dependent: [],
    });
    const closed = await project.client.close(run);
    expect(closed.result.classification).toBe("AMBIGUOUS");
    expect(await codeOf(owner.acceptBaseline(run))).toBe("invalid_input");
    await submit(await seal());
    expect(await owner.checkIntent()).toMatchObject({
      outcome: "failed",
      dependent: [{ checker: "another-test", run, origin: first.run, current: true }],
    });
  });
});
