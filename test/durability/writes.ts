import { generateKey } from "../../core/crypto/keys.ts";
import { randomName } from "../../core/crypto/random.ts";
import { KINDS } from "../../core/kinds.ts";
import { createProject } from "../../sdk/project.ts";
import { scoresOf, sums } from "../support/plants.ts";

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

/** Every request that writes. `prepare` sets the stage and gives it; `logs` is what it must log. */
export const WRITES = [
  {
    name: "creating a project",
    logs: ["create", "log-key"],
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
