import { describe, expect, it, vi } from "vitest";
import { fromBase64, utf8 } from "../../../core/crypto/bytes.ts";
import { generateKey } from "../../../core/crypto/keys.ts";
import { openCheckpoint } from "../../../core/log/checkpoint.ts";
import { Frontier, verifyConsistency } from "../../../core/log/growth.ts";
import { hashLeaf, verifyInclusion } from "../../../core/log/merkle.ts";
import { parseProof } from "../../../core/log/proof.ts";
import { auditProject, createClient, verifyBundle } from "../../../sdk/index.ts";
import { checksTheSum, scoresOf, sums } from "../../support/plants.ts";
import { newProject, post, useService } from "../../support/service.ts";
import { startWorkerd } from "../../support/workerd.ts";

// A worker that is set up wrongly logs that, and some of these tests set one up so.
vi.spyOn(console, "error").mockImplementation(() => {});

const service = useService("workerd");
const check = (client) => client.plants.check({ ...sums(), grade: checksTheSum });

it("keeps a gapless, consistent log under 32 writers, a third of whose requests are repeats", async () => {
  const project = await newProject(service);
  const { client, session, api } = project;
  const { run, handout } = await client.plants.seal(sums({ items: 252, plants: 4 }));
  const receipts = await Promise.all(
    scoresOf(handout).map((result) => session.sign("evidence", { results: [result] }, { run })),
  );
  const queue = receipts
    .flatMap((receipt, at) => (at % 2 ? [receipt, receipt] : [receipt]))
    .entries();
  const places = new Map();
  const notes = new Set();
  await Promise.all(
    Array.from({ length: 32 }, async () => {
      for (const [at, receipt] of queue) {
        const { index } = await session.send(receipt);
        expect(places.get(receipt) ?? index).toBe(index);
        places.set(receipt, index);
        if (at % 12 === 0) notes.add(await session.text("/log/checkpoint"));
      }
    }),
  );
  expect([...places.values()].sort((a, b) => a - b)).toEqual(receipts.map((_, at) => at + 3));
  expect(await auditProject(project)).toMatchObject({
    valid: true,
    entries: 260,
    runs: [{ outcome: "passed" }],
  });

  const open = async (note) => openCheckpoint(note, [await session.logKey()]);
  const last = await open(await session.text("/log/checkpoint"));
  expect(notes.size).toBeGreaterThan(3);
  for (const earlier of await Promise.all([...notes].map(open))) {
    const { hashes } = await session.json(`/log/consistency?from=${earlier.size}&to=${last.size}`);
    expect(await verifyConsistency(earlier, last, hashes.map(fromBase64))).toBe(true);
  }

  const proof = await session.json("/log/inclusion?index=100");
  const { hashes } = parseProof(proof.tlogProof);
  expect(await verifyInclusion(await hashLeaf(utf8(proof.entry)), 100, hashes, last)).toBe(true);

  const tile = async (path) =>
    new Uint8Array(await (await fetch(`${api}/log/tile/${path}`)).arrayBuffer());
  const [full, partial, upper] = [
    await tile("0/000"),
    await tile("0/001.p/4"),
    await tile("1/000.p/1"),
  ];
  const tree = new Frontier(256, [upper]);
  for (let at = 0; at < 4; at++) await tree.append(partial.slice(32 * at, 32 * at + 32));
  expect(await tree.root()).toEqual(last.root);
  expect(full.slice(3200, 3232)).toEqual(await hashLeaf(utf8(proof.entry)));
  expect(Buffer.from(await tile("entries/000")).includes(proof.entry)).toBe(true);
  const absent = await fetch(`${api}/log/tile/0/001`);
  expect([absent.status, absent.headers.get("cache-control")]).toEqual([404, "no-store"]);
});

describe("the database refuses to rewrite the log", () => {
  it.each([
    [
      "entries",
      "digest",
      "project, position, action, run, keyId, 'x', bodyDigest, 'x', topic, envelope",
    ],
    ["nodes", "hash", `project, level, "offset", 'x'`],
    ["checkpoints", "note", "project, size, keyId, 'x', 'x'"],
  ])("%s", async (table, column, replacement) => {
    await newProject(service);
    const database = await service.database();
    for (const sql of [
      `UPDATE ${table} SET ${column} = 'x'`,
      `DELETE FROM ${table}`,
      `INSERT OR REPLACE INTO ${table} SELECT ${replacement} FROM ${table}`,
    ]) {
      await expect(database.prepare(sql).run()).rejects.toThrow(/append-only/);
    }
  });
});

