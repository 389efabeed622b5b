import { defineConfig } from "vitest/config";

const shared = {
  // Generous, because tests start real processes; speed is the benchmark's business.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  // The build is plain JavaScript already, so Node loads it by itself.
  server: { deps: { external: [/\/dist\//] } },
};

/** Suites that need more than Node and npm. Each is a folder with a script of its own. */
const heavy = ["browser", "outside", "real-tools", "writers", "runtimes", "durability", "docs"];

export default defineConfig({
  test: {
    // The default leaves a core idle, and these tests mostly wait on other processes.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          name: "main",
          // Nothing here uses TLS, and reading these costs each process a tenth of a second.
          env: { NODE_EXTRA_CA_CERTS: "" },
          include: ["test/**/*.test.ts"],
          exclude: ["test/fixtures/**", ...heavy.map((name) => `test/${name}/**`)],
          ...shared,
        },
      },
      ...heavy.map((name) => ({
        test: { name, include: [`test/${name}/**/*.test.ts`], ...shared },
      })),
    ],
  },
});
