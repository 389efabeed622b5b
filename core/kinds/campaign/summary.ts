import type { CampaignResult } from "../../../schemas/campaign.ts";
import type { Summary } from "../../../schemas/common.ts";
import { formatCount, NOT_MEASURED, plural } from "../../text/format.ts";
import type { Judgement } from "../kind.ts";

/** Four significant digits, but never fewer than the whole part has. */
export const round = (score: number): number =>
  Math.abs(score) >= 1000 ? Math.round(score) : Number(score.toPrecision(4));

export const shown = (score: number | null): number | null =>
  score === null ? null : round(score);

function headline({ outcome, summary, scheduled, complete }: CampaignResult): string {
  const { n, mean, min, p50, max } = summary;
  if (mean === null) return `Not measured: no judge scored any of ${plural(scheduled, "cell")}.`;
  const scores = `a mean of ${round(mean)} (lowest ${shown(min)}, median ${shown(p50)}, highest ${shown(max)})`;
  if (outcome === "measured") return `${plural(n, "cell")} scored ${scores}.`;
  return `Incomplete: only ${formatCount(complete)} of ${plural(scheduled, "cell")} had scores from every judge; the scores that exist have ${scores}.`;
}

export function summarizeCampaign({ result }: Judgement<CampaignResult>): Summary {
  const { n, mean, ci95 } = result.summary;
  return {
    headline: headline(result),
    figure: {
      label: "mean score",
      text: mean === null ? NOT_MEASURED : String(round(mean)),
      value: mean,
      interval: n > 1 ? ci95 : null,
      group: result.design,
    },
    rule: "A campaign asserts nothing, so it never passes. It is measured when every judge scored every cell.",
    waitsFor: null,
  };
}
