import { auditProject } from "../../dist/sdk/index.js";
import { report, rounded } from "./support/measure.mjs";
import { newProject, startDeno, temporaryFolder, VARIABLES } from "./support/servers.mjs";
import { listOf, plantsRun } from "./support/workloads.mjs";

const RUNS = 10_000;

const data = temporaryFolder();
const filling = await startDeno(undefined, data);
const { client, project, logKey } = await newProject(filling);
const { evidence, ...sealing } = await plantsRun(20);
let left = RUNS;
await Promise.all(
  listOf(8, async () => {
    while (left-- > 0) await client.submit((await client.seal(sealing)).run, evidence);
  }),
);
await filling.close();

// The audit meets the rate limits that a deployment has.
VARIABLES.CATCHPROOF_RATE_LIMITS = "";
const { url, close } = await startDeno(undefined, data);
const start = performance.now();
const { valid, runs } = await auditProject({ url, project, logKey });
const seconds = (performance.now() - start) / 1000;
const isWhole = valid && runs.length === RUNS;
report("An audit of 10,000 runs", `${rounded(seconds)} s (at most 60)`, isWhole && seconds <= 60);
await close();
