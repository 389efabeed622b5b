import { nameSome, plural, quote } from "../../../core/text/format.ts";
import type { XmlElement } from "../xml.ts";
import { type Findings, type FoundTest, ID_SEPARATOR } from "./assemble.ts";
import type { Dialect } from "./junit-dialects.ts";

const announcedBy = ({ attributes }: XmlElement, ...names: string[]): number =>
  names.reduce((sum, name) => sum + (Number(attributes[name]) || 0), 0);

/**
 * pytest writes a failed attempt as a case with no result, before the case of the last attempt.
 * Only the header, which counts tests, shows that they are not tests that share a name.
 */
export function joinAttempts(suite: XmlElement, tests: FoundTest[], dialect: Dialect): FoundTest[] {
  const overfull = announcedBy(suite, "tests") > 0 && announcedBy(suite, "tests") < tests.length;
  if (dialect !== "pytest" && !overfull) return tests;
  const idOf = (test: FoundTest): string => test.path.join(ID_SEPARATOR);
  const last = new Map(tests.map((test) => [idOf(test), test]));
  const attempts = new Set(
    tests.filter((test) => test.status === "passed" && last.get(idOf(test)) !== test),
  );
  if (dialect !== "pytest" && tests.length - attempts.size !== announcedBy(suite, "tests"))
    return tests;
  for (const attempt of attempts) {
    const test = last.get(idOf(attempt)) as FoundTest;
    test.retries = (test.retries ?? 0) + 1;
    test.flaky = test.status === "passed";
  }
  return tests.filter((test) => !attempts.has(test));
}

/** jest-junit writes a todo as a test that passed in no time, and leaves it out of its count. */
export function markTodos(
  suite: XmlElement,
  listed: number,
  instant: FoundTest[],
  { notes }: Findings,
): void {
  const todos = listed - announcedBy(suite, "tests");
  if (todos === instant.length) {
    for (const test of instant) Object.assign(test, { status: "skipped", todo: true });
  } else if (todos > 0 && instant.length > 0) {
    const names = nameSome(instant.map(({ path }) => path.at(-1) ?? ""));
    notes.push(
      `${plural(todos, "test")} of these did not run, and the report does not say which: ${names}.`,
    );
  }
}

/** A case both skipped and failed was allowed to fail, if the header counts no failure for it. */
export function excuseFailures(
  suite: XmlElement,
  tests: FoundTest[],
  marked: Set<FoundTest>,
  dialect: Dialect,
): void {
  const failed = tests.filter((test) => test.failure && !marked.has(test)).length;
  const counted =
    !("failures" in suite.attributes) || announcedBy(suite, "failures", "errors") > failed;
  if (counted && dialect !== "assertions") return;
  for (const test of tests) {
    if (marked.has(test)) Object.assign(test, { status: "skipped", failure: null, todo: true });
  }
}

const faultsIn = (element: XmlElement): number =>
  element.children.reduce(
    (sum, child) =>
      sum + faultsIn(child) + Number(/^(?:failure|error)$|(?:Failure|Error)$/.test(child.name)),
    0,
  );

/** A header that announces more than the suite lists shows that a result is lost or misread. */
export function checkCounts(
  suite: XmlElement,
  held: readonly FoundTest[],
  dialect: Dialect,
  { incomplete, notes }: Findings,
): void {
  const { name } = suite.attributes;
  const label = name ? `The suite ${quote(name)}` : `<${suite.name}>`;
  const differs = (word: string, announced: number, listed: number): string =>
    `${label} announces ${plural(announced, word)} and lists ${listed || "none"}.`;
  // These count subtests, suites or assertions, so only an empty list shows a loss.
  const countsMore = dialect === "pytest" || dialect === "node" || dialect === "assertions";
  const failed = Math.max(faultsIn(suite), held.filter(({ failure }) => failure).length);
  const notRun = held.filter(
    ({ status, failure, todo }) => status === "skipped" || failure || todo,
  );
  const skips = ["skipped", "skips", "disabled", "ignored"].map((word) => announcedBy(suite, word));

  const tests = announcedBy(suite, "tests");
  // gotestsum counts a broken package twice at the top. Each suite was checked by itself.
  const checked = suite.name === "testsuites" && failed > 0;
  const counts = [
    ["test", tests, held.length],
    ["failure", checked ? 0 : announcedBy(suite, "failures", "errors"), failed],
    ["skipped test", countsMore ? 0 : Math.max(...skips), notRun.length],
  ] as const;
  const lost = counts.find(
    ([, announced, listed]) => announced > listed && !(countsMore && listed),
  );
  if (lost) incomplete.push(differs(lost[0], lost[1], lost[2]));
  else if (tests > 0 && tests !== held.length && dialect !== "node" && dialect !== "assertions") {
    notes.push(`${differs("test", tests, held.length)} Those listed were counted.`);
  }
}
