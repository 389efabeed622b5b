import { exitedWith } from "../../core/kinds/process-outcome.ts";
import { missingNameIn } from "../../core/kinds/repro/new-name.ts";
import { bareType, describeEnding, neverStarted } from "../../core/kinds/repro/runs.ts";
import type { ReproFailure, ReproPlan, ReproRun, ReproTest } from "../../schemas/repro.ts";
import { firstLine } from "../formats/test-reports/failure-kind.ts";
import type {
  TestFailure,
  TestFormat,
  TestReport,
  TestResult,
} from "../formats/test-reports/test-report.ts";
import { isCode, roleByName } from "../git/roles.ts";
import { causeIn } from "../test-runners/load-errors.ts";
import type { Attempt, Checkout } from "./checkout.ts";
import { type Layout, repositoryFrames } from "./frames.ts";
import {
  absentName,
  lineWithSources,
  passedOnName,
  protocolName,
  swallowedName,
  upToStatement,
} from "./new-names.ts";
import { filledParameter } from "./new-parameters.ts";
import { givenInput, startedProgram } from "./programs.ts";
import { guardedImport, quietName } from "./quiet-names.ts";
import { textsOf } from "./shared-tests.ts";
import { definitionsOf, withHelpers, withoutOtherTests } from "./test-text.ts";
import { parseTrace, type Trace } from "./trace.ts";

const LONGEST_MESSAGE = 4000;

function typeOf(failure: TestFailure, trace: Trace, format: TestFormat): string | null {
  const { type, message, kind } = failure;
  if (format === "tap" && kind === "assertion") return "AssertionError";
  if (type !== null && !message.startsWith(type)) return type;
  // The type may have been read off the message, where anyone can write "TypeError: ".
  if (trace.type !== null) return trace.type;
  // Node's TAP names every error but a plain one, and only an error has a stack.
  if (format === "tap") return trace.frames.length > 0 ? "Error" : null;
  if (failure.trace.startsWith("Unknown Error")) return null;
  // A Go or Rust test that did not panic failed by its own check.
  return (
    type ?? (kind === "assertion" || /^(?:go-test|libtest)$/.test(format) ? "AssertionError" : null)
  );
}

function withoutType(message: string, type: string | null): string {
  const [heading = "", named = ""] = /^([\w$.]+)(?: \[\w+\])?(?::\s*|$)/.exec(message) ?? [];
  const isType =
    named === "Error"
      ? type === "Error" || type === "AssertionError"
      : bareType(named) === bareType(type ?? "");
  return isType ? message.slice(heading.length) : message;
}

export function readFailure(
  failure: TestFailure,
  format: TestFormat,
  layout: Layout,
): ReproFailure {
  // A message may quote another trace, whose frames are not this failure's.
  const quoted = failure.message.slice(failure.message.search(/\n|$/));
  const trace = parseTrace(failure.trace.replace(quoted, ""));
  const type = typeOf(failure, trace, format);
  return {
    type,
    message: withoutType(failure.message, type).slice(0, LONGEST_MESSAGE).toWellFormed(),
    frames: repositoryFrames(trace.frames, layout),
  };
}

