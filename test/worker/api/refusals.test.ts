import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, it } from "vitest";
import { digestOf } from "../../../core/crypto/hash.ts";
import { generateKey } from "../../../core/crypto/keys.ts";
import { LIMITS } from "../../../schemas/limits.ts";
import { createProject } from "../../../sdk/project.ts";
import { Session } from "../../../sdk/session.ts";
import { scoresOf, sums } from "../../support/plants.ts";
import { newProject, post, useService } from "../../support/service.ts";

const service = useService();
const FRESH_RUN = `run_${"0".repeat(20)}`;

describe("bad input gets a 4xx that names the cause, and stores nothing", () => {
  let project, other, run, results, opening, seal, revoked, sealer;
  const evidence = (body = { results }, session = project.session) =>
    session.sign("evidence", body, { run });
  const sealing = async (changes, given = opening) => ({
    ...(await project.session.sign("seal", { ...seal, ...changes }, { run: FRESH_RUN })),
    opening: given,
  });
  const signed = async (change) => {
    const receipt = await evidence();
    return { ...receipt, envelope: { ...receipt.envelope, ...change(receipt.envelope) } };
  };

  beforeAll(async () => {
    [project, other] = [await newProject(service), await newProject(service)];
    const sealed = await project.client.plants.seal(sums());
    ({ run, opening } = sealed);
    results = scoresOf(sealed.handout);
    seal = (await project.session.json(`/runs/${run}/seal`)).body;
    [revoked, sealer] = [await project.withKey(["submit"]), await project.withKey(["seal"])];
    await project.client.keys.revoke(revoked.id);
  });

  const weakKey = `MCowBQYDK2VwAyEAAQ${"A".repeat(41)}=`;
  it.each([
    [
      "unknown_key",
      /no key/,
      async () =>
        evidence(undefined, new Session({ ...project, key: (await generateKey()).privateKey })),
    ],
    ["key_revoked", /revoked at log position 5/, () => evidence(undefined, revoked.session)],
    ["wrong_scope", /needs the scope submit/, () => evidence(undefined, sealer.session)],
    [
      "wrong_scope",
      /needs the scope admin/,
      () => sealer.session.sign("revoke-key", { key: sealer.id }),
    ],
    [
      "bad_signature",
      /signature/,
      () =>
        signed(({ signatures: [{ keyid }] }) => ({
          signatures: [{ keyid, sig: btoa("x".repeat(64)) }],
        })),
    ],
    [
      "bad_signature",
      /signature/,
      () => signed(({ signatures: [{ keyid }] }) => ({ signatures: [{ keyid, sig: "AAAA" }] })),
    ],
    ["invalid_request", /payloadType/, () => signed(() => ({ payloadType: "text/plain" }))],
    ["limit_exceeded", /statementBytes/, () => signed(() => ({ payload: "A".repeat(30_000) }))],
    [
      "wrong_origin",
      /is for the log/,
      () => evidence(undefined, new Session({ ...other, key: project.key })),
    ],
    [
      "digest_mismatch",
      /digest/,
      async () => ({ ...(await evidence()), body: { results: results.slice(1) } }),
    ],
    [
      "malformed_json",
      /repeated member name "score"/,
      async () => JSON.stringify(await evidence()).replace('"score":', '"score":0,"score":'),
    ],
    ["malformed_json", /not valid JSON/, () => '{"envelope":'],
    ["malformed_json", /UTF-8/, () => new Uint8Array([34, 255, 34])],
    ["invalid_request", /request\.envelope/, () => ({})],
    ["invalid_request", /cannot be sent/, () => project.session.sign("log-key", {})],
    [
      "not_found",
      /no run/,
      () => project.session.sign("evidence", { results }, { run: FRESH_RUN }),
    ],
    [
      "foreign_id",
      /"plant-0"/,
      () => evidence({ results: [...results, { itemId: "plant-0", score: 0 }] }),
    ],
    ["repeated_id", /twice/, () => evidence({ results: [...results, results[0]] })],
    [
      "score_off_scale",
      /-1 .* outside the scale 0\.\.1/,
      () => evidence({ results: [{ ...results[0], score: -1 }] }),
    ],
    [
      "invalid_input",
      /evidence\.results\[0\]\.score/,
      () => evidence({ results: [{ ...results[0], score: "1" }] }),
    ],
    ["invalid_input", /outcome/, () => evidence({ results, outcome: "passed" })],
    [
      "plan_mismatch",
      /has changed/,
      () => sealing({}, { ...opening, plan: { ...opening.plan, rule: { minRate: 0 } } }),
    ],
    [
      "plan_mismatch",
      /brief/,
      () => sealing({ brief: { ...seal.brief, ids: seal.brief.ids.slice(1) } }),
    ],
    [
      "plan_mismatch",
      /edited/,
      async () => {
        const edited = { ...opening, plan: { manifest: { ...opening.plan.manifest, seed: 1 } } };
        return sealing({ commitment: await digestOf(edited) }, edited);
      },
    ],
    [
      "limit_exceeded",
      /itemsPerRun/,
      () =>
        sealing({
          brief: {
            ...seal.brief,
            ids: Array.from({ length: LIMITS.itemsPerRun + 1 }, (_, at) => `${at}`),
          },
        }),
    ],
    [
      "invalid_input",
      /itemIdBytes/,
      () => sealing({ brief: { ...seal.brief, ids: ["é".repeat(65)] } }),
    ],
    [
      "run_exists",
      /another plan/,
      () => project.session.sign("seal", { ...seal, checker: "other" }, { run }),
    ],
    [
      "invalid_key",
      /small order/,
      () => project.session.sign("add-key", { publicKey: weakKey, scopes: ["submit"] }),
    ],
    [
      "key_exists",
      /revoked key cannot come back/,
      () => project.session.sign("add-key", { publicKey: revoked.publicKey, scopes: ["submit"] }),
    ],
    [
      "last_admin_key",
      /last admin/,
      async () =>
        project.session.sign("revoke-key", { key: (await project.session.signer()).publicKey.id }),
    ],
    ["limit_exceeded", /jsonDepth/, () => "[".repeat(100)],
    ["limit_exceeded", /jsonContainers/, () => `[${"{},".repeat(LIMITS.jsonContainers)}0]`],
  ])("%s: %s", async (code, cause, make) => {
    const stored = async () =>
      Promise.all(
        ["/log/checkpoint", `/runs/${run}`, `/runs/${run}/unanswered`, "/keys", "/runs"].map(
          (path) => project.session.text(path),
        ),
      );
    const before = await stored();
    const { status, body, headers } = await post(`${project.api}/receipts`, await make());
    expect(body).toMatchObject({ code, status, detail: expect.stringMatching(cause) });
    expect(Math.floor(status / 100)).toBe(4);
    expect(headers.get("content-type")).toBe("application/problem+json");
    expect(await stored()).toEqual(before);
  });
});

