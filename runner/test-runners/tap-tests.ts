import { ID_SEPARATOR } from "../formats/test-reports/assemble.ts";
import type { TestReport, TestResult } from "../formats/test-reports/test-report.ts";

/**
 * node-tap reports each assertion, under a name that repeats or that changes with the failure. This
 * gives one result for the test that holds them.
 */
export function foldAssertions(report: TestReport): TestReport {
  const tests = new Map<string, TestResult>();
  for (const point of report.tests) {
    // The file, the test, and then the assertion. A skipped test has none.
    const scopes = point.id.split(ID_SEPARATOR);
    const isAssertion = scopes.length > 2 && point.status !== "skipped" && !point.todo;
    const path = isAssertion ? scopes.slice(0, -1) : scopes;
    const id = path.join(ID_SEPARATOR);
    if (tests.get(id)?.failure) continue;
    // The name of a failed point is the assertion's message, or that of the error thrown.
    const failure =
      point.failure && isAssertion ? { ...point.failure, message: point.name } : point.failure;
    tests.set(id, {
      ...point,
      id,
      file: point.file ?? (scopes[0] as string),
      name: path.at(-1) as string,
      failure,
    });
  }
  const ambiguousIds = report.ambiguousIds.filter((id) => tests.has(id));
  return { ...report, tests: [...tests.values()], ambiguousIds };
}
