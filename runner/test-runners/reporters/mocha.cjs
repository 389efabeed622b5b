const { LOAD, failure, write } = require("./ctrf.cjs");

const titlesOf = (suite) => (suite && !suite.root ? [...titlesOf(suite.parent), suite.title] : []);

// Mocha calls it with `new`.
module.exports = function Reporter(runner) {
  const entries = new Map();
  const note = (test, outcome) => {
    const name = test.parent?.root && /^Uncaught error/.test(test.title) ? LOAD : test.title;
    const retries = test.currentRetry?.() ?? 0;
    const flaky = retries > 0 && outcome.status === "passed";
    const place = { filePath: test.file ?? test.parent?.file, suite: titlesOf(test.parent) };
    entries.set(test, { ...place, name, retries, flaky, ...outcome });
  };
  runner.on("pass", (test) => note(test, { status: "passed" }));
  runner.on("pending", (test) => note(test, { status: "skipped" }));
  runner.on("fail", (test, error) => note(test, failure(error)));
  runner.on("end", () => write([...entries.values()]));
};
