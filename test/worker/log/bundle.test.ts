import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { generateKey, importSigner } from "../../../core/crypto/keys.ts";
import { formatNoteKey, noteKey } from "../../../core/log/note.ts";
import { readReceipt } from "../../../core/receipts/receipts.ts";
import { auditProject, verifyBundle } from "../../../sdk/index.ts";
import { relist, relog, resign } from "../../support/forge.ts";
import { checksTheSum, scoresOf, sums } from "../../support/plants.ts";
import { newProject, useService } from "../../support/service.ts";

const service = useService("embedded");
let project, operator, runner, bundle, other, handoutText, revocation;
// A failed run in two parts: create, log-key, add-key, seal, evidence, evidence, verdict.
let keys, seal, first, second, verdict;

beforeAll(async () => {
  project = await newProject(service);
  operator = await importSigner(readFileSync(join(service.data, "signing-key"), "utf8"));
  runner = await project.withKey(["submit"], "p256");
  const sealed = await project.client.plants.seal(sums());
  const scores = scoresOf(sealed.handout, (item) => (item.a === 0 ? 1 : checksTheSum(item)));
  await runner.client.plants.submit(sealed.run, scores.slice(0, 5));
  await runner.client.plants.submit(sealed.run, scores.slice(5));
  handoutText = sealed.handoutText;
  const good = await project.client.plants.check({ ...sums(), grade: checksTheSum });
  [bundle, other] = [
    await project.client.bundle(sealed.run),
    await project.client.bundle(good.run),
  ];
  keys = bundle.entries.slice(0, 3);
  [seal, first, second, verdict] = bundle.entries.slice(3);
  revocation = await project.session.sign("revoke-key", { key: runner.id });
});

async function refusedBy(given, options = {}) {
  const { valid, checks } = await verifyBundle(given, { logKey: project.logKey, ...options });
  const failed = checks.filter(({ status }) => status === "failed").map(({ name }) => name);
  expect(valid).toBe(failed.length === 0);
  return failed.join() || "nothing";
}

const flip = (text, at = 10) =>
  text.slice(0, at) + (text[at] === "A" ? "B" : "A") + text.slice(at + 1);
const edited = (change) => {
  const copy = structuredClone(bundle);
  change(copy);
  return copy;
};
const rebuilt = (...entries) => relog(bundle, [...keys, ...entries], operator);
const digestsOf = (...entries) =>
  Promise.all(entries.map(async ({ envelope }) => (await readReceipt(envelope)).digest));

describe("a genuine bundle", () => {
  it("verifies whatever its outcome, and so does the forger's own rebuild of it", async () => {
    expect(await verifyBundle(bundle, project)).toMatchObject({
      valid: true,
      verdict: { outcome: "failed", result: { missedIds: ["plant-0"] } },
    });
    expect(await refusedBy(await rebuilt(seal, first, second, verdict))).toBe("nothing");
  });

  it("fails closed without the right key", async () => {
    const stranger = await importSigner((await generateKey()).privateKey);
    expect(await refusedBy(bundle, { logKey: undefined })).toBe("pinned-key");
    expect(await refusedBy(bundle, { logKey: flip(project.logKey, 80) })).toBe("pinned-key");
    expect(await refusedBy(bundle, { logKey: (await newProject(service)).logKey })).toBe(
      "pinned-key",
    );
    expect(
      await refusedBy(bundle, {
        logKey: formatNoteKey(await noteKey(bundle.origin, stranger.publicKey)),
      }),
    ).toBe("checkpoint");
    expect(await refusedBy(await relog(bundle, bundle.entries, stranger))).toBe("checkpoint");
    for (const junk of [null, [], {}, { ...bundle, format: "catchproof.bundle/v9" }])
      expect(await refusedBy(junk)).toBe("format");
  });

  it("is held to the reader's own demands", async () => {
    expect(
      await refusedBy(bundle, {
        require: "failed",
        minRate: 0.75,
        handout: handoutText,
        run: bundle.run,
      }),
    ).toBe("nothing");
    expect(
      await refusedBy(bundle, { require: "passed", minRate: 0.76, handout: `${handoutText} ` }),
    ).toBe("handout,require,min-rate");
    expect(await refusedBy(other, { run: bundle.run })).toBe("format");
  });

  it("meets no demand once it is withdrawn", async () => {
    const { run } = await project.client.plants.check({ ...sums(), grade: checksTheSum });
    await project.client.withdraw(run, "the plants had leaked");
    const demands = { require: "passed", minRate: 1 };
    expect(await refusedBy(await project.client.bundle(run), demands)).toBe("require,min-rate");
  });
});