it("notices, on a recheck and in an audit, evidence that was edited in the database", async () => {
  const project = await newProject(service);
  const { run } = await check(project.client);
  const database = await service.database();
  await database
    .prepare(
      `UPDATE bodies SET text = replace(text, '"score":0', '"score":1') WHERE run = ? AND text LIKE '{"results"%'`,
    )
    .bind(run)
    .run();
  const { valid, checks } = await project.session.json(`/runs/${run}/verify`);
  expect([valid, checks.find(({ status }) => status === "failed").name]).toEqual([false, "bodies"]);
  expect(await auditProject(project)).toMatchObject({
    valid: false,
    runs: [{ run, state: "unproven" }],
  });
});

it("lists runs that were never closed, or never revealed", async () => {
  const project = await newProject(service);
  await project.client.plants.seal(sums());
  await project.client.close((await project.client.plants.seal({ ...sums(), withhold: true })).run);
  await check(project.client);
  const { valid, runs } = await auditProject(project);
  expect([valid, ...runs.map(({ checker, state }) => `${checker} ${state}`)]).toEqual([
    true,
    "adder@1 abandoned",
    "adder@1 abandoned",
    "adder@1 verified",
  ]);
});

it("replaces the worker's key while old bundles and old pins keep working", async () => {
  const [project, idle] = [await newProject(service), await newProject(service)];
  const before = await check(project.client);
  const oldBundle = await project.client.bundle(before.run);
  const replaced = {
    ...service.bindings,
    CATCHPROOF_SIGNING_KEY: (await generateKey()).privateKey,
  };

  await service.redeploy(replaced);
  await expect(check(project.client)).rejects.toMatchObject({ code: "not_configured" });
  expect((await project.client.verdict(before.run)).outcome).toBe("passed");

  await service.redeploy({
    ...replaced,
    CATCHPROOF_PREVIOUS_SIGNING_KEY: service.bindings.CATCHPROOF_SIGNING_KEY,
  });
  const after = await check(project.client);
  const rotate = async () =>
    (
      await post(
        `${service.url}/v1/admin/rotate`,
        {},
        { authorization: `Bearer ${service.adminToken}` },
      )
    ).body;
  expect(await rotate()).toMatchObject({
    moved: expect.arrayContaining([idle.project]),
    remaining: 0,
    stranded: [],
  });

  await service.redeploy(replaced);
  expect((await check(idle.client)).outcome).toBe("passed");
  const { logKey } = await project.session.json("");
  expect(logKey).not.toBe(project.logKey);
  expect((await verifyBundle(oldBundle, project)).valid).toBe(true);
  for (const pin of [project.logKey, logKey]) {
    for (const { run } of [before, after]) {
      expect((await verifyBundle(await project.client.bundle(run), { logKey: pin })).valid).toBe(
        true,
      );
      expect((await createClient({ ...project, logKey: pin }).verdict(run)).outcome).toBe("passed");
    }
    expect((await auditProject({ ...project, logKey: pin })).valid).toBe(true);
  }
  // Trust does not run backwards: the old key may have been replaced because it leaked.
  expect((await verifyBundle(oldBundle, { logKey })).valid).toBe(false);
});

it("refuses to work without its secrets or its tables, and says why", async () => {
  const bare = await startWorkerd({ bindings: {}, migrated: false });
  const refusal = async (path = "/health") => {
    const response = await fetch(bare.url + path);
    return `${response.status} ${(await response.json()).detail}`;
  };
  try {
    expect(await refusal("/openapi.json")).toMatch(
      /^503 .*CATCHPROOF_SIGNING_KEY and the secret CATCHPROOF_ADMIN_TOKEN/,
    );
    await bare.redeploy({ ...service.bindings, CATCHPROOF_SIGNING_KEY: "changeme" });
    expect(await refusal()).toMatch(/^503 .*not an Ed25519 private key/);
    await bare.redeploy(service.bindings);
    expect(await refusal()).toMatch(/^503 .*Apply the migrations/);
  } finally {
    await bare.close();
  }
});
