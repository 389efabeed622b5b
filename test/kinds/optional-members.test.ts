import { expect, it } from "vitest";
import { canonicalJson } from "../../core/json/canonical.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { classifyUnsealed } from "../../core/runs/unsealed.ts";
import {
  aggregateCampaign,
  buildCellSchedule,
  classifyAdaptation,
  classifyCase,
  evidenceStrength,
  judgeFlip,
  summarizeRun,
} from "../../sdk/index.ts";

// Many languages write a member that is not set as null, and others leave out one that is null.

const exampleOf = (name) => JSON.parse(JSON.stringify(KINDS[name].example));

/** Through canonical JSON, which refuses a result that could not be signed. */
const classify = async (name, input) =>
  JSON.parse(canonicalJson(await classifyUnsealed(KINDS[name], input)));

it("reads null as absent in a mutation run", async () => {
  const { plan, evidence } = exampleOf("mutation");
  const [[definition], [answer]] = [plan.cases, evidence.cases];
  definition.build = null;
  definition.edits[0].count = null;
  Object.assign(definition.expect, { replayRequired: null, exitCode: null });
  answer.evidence.baseline.message = null;
  evidence.failures = null;
  expect(classifyCase(definition, answer.evidence).verdict).toBe("caught");
  expect(await classify("mutation", { plan, evidence })).toMatchObject({
    outcome: "passed",
    result: { selectedIds: ["boundary"] },
  });
  expect(await KINDS.mutation.briefOf(KINDS.mutation.plan.parse(plan))).toEqual(
    await KINDS.mutation.briefOf(KINDS.mutation.plan.parse(exampleOf("mutation").plan)),
  );
  expect(classifyCase({ ...definition, test: null }, answer.evidence).reason).toMatch(
    /test command/,
  );
});

it("does not read an unknown list of errors as an empty one", () => {
  const { plan, evidence } = exampleOf("mutation");
  const unknown = { ...evidence.cases[0].evidence, cleanupErrors: null };
  expect(classifyCase(plan.cases[0], unknown).verdict).toBe("infrastructure-error");
});

it("takes a run failure in a runner's own form, and checks the id that it names", () => {
  const summarize = (failure) => summarizeRun(["a"], [], [failure]);
  expect(summarize({ kind: "interrupted", signal: 2, message: null }).status).toBe("interrupted");
  expect(summarize({ kind: "control", id: "a" }).failures).toMatchObject([{ id: "a" }]);
  expect(() => summarize({ kind: "control", id: "b" })).toThrow("not in this run");
});

it("reads null as absent in a reproduction", async () => {
  const { plan, evidence } = exampleOf("repro");
  Object.assign(plan, { allowPartial: null, changedLines: null });
  plan.expect.messageContains = null;
  evidence.control = null;
  evidence.buggy[0].tests[0].failure = { type: "TypeError", message: null };
  expect((await classify("repro", { plan, evidence })).result.verdict).toBe("VERIFIED");
  expect(judgeFlip({ ...plan, minRuns: null }, evidence).reason).toContain("needs 5");
  expect(judgeFlip(plan, { ...evidence, fixed: null }).verdict).toBe("UNCERTAIN");
  expect(evidenceStrength(null).composite).toBe(null);
  expect(evidenceStrength({ signature: { kind: "exception" } }).composite).toBe(0.8);
});

it("reads null as absent in a self-healing test", async () => {
  const { plan, evidence } = exampleOf("adaptation");
  plan.hypotheses = null;
  expect((await classify("adaptation", { plan, evidence })).outcome).toBe("passed");
  const codesOf = (...inputs) => classifyAdaptation(...inputs).findings.map(({ code }) => code);
  const { baseline, ...first } = plan;
  const promoted = (promotion) => ({
    ...first,
    claims: [{ ...plan.claims[0], provenance: { kind: "agent-from-implementation", promotion } }],
  });
  expect(codesOf(promoted(null), evidence)).toEqual(["INADMISSIBLE_CLAIM", "NO_BASELINE"]);
  expect(codesOf(promoted({ by: "qa-lead", at: 1767225600 }), evidence)).toEqual(["NO_BASELINE"]);
  const actions = [{ id: "revoke", postcondition: "unmet", observer: "store" }];
  expect(codesOf(plan, { ...evidence, actions })[0]).toBe("AFFORDANCE_UNKNOWN");
});

it("reads null as absent in a campaign", () => {
  const scenarios = [null, null, 7, 7].map((seedGroup, n) => ({ id: `s${n}`, seedGroup }));
  expect(buildCellSchedule(scenarios, 10, 1).map(({ cellSeed }) => cellSeed)).toEqual([
    10, 11, 12, 12,
  ]);
  expect(() => buildCellSchedule(["refund"], 0, 1)).toThrow("scenarios[0] needs an id");
  const plan = { scenarios, seed: 10, reps: 1, judges: [{ id: "j", weights: { q: 1 } }] };
  const failure = { stage: "budget", error: "never started", attempts: 0 };
  const result = aggregateCampaign(plan, [
    { cellId: "s0:0", scores: { j: { q: 1 } }, failure: null },
    { cellId: "s1:0", scores: null, failure, usd: 0 },
  ]);
  expect(result).toMatchObject({
    summary: { n: 1, mean: 1 },
    failures: [{ cellId: "s1:0" }],
    spend: { unpricedIds: ["s0:0"] },
  });
});
