import { describeP, SIGNIFICANCE } from "../core/compare/compare.ts";
import { wilsonInterval } from "../core/stats/wilson.ts";
import type { Change, ComparedRun, Comparison, Conclusion } from "../schemas/comparison.ts";
import { tableCsv } from "./csv.ts";
import type { Block, Cell, Rate, Tone } from "./document.ts";
import {
  blocksMarkdown,
  markdownDocument,
  markdownLink,
  markdownText,
  TONE_MARKS,
} from "./markdown.ts";

export const CONCLUSIONS: Record<Conclusion, { label: string; tone: Tone }> = {
  worse: { label: "worse", tone: "bad" },
  better: { label: "better", tone: "good" },
  "within-chance": { label: "within chance", tone: "neutral" },
  "too-few": { label: "too few to tell", tone: "unsure" },
  unchanged: { label: "unchanged", tone: "neutral" },
  "nothing-shared": { label: "nothing shared", tone: "unsure" },
  "not-standing": { label: "not proven", tone: "unsure" },
};

export const describeSide = ({ checker, run, outcome, standing }: ComparedRun): string =>
  `${run === null ? "unsealed" : `${checker}, ${run}`} (${outcome ? standing : "no verdict"})`;

function changeTable(id: string, title: string, changes: readonly Change[]): Block[] {
  const toned = (text: string): Cell => ({ text, tone: text === "caught" ? "good" : "bad" });
  const rows = changes.map((change) => [
    change.id,
    change.group,
    toned(change.older),
    toned(change.newer),
  ]);
  const columns = ["Id", "Among", "Older run", "Newer run"];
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
  const { groups, pValue, newlyMissed, newlyCaught } = comparison;
  const warnings = comparison.warnings.map((text): Block => ({ type: "warning", text }));
  if (pValue === null) return warnings;
  const byGroup = groups.length > 1 ? groups : [];
  return [
    ...warnings,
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
      note: `McNemar's exact test, two-sided, at the level ${SIGNIFICANCE}. It takes at least six changes to show a difference, and finding none does not show that the runs are alike.${byGroup.length > 0 ? ` A fall in one group counts as worse by itself, at the level ${SIGNIFICANCE / groups.length}.` : ""}`,
      columns: ["Among", "Shared", "Newly missed", "Newly caught", "Test"],
      rows: [
        ["all", comparison.shared, newlyMissed.length, newlyCaught.length, describeP(pValue)],
        ...byGroup.map((own) => [
          own.group,
          own.shared,
          own.newlyMissed,
          own.newlyCaught,
          describeP(own.pValue),
        ]),
      ],
    },
  ];
}

export function comparisonMarkdown(comparison: Comparison): string {
  const { label, tone } = CONCLUSIONS[comparison.conclusion];
  const side = (run: ComparedRun): string =>
    run.url ? markdownLink(describeSide(run), run.url) : markdownText(describeSide(run));
  return markdownDocument([
    `### ${TONE_MARKS[tone]} Comparison: ${label}`,
    `**${markdownText(comparison.headline)}**`,
    `- Older: ${side(comparison.older)}\n- Newer: ${side(comparison.newer)}`,
    ...blocksMarkdown(comparisonBlocks(comparison)),
  ]);
}

export const comparisonCsv = ({ newlyMissed, newlyCaught }: Comparison): string =>
  tableCsv({
    columns: ["id", "group", "older", "newer"],
    rows: newlyMissed
      .concat(newlyCaught)
      .map(({ id, group, older, newer }) => [id, group, older, newer]),
  });
