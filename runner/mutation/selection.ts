import type { Selection } from "../../schemas/mutation.ts";
import type { TestReport, TestResult } from "../formats/test-reports/test-report.ts";
import { failedToLoad } from "./load-failure.ts";

const idsOf = (tests: readonly TestResult[]): string[] => tests.map(({ id }) => id).sort();

/** What a report says of which tests ran. Messages stay behind, since they may hold secrets. */
export function selectionFrom(report: TestReport): Selection {
  const tests = report.tests.filter(({ failure }) => failure?.kind !== "load");
  // Whatever a to-do does, the run does not depend on it.
  const skipped = ({ status, todo }: TestResult): boolean => status === "skipped" || todo;
  const executed = tests.filter((test) => !skipped(test) && test.status !== "unfinished");
  const timedOut = executed.filter(({ failure }) => failure?.kind === "timeout");
  const failed = executed.filter(
    ({ failure }) => failure && failure.kind !== "timeout" && failure.kind !== "hook",
  );
  const unloaded = failed.filter(({ failure }) => failure && failedToLoad(failure));
  return {
    // A report does not list the tests that a filter passed over.
    discovered: null,
    selected: tests.length,
    executed: executed.length,
    executedIds: idsOf(executed),
    failedIds: idsOf(failed.filter((test) => !unloaded.includes(test))),
    skippedIds: idsOf(tests.filter(skipped)),
    ...(timedOut.length > 0 && { timedOutIds: idsOf(timedOut) }),
    setupErrors: [
      ...report.setupErrors.map(({ kind, where }) =>
        kind === "load"
          ? `${where.replace(/ > Test suite failed to run$/, "")} did not load`
          : `a hook of ${where} failed`,
      ),
      ...unloaded.map(({ id }) => `a module that ${id} imports did not load`),
      ...executed.filter(({ flaky }) => flaky).map(({ id }) => `${id} both passed and failed`),
    ],
  };
}
