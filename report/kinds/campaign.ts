import { round, shown } from "../../core/kinds/campaign/summary.ts";
import type { Judgement } from "../../core/kinds/kind.ts";
import { formatCount } from "../../core/text/format.ts";
import type { Aggregate, CampaignResult, Spend } from "../../schemas/campaign.ts";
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
  if (!aggregate) return COLUMNS.map((_, index) => (index === 0 ? 0 : null));
  const { n, mean, ci95, stdev, distribution } = aggregate;
  const { min, p50, p90, max } = distribution;
  return [n, round(mean), range(n, ci95), ...[stdev, min, p50, p90, max].map(shown)];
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
      ["Standard deviation", shown(summary.stdev)],
      ["Median", shown(summary.p50)],
      ["p90", shown(summary.p90)],
      ["p95", shown(summary.p95)],
      ["Spend", describeSpend(spend)],
    ],
  };
}

function histograms({ summary, judges, byJudge }: CampaignResult): Block[] {
  if (summary.n === 0) return [];
  const overall: Block = { type: "histogram", title: "Cell scores", bins: summary.histogram };
  if (judges.length === 1) return [overall];
  return [
    { ...overall, note: "A cell's score is the mean of the composites that its judges gave." },
    ...judges.flatMap(({ id }): Block[] => {
      const bins = lookUp(byJudge, id)?.histogram;
      return bins ? [{ type: "histogram", title: `Scores from ${id}`, bins }] : [];
    }),
  ];
}

function table(id: string, title: string, columns: string[], rows: Cell[][]): Block[] {
  return rows.length > 0 ? [{ type: "table", id, title, columns, rows }] : [];
}

const cellList = (id: string, title: string, ids: string[]): Block[] =>
  table(
    id,
    title,
    ["Cell"],
    ids.map((cellId) => [cellId]),
  );

export function reportCampaign({ result }: Judgement<CampaignResult>): Block[] {
  const { summary, judges, byJudge, byScenario, failures, spend } = result;
  const gaps: Block = {
    type: "warning",
    text: "Scores that are absent are left out, not counted as zero. If the hard cells or the strict judge are the ones that failed, these figures are too high.",
  };
  const lowest = summary.lowest.map((cell) => [
    cell.cellId,
    String(cell.cellSeed),
    round(cell.score),
  ]);
  const failed = failures.map((cell) => [cell.cellId, cell.stage, cell.attempts, cell.error]);
  const judgeRows = judges.map(({ id, weights }) => [
    id,
    ...figuresOf(lookUp(byJudge, id)),
    Object.keys(weights)
      .sort()
      .map((name) => `${name} × ${weights[name]}`),
  ]);
  const scenarioRows = weakestFirst(byScenario).map(([id, own]) => [id, ...figuresOf(own)]);
  return [
    ...(result.outcome === "inconclusive" && summary.n > 0 ? [gaps] : []),
    overview(result),
    ...histograms(result),
    ...table("lowest", "Lowest cells", ["Cell", "Scheduled seed", "Score"], lowest),
    ...table("failed", "Failed cells", ["Cell", "Stage", "Attempts", "Error"], failed),
    ...cellList("missing", "Cells never reported", result.missingIds),
    ...cellList("incomplete", "Cells that lack a judge", result.incompleteIds),
    ...table("judges", "By judge", ["Judge", ...COLUMNS, "Weights"], judgeRows),
    ...table("scenarios", "By scenario, weakest first", ["Scenario", ...COLUMNS], scenarioRows),
    ...cellList("unpriced", "Cells with no price", spend.usd === null ? [] : spend.unpricedIds),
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
      return [by, id, n, mean, stdev, ci95.lower, ci95.upper, min, p50, p90, max];
    });
  // Without these, the table of an incomplete campaign would pass for a whole one.
  const { failures: failed, missingIds: missing, incompleteIds: incomplete } = result;
  const lapses = Object.entries({ failed, missing, incomplete })
    .filter(([, cells]) => cells.length > 0)
    .map(([how, cells]) => ["cells", how, cells.length, ...columns.slice(3).map(() => null)]);
  return {
    columns,
    rows: rows("judge", result.byJudge).concat(lapses, rows("scenario", result.byScenario)),
  };
}
