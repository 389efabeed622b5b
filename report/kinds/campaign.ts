import { partsOfCell } from "../../core/kinds/campaign/schedule.ts";
import { withoutRounding } from "../../core/kinds/campaign/series.ts";
import { round, shown } from "../../core/kinds/campaign/summary.ts";
import type { Judgement } from "../../core/kinds/kind.ts";
import { isErrorCode } from "../../core/text/error-codes.ts";
import { formatCount, nameSome } from "../../core/text/format.ts";
import type { Aggregate, Bin, CampaignResult, Spend } from "../../schemas/campaign.ts";
import type { Interval } from "../../schemas/common.ts";
import { lookUp } from "../../schemas/dictionary.ts";
import type { Block, Cell, Table } from "../document.ts";

/** The bootstrap of one score is that score, which would read as certainty. */
const range = (n: number, interval: Interval | null): string | null =>
  interval && n > 1 ? `${round(interval.lower)} to ${round(interval.upper)}` : null;

export function describeSpend({ usd, isFloor }: Spend): string | null {
  if (usd === null) return null;
  const amount = usd > 0 && usd < 0.1 ? Number(usd.toPrecision(2)) : usd.toFixed(2);
  return `${isFloor ? "at least " : ""}$${amount}`;
}

const COLUMNS = ["n", "Mean", "95% interval", "Std dev", "Min", "Median", "p90", "Max"];

function figuresOf(aggregate: Aggregate | undefined): Cell[] {
  if (!aggregate) return [0, null, ...COLUMNS.slice(2).map(() => "")];
  const { n, mean, ci95, stdev, distribution } = aggregate;
  const { min, p50, p90, max } = distribution;
  return [
    n,
    round(mean),
    range(n, ci95),
    ...[withoutRounding(stdev, mean), min, p50, p90, max].map(shown),
  ];
}

/** Lowest mean first. Ties go by id, since a stored result keeps no order of its own. */
const weakestFirst = (aggregates: Record<string, Aggregate>): [string, Aggregate][] =>
  Object.entries(aggregates).sort(([a, x], [b, y]) => x.mean - y.mean || (a < b ? -1 : 1));

function overview({ summary, scheduled, complete, spend }: CampaignResult): Block {
  return {
    type: "facts",
    title: "Scores and spend",
    facts: [
      ["Cells scored by every judge", `${formatCount(complete)} of ${formatCount(scheduled)}`],
      ["Mean", shown(summary.mean)],
      ["95% interval of the mean", range(summary.n, summary.ci95)],
      ["Standard deviation", shown(withoutRounding(summary.stdev, summary.mean ?? 0))],
      ["Median", shown(summary.p50)],
      ["p90", shown(summary.p90)],
      ["p95", shown(summary.p95)],
      ["Spend", describeSpend(spend)],
    ],
  };
}

const axisOf = (bins: Bin[]): string => `${bins[0]?.from} ${bins.at(-1)?.to}`;

function histograms({ summary, judges, byJudge }: CampaignResult): Block[] {
  if (summary.n === 0) return [];
  const overall: Block = { type: "histogram", title: "Cell scores", bins: summary.histogram };
  if (judges.length === 1) return [overall];
  return [
    { ...overall, note: "A cell's score is the mean of the composites that its judges gave." },
    ...judges.flatMap(({ id }): Block[] => {
      const bins = lookUp(byJudge, id)?.histogram;
      if (!bins) return [];
      // The first classifier gave each judge an axis of its own.
      const note =
        axisOf(bins) === axisOf(summary.histogram)
          ? undefined
          : "Its axis differs from the one above.";
      return [{ type: "histogram", title: `Scores from ${id}`, note, bins }];
    }),
  ];
}

function table(id: string, title: string, columns: string[], rows: Cell[][]): Block[] {
  return rows.length > 0 ? [{ type: "table", id, title, columns, rows }] : [];
}

/** Scenarios of which every cell failed, went unreported or came with no score. */
function unscoredScenarios({
  byScenario,
  failures,
  missingIds,
  incompleteIds,
}: CampaignResult): string[] {
  const cellIds = failures.map(({ cellId }) => cellId).concat(missingIds, incompleteIds);
  const scenarios = new Set(cellIds.map((cellId) => partsOfCell(cellId)[0]));
  return [...scenarios].filter((id) => !lookUp(byScenario, id));
}

const SCORED_FIRST: Block = {
  type: "warning",
  text: "The scores existed before this seal, so it cannot show that no scenario was dropped. To show that, seal the plan before the work starts.",
};

const nameCells = (ids: readonly string[], repsFromOne?: boolean): string =>
  nameSome(ids.map((id) => partsOfCell(id, repsFromOne).join(", rep ")));

