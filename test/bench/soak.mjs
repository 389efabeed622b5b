import { httpRequest, sendAll } from "./support/load.mjs";
import { median, report, reportRatio } from "./support/measure.mjs";
import { newProject, startProbed } from "./support/servers.mjs";
import { plantsRun, smallReceipts } from "./support/workloads.mjs";

const MINUTES = 5;
const server = await startProbed();
const { client, session, api } = await newProject(server);

/** One run's life: a seal, 100 receipts of which the last closes it, and reads of every form. */
async function cycle(set) {
  const { evidence, ...sealing } = await plantsRun(100, { set });
  const { run, url } = await client.seal(sealing);
  const receipts = await smallReceipts(session, run, evidence.results);
  const writes = receipts.map((body) => httpRequest(`${api}/receipts`, body));
  const views = [
    url,
    `${url}.md`,
    `${api}/runs`,
    `${api}/runs/${run}`,
    `${api}/runs/${run}/bundle`,
  ];
  const reads = views.map((view) => httpRequest(view));
  return {
    write: median((await sendAll(api, writes)).latencies),
    read: median((await sendAll(api, reads, 1)).latencies),
  };
}

async function minute(name) {
  const cycles = [];
  for (const end = Date.now() + 60_000; Date.now() < end; )
    cycles.push(await cycle(`${name}-${cycles.length}`));
  const [write, read] = ["write", "read"].map((side) => median(cycles.map((one) => one[side])));
  const memory = (await server.ask("liveBytes")) / 2 ** 20;
  report(
    `Soak, minute ${name}`,
    `${cycles.length} runs, write ${write.toFixed(1)} ms, read ${read.toFixed(2)} ms, ${memory.toFixed(1)} MB`,
  );
  return { write, read, memory };
}

const minutes = [];
while (minutes.length < MINUTES) minutes.push(await minute(minutes.length + 1));
await server.close();
for (const [name, unit] of Object.entries({ write: "ms", read: "ms", memory: "MB" })) {
  const ends = [minutes.at(-1)[name], minutes[0][name]];
  reportRatio(`Soak, last minute against first: ${name}`, ends, { unit, atMost: 1.2 });
}
