import type { ExpectedVerdict, PassRule, PlantsResult } from "../../../schemas/plants.ts";
import type { Judgement } from "../kind.ts";
import { formatCount, percent, plural } from "../wording.ts";

type Counted = Omit<PlantsResult, "refusalReflex">;

const DIRECTIONS: readonly ExpectedVerdict[] = ["reject", "accept"];

export const PLANT_NOUN = { reject: "known-bad plant", accept: "known-good plant" } as const;
const VERB = { reject: "rejected", accept: "accepted" } as const;

export const outOf = (count: number, total: number, noun: string): string =>
  `${formatCount(count)} of ${plural(total, noun)}`;

export function acceptedNothing({ byExpected, unseeded }: Counted): boolean {
  const acceptedReal = unseeded.decided - unseeded.rejected;
  return byExpected.reject.missed + byExpected.accept.caught + acceptedReal === 0;
}

/** A grader that rejects most of what it sees catches plants without looking at them. */
export function showsRefusalReflex(result: Counted): boolean {
  const decidedAny = result.caught + result.missed + result.unseeded.decided > 0;
  return (decidedAny && acceptedNothing(result)) || (result.unseeded.rejectionRate ?? 0) > 0.5;
}

/** What the evidence proves against the grader, whatever is still missing. */
function failures(result: Counted): string[] {
  const { rule, unseeded } = result;
  const reasons: string[] = [];
  for (const direction of DIRECTIONS) {
    const { seeded, missed, indecisive } = result.byExpected[direction];
    const decidable = seeded - indecisive;
    const best = (decidable - missed) / decidable;
    if (decidable > 0 && best < rule.minRate) {
      const wrongly = VERB[direction === "reject" ? "accept" : "reject"];
      reasons.push(
        `The grader ${wrongly} ${outOf(missed, seeded, PLANT_NOUN[direction])}; the rule needs a rate of at least ${percent(rule.minRate)}.`,
      );
    }
  }
  if (unseeded.rejectionRate !== null && unseeded.rejectionRate > rule.maxRejection) {
    reasons.push(
      `The grader rejected ${outOf(unseeded.rejected, unseeded.decided, "real item")} that it decided; the rule allows ${percent(rule.maxRejection)}.`,
    );
  }
  if (acceptedNothing(result) && unseeded.rejected > 0) {
    reasons.push("The grader rejected everything that it decided, real work included.");
  }
  return reasons;
}

/** What keeps the evidence from supporting a pass. */
function doubts(result: Counted): string[] {
  const { rule, seeded, indecisive, unanswered, unseeded } = result;
  if (result.status !== "evaluated") return [result.reason as string];
  const reasons: string[] = [];
  if (result.byExpected.reject.rate === null) {
    reasons.push("No known-bad plant was decided, so nothing shows that the grader can catch one.");
  }
  if (acceptedNothing(result)) {
    reasons.push(
      "The grader accepted nothing, so it may reject everything. Add real items or known-good plants.",
    );
  }
  const good = result.byExpected.accept;
  if (good.seeded > 0 && good.rate === null && rule.minRate + rule.minLowerBound > 0) {
    reasons.push("No known-good plant was decided, so their rate is not measured.");
  }
  for (const direction of DIRECTIONS) {
    const { interval } = result.byExpected[direction];
    if (interval !== null && interval.lower < rule.minLowerBound) {
      reasons.push(
        `The rate on ${PLANT_NOUN[direction]}s may be as low as ${percent(interval.lower)}; the rule needs a lower bound of ${percent(rule.minLowerBound)}.`,
      );
    }
  }
  if (indecisive / seeded > rule.maxIndecisive) {
    reasons.push(
      `The grader abstained on ${outOf(indecisive, seeded, "plant")}; the rule allows ${percent(rule.maxIndecisive)}.`,
    );
  }
  if (unanswered > 0 && unanswered / unseeded.n > rule.maxUnanswered) {
    reasons.push(
      `There is no result for ${outOf(unanswered, unseeded.n, "real item")}; the rule allows ${percent(rule.maxUnanswered)}.`,
    );
  }
  return reasons;
}

export function applyPassRule(result: Counted): Omit<Judgement<never>, "result"> {
  const failed = failures(result);
  if (failed.length > 0) return { outcome: "failed", reasons: failed };
  const doubted = doubts(result);
  if (doubted.length > 0) return { outcome: "inconclusive", reasons: doubted };
  const reasons = DIRECTIONS.filter((direction) => result.byExpected[direction].seeded > 0).map(
    (direction) => {
      const { caught, seeded } = result.byExpected[direction];
      return `The grader ${VERB[direction]} ${outOf(caught, seeded, PLANT_NOUN[direction])}.`;
    },
  );
  return { outcome: "passed", reasons };
}

export function describeRule(rule: PassRule): string {
  const atMost = (share: number): string => (share === 0 ? "no" : `at most ${percent(share)} of`);
  const terms = [
    `at least ${percent(rule.minRate)} right on known-bad and on known-good plants`,
    rule.minLowerBound > 0 && `a 95% lower bound of at least ${percent(rule.minLowerBound)}`,
    `${atMost(rule.maxIndecisive)} plants abstained on`,
    `${atMost(rule.maxUnanswered)} real items unanswered`,
    rule.maxRejection < 1 && `${atMost(rule.maxRejection)} real items rejected`,
  ];
  return `To pass: ${terms.filter(Boolean).join("; ")}.`;
}
