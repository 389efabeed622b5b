import { alternateTimes, reportRatio } from "./support/measure.mjs";
import { download, newProject, startProbed } from "./support/servers.mjs";
import { campaignRun, plantsRun } from "./support/workloads.mjs";

const server = await startProbed();
const { client } = await newProject(server);
const RUNS = { items: (size) => plantsRun(size), scenarios: (size) => campaignRun(size, 1, 1) };

for (const [unit, make] of Object.entries(RUNS)) {
  const urls = [];
  for (const size of [100_000, 1000]) {
    const { evidence, ...sealing } = await make(size);
    urls.push((await client.submit((await client.seal(sealing)).run, evidence)).url);
  }
  for (const [name, form] of Object.entries({ page: "", badge: ".svg" })) {
    const sides = urls.map((url) => async () => {
      for (let count = 0; count < 10; count++) await download(url + form);
    });
    reportRatio(`Ten of a ${name}, 100,000 ${unit} to 1,000`, await alternateTimes(...sides), {
      atMost: 2,
    });
  }
}
await server.close();
