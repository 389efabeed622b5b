const { LOAD, failure, write } = require("./ctrf.cjs");

function entryOf({ title, ancestorTitles, status, failureMessages, invocations = 1 }, filePath) {
  const entry = { filePath, suite: ancestorTitles, name: title, retries: invocations - 1 };
  if (status === "passed") return { ...entry, status, flaky: invocations > 1 };
  if (status !== "failed") return { ...entry, status: "skipped" };
  const [trace = ""] = failureMessages;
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
