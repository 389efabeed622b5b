export const TEST_FORMATS = ["junit", "tap", "ctrf", "go-test", "libtest"] as const;
export type TestFormat = (typeof TEST_FORMATS)[number];

export const isTestFormat = (format: unknown): format is TestFormat =>
  TEST_FORMATS.includes(format as TestFormat);

/** The report's own word. Whether a failure was an assertion is in `failure.kind`. */
export type TestStatus = "passed" | "failed" | "errored" | "skipped" | "unfinished";

/**
 * Why a test did not pass.
 *
 * - `assertion`: a check in the test failed.
 * - `error`: the test's body threw something else, such as a TypeError, or panicked.
 * - `unknown`: the test failed, and the report does not say how.
 * - `timeout`: the framework's own time limit ended it.
 * - `hook`: a hook or fixture broke, or the framework cancelled the test.
 * - `load`: a file could not be loaded or built, or its process died. The entry is not a real test.
 */
export type FailureKind = "assertion" | "error" | "unknown" | "timeout" | "hook" | "load";

export interface TestFailure {
  kind: FailureKind;
  /** The exception's class, where the report gives one. */
  type: string | null;
  message: string;
  /** The stack trace or output that came with the failure. */
  trace: string;
}

export interface TestResult {
  /**
   * Unique in the report, and the same in every checkout: the file or class, the suites and the
   * name, joined by " > ". The second and later tests of one name end in " #2", " #3".
   */
  id: string;
  name: string;
  /** Relative to the `root` that the reader was given, where it lies inside that. */
  file: string | null;
  status: TestStatus;
  /** Set exactly when the status is `failed` or `errored`. */
  failure: TestFailure | null;
  /** Attempts after the first, as far as the report shows them. */
  retries: number;
  /** It both passed and failed within this report. */
  flaky: boolean;
  /** Marked as not expected to pass yet, so its failure does not fail the run. */
  todo: boolean;
}

/** Something around the tests broke: their results say nothing about the code's behaviour. */
export interface SetupError {
  kind: "hook" | "load";
  /** The test id, suite, file or package. */
  where: string;
  type: string | null;
  message: string;
  trace: string;
}

export interface TestReport {
  format: TestFormat;
  /** True exactly when `incomplete` is empty. */
  complete: boolean;
  /** Why the report cannot be taken as the whole of a finished run. */
  incomplete: string[];
  tests: TestResult[];
  /** Ids of tests that share a name with another, and so are told apart only by their order. */
  ambiguousIds: string[];
  /** Every `hook` and `load` failure in `tests`, and those of suites and packages. */
  setupErrors: SetupError[];
  /** Oddities that do not make the report incomplete. */
  notes: string[];
}

export interface TestReportOptions {
  /** Recognised from the content when left out. */
  format?: TestFormat | undefined;
  /** The directory in which the tests ran, with symbolic links resolved. It is cut out of ids. */
  root?: string | undefined;
}

export interface TestCounts {
  total: number;
  passed: number;
  failed: number;
  errored: number;
  skipped: number;
  unfinished: number;
}

export function countTests(tests: readonly TestResult[]): TestCounts {
  const counts = { total: 0, passed: 0, failed: 0, errored: 0, skipped: 0, unfinished: 0 };
  for (const { status } of tests) counts[status]++;
  return { ...counts, total: tests.length };
}
