import { afterAll, expect } from "vitest";
import { generateKey, importSigner } from "../../core/crypto/keys.ts";
import { randomName } from "../../core/crypto/random.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { ExportTable } from "../../schemas/move.ts";
import { accessApi } from "../../sdk/access.ts";
import { createProject } from "../../sdk/project.ts";
import { GITHUB_CLAIMS, SHOP, startIssuer } from "../support/issuer.ts";
import { scoresOf, sums } from "../support/plants.ts";
import { newStage, RIGS } from "./stage.ts";

/** A sealed run of sums, with its right scores in two halves. */
export async function openRun({ client }, options) {
  const sealed = await client.plants.seal({ ...sums(), ...options });
  const results = scoresOf(sealed.handout);
  const halves = [{ results: results.slice(0, 5) }, { results: results.slice(5) }];
  return { ...sealed, results, halves };
}

/** An adaptation plan with no baseline, which a fresh project can seal. */
export const examplePlan = (kind) =>
  kind === "adaptation"
    ? { ...KINDS[kind].example.plan, baseline: null }
    : KINDS[kind].example.plan;

export async function judgedRun({ client }, kind) {
  const { run } = await client.seal({ kind, plan: examplePlan(kind), checker: "subject" });
  await client.submit(run, KINDS[kind].example.evidence);
  return run;
}

/** The request that an SDK call would make, caught before it leaves. */
async function unsentRequest(call) {
  const held = [];
  const fetch = (url, { method, headers, body }) => {
    held.push({ url, method, headers, body });
    throw new Error("held back");
  };
  await call({ fetch, retries: 0 }).catch(() => {});
  return held[0];
}

const asAdmin = ({ adminToken }) => ({ authorization: `Bearer ${adminToken}` });

const lastEvidence = (kind) => ({
  name: `the last evidence of a ${kind} run`,
  logs: ["evidence", "verdict"],
  async prepare({ client, receipt }) {
    const { run } = await client.seal({ kind, plan: examplePlan(kind), checker: "subject" });
    return receipt("evidence", KINDS[kind].example.evidence, run);
  },
});

export const freezing = async ({ receipt }) =>
  receipt("freeze", { successor: (await generateKey()).publicKey });

/** A project that was frozen elsewhere for this stage, and the requests that import it, in order. */
export async function importSteps(stage) {
  const elsewhere = await RIGS.embedded();
  try {
    const source = await newStage(elsewhere);
    await judgedRun(source, "plants");
    const { publicKey } = await importSigner(stage.secrets.CATCHPROOF_SIGNING_KEY);
    await source.send(await source.receipt("freeze", { successor: publicKey.spki }));
    const header = await source.session.json("/export");
    const { project, logKey, key } = source.access;
    const step = (name, body) => stage.request(`/v1/admin/import/${name}`, body, asAdmin(stage));
    const steps = { begin: step("begin", header) };
    for (const table of ExportTable.options) {
      const { rows } = await source.session.json(`/export/rows?table=${table}`);
      steps[table] = step("rows", { project, table, rows });
    }
    stage.access = { ...stage.access, project, logKey, key };
    return { ...steps, finish: step("finish", header) };
  } finally {
    elsewhere.close();
  }
}

export async function sendAll(stage, requests) {
  for (const request of requests) {
    const { status, body } = await stage.send(request);
    expect(status, body.detail).toBe(200);
  }
}

const importStep = (name) => ({
  name: `the step "${name}" of an import`,
  logs: ["create", "log-key", "seal", "evidence", "verdict", "freeze", "log-key"],
  startsLog: true,
  async prepare(stage) {
    const steps = await importSteps(stage);
    const [all, at] = [Object.values(steps), Object.keys(steps).indexOf(name)];
    await sendAll(stage, all.slice(0, at));
    return { ...steps[name], afterwards: all.slice(at + 1) };
  },
});

let issuer;
afterAll(async () => (await issuer)?.close());

/** Lists a mock issuer on the stage's deployment, and gives a trust in one of its repositories. */
async function trustOn(stage) {
  issuer ??= startIssuer();
  const { url } = await issuer;
  stage.secrets.CATCHPROOF_ISSUERS = `github=${url}`;
  return { issuer: url, ...SHOP, scopes: ["seal"], minutes: 60 };
}

