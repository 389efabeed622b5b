import { bareType } from "../../core/kinds/repro/runs.ts";
import type { ExpectedFailure, ReproFailure, ReproTest } from "../../schemas/repro.ts";
import { firstLine } from "../formats/tests/failure-kind.ts";
import type {
  TestFailure,
  TestFormat,
  TestReport,
  TestResult,
} from "../formats/tests/test-report.ts";
import { type Layout, repositoryFrames } from "./frames.ts";
import { failedToLoad } from "./load-failure.ts";
import { parseTrace, type Trace } from "./trace.ts";

const LONGEST_MESSAGE = 4000;

function typeOf(failure: TestFailure, trace: Trace, format: TestFormat): string | null {
  const { type, message, kind } = failure;
  if (type !== null && !message.startsWith(type)) return type;
  // The type may have been read off the message, where anyone can write "TypeError: ".
  if (trace.type !== null) return trace.type;
  // Node's TAP names every error but a plain one, and only an error has a stack.
  if (format === "tap") return trace.frames.length > 0 ? "Error" : null;
  if (failure.trace.startsWith("Unknown Error")) return null;
  // A Go test that did not panic failed by its own check.
  return type ?? (kind === "assertion" || format === "go-test" ? "AssertionError" : null);
}

function withoutType(message: string, type: string | null): string {
  const [heading = "", named = ""] = /^([\w$.]+)(?: \[\w+\])?(?::\s*|$)/.exec(message) ?? [];
  return type !== null && bareType(named) === bareType(type)
    ? message.slice(heading.length)
    : message;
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

/** What tells a failure that shows the bug from one that only tells the revisions apart. */
export interface Scrutiny {
  /** The failure that the user stated, which the judge will check. */
  expect: ExpectedFailure | null;
  /** The files that are the same on every revision. */
  testFiles: ReadonlySet<string>;
  /** Test code that is not among them, and that the fix changed. */
  changedTestCode: ReadonlySet<string>;
}

/** JavaScript's loaders throw a plain Error, so that type alone does not single out an import. */
const isSpecific = (expect: ExpectedFailure | null): boolean =>
  expect !== null && (bareType(expect.type) !== "Error" || Boolean(expect.messageContains));

function objectionTo(given: TestFailure, read: ReproFailure, scrutiny: Scrutiny): string | null {
  if (!isSpecific(scrutiny.expect) && failedToLoad(given)) {
    const cause = `${read.type ?? "error"}: ${firstLine(read.message).slice(0, 100)}`;
    return `failed on an import (${cause}). If that is the bug, state it with --expect and --message`;
  }
  const home = read.frames[0]?.path;
  if (home === undefined || !scrutiny.changedTestCode.has(home)) return null;
  if (read.frames.some(({ path }) => scrutiny.testFiles.has(path))) return null;
  return `lies in ${home}, which differs between the revisions. Give that file with --test`;
}

/** What a report says of the declared tests, and all in it that makes the run unsound. */
export function readResults(
  report: TestReport,
  declared: readonly string[],
  layout: Layout,
  scrutiny: Scrutiny,
): { tests: ReproTest[]; setupErrors: string[] } {
  const setupErrors = report.setupErrors.map(({ kind, where, message, trace }) => {
    // pytest's message is only "collection failure"; the cause ends its trace.
    const cause = /\nE +(.+)$/.exec(trace)?.[1] ?? firstLine(message);
    return `${where} ${kind === "load" ? "did not load" : "had a broken hook"}: ${cause}`;
  });
  const wanted = new Set(declared);
  const idOf = idReader(report);
  const tests: ReproTest[] = [];
  for (const { id: reported, status, failure, flaky, todo } of report.tests) {
    const id = idOf(reported);
    if (!wanted.has(id)) continue;
    if (flaky) setupErrors.push(`${id} is flaky: it both failed and passed. Turn retries off.`);
    if (failure?.kind === "timeout") setupErrors.push(`${id} timed out`);
    if (status === "unfinished") setupErrors.push(`${id} did not finish`);
    else if (todo) tests.push({ id, status: "skipped" });
    else if (failure) {
      const read = readFailure(failure, report.format, layout);
      const objection = objectionTo(failure, read, scrutiny);
      if (objection) setupErrors.push(`${id} ${objection}`);
      tests.push({ id, status, failure: read });
    } else {
      // A parent passes even if the subtest that showed the bug is skipped.
      const partial = subtestsOf(report, id).some((subtest) => subtest.status === "skipped");
      tests.push({ id, status: partial ? "skipped" : status });
    }
  }
  const brief = (text: string): string => text.slice(0, 500).toWellFormed();
  return { tests, setupErrors: [...setupErrors, ...report.incomplete].slice(0, 10).map(brief) };
}
