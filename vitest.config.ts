import { defineConfig } from "vitest/config";

const shared = {
  // Generous, because tests start real processes; speed is the benchmark's business.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  setupFiles: ["test/support/each-file.ts"],
  // The build is plain JavaScript already, so Node loads it by itself.
  server: { deps: { external: [/\/dist\//] } },
};

/** Suites that need more than Node and npm. Each is a folder with a script of its own. */
const heavy = ["browser", "outside", "real-tools", "writers", "runtimes", "durability", "docs"];

/** These need only Node too, but are slow by nature: fuzzing, races, and runs over whole repositories. */
const slow = [
  "test/fuzz/**/*.test.ts",
  "test/worker/races/**/*.test.ts",
  "test/kinds/*/change.test.ts",
  "test/kinds/repro/runner.test.ts",
  "test/cli/project.test.ts",
];

/** Reading extra certificates costs each process a tenth of a second, and few suites use TLS. */
const OFFLINE = { NODE_EXTRA_CA_CERTS: "" };
const installsPackages = ["outside", "runtimes"];

export default defineConfig({
  test: {
    // The default leaves a core idle, and these tests mostly wait on other processes.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          name: "main",
          // Loading the source again for each file would take a fifth of the time.
          isolate: false,
          env: OFFLINE,
          include: ["test/**/*.test.ts"],
          exclude: ["test/fixtures/**", ...heavy.map((name) => `test/${name}/**`), ...slow],
          ...shared,
        },
      },
      { test: { name: "slow", isolate: false, env: OFFLINE, include: slow, ...shared } },
      ...heavy.map((name) => ({
        test: {
          name,
          include: [`test/${name}/**/*.test.ts`],
          env: installsPackages.includes(name) ? {} : OFFLINE,
          ...shared,
          // Maven and Cargo first fetch what they need.
          testTimeout: 300_000,
        },
      })),
    ],
  },
});
