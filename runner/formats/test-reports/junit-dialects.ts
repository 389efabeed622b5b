import { REPORT_LIMITS } from "../../files/limits.ts";
import { childNamed, type XmlElement } from "../xml.ts";
import { type Findings, type FoundTest, ID_SEPARATOR } from "./assemble.ts";
import { describeFailure } from "./failure-kind.ts";
import type { TestFailure } from "./test-report.ts";

/** JUnit XML has no standard, so each producer has its own way to report what is not a test. */
export type Dialect = "node" | "pytest" | "playwright" | "jest" | "assertions" | "other";

export function dialectOf(root: XmlElement): Dialect {
  if (root.comments.some((comment) => /^duration_ms \d/.test(comment))) return "node";
  const suite = root.name === "testsuite" ? root : childNamed(root, "testsuite");
  if (suite?.attributes.name === "pytest") return "pytest";
  if (root.attributes.name === "jest tests") return "jest";
  // Catch2 and doctest count assertions in their headers.
  if (suite?.attributes.hostname === "tbd" || suite?.attributes.doctest_version)
    return "assertions";
  const classname = suite && childNamed(suite, "testcase")?.attributes.classname;
  const hasPlaywrightHeader = root !== suite && "id" in root.attributes;
  const namesFile = classname === suite?.attributes.name && /\.[cm]?[jt]sx?$/.test(classname ?? "");
  return hasPlaywrightHeader && namesFile ? "playwright" : "other";
}

export function applyDialect(dialect: Dialect, root: XmlElement, found: Findings): void {
  if (dialect === "node") correctNode(root, found);
  else markPseudoTests(found.tests);
}

function correctNode(root: XmlElement, found: Findings): void {
  for (const test of found.tests) {
    // The reporter escapes quotation marks twice.
    test.path = test.path.map(unescapeQuotes);
    if (test.failure) test.failure = nodeFailure(test.failure);
  }
  const counted = root.comments.some((comment) => /^(?:fail|cancelled) [1-9]/.test(comment));
  if (counted && !found.tests.some(({ failure, todo }) => failure && !todo)) {
    found.incomplete.push(
      "Node counted a failure that its JUnit report leaves out. Use --test-reporter=tap, which shows it.",
    );
  }
}

const unescapeQuotes = (text: string): string => text.replaceAll("&quot;", '"');

/** Node wraps whatever was thrown, and names it only in the trace. */
function nodeFailure(wrapped: TestFailure): TestFailure {
  const failure = { ...wrapped, message: unescapeQuotes(wrapped.message) };
  if (failure.kind === "timeout" || failure.kind === "hook") return failure;
  if (/cause: 'test failed',\s+exitCode: /.test(failure.trace)) return { ...failure, kind: "load" };
  const type = /\bcause: \[?(\w+)(?: \[\w+\])?[:\n]/.exec(failure.trace)?.[1];
  const cause = describeFailure("", { ...failure, type: type ?? failure.type });
  const inDescribe = /\bcause: [^\n]*\n\s+at SuiteContext\./.test(failure.trace);
  return inDescribe ? { ...cause, kind: "load" } : cause;
}

function markPseudoTests(tests: readonly FoundTest[]): void {
  const suites = new Set(
    tests.flatMap(({ path, file }) =>
      path.at(-1) === file ? [] : enclosingSuites(path.join(ID_SEPARATOR)),
    ),
  );
  // Vitest lists a file's tests, and after them each suite in which a hook failed.
  let fileOfLaterTest: string | null | undefined;
  for (const { path, file, failure } of tests.toReversed()) {
    const name = path.at(-1);
    const namesSuite = suites.has(name === file ? (file ?? "") : path.join(ID_SEPARATOR));
    if (failure && namesSuite && path[0] === file && fileOfLaterTest !== file) {
      failure.kind = "hook";
      continue;
    }
    fileOfLaterTest = file;
    if (!failure) continue;
    // Surefire reports a broken class set-up as a test with no name, or with that of its class.
    if (
      name === "" ||
      (path.length === 2 &&
        name === path[0] &&
        /^\w+(?:\.[\w$]+)+$/.test(name ?? "") &&
        name !== file)
    )
      failure.kind = "hook";
    else if (name === file || path[0] === "vitest unhandled errors") failure.kind = "load";
    else if (path.some((part) => part.endsWith("loader._FailedTest"))) failure.kind = "load";
    // gotestsum invents this case for a package that failed outside its tests.
    else if (name === "TestMain" && failure.message === "Failed") failure.kind = "load";
    else if (/^panic: test timed out after /m.test(failure.trace)) failure.kind = "timeout";
  }
}

function enclosingSuites(id: string): string[] {
  const parts = id.split(ID_SEPARATOR, REPORT_LIMITS.reportDepth);
  return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join(ID_SEPARATOR));
}
