import assert from "node:assert/strict";
import { verifyBundle } from "../../dist/sdk/index.js";
import { alternateTimes, reportRatio } from "./support/measure.mjs";
import { download, newProject, startMiniflare } from "./support/servers.mjs";
import { plantsRun } from "./support/workloads.mjs";

const ROUNDS = { rounds: 5, warmUp: 1 };
const server = await startMiniflare();
try {
  const { client, api, logKey } = await newProject(server);
  async function sealToVerdict({ evidence, ...sealing }) {
    const { run } = await client.seal(sealing);
    assert.equal((await client.submit(run, evidence)).state, "judged");
    return run;
  }
  async function verify(text) {
    assert((await verifyBundle(JSON.parse(text), { logKey })).valid);
  }
  const compare = async (name, work, inputs) =>
    reportRatio(
      `${name}, 100,000 items against 10,000`,
      await alternateTimes(...inputs.map((input) => () => work(input)), ROUNDS),
      { atMost: 15 },
    );

  const runs = [await plantsRun(100_000), await plantsRun(10_000)];
  await compare("Seal to verdict", sealToVerdict, runs);
  const bundles = [];
  for (const run of runs)
    bundles.push(await download(`${api}/runs/${await sealToVerdict(run)}/bundle`));
  await compare("Verification", verify, bundles);
} finally {
  await server.close();
}
