// Runs in the project's copy. Each line on descriptor 3 holds a runner's arguments, and is answered
// with the exit code that the runner would have given. If this throws, the runner is started plainly.
const { statSync } = require("node:fs");
const { createRequire } = require("node:module");
const { Socket } = require("node:net");
const { join } = require("node:path");
const { createInterface } = require("node:readline");
const { pathToFileURL } = require("node:url");

const inProject = createRequire(join(process.cwd(), "index.js"));

/** A thread starts sooner than a process. Tests that need a process fail the baseline, and get one. */
const THREADS = {
  name: "prefer-threads",
  config: ({ test }) => (test?.pool ? null : { test: { pool: "threads" } }),
};

function vitest() {
  Object.assign(process.env, { TEST: "true", VITEST: "true" });
  let instance;
  let lastStart = 0;

  function forgetChangedFiles() {
    const since = lastStart;
    lastStart = Date.now();
    const graphs = instance.projects.flatMap(({ vite }) =>
      Object.values(vite.environments ?? [vite]).map(({ moduleGraph }) => moduleGraph),
    );
    for (const graph of graphs) {
      for (const [file, modules] of graph.fileToModulesMap) {
        const isLocal = !file.includes("\0") && !file.includes("/node_modules/");
        if (isLocal && !(statSync(file, { throwIfNoEntry: false })?.ctimeMs < since - 20))
          for (const module of modules) graph.invalidateModule(module);
      }
    }
  }

  return async (args) => {
    const { createVitest, parseCLI } = await import(
      pathToFileURL(inProject.resolve("vitest/node"))
    );
    const { filter, options } = parseCLI(["vitest", ...args]);
    if (!instance) {
      instance = await createVitest("test", { ...options, watch: false }, { plugins: [THREADS] });
      // It would run once, and what it made would be swept away with the first mutant.
      if (instance.projects.some(({ config }) => config.globalSetup.length > 0))
        throw new Error("The project has a global set-up.");
    }
    forgetChangedFiles();
    instance.state.filesMap.clear();
    process.exitCode = 0;
    await instance.start(filter);
    return process.exitCode;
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
    return results.success ? 0 : 1;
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
    channel.write(String(await run(JSON.parse(line))));
}

serve().then(
  () => process.exit(),
  (error) => {
    console.error(error);
    process.exit(1);
  },
);
