import { expect } from "vitest";
import { examplePlan, freezing, judgedRun, openRun } from "../../durability/writes.ts";

const rejectAll = ({ results }) => ({
  results: results.map(({ itemId }) => ({ itemId, score: 0 })),
});

/** Pairs of requests, with every way that they may end: the two answers, and what was logged. */
export const RACES = [
  {
    name: "a close against a part of the evidence",
    endings: ["ok and run_closed: close, verdict", "ok and ok: evidence, close, verdict"],
    async prepare(stage) {
      const { run, halves } = await openRun(stage);
      return {
        requests: [
          await stage.receipt("close", {}, run),
          await stage.receipt("evidence", halves[0], run),
        ],
        check: (said, verdict) => expect(verdict.answered).toBe(said[1] === "ok" ? 5 : 0),
      };
    },
  },
  {
    name: "a close against the last evidence",
    endings: ["ok and run_closed: close, verdict", "run_closed and ok: evidence, verdict"],
    async prepare(stage) {
      const { run, results } = await openRun(stage);
      return {
        requests: [
          await stage.receipt("close", {}, run),
          await stage.receipt("evidence", { results }, run),
        ],
        check: (said, verdict) => expect(verdict.outcome === "passed").toBe(said[1] === "ok"),
      };
    },
  },
  {
    name: "two closes",
    endings: ["ok and repeat: close, verdict", "repeat and ok: close, verdict"],
    async prepare(stage) {
      const { run } = await openRun(stage);
      const close = (reason) => stage.receipt("close", { reason }, run);
      return { requests: [await close("One."), await close("Another.")] };
    },
  },
  {
    name: "two answers for one item",
    endings: ["ok and already_answered: evidence", "already_answered and ok: evidence"],
    async prepare(stage) {
      const { run, results } = await openRun(stage);
      const parts = [{ results: results.slice(0, 3) }, rejectAll({ results: results.slice(2, 7) })];
      return {
        requests: await Promise.all(parts.map((part) => stage.receipt("evidence", part, run))),
        check: async (said) =>
          expect(await stage.client.unanswered(run)).toHaveLength(said[0] === "ok" ? 7 : 5),
      };
    },
  },
  {
    name: "the two last parts",
    endings: ["ok and ok: evidence, evidence, verdict"],
    async prepare(stage) {
      const { run, halves } = await openRun(stage);
      return {
        requests: await Promise.all(halves.map((half) => stage.receipt("evidence", half, run))),
        check: (_, verdict) => expect(verdict).toMatchObject({ outcome: "passed", answered: 10 }),
      };
    },
  },
  {
    name: "a retry against its own first attempt",
    endings: ["ok and repeat: evidence, verdict", "repeat and ok: evidence, verdict"],
    async prepare(stage) {
      const { run, results } = await openRun(stage);
      const request = await stage.receipt("evidence", { results }, run);
      return { requests: [request, request] };
    },
  },
  {
    name: "a revocation against the key's evidence",
    endings: ["ok and key_revoked: revoke-key", "ok and ok: evidence, revoke-key"],
    async prepare(stage) {
      const { run, halves } = await openRun(stage);
      const runner = await stage.withKey(["submit"]);
      return {
        requests: [
          await stage.receipt("revoke-key", { key: runner.id }),
          await runner.receipt("evidence", halves[0], run),
        ],
      };
    },
  },
  {
    name: "the only two admins revoking each other",
    endings: ["ok and key_revoked: revoke-key", "key_revoked and ok: revoke-key"],
    shared: false,
    async prepare(stage) {
      const other = await stage.withKey(["admin"]);
      const { id } = (await stage.session.signer()).publicKey;
      return {
        requests: [
          await stage.receipt("revoke-key", { key: other.id }),
          await other.receipt("revoke-key", { key: id }),
        ],
      };
    },
  },
  {
    name: "two plans for one run id",
    endings: ["ok and run_exists: seal", "run_exists and ok: seal"],
    async prepare({ sealing }) {
      const { run, request } = await sealing("plants", examplePlan("plants"));
      return {
        requests: [request, (await sealing("repro", examplePlan("repro"), { run })).request],
      };
    },
  },
  {
    name: "a reveal against the last evidence",
    endings: ["run_open and ok: evidence", "ok and ok: evidence, reveal, verdict"],
    async prepare(stage) {
      const { run, results, opening } = await openRun(stage, { withhold: true });
      return {
        requests: [
          await stage.receipt("reveal", opening, run),
          await stage.receipt("evidence", { results }, run),
        ],
      };
    },
  },
  {
    name: "a reader against the last evidence",
    endings: ["ok and ok: evidence, verdict"],
    async prepare(stage) {
      const { run, results } = await openRun(stage);
      return {
        requests: [stage.read(`/runs/${run}`), await stage.receipt("evidence", { results }, run)],
      };
    },
  },
  {
    name: "a new baseline against a seal that knows nothing of it",
    endings: ["ok and precedent_changed: decide", "ok and ok: seal, decide"],
    shared: false,
    async prepare(stage) {
      const run = await judgedRun(stage, "adaptation");
      const decider = await stage.withKey(["decide"]);
      return {
        requests: [
          await decider.receipt("decide", { type: "accept-baseline" }, run),
          (await stage.sealing("adaptation", examplePlan("adaptation"))).request,
        ],
      };
    },
  },
  {
    name: "a freeze against a seal",
    endings: ["ok and project_frozen: freeze, log-key", "run_open and ok: seal"],
    shared: false,
    prepare: async (stage) => ({
      requests: [
        await freezing(stage),
        (await stage.sealing("plants", examplePlan("plants"))).request,
      ],
    }),
  },
  {
    name: "two freezes, for two successors",
    endings: ["ok and project_frozen: freeze, log-key", "project_frozen and ok: freeze, log-key"],
    shared: false,
    prepare: async (stage) => ({ requests: [await freezing(stage), await freezing(stage)] }),
  },
  {
    name: "an erasure against a withdrawal",
    endings: ["ok and ok: erase, decide", "ok and ok: decide, erase"],
    async prepare(stage) {
      const run = await judgedRun(stage, "plants");
      const withdrawal = { type: "withdraw", reason: `${run} quotes the-secret.` };
      return {
        requests: [
          await stage.receipt("erase", { reason: "A leak." }, run),
          await stage.receipt("decide", withdrawal, run),
        ],
        async check() {
          // An erasure takes what came before it. A withdrawal that comes after it is a new text.
          const { entries } = await stage.session.json("/log/entries?limit=1000");
          const own = entries
            .map(({ envelope, body }) => ({
              ...JSON.parse(atob(envelope.payload)).predicate,
              body,
            }))
            .filter((entry) => entry.run === run);
          const quoting = own.filter(({ body }) => body?.reason === withdrawal.reason);
          expect(quoting.map(({ action }) => action)).toEqual(
            own.at(-1).action === "erase" ? [] : ["decide"],
          );
          expect(await stage.session.text("/runs")).not.toContain("the-secret");
        },
      };
    },
  },
  {
    name: "two handovers to a new signing key",
    endings: ["ok and ok: log-key"],
    shared: false,
    async prepare(stage) {
      await stage.replaceSigningKey();
      return { requests: [stage.read(""), stage.read("")] };
    },
  },
];
