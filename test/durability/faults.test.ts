import { afterAll, describe, expect, it, vi } from "vitest";
import { Action } from "../../schemas/receipts.ts";
import { useService } from "../support/service.ts";
import { actionsOf, expectSoundHistory, logOf, report } from "./history.ts";
import { newStage, RIGS } from "./stage.ts";
import { openRun, sendAll, WRITES } from "./writes.ts";

const TRANSIENT_ERRORS = [
  "Network connection lost.",
  "D1 DB reset because its code was updated.",
  "Internal error in D1 DB storage caused object to be reset.",
  "D1 DB storage operation exceeded timeout which caused object to be reset.",
  "Cannot resolve D1 DB due to transient issue on remote node.",
  "D1 DB is overloaded. Too many requests queued.",
  "D1 DB's isolate exceeded its memory limit and was reset.",
  "D1 DB exceeded its CPU time limit and was reset.",
  "internal error; reference = 0123456789",
  "database is locked",
];

// The worker logs each failure, and these tests cause hundreds.
vi.spyOn(console, "error").mockImplementation(() => {});

it("has a write for every action", () => {
  expect([...new Set(WRITES.flatMap(({ logs }) => logs))].sort()).toEqual(
    Action.options.toSorted(),
  );
});

/** The rows beside the log, which a half-applied write would put out of step with it. */
async function stateOf(stage, { runs }) {
  const { session } = stage.connect(stage.access.key);
  const views = [];
  for (const { run } of runs.filter(({ state }) => state !== "erased")) {
    const { state, outcome, answered, decisions, reusedIn } = await session.json(`/runs/${run}`);
    const { ids } = await session.json(`/runs/${run}/unanswered`);
    views.push([state, outcome, answered, ids.length, decisions.length, reusedIn]);
  }
  const { keys } = await session.json("/keys");
  const { shares } = await session.json("/shares");
  return {
    views,
    audited: runs.map(({ state }) => state),
    shares: shares.map(({ revoked }) => revoked),
    keys: keys.map(({ addedAt, revokedAt }) => [addedAt, revokedAt]),
  };
}

describe.each(Object.keys(RIGS))("on %s", (runtime) => {
  const rig = useService(() =>
    RIGS[runtime]({ handleRuntimeStdio: (...streams) => streams.map((each) => each.resume()) }),
  );
  const tally = { lost: 0, committed: 0, dropped: 0 };
  afterAll(() => report(`faults on ${runtime}, ${WRITES.length} writes: ${JSON.stringify(tally)}`));

  /** Sends a write, then sends it again as a client does that heard nothing or heard of a failure. */
  async function trial({ prepare, logs, startsLog, visibility }, fault) {
    const stage = await newStage(rig, { visibility });
    const { afterwards = [], ...request } = await prepare(stage);
    const before = startsLog ? [] : await logOf(stage.access);
    const first = await stage.send(request, { fault, counted: true });
    const retry = await stage.send(request);
    expect(retry.status, JSON.stringify(retry.body)).toBeLessThan(300);
    await sendAll(stage, afterwards);

    stage.access.logKey ??= retry.body.logKey;
    const acknowledged = [first.body, retry.body].filter(({ receipt }) => receipt);
    const { log, audit } = await expectSoundHistory(stage.access, acknowledged);
    expect(actionsOf(log.slice(before.length))).toEqual(logs);
    return { first, retry, state: await stateOf(stage, audit) };
  }

  it.each(WRITES)("$name survives the failure of any call", { timeout: 600_000 }, async (write) => {
    const unharmed = await trial(write);
    tally.dropped++;
    expect(unharmed.first.status).toBeLessThan(300);
    if (unharmed.retry.body.receipt) expect(unharmed.retry.body.repeated).toBe(true);
    const calls = Number(unharmed.first.headers.get("x-rig-calls"));
    expect(calls).toBeGreaterThan(0);

    for (let call = 1; call <= calls; call++) {
      for (const mode of ["lost", "committed"]) {
        const { first, state } = await trial(write, { call, mode });
        const place = `call ${call} of ${calls}, ${mode}`;
        tally[mode]++;
        expect(state, place).toEqual(unharmed.state);
        // These read back whether they landed, and so may get over a false report.
        const readsBack = ["log-key", "grant"].includes(write.logs[0]);
        if (first.status < 300 && mode === "committed" && readsBack) continue;
        expect([first.status, first.body.code], place).toEqual([503, "unavailable"]);
        expect(first.headers.get("retry-after"), place).toMatch(/^[1-9]\d*$/);
      }
    }
  });

  it.each(["", "/bundle"])(
    "a stranger's read of /runs/RUN%s finishes a close that nobody retried",
    async (form) => {
      let interrupted = 0;
      for (let call = 1; ; call++) {
        const stage = await newStage(rig);
        const { run, results } = await openRun(stage);
        const request = await stage.receipt("evidence", { results }, run);
        if ((await stage.send(request, { fault: { call, mode: "committed" } })).status === 200)
          break;
        const { action } = (await logOf(stage.access)).at(-1);
        if (action === "seal") continue;
        if (action === "evidence") interrupted++;
        expect((await stage.send(stage.read(`/runs/${run}${form}`))).status).toBe(200);
        const { audit } = await expectSoundHistory(stage.access);
        expect(audit.runs).toMatchObject([{ state: "verified" }]);
        expect((await stage.client.verdict(run)).answered).toBe(results.length);
      }
      expect(interrupted).toBeGreaterThan(0);
    },
  );

  it.each(TRANSIENT_ERRORS)("answers 503 with Retry-After to: %s", async (text) => {
    const stage = await newStage(rig);
    const fault = { call: 1, mode: "lost", message: `D1_ERROR: ${text}` };
    const { status, headers, body } = await stage.send(stage.read("/keys"), { fault });
    expect([status, body.code, headers.get("retry-after")]).toEqual([503, "unavailable", "1"]);
  });

  it("hides an unknown failure behind a request id", async () => {
    const stage = await newStage(rig);
    const fault = { call: 1, mode: "lost", message: "no such column: private_detail" };
    const { status, body } = await stage.send(stage.read("/keys"), { fault });
    expect([status, typeof body.requestId]).toEqual([500, "string"]);
    expect(JSON.stringify(body)).not.toContain("private_detail");
  });
});
