import type { Summary } from "../../../schemas/common.ts";
import type { PlantsResult } from "../../../schemas/plants.ts";
import { wilsonInterval } from "../../stats/wilson.ts";
import { formatCount, plural } from "../../text/format.ts";
import type { Judgement } from "../kind.ts";
import { describeRule, outOf, PLANT_NOUN } from "./pass-rule.ts";

function headline({ outcome, result }: Judgement<PlantsResult>): string {
  const { reject, accept } = result.byExpected;
  if (reject.seeded === 0) return "Unknown: no known-bad plant was put before this grader.";
  const caught = `caught ${outOf(reject.caught, reject.seeded, PLANT_NOUN.reject)}`;
  if (outcome === "inconclusive" && reject.caught + reject.missed === 0)
    return `Not measured: this grader decided ${outOf(0, reject.seeded, PLANT_NOUN.reject)}.`;
  if (outcome === "inconclusive")
    return `Not proven: this grader ${caught}, but the evidence falls short of the rule.`;
  if (outcome === "passed") {
    return `${reject.caught === reject.seeded ? "Yes" : "Within its rule"}: this grader ${caught}.`;
  }
  if (reject.missed > 0)
    return `No: this grader ${caught} and let ${formatCount(reject.missed)} through.`;
  const refused = accept.missed + result.unseeded.rejected;
  return `No: this grader ${caught}, but it also rejected ${plural(refused, "real or known-good item")}.`;
}

export function summarizePlants(judgement: Judgement<PlantsResult>): Summary {
  const { byExpected, rule } = judgement.result;
  // Out of all seeded, so that neither abstaining nor easy known-good plants can flatter it.
  const { caught, seeded, rate } = byExpected.reject;
  return {
    headline: headline(judgement),
    figure: {
      label: "known-bad plants caught",
      text: `${caught}/${seeded}`,
      value: rate === null ? null : caught / seeded,
      interval: rate === null ? null : wilsonInterval(caught, seeded),
      group: null,
    },
    rule: describeRule(rule),
    waitsFor: null,
  };
}