function errorCodeWarnings({ errorCodeIds, summary, repsFromOne }: CampaignResult): Block[] {
  // The first classifier's results show only the cells' means.
  const ids =
    errorCodeIds ??
    summary.lowest.flatMap(({ cellId, score }) => (isErrorCode(score) ? cellId : []));
  if (ids.length === 0) return [];
  const cells = nameCells(ids, repsFromOne);
  const text = `Some cells have a score that harnesses often write for a judge that broke: ${cells}. If it did, they should be failures, and these figures are too low.`;
  return [{ type: "warning", text }];
}

function doubtWarnings({ doubtedIds = [], repsFromOne }: CampaignResult): Block[] {
  if (doubtedIds.length === 0) return [];
  const cells = nameCells(doubtedIds, repsFromOne);
  const text = `Some cells were counted, though the judge may have broken on them and left a placeholder: ${cells}.`;
  return [{ type: "warning", text }];
}

export function reportCampaign({ result }: Judgement<CampaignResult>): Block[] {
  const { summary, judges, byJudge, byScenario, failures, spend } = result;
  const gaps: Block = {
    type: "warning",
    text: "Scores that are absent are left out, not counted as zero. If the hard cells or the strict judge are the ones that failed, these figures are too high.",
  };
  const absent = new Map(result.absentJudges?.map((cell) => [cell.cellId, cell.judges]));
  const CELL = ["Scenario", "Rep"];
  const named = (cellId: string): Cell[] => partsOfCell(cellId, result.repsFromOne);
  const lacking = (cellId: string): Cell => absent.get(cellId) ?? "not recorded";
  const lowest = summary.lowest.map((cell) => [
    ...named(cell.cellId),
    String(cell.cellSeed),
    round(cell.score),
  ]);
  const failed = failures.map(({ cellId, stage, attempts, error }) => [
    ...named(cellId),
    lacking(cellId),
    stage,
    attempts,
    error,
  ]);
  const incomplete = result.incompleteIds.map((cellId) => [...named(cellId), lacking(cellId)]);
  const judgeRows = judges.map(({ id, weights }) => [
    id,
    ...figuresOf(lookUp(byJudge, id)),
    Object.keys(weights)
      .sort()
      .map((name) => `${name} × ${weights[name]}`),
  ]);
  const scenarioRows = unscoredScenarios(result)
    .map((id) => [id, ...figuresOf(undefined)])
    .concat(weakestFirst(byScenario).map(([id, own]) => [id, ...figuresOf(own)]));
  return [
    ...(result.outcome === "inconclusive" && summary.n > 0 ? [gaps] : []),
    ...(result.scoredFirst ? [SCORED_FIRST] : []),
    ...errorCodeWarnings(result),
    ...doubtWarnings(result),
    overview(result),
    ...histograms(result),
    ...table("lowest", "Lowest cells", [...CELL, "Scheduled seed", "Score"], lowest),
    ...table(
      "failed",
      "Failed cells",
      [...CELL, "No score from", "Stage", "Attempts", "Error"],
      failed,
    ),
    ...table("missing", "Cells that no judge reported", CELL, result.missingIds.map(named)),
    ...table("incomplete", "Cells that lack a judge", [...CELL, "No score from"], incomplete),
    ...table("judges", "By judge", ["Judge", ...COLUMNS, "Weights"], judgeRows),
    ...table("scenarios", "By scenario, weakest first", ["Scenario", ...COLUMNS], scenarioRows),
    ...table(
      "unpriced",
      "Cells with no price",
      CELL,
      spend.usd === null ? [] : spend.unpricedIds.map(named),
    ),
    {
      type: "note",
      text: "Intervals are percentile bootstraps of the mean. They describe spread, and are too narrow when n is small or when a scenario's reps resemble each other.",
    },
  ];
}

export function tabulateCampaign(result: CampaignResult): Table {
  const columns = "by id n mean stdev ci95_lower ci95_upper min p50 p90 max".split(" ");
  const rows = (by: string, aggregates: Record<string, Aggregate>): Cell[][] =>
    weakestFirst(aggregates).map(([id, { n, mean, stdev, ci95, distribution }]) => {
      const { min, p50, p90, max } = distribution;
      return [
        by,
        id,
        n,
        mean,
        withoutRounding(stdev, mean),
        ci95.lower,
        ci95.upper,
        min,
        p50,
        p90,
        max,
      ];
    });
  // Without these, the table of an incomplete campaign would pass for a whole one.
  const { failures: failed, missingIds: missing, incompleteIds: incomplete } = result;
  const lapses = Object.entries({ failed, missing, incomplete })
    .filter(([, cells]) => cells.length > 0)
    .map(([how, cells]) => ["cells", how, cells.length, ...columns.slice(3).map(() => null)]);
  const unscored = unscoredScenarios(result).map((id) => [
    "scenario",
    id,
    0,
    ...columns.slice(3).map(() => null),
  ]);
  return {
    columns,
    rows: rows("judge", result.byJudge).concat(
      lapses,
      unscored,
      rows("scenario", result.byScenario),
    ),
  };
}
