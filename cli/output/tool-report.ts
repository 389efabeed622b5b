import { ValidationError } from "../../core/errors.ts";
import { formatCount, percent, plural } from "../../core/text/format.ts";
import { shellWord } from "../../report/shell.ts";
import type { JudgeChoices } from "../../runner/formats/eval-tools/choices.ts";
import { countAnswers, type JudgeLog } from "../../runner/formats/eval-tools/judge-log.ts";
import type { JudgeOutput } from "../../runner/formats/eval-tools/judge-output.ts";
import type { AuditedMutant, MutationAudit } from "../../runner/formats/mutation-reports/audit.ts";
import { firstLine } from "../../runner/formats/test-reports/failure-kind.ts";
import {
  countTests,
  type TestReport,
  type TestResult,
} from "../../runner/formats/test-reports/test-report.ts";
import type { Output } from "../parsing/command.ts";

const TITLES = {
  junit: "JUnit report",
  tap: "TAP stream",
  ctrf: "CTRF report",
  "go-test": "go test events",
  libtest: "cargo test output",
  deepeval: "DeepEval test run",
  stryker: "Stryker report",
  pit: "PIT report",
  "cargo-mutants": "cargo-mutants report",
  promptfoo: "promptfoo results",
  inspect: "Inspect log",
};
const LONGEST_LIST = 20;

/** A heading and its indented lines, or nothing when there are no lines. */
function section(heading: string, lines: readonly string[], all = true): string {
  if (lines.length === 0) return "";
  const shown = all ? [...lines] : lines.slice(0, LONGEST_LIST);
  const rest = lines.length - shown.length;
  if (rest > 0) shown.push(`and ${formatCount(rest)} more (--all lists them)`);
  return [heading, ...shown.map((line) => `  ${line}`)].join("\n");
}

const paragraphs = (...parts: string[]): string => parts.filter(Boolean).join("\n\n");

function tally(counts: Record<string, number>): string {
  const parts = Object.entries(counts).filter(([, count]) => count > 0);
  const listed = parts.map(([label, count]) => `${formatCount(count)} ${label}`).join(", ");
  return listed && ` (${listed})`;
}

function oneLine(text: string): string {
  const flat = text.slice(0, 400).replace(/\s+/g, " ").trim();
  return flat.length > 100 ? `${flat.slice(0, 100).toWellFormed()}…` : flat;
}

export function showTests(report: TestReport, all: boolean): Output {
  const { format, complete, incomplete, tests, setupErrors, ambiguousIds, notes } = report;
  const counts = countTests(tests);
  const { total, ...byStatus } = counts;
  const aroundTests = new Set(setupErrors.map(({ where }) => where));
  const failureLine = ({ id, failure, todo }: TestResult): string[] =>
    failure && !aroundTests.has(id)
      ? [`${id}  [${todo ? "todo" : failure.kind}] ${oneLine(firstLine(failure.message))}`.trim()]
      : [];
  const ids = (wanted: (test: TestResult) => boolean): string[] =>
    tests.filter(wanted).map(({ id }) => id);
  const text = paragraphs(
    `${TITLES[format]}: ${plural(total, "test")}${tally(byStatus)}`,
    section("Incomplete:", incomplete, all),
    section("Failures:", tests.flatMap(failureLine), all),
    section(
      "Errors around the tests, which never count as a catch:",
      setupErrors.map(({ where, kind, message }) => `${where}  [${kind}] ${oneLine(message)}`),
      all,
    ),
    section(
      "Both passed and failed:",
      ids((test) => test.flaky),
      all,
    ),
    section("Told apart only by their order:", ambiguousIds, all),
    section("Passed:", all ? ids((test) => test.status === "passed") : []),
    section("Skipped:", all ? ids((test) => test.status === "skipped") : []),
    section("Notes:", notes, all),
  );
  const json = { format, complete, incomplete, tests: counts, cases: tests };
  return { text, json: { ...json, setupErrors, ambiguousIds, notes } };
}

