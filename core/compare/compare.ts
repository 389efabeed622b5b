import type {
  ComparedRun,
  Comparison,
  Conclusion,
  PairedCounts,
} from "../../schemas/comparison.ts";
import { KINDS } from "../kinds/index.ts";
import { isPartial } from "../runs/decisions.ts";
import { isSealed, type Reported, standingOf } from "../runs/reported.ts";
import { LAPSES } from "../runs/standing.ts";
import { pairedTest } from "../stats/paired.ts";
import { formatCount, plural } from "../text/format.ts";
import { type Paired, pair } from "./pair.ts";
import { COMPARABLE, type Trial } from "./trials.ts";

export const SIGNIFICANCE = 0.05;

/** The little of a run that a comparison needs. */
export interface Contender extends ComparedRun {
  /** Null if the run has no result. */
  trials: Trial[] | null;
  objectsBlindly: boolean;
  objectsToMost: boolean;
  decidedTooLittle: boolean;
  /** Unlike its standing, this is also true of a failure. */
  isPartial: boolean;
}

export function contenderOf(run: Reported): Contender {
  const { kind, outcome, result } = run;
  const sealed = isSealed(run) ? run : null;
  return {
    kind,
    outcome,
    run: sealed?.run ?? null,
    checker: sealed?.checker ?? null,
    url: sealed?.url ?? null,
    trials: result === null ? null : (COMPARABLE[kind]?.trialsOf(result as never) ?? []),
    objectsBlindly: result !== null && !!COMPARABLE[kind]?.objectsBlindly?.(result as never),
    objectsToMost: result !== null && !!COMPARABLE[kind]?.objectsToMost?.(result as never),
    decidedTooLittle: result !== null && !!COMPARABLE[kind]?.decidedTooLittle?.(result as never),
    isPartial: isPartial(KINDS[kind], result),
    standing: standingOf(run),
    branch: sealed?.provenance?.branch ?? null,
    codeSha: sealed?.provenance?.codeSha ?? null,
    sealedAt: sealed?.sealedAt ?? null,
  };
}

const sideOf = ({
  trials: _,
  objectsBlindly: __,
  objectsToMost: ___,
  decidedTooLittle: ____,
  isPartial: _____,
  ...side
}: Contender): ComparedRun => side;

const triedAny = (trials: readonly Trial[]): boolean => trials.some(({ tried }) => tried);

/** A grader that starts to accept everything gains on good plants what it loses on bad ones. */
const partThatFell = (parts: readonly PairedCounts[]): PairedCounts | undefined =>
  parts.find(
    ({ newlyMissed, newlyCaught, adjustedP }) =>
      newlyMissed > newlyCaught && adjustedP < SIGNIFICANCE,
  );

export const describeP = (pValue: number): string =>
  pValue < 0.001 ? "p < 0.001" : `p = ${Number(pValue.toPrecision(2))}`;

function conclude(
  { groups, kinds, newlyMissed, newlyCaught }: Paired,
  shared: string,
  pValue: number,
): [Conclusion, string] {
  const [lost, gained] = [newlyMissed.length, newlyCaught.length];
  const changes = `${formatCount(lost)} newly missed and ${formatCount(gained)} newly caught, of ${shared}`;
  const fell = partThatFell([...groups, ...kinds]);
  if (lost + gained === 0) return ["unchanged", `No change: the runs agree on ${shared}.`];
  if (pValue < SIGNIFICANCE && lost > gained)
    return ["worse", `Worse: ${changes} (${describeP(pValue)}).`];
  if (fell) {
    const counts = `${formatCount(fell.newlyMissed)} newly missed and ${formatCount(fell.newlyCaught)} newly caught`;
    return [
      "worse",
      `Worse on ${fell.group}: ${counts}, of ${formatCount(fell.shared)} shared (${describeP(fell.adjustedP)}).`,
    ];
  }
  if (pValue < SIGNIFICANCE) return ["better", `Better: ${changes} (${describeP(pValue)}).`];
  // Even if every change had gone one way, the test could not have told it from chance.
  if (pairedTest(lost + gained, 0) >= SIGNIFICANCE)
    return ["too-few", `Too few changes to tell: ${changes}.`];
  return ["within-chance", `Within chance: ${changes} (${describeP(pValue)}).`];
}

export const hasBecomeFailure = ({ older, newer }: Pick<Comparison, "older" | "newer">): boolean =>
  older.outcome === "passed" && newer.outcome === "failed";

/** The test sees only what both runs have, so news from outside it leads the headline. */
function withNews(
  [conclusion, headline]: [Conclusion, string],
  runs: { older: Contender; newer: Contender },
  { addedMisses, newlyMissed, newlyCaught }: Paired,
): string {
  const added = plural(addedMisses.length, `added ${COMPARABLE[runs.newer.kind]?.noun}`);
  const news = [
    hasBecomeFailure(runs) && "A pass became a failure.",
    addedMisses.length > 0 && `The newer run missed ${added}.`,
  ].filter(Boolean);
  if (news.length === 0) return headline;
  if (conclusion === "worse" || conclusion === "nothing-shared")
    return [headline, ...news].join(" ");
  const [lost, gained] = [newlyMissed, newlyCaught].map(({ length }) => formatCount(length));
  const chance =
    conclusion === "better" || conclusion === "unchanged" ? "" : ", which could be chance";
  return `${news.join(" ")} Of what both runs have, ${lost} newly missed and ${gained} newly caught${chance}.`;
}

