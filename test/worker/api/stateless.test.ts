import { expect, it } from "vitest";
import { KINDS } from "../../../core/kinds/index.ts";
import { attest } from "../../../sdk/index.ts";
import { checksTheSum, sums } from "../../support/plants.ts";
import { newProject, post, useService } from "../../support/service.ts";

const service = useService();
const verify = async (request) => (await post(`${service.url}/v1/verify`, request)).body;

it("is healthy, and answers an unknown route with a problem", async () => {
  expect(await (await fetch(`${service.url}/health`)).json()).toEqual({ status: "ok" });
  expect(await (await fetch(`${service.url}/v1/nothing`)).json()).toMatchObject({
    code: "not_found",
    status: 404,
  });
});

it.each(Object.values(KINDS))("classifies the example of $name with no account", async (kind) => {
  const { status, body } = await post(`${service.url}/v1/classify/${kind.name}`, kind.example);
  expect([status, body.kind, body.sealed]).toEqual([200, kind.name, false]);
  expect(kind.result.safeParse(body.result).error).toBeUndefined();
});

it("refuses to classify under an edited manifest", async () => {
  const { plan, evidence } = KINDS.plants.example;
  const edited = { manifest: { ...plan.manifest, plants: [] } };
  expect(
    (await post(`${service.url}/v1/classify/plants`, { plan: edited, evidence })).body,
  ).toMatchObject({ status: 422, code: "plan_mismatch" });
  expect(await verify({ manifest: plan.manifest })).toEqual({ valid: true });
  expect(await verify(edited)).toMatchObject({
    valid: false,
    reason: expect.stringMatching(/edited/),
  });
});

it("verifies an attestation", async () => {
  const attestation = await attest({ rate: 1 }, { codeSha: "abc" });
  expect(await verify({ attestation, report: { rate: 1 } })).toEqual({ valid: true });
  expect((await verify({ attestation, report: { rate: 0 } })).valid).toBe(false);
  expect((await verify({ report: {} })).code).toBe("invalid_request");
});

it("verifies a signed envelope, and its body if one is given", async () => {
  const { withKey } = await newProject(service);
  const [signer, other] = [await withKey(["admin"], "p256"), await withKey(["admin"])];
  const receipt = await signer.session.sign("revoke-key", { key: other.id });
  expect(await verify({ ...receipt, publicKey: signer.publicKey })).toEqual({ valid: true });
  expect((await verify({ ...receipt, publicKey: other.publicKey })).valid).toBe(false);
  expect((await verify({ ...receipt, body: {}, publicKey: signer.publicKey })).valid).toBe(false);
});

it("verifies a bundle only under a key that the caller pins, and rechecks a run on request", async () => {
  const { client, logKey, api } = await newProject(service);
  const { run } = await client.plants.check({ ...sums(), grade: checksTheSum });
  const bundle = await client.bundle(run);
  expect(await verify({ bundle, logKey })).toMatchObject({
    valid: true,
    verdict: { run, outcome: "passed" },
  });
  expect(await verify({ bundle })).toMatchObject({ valid: false, verdict: null });
  expect(await (await fetch(`${api}/runs/${run}/verify`)).json()).toEqual(
    await verify({ bundle, logKey }),
  );
});
