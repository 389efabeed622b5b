const { LOAD, failure, write } = require("./ctrf.cjs");

// Tests may run in this process, and one that parses its command line must not meet our options.
process.argv.splice(2);

function entryOf(test, filePath) {
  const { title, ancestorTitles, status, failing, failureMessages, invocations = 1 } = test;
  const entry = { filePath, suite: ancestorTitles, name: title, retries: invocations - 1 };
  // A test that is expected to fail shows nothing by passing.
  if (status === "passed" && !failing) return { ...entry, status, flaky: invocations > 1 };
  if (status !== "failed") return { ...entry, status: "skipped" };
  // ts-jest's errors have no stack, so Jest prints nothing of them.
  const trace = failureMessages[0] || (test.failureDetails?.[0]?.diagnosticText ?? "");
  // Jest rewrites the heading of an error from node:assert.
  const message = trace
    .split(/\n +at /)[0]
    .replace(/^(?=(?:.\[\d+m)*assert\b)/, "AssertionError: ");
  return { ...entry, status, message, trace };
}

module.exports = class {
  onRunComplete(_, { testResults }) {
    const entries = testResults.flatMap(
      ({ testFilePath: filePath, testExecError, testResults }) => [
        ...testResults.map((test) => entryOf(test, filePath)),
        ...(testExecError ? [{ filePath, name: LOAD, ...failure(testExecError) }] : []),
      ],
    );
    write(entries);
  }
};