export function showAudit(audit: MutationAudit, name: string, all: boolean): Output {
  const { total, timedOut, killed, survived, uncovered, other } = audit.mutants;
  const counts = tally({ killed, survived, "timed out": timedOut, uncovered, other });
  const line = ({ file, line, mutator, detail }: AuditedMutant): string =>
    `${file}${line === null ? "" : `:${line}`}  ${mutator}  ${oneLine(detail)}`.trim();
  const toolScore = audit.format === "cargo-mutants" ? "it gives none" : percent(audit.toolScore);
  const rate = `${percent(audit.killRate)} (${formatCount(killed)} of ${formatCount(killed + survived)})`;
  const provable = audit.format === "stryker" && killed > 0 && audit.notes.length === 0;
  const text = paragraphs(
    section(`${TITLES[audit.format]}: ${plural(total, "mutant")}${counts}`, [
      `The tool's own score:         ${toolScore}`,
      `Killed / (killed + survived): ${rate}${audit.complete ? "" : ", incomplete"}`,
    ]),
    section("Incomplete:", audit.incomplete),
    ...audit.groups.map(({ status, explanation, mutants }) =>
      section(`${status} (${formatCount(mutants.length)}). ${explanation}`, mutants.map(line), all),
    ),
    section("Notes:", audit.notes),
    "This is an audit, not a verdict: the report did not say beforehand which tests had to fail.",
    provable ? `To prove its kills: catchproof mutate --from-stryker ${shellWord(name)}` : "",
  );
  return { text, json: audit };
}

/** Shows the whole log, and then the scores that `submit` would take, or what it must be told. */
export async function showJudgeLog(
  log: JudgeLog,
  name: string,
  choices: JudgeChoices,
  all: boolean,
): Promise<Output> {
  const { format, rows, incomplete } = log;
  const { chooseResults } = await import("../../runner/formats/eval-tools/judge-output.ts");
  const { checkedOutput } = await import("../../runner/plants/tool-results.ts");
  let chosen: JudgeOutput | null = null;
  let toChoose: string | null = null;
  try {
    chosen = checkedOutput(chooseResults(log, name, choices), name, choices);
  } catch (error) {
    const choseSomething = Object.values(choices).some((choice) => choice !== undefined);
    if (choseSomething || !(error instanceof ValidationError)) throw error;
    toChoose = error.message;
  }
  const graded = rows.filter((row) => !row.errored);
  const outcomes = {
    ...(format === "promptfoo" && {
      passed: graded.filter((row) => row.passed).length,
      failed: graded.filter((row) => !row.passed).length,
    }),
    errored: rows.length - graded.length,
    ungraded: graded.filter((row) => row.grades.length === 0).length,
  };
  const graders = countAnswers(log);
  const text = paragraphs(
    `${TITLES[format]}: ${plural(rows.length, format === "inspect" ? "sample" : "row")}${tally(outcomes)}`,
    section("Incomplete:", incomplete),
    section(
      { inspect: "Scorers:", promptfoo: "Assertions:", deepeval: "Metrics:" }[format],
      graders.map(
        ({ name, type, ...counts }) =>
          `${name}${type === name ? "" : ` [${type}]`}${tally(counts)}`,
      ),
      all,
    ),
    section(
      `Scores${chosen?.grader ? ` from ${chosen.grader}` : ""}, where 1 accepts and 0 rejects:`,
      (chosen?.results ?? []).map(({ itemId, score }) => `${itemId}  ${score ?? "indecisive"}`),
      all,
    ),
    section("Notes:", chosen?.notes ?? []),
    section("To take scores from it:", toChoose ? [toChoose] : []),
  );
  const json = {
    format,
    complete: incomplete.length === 0,
    incomplete,
    rows: { total: rows.length, ...outcomes },
    graders,
    grader: chosen?.grader ?? null,
    results: chosen?.results ?? null,
    toChoose,
    notes: chosen?.notes ?? [],
  };
  return { text, json };
}
