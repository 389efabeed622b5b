import type { Judgement } from "../../core/kinds/kind.ts";
import { outOf } from "../../core/kinds/plants/pass-rule.ts";
import { formatCount, percent } from "../../core/text/format.ts";
import type { GradedPlant, PlantsResult, Tally } from "../../schemas/plants.ts";
import type { Block, Rate, Table } from "../document.ts";

function rateOf(label: string, tally: Tally): Rate {
  const { caught, missed, indecisive, seeded, rate, interval } = tally;
  return {
    label: indecisive > 0 ? `${label} (${formatCount(indecisive)} abstained on)` : label,
    count: caught,
    total: rate === null ? seeded : caught + missed,
    rate,
    interval,
  };
}

function rateBlocks(result: PlantsResult): Block[] {
  const { reject, accept } = result.byExpected;
  const least = result.rule.minRate;
  const rates: Rate[] = [{ ...rateOf("Known-bad, rejected", reject), least }];
  if (accept.seeded > 0) {
    rates.push({ ...rateOf("Known-good, accepted", accept), least }, rateOf("All plants", result));
  }
  const note = "Right answers among the plants that were decided, with 95% Wilson intervals.";
  const blocks: Block[] = [{ type: "rates", title: "Catch rate", note, rates }];
  const kinds = Object.entries(result.byKind).sort(([a], [b]) => (a < b ? -1 : 1));
  if (kinds.length > 1) {
    const byKind = kinds.map(([kind, tally]) => rateOf(kind, tally));
    blocks.push({ type: "rates", title: "By kind of plant", rates: byKind });
  }
  return blocks;
}

const LAPSES = {
  missed: "Missed plants",
  missing: "Plants with no result",
  indecisive: "Plants abstained on",
} as const;

function lapseBlocks(plants: GradedPlant[]): Block[] {
  return Object.entries(LAPSES).flatMap(([outcome, title]): Block[] => {
    const scored = outcome === "missed";
    const rows = plants
      .filter((plant) => plant.outcome === outcome)
      .map(({ id, kind, expectedVerdict, score }) =>
        scored ? [id, kind, expectedVerdict, score] : [id, kind, expectedVerdict],
      );
    const columns = ["Plant", "Kind", "Right verdict", ...(scored ? ["Score"] : [])];
    return rows.length > 0 ? [{ type: "table", id: outcome, title, columns, rows }] : [];
  });
}

function realWorkBlock({ unseeded, unanswered }: PlantsResult): Block {
  const { n, decided, rejected, rejectionRate } = unseeded;
  if (n === 0) return { type: "note", text: "The plants were not hidden among real items." };
  return {
    type: "facts",
    title: "Real work",
    facts: [
      ["Items", n],
      ["Accepted", decided - rejected],
      [
        "Rejected",
        rejectionRate === null ? null : `${formatCount(rejected)} (${percent(rejectionRate)})`,
      ],
      ["Abstained on", n - unanswered - decided],
      ["Unanswered", unanswered],
    ],
  };
}

export function reportPlants({ result }: Judgement<PlantsResult>): Block[] {
  const { scale, threshold, unseeded, unanswered } = result;
  const declined = unseeded.n - unanswered - unseeded.decided;
  const warnings = [
    result.refusalReflex &&
      "Refusal reflex: this grader rejected most or all of the work that it saw, so it would catch plants without reading them.",
    declined > unseeded.decided &&
      result.indecisive < result.caught + result.missed &&
      `This grader abstained on ${outOf(declined, unseeded.n, "real item")} and decided most plants, so its rate may not hold for real work.`,
    !result.blinded && "The ids were not blinded, so the grader may have known the plants by them.",
  ];
  const high = scale.highRejects ? "rejects" : "accepts";
  return [
    ...warnings.flatMap((text): Block[] => (text ? [{ type: "warning", text }] : [])),
    ...rateBlocks(result),
    ...lapseBlocks(result.plants),
    realWorkBlock(result),
    {
      type: "note",
      text: `Scores run from ${scale.min} to ${scale.max}; ${threshold} or more ${high}.`,
    },
  ];
}

export const tabulatePlants = ({ plants }: PlantsResult): Table => ({
  columns: ["plant", "kind", "expected_verdict", "outcome", "score"],
  rows: plants.map(({ id, kind, expectedVerdict, outcome, score }) => [
    id,
    kind,
    expectedVerdict,
    outcome,
    score,
  ]),
});
