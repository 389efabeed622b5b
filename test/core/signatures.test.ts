import { createPublicKey } from "node:crypto";
import { describe, expect, it } from "vitest";
import {
  fromBase64,
  fromHex,
  fromUtf8,
  toBase64,
  toBase64Url,
  utf8,
} from "../../core/crypto/bytes.ts";
import { derToRaw, rawToDer } from "../../core/crypto/der.ts";
import { preAuthEncoding } from "../../core/crypto/dsse.ts";
import { signEnvelope, verifyEnvelope } from "../../core/crypto/envelope.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { generateKey, importSigner } from "../../core/crypto/keys.ts";
import { importPublicKey, publicKeyOfPoint } from "../../core/crypto/public-key.ts";
import { ValidationError } from "../../core/errors.ts";
import { canonicalJson } from "../../core/json/canonical.ts";
import { attest, verifyAttestation } from "../../core/receipts/attest.ts";
import { utf8Length } from "../../core/text/utf8-length.ts";
import { agentEvalCases, describeShared, readShared } from "../support/shared.ts";

describeShared("DSSE vectors", () => {
  it("gives the specification's encoding and accepts its signature", async () => {
    const { body, pae, publicJwk, envelope } = JSON.parse(
      readShared("proofs/dsse/spec-example.json"),
    );
    const pem = createPublicKey({ key: publicJwk, format: "jwk" }).export({
      type: "spki",
      format: "pem",
    });
    expect(fromUtf8(preAuthEncoding(envelope.payloadType, utf8(body)))).toBe(pae);
    expect(fromUtf8(await verifyEnvelope(envelope, await importPublicKey(pem)))).toBe(body);
  });

  it.each(["happy-path-intoto-in-dsse-v3", "rekor2-dsse-happy-path"])(
    "accepts Sigstore's %s",
    async (name) => {
      const envelope = JSON.parse(readShared(`proofs/dsse-real/${name}.dsse.json`));
      const key = await importPublicKey(readShared(`proofs/dsse-real/${name}.pub.pem`));
      const statement = JSON.parse(fromUtf8(await verifyEnvelope(envelope, key)));
      expect(statement.subject[0].digest.sha256).toBe(
        await sha256Hex(readShared("proofs/dsse-real/a.txt")),
      );
      expect(await verifyEnvelope({ ...envelope, payloadType: "other" }, key)).toBeNull();
    },
  );
});

describeShared("agent-eval's attestations", () => {
  it.each(agentEvalCases("attest"))("$name", async ({ op, input, canonicalReport, ...answers }) => {
    const { ok, error } = answers.expectLater ?? answers.expect;
    if (op === "verifyAttestation") {
      const { valid, reason } = await verifyAttestation(input.report, input.attested);
      expect([valid, typeof reason]).toEqual([ok.valid, ok.valid ? "undefined" : "string"]);
    } else if (error) {
      await expect(attest(input.report, input.provenance)).rejects.toThrow(ValidationError);
    } else {
      expect(await attest(input.report, input.provenance)).toEqual(ok);
      expect(canonicalJson(input.report)).toBe(canonicalReport);
    }
  });
});

it("binds an attestation to its report and its provenance, and never throws", async () => {
  const attested = await attest({ rate: 1 }, { codeSha: "a" });
  const reasonFor = async (report, given) => (await verifyAttestation(report, given)).reason;
  expect(await verifyAttestation({ rate: 1 }, attested)).toEqual({ valid: true });
  expect(await reasonFor({ rate: 0 }, attested)).toMatch(/report hash differs/);
  expect(await reasonFor({ rate: 1 }, { ...attested, provenance: {} })).toMatch(
    /envelope hash differs/,
  );
  expect(await reasonFor({ rate: 1 }, { ...attested, envelopeHash: undefined })).toMatch(/missing/);
  expect(await reasonFor(undefined, attested)).toMatch(/canonical/);
  expect(await reasonFor({}, null)).toMatch(/algorithm/);
});

describe.each(["ed25519", "p256"])("%s", (algorithm) => {
  it("verifies its own envelopes in either alphabet, and no others", async () => {
    const signer = await importSigner((await generateKey(algorithm)).privateKey);
    const other = await importPublicKey((await generateKey(algorithm)).publicKey);
    const envelope = await signEnvelope("a/b", utf8("é???>>>"), signer);
    const urlSafe = { ...envelope, payload: toBase64Url(fromBase64(envelope.payload)) };
    expect(fromUtf8(await verifyEnvelope(urlSafe, signer.publicKey))).toBe("é???>>>");
    expect(await verifyEnvelope(envelope, other)).toBeNull();
    expect(
      await verifyEnvelope({ ...envelope, payload: toBase64(utf8("e")) }, signer.publicKey),
    ).toBeNull();
    expect(
      await verifyEnvelope({ ...envelope, signatures: [{ sig: "AAAA" }] }, signer.publicKey),
    ).toBeNull();
  });
});

it.each([
  `01${"00".repeat(31)}`,
  "00".repeat(32),
  `ec${"ff".repeat(30)}7f`,
  `ee${"ff".repeat(30)}7f`,
  "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc85",
  "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
])("refuses the small-order Ed25519 key %s", async (point) => {
  await expect(publicKeyOfPoint("ed25519", fromHex(point))).rejects.toThrow(/small order/);
});

it("writes minimal DER, and reads nothing else", () => {
  const raw = fromHex(`${"00".repeat(31)}01${"ff".repeat(32)}`);
  expect(rawToDer(raw)).toEqual(fromHex(`3026020101022100${"ff".repeat(32)}`));
  expect(derToRaw(rawToDer(raw))).toEqual(raw);
  expect(derToRaw(fromHex(`302702020001022100${"ff".repeat(32)}`))).toBeNull();
});

it("counts UTF-8 bytes without encoding", () => {
  expect(utf8Length("aé日\u{1f331}")).toBe(utf8("aé日\u{1f331}").length);
});
