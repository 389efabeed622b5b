import { median, report, rounded } from "./support/measure.mjs";
import { download, newProject, startProbed } from "./support/servers.mjs";
import { plantsRun } from "./support/workloads.mjs";

// On Node, since workerd has no CPU clock. SQLite's time is left out, as D1's is on Cloudflare.

const ROUNDS = 31;
const server = await startProbed();
const { client, api } = await newProject(server);

async function runOnce(items, set, times) {
  async function timed(name, work) {
    const before = await server.ask("cpuMilliseconds");
    const result = await work();
    times.set(name, [...(times.get(name) ?? []), (await server.ask("cpuMilliseconds")) - before]);
    return result;
  }
  const { evidence, ...sealing } = await plantsRun(items, { set });
  const { run, url } = await timed("seal", () => client.seal(sealing));
  await timed("scores and close", () => client.submit(run, evidence));
  await timed("verdict", () => download(`${api}/runs/${run}`));
  await timed("page", () => download(url));
  await timed("bundle", () => download(`${api}/runs/${run}/bundle`));
}

for (let round = 0; round < 100; round++) await runOnce(100, "warm-up", new Map());
for (const items of [100, 1000, 10_000]) {
  const times = new Map();
  for (let round = 0; round < ROUNDS; round++) await runOnce(items, `${items}-${round}`, times);
  const figures = [...times].map(([name, taken]) => `${name} ${rounded(median(taken))}`);
  report(`CPU ms, ${rounded(items)} items`, figures.join(", "));
}
await server.close();
