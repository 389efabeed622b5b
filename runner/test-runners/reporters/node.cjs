const { resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const { HOOK, LOAD, failure, write } = require("./ctrf.cjs");

const pathOf = (file = "") => (file.startsWith("file:") ? fileURLToPath(file) : file);

function failed(name, { failureType, cause, message }) {
  // Where Node 24 would hang, an older one notices that nothing is left to wait for.
  const neverEnded = /^Promise resolution is still pending/.test(message);
  if (failureType === "testTimeoutFailure" || neverEnded)
    return { status: "failed", rawStatus: "timedOut", message };
  if (/^(?:hookFailed|cancelledByParent)$/.test(failureType))
    return { ...failure(cause), name: `${name} ${HOOK}` };
  return failure(cause ?? message);
}

module.exports = async function* report(events) {
  const entries = [];
  const open = [];
  const errorOutput = new Map();
  for await (const { type, data } of events) {
    const filePath = data?.file && resolve(pathOf(data.file));
    if (type === "test:stderr") {
      errorOutput.set(filePath, (errorOutput.get(filePath) ?? "") + data.message);
      yield data.message;
    }
    if (type === "test:start") open[data.nesting] = { name: data.name, first: entries.length };
    if (type !== "test:pass" && type !== "test:fail") continue;

    const { name, nesting, details, skip, todo } = data;
    const entry = { filePath, name, suite: open.slice(0, nesting).map((suite) => suite.name) };
    const isParent = details.type === "suite" || entries.length > open[nesting].first;
    // Node reports a file as a test where it has none, or its process failed.
    const isFile = nesting === 0 && resolve(name) === filePath;
    if (type === "test:pass" || todo) {
      const status = skip || todo ? "skipped" : "passed";
      if (!isParent) entries.push({ ...entry, name: isFile ? "(the file)" : name, status });
    } else if (isFile) {
      const trace = errorOutput.get(filePath) ?? "";
      const message = /^\w*Error\b.*/m.exec(trace)?.[0] ?? details.error.message;
      entries.push({ ...entry, name: LOAD, status: "failed", message, trace });
    } else if (details.error.failureType !== "subtestsFailed") {
      entries.push({ ...entry, ...failed(name, details.error) });
    }
  }
  write(entries);
};
