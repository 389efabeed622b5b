const { HOOK, LOAD, failure, write } = require("./ctrf.cjs");

function entriesOf(task, filePath, suite) {
  const { name, type, mode, result = {} } = task;
  const [error] = result.errors ?? [];
  if (type === "suite") {
    const within = task.filepath ? [task.projectName ?? ""] : [...suite, name];
    const own = error && { filePath, suite: within, name: task.tasks.length ? HOOK : LOAD };
    const children = task.tasks.flatMap((child) => entriesOf(child, filePath, within));
    return own ? [...children, { ...own, ...failure(error) }] : children;
  }
  const entry = { filePath, suite, name, retries: result.retryCount };
  // A hook that threw is left as running.
  if (result.state === "fail" && Object.values(result.hooks ?? {}).includes("run"))
    return [{ ...entry, name: `${name} ${HOOK}`, ...failure(error) }];
  if (result.state === "fail") return [{ ...entry, ...failure(error) }];
  // A test that is expected to fail shows nothing by passing.
  if (result.state === "pass" && !task.fails)
    return [{ ...entry, status: "passed", flaky: result.retryCount > 0 }];
  const cutShort = mode === "run" && !/^(?:skip|pass)$/.test(result.state);
  return [{ ...entry, status: "skipped", rawStatus: cutShort ? "interrupted" : null }];
}

module.exports = class {
  // Since Vitest 3.
  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map(({ task }) => task),
      errors,
    );
  }

  onFinished(files = [], errors = []) {
    write([
      ...files.flatMap((file) => entriesOf(file, file.filepath, [])),
      ...errors.map((error) => ({ name: `${LOAD}: unhandled error`, ...failure(error) })),
    ]);
  }
};
