import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { generateKey, importSigner } from "../../../core/crypto/keys.ts";
import { readReceipt } from "../../../core/receipts/receipts.ts";
import { signStatement } from "../../../core/receipts/sign.ts";
import { verifyBundle } from "../../../sdk/index.ts";
import { evidence, intent } from "../../kinds/adaptation/cases.ts";
import { relog, resign } from "../../support/forge.ts";
import { newProject, useService } from "../../support/service.ts";

// Histories that the worker refuses to write, signed and logged by an operator all the same.

const service = useService("embedded");
let project, operator, runner, bundle, rival;
// The keys, an accepted run, and a run that passed against it.
let keys, earlier, acceptance, seal, answer, verdict;

const digestsOf = (...entries) =>
  Promise.all(entries.map(async ({ envelope }) => (await readReceipt(envelope)).digest));

beforeAll(async () => {
  project = await newProject(service);
  operator = await importSigner(readFileSync(join(service.data, "signing-key"), "utf8"));
  runner = await project.withKey(["seal", "submit", "decide"]);
  const owner = project.client.adaptation;
  const execute = async (given = evidence()) => {
    const { run } = await owner.seal({ checker: "sharing", intent: intent() });
    await runner.client.adaptation.submit(run, given);
    return run;
  };
  rival = await project.client.bundle(await execute({ ...evidence(), surface: "menu" }));
  await owner.acceptBaseline(await execute());
  bundle = await project.client.bundle(await execute());
  [keys, earlier] = [bundle.entries.slice(0, 3), bundle.entries.slice(3, 6)];
  [acceptance, seal, answer, verdict] = bundle.entries.slice(6);
});

/** The check that refuses a log of these entries, with its words. */
async function refusal(...entries) {
  const openings = [...bundle.openings, ...rival.openings];
  const forged = await relog({ ...bundle, openings }, [...keys, ...entries], operator);
  const { valid, checks } = await verifyBundle(forged, project);
  const failed = checks.find(({ status }) => status === "failed");
  return valid ? "none" : `${failed.name}: ${failed.detail}`;
}

const aboutEarlier = (signer, body) =>
  signer.session.sign("decide", body, { run: earlier[2].body.run });
const citing = async (...decisions) =>
  resign(verdict, { precedents: await digestsOf(...decisions) }, operator);

it("verifies the true history", async () => {
  expect(verdict.body.outcome).toBe("passed");
  expect(await refusal(...earlier, acceptance, seal, answer, verdict)).toBe("none");
});

describe("refuses a pass whose baseline", () => {
  it("was never accepted", async () => {
    expect(await refusal(seal, answer, await citing())).toMatch(/^precedents.*no run/);
  });

  it("is not the run that was accepted", async () => {
    const other = await project.session.sign("decide", acceptance.body, { run: rival.run });
    expect(
      await refusal(...rival.entries.slice(3), other, seal, answer, await citing(other)),
    ).toMatch(/^precedents.*holds something else/);
  });

  it("was accepted after the seal", async () => {
    expect(await refusal(...earlier, seal, acceptance, answer, verdict)).toMatch(
      /^precedents.*after the seal/,
    );
  });

  it("was accepted before it had a verdict", async () => {
    expect(await refusal(...earlier.toSpliced(2, 0, acceptance), seal, answer, verdict)).toMatch(
      /^precedents.*without a usable verdict/,
    );
  });

  it("was accepted by the key that submitted it", async () => {
    const own = await aboutEarlier(runner, acceptance.body);
    expect(await refusal(...earlier, own, seal, answer, await citing(own))).toMatch(
      /^precedents.*another key must decide/,
    );
  });

  it("had been withdrawn", async () => {
    const withdrawal = await aboutEarlier(project, { type: "withdraw", reason: "stale" });
    expect(await refusal(...earlier, withdrawal, acceptance, seal, answer, verdict)).toMatch(
      /^precedents.*after its withdrawal/,
    );
  });

  it("is cited twice", async () => {
    const again = await aboutEarlier(project, { ...acceptance.body, reason: "again" });
    const both = await citing(acceptance, again);
    expect(await refusal(...earlier, acceptance, again, seal, answer, both)).toMatch(
      /^precedents.*one topic/,
    );
  });

  it("has a verdict that does not follow from its evidence", async () => {
    const lie = await resign(earlier[2], { outcome: "passed" }, operator);
    expect(await refusal(...earlier.with(2, lie), acceptance, seal, answer, verdict)).toMatch(
      /^precedents.*does not follow/,
    );
  });
});

