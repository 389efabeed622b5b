import { createPublicKey } from "node:crypto";
import { dsse, crypto as sigstore } from "@sigstore/core";
import canonicalize from "canonicalize";
import { beforeAll, describe, expect, it } from "vitest";
import { generateKey } from "../../core/crypto/keys.ts";
import { PREDICATE_TYPE } from "../../schemas/receipts.ts";
import { newUser } from "../support/cli.ts";
import { checksTheSum, sums } from "../support/plants.ts";
import { newProject, useService } from "../support/service.ts";
import { runAs, tool } from "../support/tools.ts";

const service = useService();

const statementOf = ({ payload }) => JSON.parse(Buffer.from(payload, "base64").toString());

const keyObject = (spki) =>
  createPublicKey({ key: Buffer.from(spki, "base64"), format: "der", type: "spki" });

const withPayload = (envelope, change) => ({
  ...envelope,
  payload: btoa(change(atob(envelope.payload))),
});

function withFlippedSignature(envelope) {
  const [signature] = envelope.signatures;
  const bytes = Buffer.from(signature.sig, "base64");
  bytes[10] ^= 1;
  return { ...envelope, signatures: [{ ...signature, sig: bytes.toString("base64") }] };
}

const inAnotherLog = (text) => text.replace("catchproof/p-", "catchproof/q-");

const sigstoreAccepts = ({ envelope, publicKey }) =>
  sigstore.verify(
    dsse.preAuthEncoding(envelope.payloadType, Buffer.from(envelope.payload, "base64")),
    keyObject(publicKey),
    Buffer.from(envelope.signatures[0].sig, "base64"),
  );

function cosign({ envelope, body, publicKey }) {
  const user = newUser();
  user.write("envelope.json", JSON.stringify(envelope));
  // Someone else's RFC 8785, so that the subject's digest is checked independently too.
  user.write("body.json", canonicalize(body));
  user.write("key.pem", keyObject(publicKey).export({ type: "spki", format: "pem" }));
  return runAs(user, tool("cosign"), [
    "verify-blob-attestation",
    ...["--key", "key.pem", "--signature", "envelope.json", "--type", PREDICATE_TYPE],
    ...["--insecure-ignore-tlog", "body.json"],
  ]);
}

describe.each(["ed25519", "p256"])("the bundle of a project whose key is %s", (algorithm) => {
  /** Each receipt of the bundle, by its action, with the key that signed it. */
  const receipts = {};
  let stranger = "";

  beforeAll(async () => {
    const key = await generateKey(algorithm);
    stranger = (await generateKey(algorithm)).publicKey;
    const { client } = await newProject(service, { key: key.privateKey });
    const { run } = await client.plants.check({ ...sums(), grade: checksTheSum });
    const { entries } = await client.bundle(run);
    for (const entry of entries) receipts[statementOf(entry.envelope).predicate.action] = entry;
    for (const [action, receipt] of Object.entries(receipts)) {
      const byWorker = action === "verdict" || action === "log-key";
      receipt.publicKey = byWorker ? receipts["log-key"].body.publicKey : key.publicKey;
    }
  });

  it.each(["create", "log-key", "seal", "evidence", "verdict"])(
    "has a %s receipt that cosign and @sigstore/core accept",
    async (action) => {
      expect(sigstoreAccepts(receipts[action])).toBe(true);
      expect(await cosign(receipts[action])).toMatchObject({
        code: 0,
        stderr: expect.stringContaining("Verified OK"),
      });
    },
  );

  it.each([
    ["a changed statement", ({ envelope }) => ({ envelope: withPayload(envelope, inAnotherLog) })],
    ["a changed signature", ({ envelope }) => ({ envelope: withFlippedSignature(envelope) })],
    ["another key", () => ({ publicKey: stranger })],
  ])("is refused by both with %s", async (_, change) => {
    const tampered = { ...receipts.evidence, ...change(receipts.evidence) };
    expect(sigstoreAccepts(tampered)).toBe(false);
    expect(await cosign(tampered)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("accepted signatures do not match"),
    });
  });

  it("is refused by cosign with a changed verdict", async () => {
    const { verdict } = receipts;
    expect(verdict.body.outcome).toBe("passed");
    expect(
      await cosign({ ...verdict, body: { ...verdict.body, outcome: "failed" } }),
    ).toMatchObject({ code: 1, stderr: expect.stringContaining("no matching subject digest") });
  });
});
