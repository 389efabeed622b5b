// Runs in the project's copy. Each line on descriptor 3 holds a runner's arguments, and is answered
// with the exit code that the runner would have given. If this throws, the runner is started plainly.
// A line may ask for a lone test file to be run twice, and the answer then says how that went.
const { statSync } = require("node:fs");
const { createRequire } = require("node:module");
const { Socket } = require("node:net");
const { join } = require("node:path");
const { createInterface } = require("node:readline");
const { pathToFileURL } = require("node:url");

const inProject = createRequire(join(process.cwd(), "index.js"));

const mayUseThreads = process.argv[3] === "threads";

/** A thread starts sooner than a process. Tests that fail the baseline in one get a process after all. */
const THREADS = {
  name: "prefer-threads",
  config: ({ test }) => (test?.pool || !mayUseThreads ? null : { test: { pool: "threads" } }),
};

/** With the names, which a mock that a failed test left in place can change. */
const statesIn = (module) =>
  [
    module.state(),
    ...[...module.children.allTests()].map((test) => [test.fullName, test.result().state]),
  ].join();

/** Lets a run's files share one thread, whose modules are reset for each. Gives the way back. */
function shareThread({ projects, configOverride }) {
  const configs = projects.map(({ config }) => config);
  if (!configs.every(({ isolate, pool }) => isolate && pool === "threads")) return undefined;
  const before = configs.map(({ isolate, maxWorkers, poolOptions }) => ({
    isolate,
    maxWorkers,
    poolOptions,
  }));
  for (const config of configs) {
    // Vitest 3 has a setting for this. In 4, the pool shares if not told to isolate, and the thread resets if it is.
    if (config.poolOptions)
      config.poolOptions = { ...config.poolOptions, threads: { singleThread: true } };
    else Object.assign(config, { isolate: false, maxWorkers: 1 });
  }
  configOverride.isolate = true;
  return () => configs.map((config, at) => Object.assign(config, before[at]));
}

function vitest() {
  Object.assign(process.env, { TEST: "true", VITEST: "true" });
  let instance;
  let lastStart = 0;
  let unshare;
  let isTwice = false;
  let endings = [];
  const parsed = new Map();

  class Order {
    sort(files) {
      // The thread loads every module anew for the second time, and starting it is most of a run.
      if (isTwice && unshare && files.length === 1) return [...files, ...files];
      isTwice = false;
      // Vitest would put the last run's failures first, and a run must not depend on the one before.
      return files.toSorted((a, b) => (a.moduleId < b.moduleId ? -1 : 1));
    }
  }

  function forgetChangedFiles() {
    const since = lastStart;
    lastStart = Date.now();
    const graphs = instance.projects.flatMap(({ vite }) =>
      Object.values(vite.environments ?? [vite]).map(({ moduleGraph }) => moduleGraph),
    );
    for (const graph of graphs) {
      for (const file of graph.fileToModulesMap.keys()) {
        const isLocal = !file.includes("\0") && !file.includes("/node_modules/");
        if (isLocal && !(statSync(file, { throwIfNoEntry: false })?.ctimeMs < since - 20))
          instance.invalidateFile(file);
      }
    }
  }

  async function run(filter) {
    forgetChangedFiles();
    instance.state.filesMap.clear();
    process.exitCode = 0;
    endings = [];
    await instance.start(filter);
    if (!isTwice) return { code: process.exitCode };
    const isSame = endings.length === 2 && endings[0] === endings[1];
    const twice = isSame && instance.state.getUnhandledErrors().length === 0 ? "alike" : "unlike";
    return { code: process.exitCode, twice };
  }

  return async (args, twice) => {
    const { createVitest, parseCLI } = await import(
      pathToFileURL(inProject.resolve("vitest/node"))
    );
    if (!parsed.has(`${args}`)) parsed.set(`${args}`, parseCLI(["vitest", ...args]));
    const { filter, options } = parsed.get(`${args}`);
    const isFirst = !instance;
    isTwice = twice && !isFirst;
    if (isFirst) {
      // The cache of results would only have to be cleared away after each run.
      instance = await createVitest(
        "test",
        { ...options, watch: false, cache: false },
        { plugins: [THREADS] },
      );
      // It would run once, and what it made would be swept away with the first mutant.
      if (instance.projects.some(({ config }) => config.globalSetup.length > 0))
        throw new Error("The project has a global set-up.");
      instance.config.sequence.sequencer = Order;
      instance.reporters.push({ onTestModuleEnd: (module) => endings.push(statesIn(module)) });
      unshare = mayUseThreads ? shareThread(instance) : undefined;
    }
    const answer = await run(filter);
    if (answer.code === 0 || !isFirst || !unshare) return answer;
    // The first run has no edit, so the files may have got in each other's way.
    unshare();
    unshare = undefined;
    return run(filter);
  };
}

function jest() {
  const { buildArgv, runCLI } = { ...inProject("jest"), ...jestCommandLine() };
  return async (args) => {
    const argv = await buildArgv(args);
    const { results } = await runCLI(
      { ...argv, runInBand: true, watchman: false },
      argv.projects ?? [process.cwd()],
    );
    return { code: results.success ? 0 : 1 };
  };
}

function jestCommandLine() {
  const inJest = createRequire(inProject.resolve("jest"));
  const { buildArgv } = inJest("jest-cli");
  // Before Jest 30, the package's entry does not export it.
  return buildArgv ? { buildArgv } : inJest(join(inJest.resolve("jest-cli"), "../run.js"));
}

async function serve() {
  process.env.NODE_ENV ??= "test";
  const run = { vitest, jest }[process.argv[2]]();
  const channel = new Socket({ fd: 3 });
  for await (const line of createInterface({ input: channel }))
    channel.write(JSON.stringify(await run(...JSON.parse(line))));
}

serve().then(
  () => process.exit(),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