describe("a changed bundle is refused by the right check", () => {
  it.each([0, 1, 2, 3, 4, 5, 6])("each part of entry %i", async (at) => {
    const changing = (change) =>
      refusedBy(edited((copy) => change(copy.entries[at], copy.entries[at].envelope)));
    const restate = (envelope) => btoa(atob(envelope.payload).replace('"name":"', '"name":"x'));
    expect(
      await changing((_, envelope) => Object.assign(envelope, { payload: restate(envelope) })),
    ).toBe("signatures");
    expect(
      await changing((_, envelope) => Object.assign(envelope, { payloadType: "text/plain" })),
    ).toBe("signatures");
    expect(
      await changing((_, { signatures: [one] }) => Object.assign(one, { sig: flip(one.sig) })),
    ).toBe("signatures");
    expect(
      await changing((_, { signatures: [one] }) => Object.assign(one, { keyid: "0".repeat(32) })),
    ).toBe("signatures");
    // A key's own entry is read to find the key, so a change there is noticed one check earlier.
    expect(await changing((entry) => Object.assign(entry.body, { added: 1 }))).toBe(
      at < 3 ? "signatures" : "bodies",
    );
    for (const [step] of bundle.entries[at].proof.entries()) {
      expect(await changing(({ proof }) => proof.splice(step, 1, flip(proof[step])))).toBe(
        "inclusion",
      );
    }
  });

  it.each([
    ["a key's scopes", "bodies", (copy) => copy.entries[2].body.scopes.push("admin")],
    ["an entry's index", "inclusion", (copy) => copy.entries[6].index++],
    [
      "the checkpoint's size",
      "checkpoint",
      (copy) => Object.assign(copy, { checkpoint: copy.checkpoint.replace(/\n\d+\n/, "\n99\n") }),
    ],
    [
      "the checkpoint's root",
      "checkpoint",
      (copy) => Object.assign(copy, { checkpoint: flip(copy.checkpoint, copy.origin.length + 10) }),
    ],
    [
      "the checkpoint's signature",
      "checkpoint",
      (copy) =>
        Object.assign(copy, { checkpoint: flip(copy.checkpoint, copy.checkpoint.length - 20) }),
    ],
    ["the origin", "pinned-key", (copy) => Object.assign(copy, { origin: `${copy.origin}0` })],
    ["the run's id", "receipts", (copy) => Object.assign(copy, { run: other.run })],
    [
      "the pass rule",
      "plan",
      (copy) => Object.assign(copy.openings[0].opening.plan, { rule: { minRate: 0 } }),
    ],
    [
      "the salt",
      "plan",
      (copy) => Object.assign(copy.openings[0].opening, { salt: "0".repeat(64) }),
    ],
    [
      "another run's plan",
      "plan",
      (copy) => Object.assign(copy.openings[0], { opening: other.openings[0].opening }),
    ],
    ["no plan", "plan", (copy) => copy.openings.pop()],
    ["a dropped receipt", "receipts", (copy) => copy.entries.splice(4, 1)],
    ["a dropped key", "signatures", (copy) => copy.entries.splice(2, 1)],
    [
      "another run's evidence",
      "receipts",
      (copy) => copy.entries.splice(4, 1) && copy.entries.push(other.entries.at(-2)),
    ],
    [
      "another run's verdict",
      "receipts",
      (copy) => copy.entries.splice(6, 1, other.entries.at(-1)),
    ],
    ["entries out of order", "format", (copy) => copy.entries.reverse()],
  ])("%s: %s", async (_, check, change) => {
    expect(await refusedBy(edited(change))).toBe(check);
  });
});