/** Tests of one name get one id again, so that the judge sees that they cannot be told apart. */
export function idReader({ ambiguousIds }: TestReport): (id: string) => string {
  const ambiguous = new Set(ambiguousIds);
  return (id) => (ambiguous.has(id) ? id.replace(/ #\d+$/, "") : id);
}

/** Go lists a parent beside its subtests. Other formats list only the leaves. */
export const subtestsOf = ({ format, tests }: TestReport, id: string): TestResult[] =>
  format === "go-test" ? tests.filter((test) => test.id.startsWith(`${id}/`)) : [];

type Results = Pick<ReproRun, "tests" | "setupErrors" | "didNotLoad" | "otherFailures">;

/** The one test of a runner that has no report. */
export const WHOLE_COMMAND = "the test command";
const MOST_OTHER_FAILURES = 2000;

function readExitCode({ outcome, witnesses, log }: Attempt, plan: ReproPlan): Results {
  const wanted = plan.message ?? plan.expect?.messageContains ?? "";
  const message = witnesses.includes(wanted) ? wanted : "";
  if (exitedWith(outcome, 0)) {
    const setupErrors = message
      ? ["The command prints the stated message even when it passes."]
      : [];
    return { tests: [{ id: WHOLE_COMMAND, status: "passed" }], setupErrors };
  }
  const type = witnesses.find((text) => text === plan.expect?.type) ?? "exit code";
  const newName = missingNameIn(log);
  const failure = {
    type,
    message: message || (newName ?? ""),
    frames: [],
    ...(newName && { newName }),
  };
  return { tests: [{ id: WHOLE_COMMAND, status: "failed", failure }], setupErrors: [] };
}

/** The parts of the tests' text that may have led to a failure. */
function textsBehind(failure: ReproFailure, name: string, { tests, workspace }: Checkout) {
  const place = failure.frames.findLast(({ path }) => tests.files.has(path));
  const texts = textsOf(tests);
  // Where only a helper has changed, the test that uses it is the revision's own.
  const [entry] = failure.frames;
  const own =
    entry && !texts.has(entry.path) && roleByName(entry.path) === "test" ? entry : undefined;
  const whole = definitionsOf([...texts.values()])(name);
  const lines = texts.get(place?.path ?? "")?.split("\n") ?? [];
  // Where no frame shows the line that failed, any line of the test may have.
  const code = place ? lineWithSources(lines, place.line) : whole;
  // A test for each of several names has the one that it looks up in its title.
  const title = /\w\[[a-z]\w*\]/i.test(code) ? `\n${name}` : "";
  const helpers = [...texts].flatMap(([path, text]) =>
    isCode(path) && !tests.chosen.includes(path) && (own || path !== place?.path) ? text : [],
  );
  const leadUp = own
    ? upToStatement(`${workspace.original(own.path) ?? ""}`.split("\n"), own.line)
    : upToStatement(lines, place?.line ?? 0);
  return { whole, code, title, helpers, leadUp, isPlaced: !!(own ?? place) };
}

/** What a test ran up to its failure, or all of it where no frame shows the place. */
export function codeBefore(failure: ReproFailure, name: string, checkout: Checkout): string {
  const { whole, helpers, leadUp, isPlaced } = textsBehind(failure, name, checkout);
  return withHelpers(isPlaced ? withoutOtherTests(leadUp) : whole, helpers);
}

function withNewName(failure: ReproFailure, name: string, checkout: Checkout): ReproFailure {
  const { newNames, newParameters, programs } = checkout;
  const { whole, code, title, helpers, leadUp } = textsBehind(failure, name, checkout);
  const reached = withHelpers(`${withoutOtherTests(leadUp)}\n${whole}`, helpers);
  const newName =
    absentName(newNames, `${failure.type}: ${failure.message}${title}`, code) ??
    quietName(newNames, failure.message, leadUp, helpers) ??
    filledParameter(newParameters, reached) ??
    guardedImport(newNames, reached) ??
    startedProgram(programs, reached) ??
    givenInput(programs, reached) ??
    swallowedName(newNames, whole) ??
    protocolName(newNames, failure) ??
    passedOnName(failure, code, whole);
  return newName === undefined ? failure : { ...failure, newName };
}

/** What a run says of the declared tests, and all in it that makes the run unsound. */
export function readResults(attempt: Attempt, plan: ReproPlan, checkout: Checkout): Results {
  const { outcome, report, log } = attempt;
  const ending = `The command ${describeEnding(outcome)}.`;
  if (neverStarted(outcome)) return { tests: [], setupErrors: [ending] };
  if (plan.exitCodeOnly) return readExitCode(attempt, plan);
  if (!report) return { tests: [], setupErrors: [`${ending} ${attempt.reportProblem}`] };

  const { layout } = checkout;
  const setupErrors = report.setupErrors.map(({ kind, where, message, trace }) => {
    // A report often says only that loading failed, and leaves the cause to the trace or the log.
    const cause = kind === "load" && (causeIn(`${message}\n${trace}`) ?? causeIn(log));
    const place = where.replace(/ > Test suite failed to run$/, "");
    return `${place} ${kind === "load" ? "did not load" : "had a broken hook"}: ${(cause || firstLine(message)).replaceAll(`${layout.root}/`, "")}`;
  });
  const wanted = new Set(plan.tests);
  const idOf = idReader(report);
  const tests: ReproTest[] = [];
  const otherFailures: string[] = [];
  for (const { id: reported, name, status, failure, flaky, todo } of report.tests) {
    const id = idOf(reported);
    if (!wanted.has(id)) {
      if (failure && !todo) otherFailures.push(reported);
      continue;
    }
    if (flaky) setupErrors.push(`${id} is flaky: it both failed and passed. Turn retries off.`);
    const [, documented] = /^(\S+\.rs) - /.exec(name) ?? [];
    if (failure && documented && checkout.editedDoctests.some((path) => path.endsWith(documented)))
      setupErrors.push(
        `${id} is a doctest among comments that the change edits, so each revision has its own`,
      );
    if (failure?.kind === "timeout") setupErrors.push(`${id} timed out`);
    if (status === "unfinished") setupErrors.push(`${id} did not finish`);
    else if (todo) tests.push({ id, status: "skipped" });
    else if (failure) {
      const read = withNewName(readFailure(failure, report.format, layout), name, checkout);
      const newName = checkout.lacking.get(id);
      const follows = checkout.followers.has(id) && { followsChange: true };
      tests.push({ id, status, failure: { ...read, ...(newName && { newName }), ...follows } });
    } else {
      // A parent passes even if the subtest that showed the bug is skipped.
      const partial = subtestsOf(report, id).some((subtest) => subtest.status === "skipped");
      tests.push({ id, status: partial ? "skipped" : status });
    }
  }
  const shorten = (text: string): string => text.slice(0, 500).toWellFormed();
  return {
    tests,
    setupErrors: [...setupErrors, ...report.incomplete].slice(0, 10).map(shorten),
    ...(report.setupErrors.some(({ kind }) => kind === "load") && { didNotLoad: true }),
    ...(otherFailures.length > 0 && { otherFailures: otherFailures.slice(0, MOST_OTHER_FAILURES) }),
  };
}
