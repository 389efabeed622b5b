const { writeFileSync } = require("node:fs");
const { join } = require("node:path");

// The names by which the reader knows an entry that is no test.
exports.LOAD = "Test suite failed to run";
exports.HOOK = '"before all" hook';

/** The members of a failed test. Only an Error has a type. */
exports.failure = (error) => ({
  status: "failed",
  message: error?.name ? `${error.name}: ${error.message}` : String(error?.message ?? error),
  trace: String(error?.stack ?? ""),
});

exports.write = (tests) =>
  writeFileSync(join(__dirname, "report.json"), JSON.stringify({ results: { tests } }));
