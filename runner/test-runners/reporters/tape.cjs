// An error thrown in one test would end the process, and with it the report of all the others.
const { Test } = require(require.resolve("tape", { paths: [process.cwd()] }));

const { run } = Test.prototype;
Test.prototype.run = function runAndCatch() {
  try {
    return run.call(this);
  } catch (error) {
    this.error(error);
    if (!this.ended) this.end();
  }
};
