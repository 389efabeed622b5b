import { afterAll, describe, expect, it } from "vitest";
import { digestOf } from "../../core/crypto/hash.ts";
import { generateKey } from "../../core/crypto/keys.ts";
import { randomName } from "../../core/crypto/random.ts";
import { CatchproofError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { sealManifest } from "../../core/kinds/plants/manifest.ts";
import { Manifest } from "../../schemas/plants.ts";
import { Action } from "../../schemas/receipts.ts";
import { expectSoundHistory, logOf, report } from "../durability/history.ts";
import { newStage, RIGS } from "../durability/stage.ts";
import { examplePlan, judgedRun, openRun } from "../durability/writes.ts";
import { useService } from "../support/service.ts";
import { damager, RUNS } from "./damage.ts";

// Every signature here is good, so the damage reaches the handlers, the classifiers and the pages.

const PAGES = ["", ".json", ".md", ".csv", ".svg"];
const LISTS = ["/runs", "/checkers", "/intent", "/keys"];

/** A manifest has a seal of its own, at which all damage to it would otherwise stop. */
async function reseal(plan) {
  const parsed = Manifest.safeParse(plan?.manifest);
  if (parsed.success) plan.manifest.seal = (await sealManifest(parsed.data)).seal;
}

describe.each([
  ["embedded", RUNS / 5],
  ["workerd", RUNS / 50],
])("on %s", (runtime, share) => {
  const rig = useService(RIGS[runtime]);
  const tally = { accepted: 0, refused: 0, passed: 0, failed: 0, inconclusive: 0, measured: 0 };
  afterAll(() => report(`fuzzed signed receipts on ${runtime}: ${JSON.stringify(tally)}`));

  async function newTarget(options) {
    const stage = await newStage(rig, options);
    const acknowledged = [];
    async function send(request) {
      const { status, body } = await stage.send(await request);
      expect(status, `${(await request).body.slice(900, 9000)} gave ${body.detail}`).toBeLessThan(
        500,
      );
      tally[status === 200 ? "accepted" : "refused"]++;
      if (status === 200) acknowledged.push(body);
      return status === 200 ? body : null;
    }
    async function show(url, context) {
      const response = await stage.fetch(url, { headers: stage.credentials });
      await response.text();
      expect(response.status, `${url} ${context}`).toBe(200);
    }
    /** The log holds all that was accepted, and nothing that was refused. */
    async function audit(from) {
      for (const path of LISTS) await show(stage.read(path).url);
      await show(`${stage.url}/p/${stage.access.project}`);
      const { log } = await expectSoundHistory(stage.access, acknowledged);
      const written = log
        .slice(from)
        .filter(({ action }) => action !== "verdict" && action !== "log-key");
      expect(written.map(({ index }) => index)).toEqual(
        acknowledged.filter(({ repeated }) => !repeated).map(({ index }) => index),
      );
    }
    return { ...stage, send, show, audit };
  }

  /** What an honest sealer would state of a plan, if it is one that can be sealed at all. */
  async function briefOf(kind, plan) {
    try {
      return await kind.briefOf(validate(kind.plan, plan, "plan"));
    } catch (error) {
      expect(error, JSON.stringify(plan)).toBeInstanceOf(CatchproofError);
      return null;
    }
  }

  it.each(Object.keys(KINDS))(
    "a %s run ends in a verdict that verifies, whatever is damaged",
    async (name) => {
      const damage = damager(`${runtime} ${name}`);
      const kind = KINDS[name];
      const { send, receipt, show, audit, client } = await newTarget();
      const sound = { plan: examplePlan(name), evidence: kind.example.evidence };
      const soundBrief = await briefOf(kind, sound.plan);

      for (let turn = 0; turn < share; turn++) {
        const victim = damage.pick([
          "seal",
          "opening",
          "input",
          "input",
          "input",
          "evidence",
          "evidence",
        ]);
        const spoil = (part, value) => (part === victim ? damage.value(value) : value);
        const { plan = null, evidence = null } = spoil("input", sound) ?? {};
        await reseal(plan);
        const opening = spoil("opening", { kind: name, plan, salt: await digestOf(turn) });
        const brief = (await briefOf(kind, plan)) ?? soundBrief;
        const seal = spoil("seal", {
          kind: name,
          checker: "subject",
          commitment: await digestOf(opening),
          brief,
        });
        const run = `run_${randomName(20)}`;
        const withhold = !kind.decisions && damage.below(2) === 0;
        if (!(await send(receipt("seal", seal, run, withhold ? {} : { opening })))) continue;

        const parts = [spoil("evidence", evidence), damage.value(evidence)];
        for (const part of parts) await send(receipt("evidence", part, run));
        await send(receipt("close", {}, run));
        if (withhold) await send(receipt("reveal", opening, run));
        const context = JSON.stringify({ seal, opening, parts });
        const verdict = await client.verdict(run);
        if (seal.commitment !== (await digestOf(opening))) {
          expect(verdict.outcome, context).toBe(null);
          continue;
        }
        expect(verdict.state, context).toBe("judged");
        tally[verdict.outcome]++;
        if (verdict.outcome === "passed" || verdict.outcome === "measured") {
          expect(verdict.answered, context).toBe(verdict.total);
          expect(await briefOf(kind, opening.plan), context).not.toBe(null);
        }
        await show(verdict.url + damage.pick(PAGES), context);
        await show(verdict.url, context);
      }
      await audit(2);
    },
  );

  it("a plan that is revealed as null leaves the log sound", async () => {
    const { send, receipt, audit, client } = await newTarget();
    const brief = await briefOf(KINDS.plants, examplePlan("plants"));
    const seal = { kind: "plants", checker: "subject", commitment: await digestOf(null), brief };
    const run = `run_${randomName(20)}`;
    await send(receipt("seal", seal, run));
    await send(receipt("close", {}, run));
    await send(receipt("reveal", null, run));
    expect((await client.verdict(run)).outcome).toBe("inconclusive");
    await audit(2);
  });

  it("damaged scores pass only if they still reject every plant", async () => {
    const damage = damager(`${runtime} scores`);
    const target = await newTarget();
    for (let turn = 0; turn < share; turn++) {
      const { run, handout, results } = await openRun(target);
      const ordered = results.toSorted((a, b) => a.score - b.score);
      const evidence = damage.value({ results: ordered });
      const answer = await target.send(target.receipt("evidence", evidence, run));
      const { outcome } = await target.client.close(run);
      const scoreOf = new Map(
        answer ? evidence.results.map(({ itemId, score }) => [itemId, score]) : [],
      );
      const caught = ({ id, a, b, total }) =>
        scoreOf.has(id) && (a + b === total || (scoreOf.get(id) ?? 1) < 0.5);
      if (outcome === "passed") expect(handout.filter((item) => !caught(item))).toEqual([]);
    }
  });

  it.each(Action.options)(
    "%s: a damaged body, or another action's, is refused or leaves a sound log",
    async (action) => {
      const damage = damager(`${runtime} ${action}`);
      const target = await newTarget({
        visibility: action.endsWith("share") ? "private" : "public",
      });
      const signer = await target.withKey(["admin", "seal", "submit", "decide"]);
      const [open, withheld] = [await openRun(target), await openRun(target, { withhold: true })];
      await target.client.close(withheld.run);
      const judged = await judgedRun(target, "adaptation");
      const { entries } = await target.client.bundle(judged);
      const key = {
        publicKey: (await generateKey("p256")).publicKey,
        scopes: ["read"],
        label: "new",
      };
      const own = {
        "add-key": [key],
        "revoke-key": [{ key: (await target.withKey(["read"])).id }],
        erase: [{ reason: "A leak." }],
        share: [`run:${judged}`, "badge:subject"].map((shown) => ({
          id: "a".repeat(64),
          target: shown,
        })),
        unshare: [{ id: "a".repeat(64) }],
        freeze: [{ successor: (await generateKey()).publicKey }],
        evidence: open.halves,
        close: [{ reason: "Done." }],
        reveal: [withheld.opening],
        decide: [
          { type: "withdraw", reason: "Stale." },
          { type: "accept-baseline", reason: "Reviewed." },
          { type: "adjudicate", as: "defect" },
          { type: "promote", hypothesis: "access-ends", by: "qa-lead" },
        ],
      };
      const all = [...entries.map(({ body }) => body), ...Object.values(own).flat()];
      const from = (await logOf(target.access)).length;

      for (let turn = 0; turn < share * 2; turn++) {
        const body = damage.value(damage.pick((damage.below(4) > 0 && own[action]) || all));
        const run = damage.pick([open.run, withheld.run, judged, undefined, undefined]);
        const answer = await target.send(signer.receipt(action, body, run));
        if (["create", "log-key", "verdict"].includes(action)) expect(answer).toBe(null);
        if (answer?.run) await target.show(answer.run.url, JSON.stringify(body));
      }
      await target.audit(from);
    },
  );
});