describe("refuses a run", () => {
  const onceAccepted = (...entries) => refusal(...earlier, acceptance, ...entries);
  const listing = async (...entries) =>
    resign(verdict, { receipts: await digestsOf(...entries) }, operator);
  const closedBy = (signer) => signer.session.sign("close", {}, { run: bundle.run });
  /** The entry with another statement, and the same body. */
  async function restated(entry, changes, signer) {
    const { digest, keyId, payload, signature, ...claim } = await readReceipt(entry.envelope);
    return { ...entry, envelope: await signStatement({ ...claim, ...changes }, signer) };
  }

  it("that another sealer closed", async () => {
    const close = await closedBy(runner);
    expect(await onceAccepted(seal, answer, close, await listing(seal, answer, close))).toMatch(
      /^order.*was sealed by/,
    );
  });

  it("that was answered after its close", async () => {
    const close = await closedBy(project);
    expect(await onceAccepted(seal, close, answer, await listing(seal, close, answer))).toMatch(
      /^order.*after "close"/,
    );
  });

  it("with a receipt that its verdict leaves out", async () => {
    expect(await onceAccepted(seal, answer, await closedBy(project), verdict)).toMatch(
      /^receipts.*leaves out/,
    );
  });

  it("with two verdicts", async () => {
    expect(await onceAccepted(seal, answer, verdict, await citing())).toMatch(
      /^receipts.*more than one/,
    );
  });

  it("among another run's entries", async () => {
    expect(await onceAccepted(rival.entries[3], seal, answer, verdict)).toMatch(
      /^receipts.*another run/,
    );
  });

  it("whose verdict states one outcome and holds another", async () => {
    const lie = await restated(verdict, { outcome: "failed" }, operator);
    expect(await onceAccepted(seal, answer, lie)).toMatch(/^verdict.*says failed/);
  });

  it("whose evidence was signed for another log", async () => {
    const origin = (await newProject(service)).logKey.split("+")[0];
    const foreign = await restated(answer, { origin }, await runner.session.signer());
    expect(await onceAccepted(seal, foreign, await listing(seal, foreign))).toMatch(
      /^signatures.*is for the log/,
    );
  });

  it("whose runner was revoked and then added again", async () => {
    const revocation = await project.session.sign("revoke-key", { key: runner.id });
    expect(await onceAccepted(seal, revocation, keys[2], answer, verdict)).toMatch(
      /^key-history.*added twice/,
    );
  });

  it("in a log where a key adds itself", async () => {
    const { publicKey, privateKey } = await generateKey();
    const changes = { publicKey, scopes: ["admin"] };
    const added = await resign(keys[2], changes, await importSigner(privateKey));
    expect(await onceAccepted(added, seal, answer, verdict)).toMatch(/^key-history.*adds itself/);
  });

  it("in a log that is created twice", async () => {
    const { publicKey, privateKey } = await generateKey();
    const key = { ...keys[0].body.key, publicKey };
    const created = await resign(keys[0], { key }, await importSigner(privateKey));
    expect(await onceAccepted(created, seal, answer, verdict)).toMatch(/^key-history.*must begin/);
  });

  it("whose verdict a replaced log key signed", async () => {
    const { publicKey } = await generateKey();
    const handover = await resign(keys[1], { publicKey }, operator);
    expect(await onceAccepted(seal, answer, handover, verdict)).toMatch(
      /^key-history.*was revoked/,
    );
  });
});
