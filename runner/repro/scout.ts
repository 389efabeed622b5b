import { posix } from "node:path";
import { CatchproofError } from "../../core/errors.ts";
import { describeEnding, neverStarted } from "../../core/kinds/repro/runs.ts";
import { nameSome } from "../../core/text/format.ts";
import { ID_SEPARATOR } from "../formats/tests/assemble.ts";
import type { TestReport, TestResult } from "../formats/tests/test-report.ts";
import { STANDARD_OUTPUT } from "../process/run-tests.ts";
import type { Attempt, Bench } from "./checkout.ts";
import { type Layout, repositoryFrames } from "./frames.ts";
import { idReader, readFailure, subtestsOf } from "./results.ts";
import type { Files } from "./test-files.ts";

const LOG_LINES = 15;

function endOfLog({ log }: Attempt): string {
  const lines = log.trim().split("\n").slice(-LOG_LINES);
  return log.trim()
    ? `\nIts output ended:\n${lines.map((line) => `  ${line.slice(0, 200)}`).join("\n")}`
    : "";
}

/** The error for a command that ran to its end and left nothing to read. */
export function missingReport(attempt: Attempt, { command }: Bench): CatchproofError | null {
  if (attempt.report || attempt.outcome.kind !== "exit" || neverStarted(attempt.outcome))
    return null;
  const problem =
    command.report === STANDARD_OUTPUT
      ? "It printed no test report. Have it write JUnit XML, TAP, CTRF or `go test -json`, and add --report PATH."
      : `${attempt.reportProblem} Have it write one there, or give the right place with --report PATH.`;
  const ending = `On the buggy revision, the command ${describeEnding(attempt.outcome)}.`;
  return new CatchproofError("no_report", `${ending} ${problem}${endOfLog(attempt)}`);
}

/** Reports often leave a test's file out, so the best sign that there is decides. */
function isFrom(files: Files, test: TestResult, report: TestReport, layout: Layout): boolean {
  const [place] = repositoryFrames(test.file ? [{ path: test.file, line: 0 }] : [], layout);
  if (place) return files.has(place.path);
  const scopes = (test.id.split(ID_SEPARATOR)[0] as string).split(/[.$]/);
  if ([...files.keys()].some((path) => scopes.includes(posix.parse(path).name))) return true;
  const frames = test.failure ? readFailure(test.failure, report.format, layout).frames : [];
  if (frames.length > 0) return frames.some(({ path }) => files.has(path));
  const name = report.format === "go-test" ? test.name.split("/")[0] : test.name;
  const spellings = [`"${name}"`, `'${name}'`, `\`${name}\``, ` ${name}(`];
  return [...files.values()].some((content) => spellings.some((text) => content.includes(text)));
}

/**
 * Chooses the tests to declare from a first run on the buggy revision: those of the test files that
 * failed. Where none did, the choice only has to let the judge say why.
 */
export function chooseTests(attempt: Attempt, bench: Bench, layout: Layout): string[] {
  const { report, outcome } = attempt;
  const paths = [...bench.testFiles.keys()];
  if (!report) return paths;
  const own = report.tests.filter((test) => isFrom(bench.testFiles, test, report, layout));
  // A parent that failed through a subtest would also pass with that subtest gone.
  const failed = own.filter(
    ({ id, failure, todo }) =>
      failure && !todo && !subtestsOf(report, id).some((subtest) => subtest.failure),
  );
  const idOf = idReader(report);
  if (own.length > 0)
    return [...new Set((failed.length > 0 ? failed : own).map(({ id }) => idOf(id)))];
  if (report.setupErrors.length > 0 || !report.complete || outcome.kind !== "exit") return paths;
  const ids = report.tests.map(({ id }) => id);
  const advice =
    ids.length > 0
      ? `It ran ${nameSome(ids)}. Make it run that file, or declare the test with --name ID.`
      : `Make it run that file.${endOfLog(attempt)}`;
  throw new CatchproofError("no_test", `The command ran no test of ${nameSome(paths)}. ${advice}`);
}
