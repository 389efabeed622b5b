import type { Judgement } from "../../core/kinds/kind.ts";
import { isSetApart } from "../../core/kinds/mutation/change.ts";
import { lookUp } from "../../core/kinds/mutation/id-lists.ts";
import { describeFailure, FAILURES_NAMED, LAPSES } from "../../core/kinds/mutation/reasons.ts";
import { isCaught, mutantsOf } from "../../core/kinds/mutation/summary.ts";
import { formatCount } from "../../core/text/format.ts";
import type { IdList } from "../../schemas/mutation.ts";
import { Gate, type MutationResult, type ReportedCase } from "../../schemas/mutation-result.ts";
import { shorten } from "../cells.ts";
import type { Block, Cell, Finding, Table, Tone } from "../document.ts";

const IDS_SHOWN = 12;
const LONGEST_TEST = 60;
const WARNINGS_SHOWN = 10;

type IdCells = (ids: IdList) => readonly string[];

/** A passed control is no catch, so people never see it called one. */
export const verdictLabel = ({
  verdict,
  control,
}: Pick<ReportedCase, "verdict" | "control">): string =>
  control && verdict === "caught" ? "control passed" : verdict;

const toneOf = ({ verdict }: ReportedCase): Tone =>
  verdict === "not-run" || verdict === "infrastructure-error" ? "unsure" : "bad";

/** Cuts a list of ids to what a cell can show. Cases that share a list share its cell. */
function idCells({ idLists }: MutationResult): IdCells {
  const cut = (ids: string[]): string[] =>
    ids.length > IDS_SHOWN
      ? [...ids.slice(0, IDS_SHOWN), `and ${formatCount(ids.length - IDS_SHOWN)} more`]
      : ids;
  const shared = idLists.map(cut);
  return (ids) => (typeof ids === "number" ? lookUp(ids, shared) : cut(ids));
}

/** Verdicts of classifier version 1 have no places. */
const placeOf = ({ id, path, line }: Pick<ReportedCase, "id" | "path" | "line">): string =>
  path ? `${path}${line ? `:${line}` : ""}` : id;

const order = (a: string, b: string): number => Number(a > b) - Number(a < b);
const byPlace = (a: ReportedCase, b: ReportedCase): number =>
  order(a.path ?? "", b.path ?? "") || (a.line ?? 0) - (b.line ?? 0);

/** One finding for the case, and one more for each further place that it edits. */
function findingsOf(
  one: ReportedCase,
  label: Finding["label"],
  facts: Finding["facts"],
): Finding[] {
  const [first, ...further] = one.differences ?? [];
  const group = one.path ? { group: one.path } : {};
  const hasText = first && (first.before !== null || first.after !== null);
  // A deleted or created file looks like an edit to its first line, so it needs words too.
  const mayBeWholeFile = one.differences?.some(
    ({ line, before, after }) => line === 1 && (before === null || after === null),
  );
  return [
    {
      ...group,
      title: placeOf(one),
      ...(label && { label }),
      ...(hasText && { difference: first }),
      facts: [
        ...(hasText && !mayBeWholeFile ? [] : [["Change", one.description] as const]),
        ...(facts ?? []),
      ],
    },
    ...further.map((difference) => ({
      ...group,
      title: `and, in the same mutant, ${placeOf({ id: one.id, ...difference })}`,
      difference,
    })),
  ];
}

const findingsBlock = (id: string, title: string, findings: Finding[], note?: string): Block[] =>
  findings.length > 0 ? [{ type: "findings", id, title, findings, ...(note && { note }) }] : [];

function survivorBlocks(result: MutationResult): Block[] {
  const survivors = mutantsOf(result).filter(({ verdict }) => verdict === "survived");
  const findings = survivors.sort(byPlace).flatMap((one) => {
    const label = { text: result.change ? one.description : one.id, tone: "neutral" } as const;
    return findingsOf(one, one.path ? label : undefined, one.observed ? [] : [["Why", one.reason]]);
  });
  const advice =
    'Add a test that fails with the edit. If none could or should, put "catchproof-ignore: REASON" in a comment on that line. A refactoring that is undone is such an edit.';
  return findingsBlock("survivors", "Mutants that survived", findings, result.change && advice);
}

function comparison(one: ReportedCase, shown: IdCells): [string, Cell][] {
  const side = (ending: string | null, ids: IdList | null): Cell => {
    const failing = ids === null ? [] : shown(ids);
    if (ending === null || failing.length === 0) return ending;
    return [ending, ...failing.map((id, index) => (index < IDS_SHOWN ? `failing: ${id}` : id))];
  };
  return [
    ["Case", one.id],
    [
      "Gate",
      one.gate === null ? "no evidence" : `${Gate.options.indexOf(one.gate) + 1}: ${one.gate}`,
    ],
    ["Expected", side(one.expected, one.expectedFailures)],
    ["Observed", side(one.observed, one.observedFailures)],
  ];
}

