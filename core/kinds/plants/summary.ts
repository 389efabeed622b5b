import type { Summary } from "../../../schemas/common.ts";
import type { PlantsResult } from "../../../schemas/plants.ts";
import { wilsonInterval } from "../../stats/wilson.ts";
import { formatCount, nameSome, percent, plural } from "../../text/format.ts";
import type { Judgement } from "../kind.ts";
import { fallsShort, kindsOf, leastRate, outOf, PLANT_NOUN } from "./pass-rule.ts";

function answer({ outcome, result }: Judgement<PlantsResult>): string {
  const { reject, accept } = result.byExpected;
  if (reject.seeded === 0) return "Unknown: no known-bad plant was put before this grader.";
  const noun = result.pair ? "pair" : PLANT_NOUN.reject;
  const did = result.pair ? "was right in both orders on" : "caught";
  const caught = `${did} ${outOf(reject.caught, reject.seeded, noun)}`;
  if (outcome === "inconclusive" && reject.caught + reject.missed === 0)
    return `Not measured: this grader decided ${outOf(0, reject.seeded, noun)}.`;
  if (outcome === "inconclusive")
    return `Not proven: this grader ${caught}, but the evidence falls short of the rule.`;
  if (outcome === "passed") {
    return `${reject.caught === reject.seeded ? "Yes" : "Within its rule"}: this grader ${caught}.`;
  }
  if (result.pair) return `No: this grader ${caught}.`;
  if (reject.missed > 0)
    return `No: this grader ${caught} and let ${formatCount(reject.missed)} through.`;
  const refused = accept.missed + result.unseeded.rejected;
  return `No: this grader ${caught}, but it also rejected ${plural(refused, "real or known-good item")}.`;
}

/** A rate that meets the rule can hide a whole kind of mistake. */
function blindSpots(result: PlantsResult): string {
  const never = kindsOf(result).filter(([, { caught }]) => caught === 0);
  const isNews = result.status === "evaluated" && result.caught > 0 && never.length > 0;
  if (!isNews) return "";
  const names = nameSome(
    never.map(([kind]) => kind),
    12,
  );
  return ` It got no plant right of the ${never.length === 1 ? "kind" : "kinds"} ${names}.`;
}

/** Out of all seeded, so that neither abstaining nor easy known-good plants can flatter it. */
function figureOf({ outcome, result }: Judgement<PlantsResult>): Summary["figure"] {
  const { byExpected, unseeded, rule, pair } = result;
  const { reject, accept } = byExpected;
  const share = (label: string, count: number, total: number, unit = "") => ({
    label,
    text: `${count}/${total}${unit}`,
    value: count / total,
    interval: wilsonInterval(count, total),
    group: null,
  });
  const tooStrict =
    outcome === "failed" &&
    !fallsShort(reject, leastRate(rule, "reject")) &&
    (reject.missed === 0 || fallsShort(accept, leastRate(rule, "accept")));
  // Its catches are not why it failed, and would flatter a grader that rejects everything.
  if (tooStrict) {
    const accepted = accept.caught + unseeded.decided - unseeded.rejected;
    return share(
      "real and known-good items accepted",
      accepted,
      accept.seeded + unseeded.n,
      " accepted",
    );
  }
  const label = pair ? "pairs right in both orders" : "known-bad plants caught";
  const figure = share(label, reject.caught, reject.seeded);
  return reject.rate === null ? { ...figure, value: null, interval: null } : figure;
}

function describeRule({ rule, pair }: PlantsResult): string {
  const atMost = (share: number): string => (share === 0 ? "no" : `at most ${percent(share)} of`);
  const [bad, good] = [percent(leastRate(rule, "reject")), percent(leastRate(rule, "accept"))];
  const sides = `on known-bad and ${bad === good ? "" : `${good} `}on known-good plants`;
  const terms = [
    `at least ${bad} right ${pair ? "in both orders" : sides}`,
    rule.minKindRate && `at least ${percent(rule.minKindRate)} of each kind`,
    rule.minLowerBound > 0 && `a 95% lower bound of at least ${percent(rule.minLowerBound)}`,
    `${atMost(rule.maxIndecisive)} plants abstained on`,
    `${atMost(rule.maxUnanswered)} real items unanswered`,
    rule.maxRejection < 1 && `${atMost(rule.maxRejection)} real items rejected`,
  ];
  return `To pass: ${terms.filter(Boolean).join("; ")}.`;
}

export const summarizePlants = (judgement: Judgement<PlantsResult>): Summary => ({
  headline: answer(judgement) + blindSpots(judgement.result),
  figure: figureOf(judgement),
  rule: describeRule(judgement.result),
  waitsFor: null,
});
