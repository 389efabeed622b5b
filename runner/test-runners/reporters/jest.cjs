const { LOAD, failure, write } = require("./ctrf.cjs");

// Tests may run in this process, and one that parses its command line must not meet our options.
process.argv.splice(2);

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