function lapseBlocks(result: MutationResult, shown: IdCells): Block[] {
  const { change } = result;
  const lapses = result.cases
    .filter((one) => !isCaught(one) && (one.control || one.verdict !== "survived"))
    // Generated mutants that never ran all have one cause, which the reasons give.
    .filter(({ gate }) => !change || (gate !== "baseline" && gate !== "stopped"))
    .sort(byPlace);
  const findings = lapses.flatMap((one) =>
    findingsOf(
      one,
      { text: one.verdict, tone: change && isSetApart(one) ? "unsure" : toneOf(one) },
      [["Why", one.reason], ...(change ? [] : comparison(one, shown))],
    ),
  );
  return findingsBlock(
    "not-caught",
    change ? "Mutants that were not decided" : "Other cases that did not pass",
    findings,
  );
}

const tableBlock = (
  id: string,
  title: string,
  columns: string[],
  rows: Cell[][],
  note?: string,
): Block[] =>
  rows.length > 0 ? [{ type: "table", id, title, columns, rows, ...(note && { note }) }] : [];

function caughtBlocks(result: MutationResult, shown: IdCells): Block[] {
  const { cases, change } = result;
  // Generated mutants are many and alike, so they share a row for each line.
  const byRow = new Map<string, ReportedCase[]>();
  for (const one of mutantsOf(result).filter(isCaught)) {
    const name = change ? placeOf(one) : one.id;
    if (!byRow.get(name)?.push(one)) byRow.set(name, [one]);
  }
  const rows = [...byRow].map(([name, caught]): Cell[] => {
    const tests = new Set(caught.flatMap(({ observedFailures }) => shown(observedFailures ?? [])));
    const [first] = tests;
    const by = first
      ? `${shorten(first, LONGEST_TEST)}${tests.size > 1 ? " and others" : ""}`
      : caught[0]?.observed;
    return [name, ...(change ? [caught.length] : []), by ?? null];
  });
  const isUnnamed = ({ detection }: ReportedCase): boolean => detection === "unnamed-test";
  const note = cases.some(isUnnamed)
    ? "A catch by whichever test fails is weaker than a catch by a test that was named beforehand."
    : undefined;
  return tableBlock(
    "caught",
    "Mutants caught",
    [...(change ? ["Line", "Mutants"] : ["Mutant"]), "Caught by"],
    rows,
    note,
  );
}

function tallyBlocks(result: MutationResult): Block[] {
  const { change, leftOut, semanticScore: score } = result;
  // The headline has already counted generated mutants.
  if (change) {
    const rows = change.excuses.map((excuse) => [placeOf({ id: "", ...excuse }), excuse.reason]);
    return tableBlock("excuses", "Changed lines that were not mutated", ["Line", "Reason"], rows);
  }
  const mutants = mutantsOf(result);
  const facts: [string, Cell][] = [["Caught", mutants.filter(isCaught).length]];
  for (const [verdict, lapse] of Object.entries(LAPSES)) {
    const count = mutants.filter((mutant) => mutant.verdict === verdict).length;
    if (count > 0) facts.push([lapse.charAt(0).toUpperCase() + lapse.slice(1), count]);
  }
  const controls = result.cases.filter((one) => one.control && isCaught(one));
  if (controls.length > 0)
    facts.push([
      "Controls",
      controls.slice(0, IDS_SHOWN).map((one) => `${one.id}: ${verdictLabel(one)}`),
    ]);
  if (leftOut > 0) facts.push(["Left out of the plan", leftOut]);
  facts.push([
    "Semantic score",
    score && `${score.caught}/${score.total}${score.complete ? "" : " (incomplete)"}`,
  ]);
  return [{ type: "facts", title: "Mutants", facts }];
}

export function reportMutation({ result }: Judgement<MutationResult>): Block[] {
  const shown = idCells(result);
  // The first few are among the reasons already.
  const warnings = result.failures
    .slice(FAILURES_NAMED, FAILURES_NAMED + WARNINGS_SHOWN)
    .map((failure): Block => ({ type: "warning", text: describeFailure(failure) }));
  return [
    ...warnings,
    ...survivorBlocks(result),
    ...lapseBlocks(result, shown),
    ...tallyBlocks(result),
    ...caughtBlocks(result, shown),
  ];
}

export function tabulateMutation(result: MutationResult): Table {
  const shown = idCells(result);
  return {
    columns: [
      ...["case", "description", "verdict", "detection", "gate", "expected", "expected_failures"],
      ...["observed", "observed_failures", "reason", "path", "line"],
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
      one.path ?? "",
      one.line ?? "",
    ]),
  };
}
