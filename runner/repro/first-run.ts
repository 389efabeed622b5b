import { posix } from "node:path";
import { CatchproofError, option } from "../../core/errors.ts";
import { showsNewName } from "../../core/kinds/repro/new-name.ts";
import { describeEnding, neverStarted } from "../../core/kinds/repro/runs.ts";
import { isOldFailure } from "../../core/kinds/repro/suite.ts";
import { nameSome } from "../../core/text/format.ts";
import type { ReproPlan, SuiteTest } from "../../schemas/repro.ts";
import { ID_SEPARATOR, withoutColour } from "../formats/test-reports/assemble.ts";
import type { TestReport, TestResult } from "../formats/test-reports/test-report.ts";
import { roleByName } from "../git/roles.ts";
import type { Attempt, Checkout } from "./checkout.ts";
import { type Layout, repositoryFrames } from "./frames.ts";
import { idReader, readFailure, readResults, subtestsOf } from "./results.ts";
import { type Files, readEntry, type SharedTests, textsOf } from "./shared-tests.ts";

const LOG_LINES = 12;
const MOST_IDLE_TESTS = 20;

/** The part of a command's output that most likely says what went wrong. */
export function excerptOf({ log }: Attempt): string {
  const lines = withoutColour(log)
    .split("\n")
    .filter((line) => line.trim() && !/^\s+at /.test(line));
  const failure = lines.findIndex((line) => /\b(?:FAIL\w*|not ok|\w*Error)\b/.test(line));
  const shown = lines.slice(failure < 0 ? -LOG_LINES : failure).slice(0, LOG_LINES);
  return shown.length > 0
    ? `\nIt printed:\n${shown.map((line) => `  ${line.slice(0, 200)}`).join("\n")}`
    : "";
}

/** The error for a command that ran to its end and left nothing to read. */
export function missingReport(
  attempt: Attempt,
  plan: ReproPlan,
  hasReport: boolean,
): CatchproofError | null {
  const { report, outcome } = attempt;
  if (report || plan.exitCodeOnly || outcome.kind !== "exit" || neverStarted(outcome)) return null;
  const problem = hasReport
    ? `${attempt.reportProblem} Check that it works in your working copy, or give another after \`--\`. If it writes its report elsewhere, give the place with ${option("report")}.`
    : `It printed no test report. If it writes JUnit XML, TAP or CTRF, give the place with ${option("report")}. To go by its exit code, give text that the failure prints with ${option("message")}.`;
  const ending = `On the buggy revision, the command ${describeEnding(outcome)}.`;
  return new CatchproofError("no_report", `${ending} ${problem}${excerptOf(attempt)}`);
}

/** The tests with those that `attempt` could not load put back as the buggy revision had them. */
function withoutUnloadable(buggy: Checkout, { report }: Attempt, named: Files): SharedTests | null {
  const { files, inline, chosen } = buggy.tests;
  const said = JSON.stringify(report?.setupErrors.filter(({ kind }) => kind === "load") ?? []);
  const isBlamed = (path: string): boolean =>
    !named.has(path) &&
    (inline.has(path) || roleByName(path) === "test") &&
    said.includes(posix.basename(path));
  if (![...files.keys(), ...inline.keys()].some(isBlamed) || chosen.every(isBlamed)) return null;
  buggy.workspace.restore();
  return {
    files: new Map(
      [...files].map(([path, file]) => [path, isBlamed(path) ? readEntry(buggy.root, path) : file]),
    ),
    inline: new Map([...inline].filter(([path]) => !isBlamed(path))),
    chosen: chosen.filter((path) => !isBlamed(path)),
  };
}

/** A changed fixture or helper may show the bug through a test file that did not change. */
function wholeSuite({ tests }: Checkout, { report }: Attempt, named: Files): SharedTests | null {
  const hasSupport = [...tests.files.keys()].some((path) => !tests.chosen.includes(path));
  const worthIt =
    named.size === 0 && tests.chosen.length > 0 && (hasSupport || !report?.tests.length);
  return worthIt ? { ...tests, chosen: [] } : null;
}

const showsFailure = ({ report }: Attempt): boolean =>
  report?.setupErrors.length === 0 && report.tests.some(({ failure }) => failure);

