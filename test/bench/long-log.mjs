import { join } from "node:path";
import Sqlite from "libsql";
import { fillLog } from "./support/filler.mjs";
import { httpRequest, sendAll } from "./support/load.mjs";
import { alternate, median, reportRatio } from "./support/measure.mjs";
import { download, newProject, startDeno, temporaryFolder } from "./support/servers.mjs";
import { listOf, openRunReceipts, plantsRun } from "./support/workloads.mjs";

// On Deno, where the database is most of a request's time and so cannot hide behind the rest.

const REQUESTS = 200;
const ROUNDS = { rounds: 21, warmUp: 10 };

async function fill(data, size) {
  const sqlite = new Sqlite(join(data, "catchproof.sqlite"));
  sqlite.exec("PRAGMA cache_size = -1000000; PRAGMA busy_timeout = 5000");
  await fillLog((sql) => sqlite.prepare(sql).all(), size);
  sqlite.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  sqlite.close();
}

async function logOf(size) {
  const data = temporaryFolder();
  const server = await startDeno(undefined, data);
  const project = await newProject(server);
  const { evidence, ...sealing } = await plantsRun(100);
  await project.client.submit((await project.client.seal(sealing)).run, evidence);
  await fill(data, size);
  await download(`${project.api}/log/checkpoint`);
  return { ...project, size, server };
}

const anyIndex = (size) => Math.floor(Math.random() * size);

const WORK = {
  Proof: ({ api, size }) =>
    listOf(REQUESTS, () => httpRequest(`${api}/log/inclusion?index=${anyIndex(size)}`)),
  "First page of runs": ({ api }) => Array(REQUESTS).fill(httpRequest(`${api}/runs`)),
  Append: async (log) =>
    (await openRunReceipts(log, REQUESTS)).map((body) => httpRequest(`${log.api}/receipts`, body)),
};

const logs = [await logOf(1_000_000), await logOf(1000)];
for (const [name, requestsFor] of Object.entries(WORK)) {
  const timers = logs.map(
    (log) => async () => median((await sendAll(log.api, await requestsFor(log), 1)).latencies),
  );
  reportRatio(`${name}, 1,000,000 entries against 1,000`, await alternate(...timers, ROUNDS), {
    atMost: 1.5,
  });
}
for (const { server } of logs) await server.close();
