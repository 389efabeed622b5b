import type { KINDS } from "../../core/kinds/index.ts";
import { sealManifest } from "../../core/kinds/plants/manifest.ts";
import { mulberry32 } from "../../core/stats/mulberry32.ts";
import * as adaptation from "../kinds/adaptation/cases.ts";
import * as mutation from "../kinds/mutation/builders.ts";
import * as repro from "../kinds/repro/runs.ts";

// Plans and evidence that would show any difference in how runtimes sort, fold case, round or print.

export const TEXTS = [
  ...["__proto__", "constructor", "toJSON", "10", "9", "007", "1e3", "-0"],
  ...["a", "B", "ä", "z", "İ", "ı", "ß", "ǅ", "\u00e9", "e\u0301", "עברית", "日本語"],
  // Code points and UTF-16 units order these two differently.
  ...["\uff5e", "\u{1f600}"],
  ...['"quoted" \\', "</script>", "line\u2028break"],
];

/** From 0 to 1. */
const SHARES = [
  ...[0, 1, 0.1 + 0.2, 1 / 3, 5e-324, 1e-7, 0.000001, 2.2250738585072014e-308],
  ...[0.49999999999999994, 0.5, 0.5000000000000001, 0.9999999999999999, 0.145, 0.285, 0.575],
];

const share = (at) => SHARES[at % SHARES.length];

async function plants() {
  const planted = TEXTS.map((text, at) => ({
    id: text,
    kind: TEXTS[at % 11],
    item: { itemId: text, humanScore: at % 2 },
    expectedVerdict: at % 2 ? "accept" : "reject",
  }));
  const itemIds = [...TEXTS, ...SHARES.map((_, at) => `real ${at}`)];
  const manifest = await sealManifest({
    seed: 1e21,
    acceptThreshold: 0.5,
    itemIds,
    plants: planted,
  });
  return {
    plan: { manifest, rule: { minRate: 1 / 3, minLowerBound: 0.145, maxIndecisive: 0.1 + 0.2 } },
    evidence: {
      results: itemIds.map((itemId, at) => ({ itemId, score: at % 13 === 5 ? null : share(at) })),
    },
  };
}

function mutations() {
  const cases = TEXTS.map((id, at) => {
    const named = [id, TEXTS[(at + 7) % TEXTS.length]];
    const failedIds = [named, named.slice(1), [], TEXTS][at % 4];
    const counts = { discovered: TEXTS.length, selected: TEXTS.length, executed: TEXTS.length };
    const tested = mutation.tested(
      { ...counts, executedIds: TEXTS, failedIds, skippedIds: [] },
      mutation.exit(failedIds.length > 0 ? 1 : 0),
    );
    const expect = { kind: "named-tests", failures: named };
    return {
      definition: mutation.definition({ id, description: id, expect }),
      answer: { id, evidence: mutation.evidence([{ ...tested, durationSeconds: share(at) }]) },
    };
  });
  return {
    plan: { cases: cases.map(({ definition }) => definition) },
    evidence: { cases: cases.map(({ answer }) => answer), failures: [] },
  };
}

function reproduction() {
  const failed = (id) => repro.failedTest({ type: "TypeError", message: TEXTS.join(" ") }, id);
  const passed = (id) => ({ id, status: "passed" });
  return {
    plan: repro.plan({ tests: TEXTS, expect: { type: "TypeError" } }),
    evidence: repro.evidence({
      buggy: repro.times(7, repro.run(1, TEXTS.map(failed))),
      fixed: repro.times(7, repro.run(0, TEXTS.map(passed))),
    }),
  };
}

const selfHealing = () => ({
  plan: {
    claims: TEXTS.map((id) => adaptation.claim(id)),
    actions: TEXTS.map((id) => ({ id, permittedSurfaces: TEXTS.slice(8) })),
    baseline: null,
  },
  evidence: {
    actor: "İ",
    surface: TEXTS.join(""),
    actions: TEXTS.map((id) => ({
      ...adaptation.evidence().actions[0],
      id,
      surfaceUsed: id,
      observer: id,
    })),
    verdicts: TEXTS.map((claim, at) => ({
      claim,
      verdict: ["PASS", "FAIL", "INCONCLUSIVE"][at % 3],
      observer: claim,
    })),
  },
});

function campaign() {
  const draw = mulberry32(2026);
  const extremes = [...SHARES, 1e15, -1e15, 123456789.12345679, -1.005];
  const score = () => (draw() < 0.2 ? extremes[Math.floor(draw() * extremes.length)] : draw());
  const byText = (texts, value) => Object.fromEntries(texts.map((text, at) => [text, value(at)]));
  const [judges, dimensions] = [TEXTS.slice(0, 5), TEXTS.slice(0, 14)];
  const reps = 7;
  return {
    plan: {
      scenarios: TEXTS.map((id, at) => ({ id, seedGroup: TEXTS.at(-1 - (at % 9)) })),
      seed: 2 ** 31 + 1,
      reps,
      judges: judges.map((id) => ({ id, weights: byText(dimensions, share) })),
    },
    evidence: {
      cells: TEXTS.flatMap((id) =>
        Array.from({ length: reps }, (_, rep) => ({
          cellId: `${id}:${rep}`,
          scores: byText(judges, () => byText(dimensions, score)),
          usd: draw() < 0.1 ? null : draw() / 3,
        })),
      ),
    },
  };
}

export const AWKWARD = {
  plants: await plants(),
  mutation: mutations(),
  repro: reproduction(),
  adaptation: selfHealing(),
  campaign: campaign(),
} satisfies Record<keyof typeof KINDS, unknown>;