/** Makes the first run on the buggy revision, and if that shows nothing, tries other test files. */
export async function firstRun(
  buggy: Checkout,
  named: Files,
): Promise<{ attempt: Attempt; tests: SharedTests }> {
  const first = { attempt: await buggy.attempt(), tests: buggy.tests };
  const { report, outcome } = first.attempt;
  if (showsFailure(first.attempt) || outcome.kind !== "exit") return first;
  const tests = (report?.setupErrors.length ? withoutUnloadable : wholeSuite)(
    buggy,
    first.attempt,
    named,
  );
  if (!tests) return first;
  const attempt = await buggy.attempt({ tests });
  return showsFailure(attempt) || (!report && attempt.report) ? { attempt, tests } : first;
}

/** Reports often leave a test's file out, so the best sign that there is decides. */
function isFrom(
  texts: Map<string, string>,
  test: TestResult,
  report: TestReport,
  layout: Layout,
): boolean {
  const [place] = repositoryFrames(test.file ? [{ path: test.file, line: 0 }] : [], layout);
  if (place) return texts.has(place.path);
  const scopes = (test.id.split(ID_SEPARATOR)[0] as string).split(/[.$]/);
  if ([...texts.keys()].some((path) => scopes.includes(posix.parse(path).name))) return true;
  const frames = test.failure ? readFailure(test.failure, report.format, layout).frames : [];
  if (frames.length > 0) return frames.some(({ path }) => texts.has(path));
  const name = report.format === "go-test" ? test.name.split("/")[0] : test.name;
  const spellings = [`"${name}"`, `'${name}'`, `\`${name}\``, ` ${name}(`];
  return [...texts.values()].some((text) => spellings.some((spelling) => text.includes(spelling)));
}

/**
 * Chooses the tests to declare from the first run: those that fail in a way that can prove a bug.
 * Where none does, the choice only has to let the judge say why.
 */
export function chooseTests(
  attempt: Attempt,
  draft: ReproPlan,
  buggy: Checkout,
  named: Files,
  suite: readonly SuiteTest[],
): string[] {
  const { report, outcome } = attempt;
  const { layout, tests: shared } = buggy;
  const paths = shared.chosen.length > 0 ? [...shared.chosen] : ["the test suite"];
  if (!report) return paths;
  const texts = textsOf({ ...shared, files: named, inline: new Map() });
  const own = report.tests.filter(
    (test) => named.size === 0 || isFrom(texts, test, report, layout),
  );
  if (own.length === 0) {
    if (report.setupErrors.length > 0 || !report.complete || outcome.kind !== "exit") return paths;
    const ids = report.tests.map(({ id }) => id);
    const advice =
      ids.length > 0
        ? `It ran ${nameSome(ids)}. Make it run that file, or declare the test with ${option("tests")}.`
        : `Give a command that does, after \`--\`.${excerptOf(attempt)}`;
    throw new CatchproofError(
      "no_test",
      `The command ran no test of ${nameSome(paths)}. ${advice}`,
    );
  }

  const idOf = idReader(report);
  const old = new Set(suite.filter(isOldFailure).map(({ id }) => id));
  // A parent that failed through a subtest would also pass with that subtest gone.
  const failed = own.filter(
    ({ id, failure, todo }) =>
      failure &&
      !todo &&
      !old.has(id) &&
      !subtestsOf(report, id).some((subtest) => subtest.failure),
  );
  const results = readResults(
    attempt,
    { ...draft, tests: failed.map(({ id }) => id) },
    buggy,
  ).tests;
  const usable = new Set(
    results.filter((test) => test.failure?.type && !showsNewName(test, draft)).map(({ id }) => id),
  );
  const telling = failed.filter(
    ({ id, failure }) =>
      usable.has(id) && !report.ambiguousIds.includes(id) && failure?.kind !== "timeout",
  );
  const touched = new Set(
    suite.filter((row) => row.edited || row.base === "missing").map(({ id }) => id),
  );
  const ran = own.filter(
    ({ id, status }) => status === "passed" && !report.ambiguousIds.includes(id),
  );
  const idle = [ran.filter(({ id }) => touched.has(id)), ran, own].map((list) =>
    list.slice(0, MOST_IDLE_TESTS),
  );
  // Where the user says which failure is meant, one that shows a new name may be just that.
  const choices = draft.expect || draft.message ? [failed, ...idle] : [telling, failed, ...idle];
  return [...new Set(choices.find((list) => list.length > 0)?.map(({ id }) => idOf(id)))];
}