describe("the size of a request", () => {
  const oversized = Buffer.alloc(LIMITS.requestBytes + 1, " ");
  const refusal = {
    code: "limit_exceeded",
    status: 413,
    detail: expect.stringContaining("requestBytes"),
  };
  const address = () => `${service.url}/v1/verify`;

  it("is refused by its declared length", async () => {
    expect((await post(address(), oversized)).body).toMatchObject(refusal);
  });

  it("is refused when it is sent in chunks", async () => {
    const response = await fetch(address(), {
      method: "POST",
      body: new Blob([oversized]).stream(),
      duplex: "half",
    });
    expect(await response.json()).toMatchObject(refusal);
  });

  it("is counted after decompression", async () => {
    const gzipped = (body) => post(address(), gzipSync(body), { "content-encoding": "gzip" });
    expect((await gzipped(oversized)).body).toMatchObject(refusal);
    expect((await gzipped('{"manifest":{}}')).status).toBe(200);
    expect((await post(address(), "{}", { "content-encoding": "gzip" })).body.code).toBe(
      "malformed_json",
    );
    expect((await post(address(), "{}", { "content-encoding": "compress" })).body.code).toBe(
      "unsupported_encoding",
    );
  });
});

it("creates a project only for the admin, and only once", async () => {
  const { project } = await newProject(service);
  await expect(createProject({ ...service, project })).rejects.toMatchObject({
    code: "project_exists",
    status: 409,
  });
  await expect(
    createProject({ ...service, project: "new", adminToken: "guess" }),
  ).rejects.toMatchObject({ code: "admin_token_required", status: 401 });
  expect((await fetch(`${service.url}/v1/projects/new`)).status).toBe(404);
});
