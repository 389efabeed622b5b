import { describeP } from "../core/compare/compare.ts";
import type { RankedJudge, Ranking } from "../core/kinds/plants/rank.ts";
import { formatCount, percent } from "../core/text/format.ts";
import { describeInterval } from "./cells.ts";
import type { Block, Cell } from "./document.ts";

const FIGURES = {
  catchRate: "Known-bad caught",
  acceptRate: "Known-good accepted",
  auc: "AUC",
} as const;

function standingOf({ behindBest, pValue }: RankedJudge): Cell {
  if (pValue === null) return { text: "first", tone: "good" };
  return {
    text: `${behindBest ? "behind" : "cannot tell"} (${describeP(pValue)})`,
    tone: behindBest ? "bad" : "unsure",
  };
}

export function rankingBlocks({ judges, shared, warnings }: Ranking): Block[] {
  const shown = (Object.keys(FIGURES) as (keyof typeof FIGURES)[]).filter((figure) =>
    judges.some((judge) => judge[figure] !== null),
  );
  const cellOf = (judge: RankedJudge, figure: keyof typeof FIGURES): Cell =>
    judge[figure] === null
      ? null
      : `${percent(judge[figure])} (${describeInterval(judge.intervals[figure])})`;
  return [
    ...warnings.map((text): Block => ({ type: "warning", text })),
    {
      type: "table",
      id: "ranking",
      title: `On ${formatCount(shared.reject)} known-bad and ${formatCount(shared.accept)} known-good plants, with 95% intervals`,
      note: "The order is by the mean of the two rates, and an abstention counts as a miss. The test is exact and paired, with Holm's correction.",
      columns: ["Judge", ...shown.map((figure) => FIGURES[figure]), "Against the first"],
      rows: judges.map((judge) => [
        judge.name,
        ...shown.map((figure) => cellOf(judge, figure)),
        standingOf(judge),
      ]),
    },
  ];
}
