import type { Change, Comparison, PairedCounts } from "../../schemas/comparison.ts";
import { holm } from "../stats/holm.ts";
import { pairedTest } from "../stats/paired.ts";
import { type Trial, UNANSWERED } from "./trials.ts";

export type Paired = Pick<
  Comparison,
  "groups" | "kinds" | "newlyMissed" | "newlyCaught" | "addedMisses"
>;

type Pair = [older: Trial, newer: Trial];

const isCaught = ({ outcome }: Trial): boolean => outcome === "caught";

const changeOf = (older: Trial | undefined, newer: Trial): Change => ({
  id: newer.id,
  group: newer.group,
  kind: newer.kind ?? null,
  older: older?.outcome ?? "absent",
  newer: newer.outcome,
  olderScore: older?.score ?? null,
  newerScore: newer.score ?? null,
});

function testEach(pairs: readonly Pair[], nameOf: (trial: Trial) => string): PairedCounts[] {
  const counted = new Map<string, Omit<PairedCounts, "pValue" | "adjustedP">>();
  for (const [older, newer] of pairs) {
    const group = nameOf(newer);
    const counts = counted.get(group) ?? {
      group,
      shared: 0,
      olderCaught: 0,
      newerCaught: 0,
      newlyMissed: 0,
      newlyCaught: 0,
    };
    counted.set(group, counts);
    const [was, is] = [isCaught(older), isCaught(newer)];
    counts.shared++;
    counts.olderCaught += Number(was);
    counts.newerCaught += Number(is);
    if (was !== is) counts[is ? "newlyCaught" : "newlyMissed"]++;
  }
  const tested = [...counted.values()]
    .sort((a, b) => (a.group < b.group ? -1 : 1))
    .map((counts) => ({ ...counts, pValue: pairedTest(counts.newlyMissed, counts.newlyCaught) }));
  const adjusted = holm(tested.map(({ pValue }) => pValue));
  return tested.map((counts, at) => ({ ...counts, adjustedP: adjusted[at] as number }));
}

/**
 * Doubt counts against the newer run both ways: what it left unanswered is not caught, and what the
 * older run left unanswered is no pair, so it cannot offset a loss.
 */
export function pair(older: readonly Trial[], newer: readonly Trial[]): Paired {
  const before = new Map(older.map((trial) => [trial.id, trial]));
  const pairs: Pair[] = [];
  const addedMisses: Change[] = [];
  for (const trial of newer) {
    const earlier = before.get(trial.id);
    if (earlier?.tried && earlier.group === trial.group) pairs.push([earlier, trial]);
    else if (trial.tried ? !isCaught(trial) : !earlier && UNANSWERED.includes(trial.outcome))
      addedMisses.push(changeOf(undefined, trial));
  }
  const changedTo = (caught: boolean): Change[] =>
    pairs
      .filter(([was, is]) => isCaught(was) !== caught && isCaught(is) === caught)
      .map((both) => changeOf(...both));
  const kinds = testEach(pairs, ({ kind = "" }) => kind);
  return {
    groups: testEach(pairs, ({ group }) => group),
    kinds: kinds.length > 1 ? kinds : [],
    newlyMissed: changedTo(false),
    newlyCaught: changedTo(true),
    addedMisses,
  };
}