describe("an operator who signs and logs a lie is refused by the right check", () => {
  it("the seal after the evidence", async () => {
    expect(await refusedBy(await rebuilt(first, seal, second, verdict))).toBe("order");
  });

  it("a verdict that does not follow from its evidence", async () => {
    for (const lie of [
      { outcome: "passed" },
      { result: { ...verdict.body.result, missedIds: [] } },
      { checker: "other" },
      { classifierVersion: 9 },
    ]) {
      expect(
        await refusedBy(await rebuilt(seal, first, second, await resign(verdict, lie, operator))),
      ).toBe("verdict");
    }
  });

  it("a verdict given before the run closed", async () => {
    const early = await resign(verdict, { receipts: await digestsOf(seal, first) }, operator);
    expect(await refusedBy(await rebuilt(seal, first, early))).toBe("order");
  });

  it("evidence by a revoked key, or by the operator, and a verdict by a runner", async () => {
    expect(await refusedBy(await rebuilt(seal, first, revocation, second, verdict))).toBe(
      "key-history",
    );
    expect(await refusedBy(await rebuilt(seal, first, second, revocation, verdict))).toBe(
      "nothing",
    );
    expect(
      await refusedBy(await rebuilt(seal, await resign(first, {}, operator), second, verdict)),
    ).toBe("key-history");
    expect(
      await refusedBy(
        await rebuilt(
          seal,
          first,
          second,
          await resign(verdict, {}, await runner.session.signer()),
        ),
      ),
    ).toBe("key-history");
  });
});

describe("what a bundle can leave out, an audit finds", () => {
  /** Audits a service that has this log, and leaves `hidden` out of the run's bundle. */
  async function auditOf(entries, hidden) {
    const log = await rebuilt(...entries);
    const kept = log.entries.filter(({ envelope }) => envelope !== hidden?.envelope);
    const shown = await relist({ ...log, entries: kept }, operator);
    expect(await refusedBy(shown)).toBe("nothing");
    return auditServing(log, shown);
  }

  function auditServing(log, shown, seals = {}) {
    const answerTo = (url) =>
      url.includes("/log/runs")
        ? { runs: [], next: null }
        : url.endsWith("/bundle")
          ? shown
          : (seals[/(\w+)\/seal$/.exec(url)?.[1]] ?? log);
    const fetch = async (url) =>
      new Response(url.endsWith("/checkpoint") ? log.checkpoint : JSON.stringify(answerTo(url)));
    return auditProject({ ...project, fetch });
  }

  it("a bundle from another history", async () => {
    const log = await rebuilt(seal, first, second, verdict);
    log.entries = log.entries.map(({ body, ...entry }, at) =>
      at < 3 ? { body, ...entry } : entry,
    );
    const { publicKey } = await generateKey();
    const added = await project.session.sign("add-key", { ...keys[2].body, publicKey });
    const fork = await rebuilt(added, seal, first, second, verdict);
    expect(await refusedBy(fork)).toBe("nothing");
    expect((await auditServing(log, fork)).faults.join()).toMatch(/the statement signs/);
  });

  it("a false pass that hides behind another run's erasure", async () => {
    const about = { run: other.run };
    const withdrawal = await project.session.sign(
      "decide",
      { type: "withdraw", reason: "x" },
      about,
    );
    const erasure = await project.session.sign("erase", { reason: "x" }, about);
    const erased = [...other.entries.slice(3), withdrawal, erasure];
    const changes = { outcome: "passed", precedents: await digestsOf(withdrawal) };
    const log = await rebuilt(
      ...erased,
      seal,
      first,
      second,
      await resign(verdict, changes, operator),
    );
    const audit = await auditServing(log, log, { [other.run]: erased[0], [bundle.run]: seal });
    expect(audit).toMatchObject({
      valid: false,
      runs: [{ state: "erased" }, { state: "unproven" }],
    });
  });

  it("nothing, in an honest log", async () => {
    expect(await auditOf([seal, first, second, verdict])).toMatchObject({
      valid: true,
      runs: [{ state: "verified", outcome: "failed" }],
    });
  });

  it("a revocation", async () => {
    const { valid, faults } = await auditOf([seal, revocation, first, second, verdict], revocation);
    expect([valid, faults[0]]).toEqual([
      false,
      expect.stringMatching(/Entry 5: .* revoked at entry 4/),
    ]);
  });

  it("a receipt", async () => {
    const extra = await runner.session.sign(
      "evidence",
      { results: first.body.results.slice(1) },
      { run: bundle.run },
    );
    const { valid, faults } = await auditOf([seal, extra, first, second, verdict], extra);
    expect([valid, faults[0]]).toEqual([false, expect.stringMatching(/leaves out the receipt/)]);
  });
});
