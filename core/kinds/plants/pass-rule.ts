import type { ExpectedVerdict, PassRule, PlantsResult, Tally } from "../../../schemas/plants.ts";
import type { Judgement } from "../kind.ts";
import { formatCount, percent, plural, quote } from "../wording.ts";

export type Counted = Omit<PlantsResult, "refusalReflex">;

/** Gives a reason for each way in which a result breaks one part of the rule. */
type Gate = (result: Counted) => (string | false)[];

export const SIDES: readonly ExpectedVerdict[] = ["reject", "accept"];

export const PLANT_NOUN = { reject: "known-bad plant", accept: "known-good plant" } as const;
const VERB = { reject: "rejected", accept: "accepted" } as const;

/** Up to this share of real items may be abstained on, whatever the rule. */
const STRAY_ABSTENTIONS = 0.1;

export const outOf = (count: number, total: number, noun: string): string =>
  `${formatCount(count)} of ${plural(total, noun)}`;

const nounOf = ({ pair }: Counted, side: ExpectedVerdict): string =>
  pair ? "pair" : PLANT_NOUN[side];

export const leastRate = (rule: PassRule, side: ExpectedVerdict): number =>
  (side === "reject" ? rule.minCatch : rule.minAccept) ?? rule.minRate;

/** In one order, however the result was stored. */
export const kindsOf = ({ byKind }: Counted): [string, Tally][] =>
  Object.entries(byKind).sort(([a], [b]) => (a < b ? -1 : 1));

export function acceptedNothing({ byExpected, unseeded, pair }: Counted): boolean {
  const acceptedReal = unseeded.decided - unseeded.rejected;
  return !pair && byExpected.reject.missed + byExpected.accept.caught + acceptedReal === 0;
}

/** A grader that rejects most of what it sees catches plants without looking at them. */
export function showsRefusalReflex(result: Counted): boolean {
  if (result.pair) return false;
  const decidedAny = result.caught + result.missed + result.unseeded.decided > 0;
  return (decidedAny && acceptedNothing(result)) || (result.unseeded.rejectionRate ?? 0) > 0.5;
}

/** Even if every missing plant were caught. */
export function fallsShort({ seeded, missed, indecisive }: Tally, least: number): boolean {
  const decidable = seeded - indecisive;
  return decidable > 0 && (decidable - missed) / decidable < least;
}

const lowRate: Gate = (result) =>
  SIDES.map((side) => {
    const [tally, least] = [result.byExpected[side], leastRate(result.rule, side)];
    const wrongly = VERB[side === "reject" ? "accept" : "reject"];
    return (
      fallsShort(tally, least) &&
      `The grader ${result.pair ? "chose the worse answer at least once in" : wrongly} ${outOf(tally.missed, tally.seeded, nounOf(result, side))}; the rule needs a rate of at least ${percent(least)}.`
    );
  });

const lowKindRate: Gate = (result) => {
  const { minKindRate = 0 } = result.rule;
  return kindsOf(result).map(
    ([kind, tally]) =>
      fallsShort(tally, minKindRate) &&
      `The grader missed ${outOf(tally.missed, tally.seeded, "plant")} of the kind ${quote(kind)}; the rule needs a rate of at least ${percent(minKindRate)} for each kind.`,
  );
};

const tooMuchRejected: Gate = ({ rule, unseeded }) => [
  unseeded.rejectionRate !== null &&
    unseeded.rejectionRate > rule.maxRejection &&
    `The grader rejected ${outOf(unseeded.rejected, unseeded.decided, "real item")} that it decided; the rule allows ${percent(rule.maxRejection)}.`,
];

const everythingRejected: Gate = (result) => [
  acceptedNothing(result) &&
    result.unseeded.rejected > 0 &&
    "The grader rejected everything that it decided, real work included.",
];

export const rejectsRealWork = (result: Counted): boolean =>
  [...tooMuchRejected(result), ...everythingRejected(result)].some(Boolean);

const sideNotShown: Gate = (result) => {
  const { rule, byExpected } = result;
  const good = byExpected.accept;
  return [
    byExpected.reject.rate === null &&
      "No known-bad plant was decided, so nothing shows that the grader can catch one.",
    acceptedNothing(result) &&
      "The grader accepted nothing, so it may reject everything. Add real items or known-good plants.",
    good.seeded > 0 &&
      good.rate === null &&
      leastRate(rule, "accept") + rule.minLowerBound > 0 &&
      "No known-good plant was decided, so their rate is not measured.",
    good.seeded === 0 &&
      (rule.minAccept ?? 0) > 0 &&
      "The rule sets a rate for known-good plants, and there is none.",
  ];
};