function whyNothingShared(older: Contender, newer: Contender): string {
  const noun = COMPARABLE[newer.kind]?.noun;
  if (older.kind !== newer.kind)
    return `the older run is of the kind ${older.kind}, and the newer of the kind ${newer.kind}`;
  if (!noun) return `${newer.kind} runs have no plants or mutants to pair`;
  if (older.trials === null) return "the older run has no result";
  if (newer.trials === null) return "the newer run has no result";
  if (!triedAny(newer.trials)) return `the newer run decided no ${noun}`;
  return triedAny(older.trials) ? `the runs share no ${noun}` : `the older run decided no ${noun}`;
}

/** A run that failed on a part of its plan does not show what it would have caught of the rest. */
export const coversTooLittle = (run: Contender): boolean => run.isPartial || run.decidedTooLittle;

function doubtsAbout(older: Contender, newer: Contender, { addedMisses }: Paired): string[] {
  if (older.standing === "failed" && coversTooLittle(older) && addedMisses.length > 0)
    return ["The older run covers too little to show whether the newer run's misses are new."];
  if (newer.objectsBlindly || (newer.objectsToMost && !older.objectsToMost))
    return ["The newer run accepts so little that its catches show nothing."];
  if (newer.outcome === "inconclusive") return ["The newer run is inconclusive."];
  return newer.decidedTooLittle ? ["The newer run decided fewer items than its rule asks."] : [];
}

const lapsesOf = (older: Contender, newer: Contender): string[] =>
  Object.entries({ older, newer })
    .filter(([, { standing }]) => LAPSES[standing])
    .map(
      ([side, { standing }]) =>
        `The ${side} run ${standing === "withdrawn" ? "was" : "is"} ${standing}.`,
    );

function warningsOf(older: Contender, newer: Contender, dropped: number): string[] {
  const noun = COMPARABLE[newer.kind]?.noun ?? "item";
  return [
    ...lapsesOf(older, newer),
    older.run !== null && older.run === newer.run && "The older and the newer are the same run.",
    older.outcome === "failed" &&
      newer.outcome === "failed" &&
      "Both runs failed. A miss that the older run had too is not counted as new.",
    older.sealedAt !== null &&
      newer.sealedAt !== null &&
      older.sealedAt > newer.sealedAt &&
      "The run given as the older one was sealed later. Are they the right way round?",
    dropped > 0 &&
      `The comparison leaves out ${plural(dropped, noun)} of the older run, which the newer run lacks or the older did not decide.`,
  ].filter((warning) => typeof warning === "string");
}

/**
 * What changed between two runs, on the plants or mutants that they share, and whether by chance.
 *
 * @example
 * ```js
 * import { compareRuns, createClient } from "catchproof";
 *
 * const { CATCHPROOF_URL: url, CATCHPROOF_PROJECT: project, CATCHPROOF_KEY: key } = process.env;
 * const plants = [{ id: "wrong", content: { sum: "2+2=5" } }];
 * const check = (grade) =>
 *   createClient({ url, project, key }).plants.check({ checker: "sums", plants, grade });
 * console.log(compareRuns(await check(() => 0), await check(() => 1)).headline);
 * ```
 */
export const compareRuns = (older: Reported, newer: Reported): Comparison =>
  compareContenders(contenderOf(older), contenderOf(newer));

export function compareContenders(older: Contender, newer: Contender): Comparison {
  const [before, after] = [older.trials ?? [], newer.trials ?? []];
  const canPair = older.kind === newer.kind && older.trials !== null && triedAny(after);
  const paired = pair(before, canPair ? after : []);
  const shared = paired.groups.reduce((sum, group) => sum + group.shared, 0);
  const pValue =
    shared > 0 ? pairedTest(paired.newlyMissed.length, paired.newlyCaught.length) : null;
  const found: [Conclusion, string] =
    pValue === null
      ? ["nothing-shared", `Nothing to compare: ${whyNothingShared(older, newer)}.`]
      : conclude(paired, plural(shared, `shared ${COMPARABLE[newer.kind]?.noun}`), pValue);
  // A run that does not stand can show a fall, but cannot show that all is well.
  const lapses = [...lapsesOf(older, newer), ...doubtsAbout(older, newer, paired)].join(" ");
  const [conclusion, headline]: [Conclusion, string] =
    lapses && pValue !== null && found[0] !== "worse"
      ? ["not-standing", `Not proven. ${lapses}`]
      : [found[0], withNews(found, { older, newer }, paired)];
  return {
    older: sideOf(older),
    newer: sideOf(newer),
    conclusion,
    headline,
    warnings: warningsOf(older, newer, shared > 0 ? before.length - shared : 0),
    shared,
    onlyOlder: before.length - shared,
    onlyNewer: after.length - shared,
    pValue,
    ...paired,
  };
}
