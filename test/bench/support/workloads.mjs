import { sealManifest } from "../../../dist/core/kinds/plants/manifest.js";
import { mulberry32 } from "../../../dist/core/stats/mulberry32.js";

export const listOf = (length, make) => Array.from({ length }, (_, index) => make(index));

export function shuffled(items) {
  const draw = mulberry32(1);
  return items
    .map((item) => [draw(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}

/** A grader that catches nine plants in ten. `set` makes the plants' ids differ between runs. */
export async function plantsRun(items, { share = 0.05, idLength = 16, set = "p" } = {}) {
  const itemIds = shuffled(listOf(items, (index) => index.toString(36).padStart(idLength, "_")));
  const plants = itemIds.slice(0, Math.ceil(items * share)).map((itemId, index) => ({
    id: `${set}-${index}`,
    kind: "wrong-value",
    item: { itemId, humanScore: 0 },
    expectedVerdict: "reject",
  }));
  const manifest = await sealManifest({ seed: 7, acceptThreshold: 0.5, itemIds, plants });
  const results = itemIds.map((itemId, index) => ({
    itemId,
    score: index < plants.length && index % 10 !== 9 ? 0.125 : 0.875,
  }));
  return {
    kind: "plants",
    checker: "grader@1",
    plan: { manifest },
    evidence: { results: shuffled(results) },
  };
}

/** Each case runs 500 tests and fails one. `note` describes every case. */
export function mutationRun(cases, { note = "A boundary is off by one." } = {}) {
  const tests = listOf(500, (index) => `test/price.test.js > discounts > rule ${index}`);
  const failing = (index) => [tests[index % tests.length]];
  const definition = (index) => ({
    id: `case-${index}`,
    description: `${index}: ${note}`,
    edits: [{ kind: "replace", path: "src/price.js", find: `>= ${index}`, replace: `> ${index}` }],
    test: ["npm", "test"],
    expect: { kind: "named-tests", failures: failing(index) },
  });
  const counts = { discovered: tests.length, selected: tests.length, executed: tests.length };
  const stage = (index) => ({
    stage: "test",
    outcome: { kind: "exit", code: 1 },
    witnesses: [],
    truncated: false,
    selection: {
      ...counts,
      executedIds: 0,
      failedIds: failing(index),
      skippedIds: [],
      setupErrors: [],
    },
    replay: null,
    durationSeconds: 0.4,
  });
  const answer = (index) => ({
    id: `case-${index}`,
    evidence: {
      baseline: { kind: "passed" },
      mutation: { kind: "changed" },
      stages: [stage(index)],
      infrastructureErrors: [],
      cleanupErrors: [],
      stopped: null,
    },
  });
  return {
    kind: "mutation",
    checker: "suite",
    plan: { cases: listOf(cases, definition) },
    evidence: { cases: listOf(cases, answer), idLists: [tests] },
  };
}

/** Every judge scores every cell on two dimensions. */
export function campaignRun(scenarios, reps, judges) {
  const draw = mulberry32(2);
  const panel = listOf(judges, (index) => ({ id: `j${index}`, weights: { facts: 3, tone: 1 } }));
  const score = () => Math.round(draw() * 1000) / 1000;
  const cell = (index) => ({
    cellId: `scenario-${Math.floor(index / reps)}:${index % reps}`,
    scores: Object.fromEntries(panel.map(({ id }) => [id, { facts: score(), tone: score() }])),
    usd: 0.002,
  });
  return {
    kind: "campaign",
    checker: "panel",
    plan: {
      scenarios: listOf(scenarios, (index) => ({ id: `scenario-${index}` })),
      seed: 42,
      reps,
      judges: panel,
    },
    evidence: { cells: listOf(scenarios * reps, cell) },
  };
}

/** Signed requests that answer one item each. */
export async function smallReceipts(session, run, results) {
  const requests = [];
  for (const result of results) {
    requests.push(JSON.stringify(await session.sign("evidence", { results: [result] }, { run })));
  }
  return requests;
}

/** Seals a run, and gives `count` small receipts that leave it open. */
export async function openRunReceipts({ client, session }, count) {
  const { evidence, ...sealing } = await plantsRun(count + 1);
  const { run } = await client.seal(sealing);
  return smallReceipts(session, run, evidence.results.slice(1));
}
