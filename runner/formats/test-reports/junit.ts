import { ValidationError } from "../../../core/errors.ts";
import { quote } from "../../../core/text/format.ts";
import { childNamed, type XmlElement } from "../xml.ts";
import { type Findings, type FoundTest, ID_SEPARATOR, noFindings } from "./assemble.ts";
import { describeFailure, isBreakdown, isSourceFile } from "./failure-kind.ts";
import { checkCounts, excuseFailures, joinAttempts, markTodos } from "./junit-counts.ts";
import { applyDialect, type Dialect, dialectOf } from "./junit-dialects.ts";
import type { TestFailure } from "./test-report.ts";

const SUITES = new Set(["testsuites", "testsuite"]);
const NOT_RUN = ["skipped", "skip", "disabled", "ignored", "pending", "incomplete"];
const PASSED = /^(?:|run|completed|pass(?:ed)?|ok|success(?:ful)?|succeeded|fixed)$/i;

/** Counts elements. A header must not announce more than they show. */
export function readJunit(root: XmlElement, name: string): Findings {
  if (!SUITES.has(root.name)) {
    throw new ValidationError(
      `${name} is not a JUnit report: its root element is <${root.name}>, not <testsuites> or <testsuite>.`,
    );
  }
  const found = noFindings();
  const dialect = dialectOf(root);
  readSuite(root, [], dialect, found);
  applyDialect(dialect, root, found);
  return found;
}

function readSuite(suite: XmlElement, outer: string[], dialect: Dialect, found: Findings): void {
  const path = suite.name === "testsuite" ? [...outer, ...suiteNames(suite, dialect)] : outer;
  const first = found.tests.length;
  const alsoSkipped = new Set<FoundTest>();
  const instant: FoundTest[] = [];
  for (const child of suite.children) {
    if (SUITES.has(child.name)) {
      readSuite(child, path, dialect, found);
    } else if (child.name === "testcase") {
      const test = readCase(child, path, suite, dialect, found);
      found.tests.push(test);
      if (test.status === "passed" && child.attributes.time === "0") instant.push(test);
      if (test.failure && childNamed(child, "skipped") && dialect !== "node") alsoSkipped.add(test);
    } else if (child.name === "error" || child.name === "failure") {
      const where = path.join(ID_SEPARATOR) || "the run";
      found.setupErrors.push({ ...failureOf("", child), kind: "hook", where });
    }
  }
  const listed = found.tests.splice(first);
  if (dialect === "jest") markTodos(suite, listed.length, instant, found);
  const held =
    childNamed(suite, "testsuite") || dialect === "jest"
      ? listed
      : joinAttempts(suite, listed, dialect);
  excuseFailures(suite, held, alsoSkipped, dialect);
  checkCounts(suite, held, dialect, found);
  for (const test of held) found.tests.push(test);
}

function suiteNames({ attributes }: XmlElement, dialect: Dialect): string[] {
  const { name = "", hostname } = attributes;
  if (dialect === "pytest" && name === "pytest") return [];
  // Playwright runs each test once for each project, and writes the project as the host.
  return dialect === "playwright" && hostname ? [`[${hostname}]`, name] : [name];
}

function readCase(
  element: XmlElement,
  suites: string[],
  suite: XmlElement,
  dialect: Dialect,
  found: Findings,
): FoundTest {
  const { name = "", classname = "", status = "", result = "" } = element.attributes;
  const owner = dialect === "node" ? "" : classname;
  const repeats =
    (owner === name && dialect !== "pytest") || suites.some((outer) => sameName(outer, owner));
  const path = repeats ? [...suites, name] : [...suites, owner, name];
  const file =
    element.attributes.file ?? suite.attributes.file ?? [classname, ...suites].find(isSourceFile);

  const count = (pattern: RegExp): number =>
    element.children.filter((child) => pattern.test(child.name)).length;
  const retries = count(/^(?:flaky|rerun)(?:Failure|Error)$/);
  const skipped = childNamed(element, "skipped");
  const test = { path, file, retries, todo: skipped?.attributes.type === "todo" };

  const fault = childNamed(element, "error") ?? childNamed(element, "failure");
  if (fault) {
    // Vitest lists every error of a test, and a timeout or a broken hook need not come first.
    const failure =
      element.children
        .filter((child) => child.name === "error" || child.name === "failure")
        .map((child) => failureOf(name, child))
        .find(({ kind }) => isBreakdown(kind)) ?? failureOf(name, fault);
    if (fault.name === "failure") return { ...test, status: "failed", failure };
    if (failure.kind === "unknown") failure.kind = "error";
    return { ...test, status: "errored", failure };
  }
  // Some runners give the result only in an attribute, so a word that is not a pass is never one.
  const word = [status, result].find((given) => !PASSED.test(given));
  const setAside = NOT_RUN.some(
    (mark) => childNamed(element, mark) || element.attributes[mark] === "true",
  );
  if (setAside) return { ...test, status: "skipped" };
  if (/^(?:fail(?:ed|ure)?|error(?:ed)?|timed?_?out)$/i.test(word ?? "")) {
    return {
      ...test,
      status: "failed",
      failure: describeFailure(name, /^time/i.test(word ?? "") ? { type: word } : {}),
    };
  }
  if (/^(?:interrupted|cancell?ed|aborted|running|incomplete)$/i.test(word ?? "")) {
    found.incomplete.push(`The test ${quote(name)} did not finish.`);
    return { ...test, status: "unfinished" };
  }
  if (word !== undefined) return { ...test, status: "skipped" };
  if (name === "" && classname === "") {
    // pytest leaves such an element for the test that Ctrl-C interrupted.
    found.incomplete.push(`The test at line ${element.line} has no name and no result.`);
    return { ...test, status: "unfinished" };
  }
  return { ...test, status: "passed", flaky: count(/^flaky(?:Failure|Error)$/) > 0 };
}

const failureOf = (testName: string, { attributes, text }: XmlElement): TestFailure =>
  describeFailure(testName, { type: attributes.type, message: attributes.message, trace: text });

/** PHPUnit spells one class with backslashes in the suite and with dots in the case. */
const sameName = (suite: string, classname: string): boolean =>
  suite === classname || suite.replaceAll("\\", ".") === classname;
