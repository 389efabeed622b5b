import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { relative } from "node:path";
import { escapePath, globSync } from "tinyglobby";
import { messageOf } from "../../core/errors.ts";
import { markBrokenHooks } from "../formats/test-reports/hook-source.ts";
import { parseTestReport, readTestReport } from "../formats/test-reports/read-tests.ts";
import type { TestFormat, TestReport } from "../formats/test-reports/test-report.ts";
import { placeReporters } from "../test-runners/reporters.ts";
import { confine } from "./paths.ts";
import { type ProcessOptions, type ProcessResult, runProcess } from "./run.ts";

export const STANDARD_OUTPUT = "-";
/** For Cargo, which prints half of its report on standard error. */
export const BOTH_OUTPUTS = "2>&1";
const LONGEST_PRINTED_REPORT = 128 * 1024 * 1024;

export interface TestOptions extends ProcessOptions {
  /** Below `cwd`, which must be a real path. A `*` joins files; `-` is standard output. */
  report: string;
  reportFormat?: TestFormat | undefined;
}

export type TestRun = ProcessResult &
  ({ report: TestReport; reportProblem: null } | { report: null; reportProblem: string });

function reportFiles(cwd: string, pattern: string): string[] {
  confine(cwd, pattern.replace(/[^/\\]*$/, "report"));
  const glob = pattern
    .split("*")
    .map((part) => part && escapePath(part))
    .join("*");
  const options = {
    cwd,
    absolute: true,
    dot: true,
    followSymbolicLinks: false,
    expandDirectories: false,
  };
  return globSync(glob, options).sort();
}

function joinReports([first, ...rest]: [TestReport, ...TestReport[]]): TestReport {
  if (rest.length === 0) return first;
  const all = [first, ...rest];
  const tests = all.flatMap((report) => report.tests);
  const seen = new Set<string>();
  const twice = tests.find(({ id }) => seen.has(id) || !seen.add(id));
  const incomplete = all.flatMap((report) => report.incomplete);
  if (twice) incomplete.push(`Two report files hold the test ${twice.id}.`);
  return {
    format: first.format,
    complete: incomplete.length === 0,
    incomplete,
    tests,
    ambiguousIds: all.flatMap((report) => report.ambiguousIds),
    setupErrors: all.flatMap((report) => report.setupErrors),
    notes: all.flatMap((report) => report.notes),
  };
}

/**
 * `go test` prints an earlier pass again without running anything, unless GODEBUG has changed. Go
 * ignores a setting that it does not know, and unlike `-count=1` this reaches it through a script.
 */
export function uncached(env: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  const settings = [env.GODEBUG, `catchproofrun=${randomUUID()}`];
  return { ...env, GODEBUG: settings.filter(Boolean).join(",") };
}

/**
 * Runs a test command and reads the report that it wrote. Any earlier report is removed first, so
 * `cwd` must be in a disposable copy.
 */
export async function runTests(argv: readonly string[], options: TestOptions): Promise<TestRun> {
  const { cwd, report: pattern } = options;
  const reading = { format: options.reportFormat, root: cwd };
  const printed = pattern === STANDARD_OUTPUT || pattern === BOTH_OUTPUTS;
  if (!printed) for (const file of reportFiles(cwd, pattern)) rmSync(file);

  placeReporters(argv, cwd);

  let stdout = "";
  const onStdout = (text: string): void => {
    if (printed && stdout.length <= LONGEST_PRINTED_REPORT) stdout += text;
    options.onStdout?.(text);
  };
  const words = pattern === BOTH_OUTPUTS ? ["sh", "-c", 'exec "$@" 2>&1', "sh", ...argv] : argv;
  const result = await runProcess(words, { ...options, env: uncached(options.env), onStdout });

  const read = async (): Promise<TestReport> => {
    if (stdout.length > LONGEST_PRINTED_REPORT) throw new Error("The printed report is too long.");
    if (printed) return parseTestReport(stdout, "standard output", reading);
    const reports: TestReport[] = [];
    for (const file of reportFiles(cwd, pattern)) {
      reports.push(await readTestReport(confine(cwd, relative(cwd, file)), reading));
    }
    const [first, ...rest] = reports;
    if (!first) throw new Error(`The command wrote no report at ${pattern}.`);
    return joinReports([first, ...rest]);
  };
  try {
    return { ...result, report: markBrokenHooks(await read(), cwd), reportProblem: null };
  } catch (error) {
    return { ...result, report: null, reportProblem: messageOf(error).replaceAll(`${cwd}/`, "") };
  }
}
