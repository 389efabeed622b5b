import { describeP, hasBecomeFailure, SIGNIFICANCE } from "../core/compare/compare.ts";
import { wilsonInterval } from "../core/stats/wilson.ts";
import type { Change, ComparedRun, Comparison, Conclusion } from "../schemas/comparison.ts";
import { describeOrigin } from "./cells.ts";
import { tableCsv } from "./csv.ts";
import type { Block, Cell, Rate, Tone } from "./document.ts";
import {
  blocksMarkdown,
  markdownDocument,
  markdownLink,
  markdownText,
  TONE_MARKS,
} from "./markdown.ts";

const CONCLUSIONS: Record<Conclusion, { label: string; tone: Tone }> = {
  worse: { label: "worse", tone: "bad" },
  better: { label: "better", tone: "good" },
  "within-chance": { label: "within chance", tone: "neutral" },
  "too-few": { label: "too few to tell", tone: "unsure" },
  unchanged: { label: "unchanged", tone: "neutral" },
  "nothing-shared": { label: "nothing shared", tone: "unsure" },
  "not-standing": { label: "not proven", tone: "unsure" },
};

export function labelOf(comparison: Comparison): { label: string; tone: Tone } {
  const { conclusion, addedMisses } = comparison;
  if (conclusion === "worse" || conclusion === "not-standing") return CONCLUSIONS[conclusion];
  if (hasBecomeFailure(comparison)) return { label: "now fails", tone: "bad" };
  return addedMisses.length > 0 ? { label: "new misses", tone: "bad" } : CONCLUSIONS[conclusion];
}

export const describeSide = (side: ComparedRun): string =>
  [
    `${side.run === null ? "unsealed" : `${side.checker}, ${side.run}`} (${side.outcome ?? "no verdict"})`,
    ...describeOrigin(side),
  ].join(" · ");

function changeTable(id: string, title: string, changes: readonly Change[]): Block[] {
  const told = (outcome: string, score: number | null): Cell =>
    outcome === "absent"
      ? outcome
      : {
          text: score === null ? outcome : `${outcome}, score ${score}`,
          tone: outcome === "caught" ? "good" : "bad",
        };
  const hasKinds = changes.some(({ kind }) => kind !== null);
  const rows = changes.map((change) => [
    change.id,
    ...(hasKinds ? [change.kind, change.group] : []),
    told(change.older, change.olderScore),
    told(change.newer, change.newerScore),
  ]);
  const columns = ["Id", ...(hasKinds ? ["Kind", "Among"] : []), "Older run", "Newer run"];
  return rows.length > 0 ? [{ type: "table", id, title, columns, rows }] : [];
}

const rateOf = (label: string, count: number, total: number): Rate => ({
  label,
  count,
  total,
  rate: count / total,
  interval: wilsonInterval(count, total),
});

export function comparisonBlocks(comparison: Comparison): Block[] {
  const { groups, kinds, pValue, newlyMissed, newlyCaught, addedMisses } = comparison;
  const warnings = comparison.warnings.map((text): Block => ({ type: "warning", text }));
  const added = changeTable("added-misses", "Added and missed", addedMisses);
  if (pValue === null) return [...warnings, ...added];
  const byGroup = [...(groups.length > 1 ? groups : []), ...kinds];
  return [
    ...warnings,
    ...added,
    ...changeTable("newly-missed", "Newly missed", newlyMissed),
    ...changeTable("newly-caught", "Newly caught", newlyCaught),
    {
      type: "rates",
      title: "Caught, of those that both runs have",
      rates: groups.flatMap(({ group, shared, olderCaught, newerCaught }) => [
        rateOf(`Older, ${group}`, olderCaught, shared),
        rateOf(`Newer, ${group}`, newerCaught, shared),
      ]),
    },
    {
      type: "table",
      id: "test",
      title: "Could it be chance?",
      note: `McNemar's exact test, two-sided, at the level ${SIGNIFICANCE}. It takes at least six changes to show a difference, and finding none does not show that the runs are alike.${byGroup.length > 0 ? " A fall in one group or kind counts as worse by itself. Their p-values have Holm's correction." : ""}`,
      columns: ["Among", "Shared", "Newly missed", "Newly caught", "Test"],
      rows: [
        ["all", comparison.shared, newlyMissed.length, newlyCaught.length, describeP(pValue)],
        ...byGroup.map((own) => [
          own.group,
          own.shared,
          own.newlyMissed,
          own.newlyCaught,
          describeP(own.adjustedP),
        ]),
      ],
    },
  ];
}

export function comparisonMarkdown(comparison: Comparison): string {
  const { label, tone } = labelOf(comparison);
  const side = (run: ComparedRun): string =>
    run.url ? markdownLink(describeSide(run), run.url) : markdownText(describeSide(run));
  return markdownDocument([
    `### ${TONE_MARKS[tone]} Comparison: ${label}`,
    `**${markdownText(comparison.headline)}**`,
    `- Older: ${side(comparison.older)}\n- Newer: ${side(comparison.newer)}`,
    ...blocksMarkdown(comparisonBlocks(comparison)),
  ]);
}

export const comparisonCsv = ({ newlyMissed, newlyCaught, addedMisses }: Comparison): string =>
  tableCsv({
    columns: ["id", "group", "older", "newer"],
    rows: [newlyMissed, newlyCaught, addedMisses]
      .flat()
      .map(({ id, group, older, newer }) => [id, group, older, newer]),
  });
