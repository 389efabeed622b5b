import { assembleReport, noFindings, withoutColour } from "../formats/test-reports/assemble.ts";
import type { ProcessResult } from "../process/run.ts";
import type { TestRun } from "../process/run-tests.ts";

/** The line in which each compiler or loader says what is wrong. */
const CAUSES = [
  /^\[ERROR\] .+\.\w+:\[?\d.*(?:\n(?:\[ERROR\])? +symbol:.*)?/m, // javac, under Maven
  /^error(?:\[E\d+\])?: (?!\w*test failed|\d+ targets? failed|could not compile).*/m, // rustc
  /^\S+\.go:\d+:\d+: .*/m,
  /\berror TS\d+: .*/,
  /(?<=^(?:E|#)? *(?:Exception during run: )?)\w*Error\b.*:.*/m,
  /\b(?:No module named|Cannot find module) .*/,
];

export function causeIn(output: string): string | undefined {
  const text = withoutColour(output).replace(/^(.{1000}).+/gm, "$1");
  const line = CAUSES.map((pattern) => pattern.exec(text)?.[0]).find(Boolean);
  return line?.replaceAll("[ERROR]", "").replace(/\s+/g, " ").trim();
}

/** What only a compiler or a loader says. */
const NOT_BUILT =
  /\[(?:build|setup) failed\]|^error: could not compile|COMPILATION ERROR|Compilation failed|errors? during collection|\berror TS\d+:|^(?:error: )?TS\d+ \[ERROR\]|:\d+:(?:\d+:)? error: |\b(?:Import|ModuleNotFound|Indentation)Error: |Cannot find (?:module|package) |does not provide an export named/m;

/** Why a command that has no report never got to its tests, if its output shows that. */
export function buildErrorIn(output: string): string | undefined {
  const sign = NOT_BUILT.exec(withoutColour(output))?.[0];
  return sign && (causeIn(output) ?? sign);
}

/** What a coverage threshold, a linter or a type checker says when it fails a command. */
const OTHER_CHECK =
  /(?:does not meet|exceeds?) (?:global |"[^"\n]*" )?threshold \(-?\d|Uncovered count for|coverage threshold for .* not met|Coverage data for \S+ was not found|Coverage failure:|Required test coverage of .* not reached|\d+ problems? \([1-9]\d* errors?|Some errors were emitted|standard: Use JavaScript|Code style issues found|would be reformatted|[cC]overage\b[^\n%]{0,30}\d%[^\n%]{0,20}\b(?:below|under|less than)\b|\.pyi?:\d+:\d+ - error: |^Found \d+ errors?\b|^\S+\.\w+:\d+:\d+: (?!warning|note)\S.*/m;

/** The words by which a command shows that something other than a test objected. */
export const otherCheckIn = (output: string): string | undefined =>
  OTHER_CHECK.exec(withoutColour(output))?.[0];

/** Stands in for the report of a run that a compiler or a loader stopped before any test. */
export function notLoaded(result: ProcessResult, where: string, cwd: string): TestRun | null {
  const { outcome, log } = result;
  const message = outcome.kind === "exit" && outcome.code !== 0 ? causeIn(log) : undefined;
  if (message === undefined) return null;
  const setupErrors = [{ kind: "load" as const, where, type: null, message, trace: log }];
  const report = assembleReport("ctrf", { ...noFindings(), setupErrors }, cwd);
  return { ...result, report, reportProblem: null };
}
