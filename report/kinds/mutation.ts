import type { Judgement } from "../../core/kinds/kind.ts";
import { lookUp } from "../../core/kinds/mutation/id-lists.ts";
import { describeFailure, FAILURES_NAMED, LAPSES } from "../../core/kinds/mutation/reasons.ts";
import { isCaught, mutantsOf } from "../../core/kinds/mutation/summary.ts";
import { formatCount } from "../../core/text/format.ts";
import type { IdList } from "../../schemas/mutation.ts";
import { Gate, type MutationResult, type ReportedCase } from "../../schemas/mutation-result.ts";
import type { Block, Cell, Table, Tone } from "../document.ts";

const IDS_SHOWN = 12;
const WARNINGS_SHOWN = 10;

/** A passed control is no catch, so people never see it called one. */
export const verdictLabel = ({
  verdict,
  control,
}: Pick<ReportedCase, "verdict" | "control">): string =>
  control && verdict === "caught" ? "control passed" : verdict;

function toneOf({ verdict }: ReportedCase): Tone {
  if (verdict === "caught") return "good";
  return verdict === "not-run" || verdict === "infrastructure-error" ? "unsure" : "bad";
}

/** Cuts a list of ids to what a cell can show. Cases that share a list share its cell. */
function idCells({ idLists }: MutationResult): (ids: IdList) => readonly string[] {
  const cut = (ids: string[]): string[] =>
    ids.length > IDS_SHOWN
      ? [...ids.slice(0, IDS_SHOWN), `and ${formatCount(ids.length - IDS_SHOWN)} more`]
      : ids;
  const shared = idLists.map(cut);
  return (ids) => (typeof ids === "number" ? lookUp(ids, shared) : cut(ids));
}

const gateLabel = (gate: Gate | null): string =>
  gate === null ? "no evidence" : `${Gate.options.indexOf(gate) + 1}: ${gate}`;

function caseTables(result: MutationResult): Block[] {
  const shown = idCells(result);
  const side = (ending: string | null, ids: IdList | null): Cell => {
    const failing = ids === null ? [] : shown(ids);
    if (ending === null || failing.length === 0) return ending;
    return [ending, ...failing.map((id, index) => (index < IDS_SHOWN ? `failing: ${id}` : id))];
  };
  const table = (id: string, title: string, cases: ReportedCase[]): Block[] => {
    const rows = cases.map((one): Cell[] => [
      one.id,
      one.description,
      { text: verdictLabel(one), tone: toneOf(one) },
      gateLabel(one.gate),
      side(one.expected, one.expectedFailures),
      side(one.observed, one.observedFailures),
      one.reason,
    ]);
    const columns = ["Case", "Change", "Verdict", "Gate", "Expected", "Observed", "Why"];
    return rows.length > 0 ? [{ type: "table", id, title, columns, rows }] : [];
  };
  const mutants = mutantsOf(result);
  const lapses = Object.keys(LAPSES).flatMap((lapse) => mutants.filter((m) => m.verdict === lapse));
  return [
    ...table("not-caught", "Mutants not caught", lapses),
    ...table(
      "controls",
      "Controls",
      result.cases.filter(({ control }) => control),
    ),
    ...table("caught", "Mutants caught", mutants.filter(isCaught)),
  ];
}

function tallyBlock(result: MutationResult): Block {
  const mutants = mutantsOf(result);
  const score = result.semanticScore;
  const facts: [string, Cell][] = [["Caught", mutants.filter(isCaught).length]];
  for (const [verdict, lapse] of Object.entries(LAPSES)) {
    const count = mutants.filter((mutant) => mutant.verdict === verdict).length;
    if (count > 0) facts.push([lapse.charAt(0).toUpperCase() + lapse.slice(1), count]);
  }
  if (result.leftOut > 0) facts.push(["Left out of the plan", result.leftOut]);
  facts.push([
    "Semantic score",
    score && `${score.caught}/${score.total}${score.complete ? "" : " (incomplete)"}`,
  ]);
  return { type: "facts", title: "Mutants", facts };
}

export function reportMutation({ result }: Judgement<MutationResult>): Block[] {
  // The first few are among the reasons already.
  const warnings = result.failures
    .slice(FAILURES_NAMED, FAILURES_NAMED + WARNINGS_SHOWN)
    .map((failure): Block => ({ type: "warning", text: describeFailure(failure) }));
  return [...warnings, tallyBlock(result), ...caseTables(result)];
}

export function tabulateMutation(result: MutationResult): Table {
  const shown = idCells(result);
  return {
    columns: [
      "case",
      "description",
      "verdict",
      "detection",
      "gate",
      "expected",
      "expected_failures",
      "observed",
      "observed_failures",
      "reason",
    ],
    rows: result.cases.map((one) => [
      one.id,
      one.description,
      verdictLabel(one),
      one.detection ?? "",
      one.gate ?? "",
      one.expected,
      one.expectedFailures === null ? "" : shown(one.expectedFailures),
      one.observed,
      one.observedFailures === null ? null : shown(one.observedFailures),
      one.reason,
    ]),
  };
}