const kindNotShown: Gate = (result) =>
  kindsOf(result).map(
    ([kind, { rate }]) =>
      rate === null &&
      (result.rule.minKindRate ?? 0) > 0 &&
      `No plant of the kind ${quote(kind)} was decided, so its rate is not measured.`,
  );

const rejectionNotShown: Gate = ({ rule, unseeded }) => [
  unseeded.n === 0 &&
    rule.maxRejection < 1 &&
    "The rule limits the rejection of real items, and there is none.",
];

const lowBound: Gate = (result) =>
  SIDES.map((side) => {
    const [{ interval }, { rule }] = [result.byExpected[side], result];
    return (
      interval !== null &&
      interval.lower < rule.minLowerBound &&
      `The rate on ${nounOf(result, side)}s may be as low as ${percent(interval.lower)}; the rule needs a lower bound of ${percent(rule.minLowerBound)}.`
    );
  });

const abstained = ({ indecisive, seeded }: Tally, rule: PassRule, noun: string): string | false =>
  indecisive / seeded > rule.maxIndecisive &&
  `The grader abstained on ${outOf(indecisive, seeded, noun)}; the rule allows ${percent(rule.maxIndecisive)}.`;

const abstainedOverall: Gate = (result) => [abstained(result, result.rule, "plant")];

const abstainedOnASide: Gate = (result) =>
  SIDES.map((side) => abstained(result.byExpected[side], result.rule, nounOf(result, side)));

/** A grader that decides plants but not real work was not tested on what it is used for. */
const abstainedOnRealWork: Gate = ({ rule, unseeded: { n, decided }, unanswered }) => {
  const declined = n - unanswered - decided;
  const allowed = Math.max(STRAY_ABSTENTIONS, rule.maxIndecisive, rule.maxUnanswered);
  const tooMany = decided === 0 ? declined > 0 : declined > 1 && declined / n > allowed;
  return [
    tooMany &&
      `The grader abstained on ${outOf(declined, n, "real item")}, so its rate on the plants may not hold for real work.`,
  ];
};

const leftUnanswered: Gate = ({ rule, unanswered, unseeded }) => [
  unanswered / unseeded.n > rule.maxUnanswered &&
    `There is no result for ${outOf(unanswered, unseeded.n, "real item")}; the rule allows ${percent(rule.maxUnanswered)}.`,
];

export const decidedTooLittle = (result: Counted): boolean =>
  result.status !== "evaluated" ||
  [abstainedOnASide, abstainedOnRealWork, leftUnanswered].some((gate) =>
    gate(result).some(Boolean),
  );

/** What the evidence proves against the grader, whatever is still missing. */
const FAILURES = [lowRate, lowKindRate, tooMuchRejected, everythingRejected];

/** What keeps the evidence from supporting a pass. */
export const DOUBTS = {
  version1: [sideNotShown, lowBound, abstainedOverall, leftUnanswered],
  version2: [
    sideNotShown,
    kindNotShown,
    rejectionNotShown,
    lowBound,
    abstainedOnASide,
    abstainedOnRealWork,
    leftUnanswered,
  ],
};

export function applyPassRule(result: Counted, doubts: Gate[]): Omit<Judgement<never>, "result"> {
  const reasonsOf = (gates: Gate[]): string[] =>
    gates.flatMap((gate) => gate(result)).filter((reason) => reason !== false);
  const failed = reasonsOf(FAILURES);
  if (failed.length > 0) return { outcome: "failed", reasons: failed };
  const doubted = result.status !== "evaluated" ? [result.reason as string] : reasonsOf(doubts);
  if (doubted.length > 0) return { outcome: "inconclusive", reasons: doubted };
  const reasons = SIDES.filter((side) => result.byExpected[side].seeded > 0).map((side) => {
    const { caught, seeded } = result.byExpected[side];
    const did = result.pair ? "chose the better answer in both orders in" : VERB[side];
    return `The grader ${did} ${outOf(caught, seeded, nounOf(result, side))}.`;
  });
  return { outcome: "passed", reasons };
}
