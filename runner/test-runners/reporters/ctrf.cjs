const { writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { inspect } = require("node:util");

// The names by which the reader knows an entry that is no test.
exports.LOAD = "Test suite failed to run";
exports.HOOK = '"before all" hook';

/** The members of a failed test. Only an Error has a type. */
exports.failure = (error) => {
  // Where Node cannot copy an error from a test's process, it sends an object that only prints it.
  if (error && typeof error === "object" && !error.name && error.message === undefined) {
    const trace = String(error.stack ?? inspect(error));
    return { status: "failed", message: trace.split(/\n +at /)[0], trace };
  }
  return {
    status: "failed",
    message: error?.name ? `${error.name}: ${error.message}` : String(error?.message ?? error),
    trace: String(error?.stack ?? ""),
  };
};

exports.write = (tests) =>
  writeFileSync(join(__dirname, "report.json"), JSON.stringify({ results: { tests } }));
