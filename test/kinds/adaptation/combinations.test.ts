import { expect, it } from "vitest";
import { adaptationClassifiers } from "../../../core/kinds/adaptation/classify.ts";
import { claim, derived } from "./cases.ts";

const judgeAdaptation = adaptationClassifiers.at(-1);

const product = (axes) =>
  Object.entries(axes).reduce(
    (rows, [name, values]) =>
      rows.flatMap((row) => values.map((value) => ({ ...row, [name]: value }))),
    [{}],
  );

const pairs = (signals) => product({ a: signals, b: signals }).map(({ a, b }) => [a, b]);

const ACTION_SIGNALS = [
  { effect: "unreported" },
  { effect: "unknown", afforded: null },
  { effect: "realized", afforded: true, byActor: true },
  ...product({ effect: ["realized", "substituted", "unmet"], afforded: [true, false, null] }),
];

const CLAIM_SIGNALS = [
  { now: null, before: "PASS" },
  { now: "INCONCLUSIVE", before: "PASS" },
  { now: "PASS", before: "PASS", byActor: true },
  { now: "PASS", before: "PASS", inadmissible: true },
  ...product({ now: ["PASS", "FAIL"], before: ["PASS", "FAIL"], edited: [false, true] }),
];

const RUN_SIGNALS = [
  ...product({ surface: ["same", "moved", null], widened: [false, true], baseline: [true] }),
  { surface: "same", baseline: false },
];

function inputsOf(actions, claims, run) {
  const observer = (signal) => (signal.byActor ? "healer" : "store");
  const planned = (surfaces) => ["a0", "a1"].map((id) => ({ id, permittedSurfaces: surfaces }));
  const before = claims.map((each, at) => claim(`c${at}`, each.inadmissible ? derived : undefined));
  const baseline = {
    surface: "same",
    claims: before,
    actions: planned(["ui"]),
    verdicts: { c0: claims[0].before, c1: claims[1].before },
  };
  const plan = {
    claims: before.map((each, at) => (claims[at].edited ? { ...each, statement: "Other." } : each)),
    hypotheses: [],
    actions: planned(run.widened ? ["ui", "keyboard"] : ["ui"]),
    baseline: run.baseline ? baseline : null,
  };
  const reports = actions.map((signal, at) => ({
    id: `a${at}`,
    surfaceUsed: signal.effect === "substituted" ? "api" : "ui",
    postcondition: ["unknown", "unmet"].includes(signal.effect) ? signal.effect : "met",
    afforded: signal.afforded,
    observer: observer(signal),
  }));
  const verdicts = claims.map((each, at) => ({
    claim: `c${at}`,
    verdict: each.now,
    observer: observer(each),
  }));
  return [
    plan,
    {
      actor: "healer",
      surface: run.surface,
      actions: reports.filter((_, at) => actions[at].effect !== "unreported"),
      verdicts: verdicts.filter(({ verdict }) => verdict),
    },
  ];
}

/** The table of the manual, written over the signals and not over plans and evidence. */
function expectedClass(actions, claims, run) {
  const unrealized = (afforded) =>
    actions.some((each) => each.effect !== "realized" && each.afforded === afforded);
  const rows = [
    [claims.some((each) => each.inadmissible), "AMBIGUOUS"],
    [!run.baseline || run.surface === null, "AMBIGUOUS"],
    [actions.some((each) => ["unreported", "unknown"].includes(each.effect)), "AMBIGUOUS"],
    [
      [...actions, ...claims].some((each) => each.byActor || each.now === "INCONCLUSIVE"),
      "AMBIGUOUS",
    ],
    [unrealized(false), "BEHAVIOUR_CHANGED"],
    [unrealized(null), "AMBIGUOUS"],
    [unrealized(true), "FRAMEWORK_LIMITATION"],
    [claims.some((each) => each.now === null), "AMBIGUOUS"],
    [claims.some((each) => !each.edited && each.now !== each.before), "BEHAVIOUR_CHANGED"],
    [run.widened || claims.some((each) => each.edited), "INTENT_CHANGED"],
    [run.surface === "moved", "MECHANICAL_ADAPTATION"],
    [true, "UNCHANGED"],
  ];
  return rows.find(([matches]) => matches)[1];
}

const isSpotless = (actions, claims, run) =>
  run.baseline &&
  run.surface !== null &&
  !run.widened &&
  actions.every((each) => each.effect === "realized" && !each.byActor) &&
  claims.every((each) => each.now === "PASS" && each.before === "PASS" && each.edited === false);

it("gives every combination of signals for two actions and two claims one class, and passes only spotless ones", () => {
  const counts = new Map();
  const wrong = [];
  for (const actions of pairs(ACTION_SIGNALS)) {
    for (const claims of pairs(CLAIM_SIGNALS)) {
      for (const run of RUN_SIGNALS) {
        const { outcome, result } = judgeAdaptation(...inputsOf(actions, claims, run));
        const { classification } = result;
        counts.set(classification, (counts.get(classification) ?? 0) + 1);
        const isRight =
          classification === expectedClass(actions, claims, run) &&
          (outcome === "passed") === isSpotless(actions, claims, run);
        if (!isRight) wrong.push({ actions, claims, run, classification, outcome });
      }
    }
  }
  expect(wrong.slice(0, 3)).toEqual([]);
  expect(counts.size).toBe(6);
  expect([...counts.values()].reduce((sum, count) => sum + count)).toBe(12 ** 4 * 7);
});