/** Trusts a repository, and gives the request by which one of its jobs signs in. */
async function signingIn(stage) {
  const { id: trust } = await stage.client.trust.add(await trustOn(stage));
  const { id, publicKey } = await generateKey();
  const { project, logKey } = stage.access;
  const token = (await issuer).token({ ...GITHUB_CLAIMS, aud: `${logKey.split("+")[0]}#${id}` });
  return { trust, request: stage.request("/v1/grants", { project, token, publicKey }) };
}

/** Every request that writes. `prepare` sets the stage and gives it; `logs` is what it must log. */
export const WRITES = [
  {
    name: "creating a project",
    logs: ["create", "log-key"],
    startsLog: true,
    async prepare(stage) {
      const { url, adminToken } = stage;
      const made = { project: `p-${randomName(12)}`, key: stage.access.key };
      stage.access = { ...stage.access, ...made, logKey: undefined };
      return unsentRequest((held) => createProject({ url, adminToken, ...made, ...held }));
    },
  },
  {
    name: "adding a key",
    logs: ["add-key"],
    prepare: async ({ receipt }) =>
      receipt("add-key", { publicKey: (await generateKey()).publicKey, scopes: ["submit"] }),
  },
  {
    name: "revoking a key",
    logs: ["revoke-key"],
    prepare: async ({ receipt, withKey }) =>
      receipt("revoke-key", { key: (await withKey(["submit"])).id }),
  },
  {
    name: "a key revoking itself",
    logs: ["revoke-key"],
    async prepare({ withKey }) {
      const { id, receipt } = await withKey(["admin"]);
      return receipt("revoke-key", { key: id });
    },
  },
  {
    name: "trusting a repository",
    logs: ["trust"],
    prepare: async (stage) => stage.receipt("trust", await trustOn(stage)),
  },
  {
    name: "a job signing in",
    logs: ["grant"],
    prepare: async (stage) => (await signingIn(stage)).request,
  },
  {
    name: "revoking a trust with a grant under way",
    logs: ["distrust"],
    async prepare(stage) {
      const { trust, request } = await signingIn(stage);
      await stage.send(request);
      return stage.receipt("distrust", { trust });
    },
  },
  ...[false, true].map((withhold) => ({
    name: withhold ? "sealing a withheld plan" : "sealing",
    logs: ["seal"],
    prepare: async ({ sealing }) =>
      (await sealing("plants", examplePlan("plants"), { withhold })).request,
  })),
  {
    name: "sealing on an accepted baseline",
    logs: ["seal"],
    async prepare(stage) {
      const run = await judgedRun(stage, "adaptation");
      await (await stage.withKey(["decide"])).client.decide(run, { type: "accept-baseline" });
      const { plan } = KINDS.adaptation.example;
      const baseline = { ...plan.baseline, surface: "menu" };
      return (await stage.sealing("adaptation", { ...plan, baseline })).request;
    },
  },
  {
    name: "a first part of the evidence",
    logs: ["evidence"],
    async prepare(stage) {
      const { run, halves } = await openRun(stage);
      return stage.receipt("evidence", halves[0], run);
    },
  },
  {
    name: "a later part, which is written with no read first",
    logs: ["evidence", "verdict"],
    async prepare(stage) {
      const { run, halves } = await openRun(stage);
      await stage.client.submit(run, halves[0]);
      return stage.receipt("evidence", halves[1], run);
    },
  },
  ...Object.keys(KINDS).map(lastEvidence),
  {
    name: "evidence that takes several rows",
    logs: ["evidence", "verdict"],
    async prepare(stage) {
      const { run, results } = await openRun(stage, sums({ items: 15_000 }));
      return stage.receipt("evidence", { results }, run);
    },
  },
  {
    name: "an early close",
    logs: ["close", "verdict"],
    async prepare(stage) {
      const { run, halves } = await openRun(stage);
      await stage.client.submit(run, halves[0]);
      return stage.receipt("close", { reason: "Out of time." }, run);
    },
  },
  {
    name: "closing a withheld run",
    logs: ["close"],
    prepare: async (stage) =>
      stage.receipt("close", {}, (await openRun(stage, { withhold: true })).run),
  },
  {
    name: "a reveal",
    logs: ["reveal", "verdict"],
    async prepare(stage) {
      const { run, results, opening } = await openRun(stage, { withhold: true });
      await stage.client.submit(run, { results });
      return stage.receipt("reveal", opening, run);
    },
  },
  {
    name: "a withdrawal",
    logs: ["decide"],
    prepare: async (stage) =>
      stage.receipt(
        "decide",
        { type: "withdraw", reason: "Stale." },
        await judgedRun(stage, "plants"),
      ),
  },
  {
    name: "accepting a baseline",
    logs: ["decide"],
    async prepare(stage) {
      const run = await judgedRun(stage, "adaptation");
      return (await stage.withKey(["decide"])).receipt("decide", { type: "accept-baseline" }, run);
    },
  },
  {
    name: "an erasure",
    logs: ["erase"],
    prepare: async (stage) =>
      stage.receipt("erase", { reason: "A leak." }, await judgedRun(stage, "plants")),
  },
  {
    name: "the last evidence in a private project",
    logs: ["evidence", "verdict"],
    visibility: "private",
    prepare: lastEvidence("plants").prepare,
  },
  {
    name: "setting the default branch",
    logs: ["configure"],
    prepare: (stage) => stage.receipt("configure", { defaultBranch: "trunk" }),
  },
  {
    name: "sharing a run",
    logs: ["share"],
    visibility: "private",
    prepare: async (stage) =>
      stage.receipt("share", { id: "a".repeat(64), target: `run:${(await openRun(stage)).run}` }),
  },
  {
    name: "revoking a link",
    logs: ["unshare"],
    visibility: "private",
    async prepare({ client, session, receipt }) {
      await openRun({ client });
      const { id } = await accessApi(session).share({ badge: "adder" });
      return receipt("unshare", { id });
    },
  },
  { name: "freezing", logs: ["freeze", "log-key"], prepare: freezing },
  {
    name: "the header of an export",
    logs: [],
    async prepare(stage) {
      await sendAll(stage, [await freezing(stage)]);
      await stage.presentToken();
      return stage.read("/export");
    },
  },
  ...["begin", "keys", "entries", "bodies", "runs", "answers", "finish"].map(importStep),
  {
    name: "a read that publishes a checkpoint",
    logs: [],
    async prepare(stage) {
      await stage.withKey(["submit"]);
      return stage.read("/log/inclusion?index=2");
    },
  },
  {
    name: "handing the logs to a new signing key",
    logs: ["log-key"],
    async prepare(stage) {
      await stage.replaceSigningKey();
      return stage.request("/v1/admin/rotate", {}, asAdmin(stage));
    },
  },
  {
    name: "the first write under a new signing key",
    logs: ["log-key", "evidence", "verdict"],
    async prepare(stage) {
      const { run, results } = await openRun(stage);
      await stage.replaceSigningKey();
      return stage.receipt("evidence", { results }, run);
    },
  },
  {
    name: "a read that proves a verdict again under a new signing key",
    logs: ["log-key"],
    async prepare(stage) {
      const run = await judgedRun(stage, "plants");
      await stage.replaceSigningKey();
      return stage.read(`/runs/${run}`);
    },
  },
];

/** One run from seal to verdict, by each of the ways in turn. Gives what its verdict must say. */
export async function oneRun(client, turn) {
  const [withhold, early] = [turn % 2 === 1, turn % 3 === 2];
  const { run, halves, opening } = await openRun({ client }, { withhold });
  if (!early) await client.submit(run, halves[0]);
  const verdict = await client.submit(run, halves[1], { close: true, opening });
  expect([verdict.answered, verdict.outcome === "passed"]).toEqual([early ? 5 : 10, !early]);
  if (turn % 5 === 4) await client.withdraw(run, "Superseded.");
  if (turn % 7 === 6) {
    const { publicKey } = await generateKey();
    await client.keys.revoke(await client.keys.add({ publicKey, scopes: ["submit"] }));
  }
  return [run, verdict.outcome];
}
