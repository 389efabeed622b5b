import { httpRequest, sendAll } from "./support/load.mjs";
import { alternate, median, report, reportRatio } from "./support/measure.mjs";
import { newProject, startProbed } from "./support/servers.mjs";
import { plantsRun, smallReceipts } from "./support/workloads.mjs";

const MINUTES = 5;

async function start() {
  const server = await startProbed();
  return { server, ...(await newProject(server)), runs: 0 };
}

/** One run's life: a seal, 100 receipts of which the last closes it, and reads of every form. */
async function cycle(service) {
  const { client, session, api } = service;
  const { evidence, ...sealing } = await plantsRun(100, { set: service.runs++ });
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

const soaked = await start();
const megabytes = [];
for (let minute = 1; minute <= MINUTES; minute++) {
  for (const end = Date.now() + 60_000; Date.now() < end; ) await cycle(soaked);
  megabytes.push((await soaked.server.ask("liveBytes")) / 2 ** 20);
}
const sizes = megabytes.map((size) => size.toFixed(1)).join(", ");
report(`Soak of ${soaked.runs} runs: MB by minute`, sizes);
reportRatio("Soak: memory, last minute against first", [megabytes.at(-1), megabytes[0]], {
  unit: "MB",
  atMost: 1.2,
});

// The machine's own speed drifts over minutes, so latency is held against a new server's, by turns.
const fresh = await start();
for (const side of ["write", "read"]) {
  const takes = [soaked, fresh].map((service) => async () => (await cycle(service))[side]);
  const latencies = await alternate(...takes, { rounds: 41, warmUp: side === "write" ? 60 : 0 });
  reportRatio(`Soak: a ${side}, against a new server`, latencies, { atMost: 1.2 });
}
for (const { server } of [soaked, fresh]) await server.close();
