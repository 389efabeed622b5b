import { fillLog } from "./support/filler.mjs";
import { report, reportCount } from "./support/measure.mjs";
import { download, newProject, startMiniflare } from "./support/servers.mjs";
import { plantsRun, smallReceipts } from "./support/workloads.mjs";

// Counts and not times, so CI holds them too.

const meters = [];
const plainFetch = fetch;
globalThis.fetch = async (...given) => {
  const response = await plainFetch(...given);
  meters.push(JSON.parse(response.headers.get("meter")));
  return response;
};

/** What the requests of some work cost D1 together. */
async function costOf(work) {
  meters.length = 0;
  await work();
  const sum = (name) => meters.reduce((total, meter) => total + meter[name], 0);
  const [trips, written, read] = ["trips", "written", "read"].map(sum);
  return { requests: meters.length, trips, written, read, size: meters.at(-1).bytes };
}

async function onNewServer(work) {
  const server = await startMiniflare("test/bench/support/metered-worker.mjs");
  try {
    return await work(await newProject(server), server);
  } finally {
    await server.close();
  }
}

async function sealed({ client, session, api }, items, set) {
  const { evidence, ...sealing } = await plantsRun(items, { set });
  const { run } = await client.seal(sealing);
  const [first, second, last] = await smallReceipts(session, run, evidence.results.slice(0, 3));
  const send = (body) => () => download(`${api}/receipts`, { method: "POST", body });
  const close = JSON.stringify(await session.sign("close", {}, { run }));
  return {
    run,
    evidence,
    close: send(close),
    first: send(first),
    second: send(second),
    last: send(last),
  };
}

await onNewServer(async (project) => {
  const trips = async (name, work, atMost) =>
    reportCount(`Round trips: ${name}`, (await costOf(work)).trips, atMost);
  const { run, first, second, last } = await sealed(project, 3);
  await trips("a runner's first evidence", first, 2);
  await trips("its later evidence", second, 2);
  await trips("the last evidence, close and proof", last, 5);
  await trips("a verdict", () => download(`${project.api}/runs/${run}`), 1);
  await trips("an early close and proof", (await sealed(project, 3)).close, 5);
});

await onNewServer(async ({ client }) => {
  const { evidence, ...sealing } = await plantsRun(100_000);
  const { run } = await client.seal(sealing);
  const { written } = await costOf(() => client.submit(run, evidence));
  reportCount("Rows written: 100,000 scores, with the verdict", written, 2000);
});

for (const items of [100, 10_000]) {
  await onNewServer(async ({ client }) => {
    const RUNS = items === 100 ? 50 : 5;
    const { evidence, ...sealing } = await plantsRun(items);
    const runOnce = async () => client.submit((await client.seal(sealing)).run, evidence);
    const before = await costOf(runOnce);
    const cost = await costOf(async () => {
      for (let count = 0; count < RUNS; count++) await runOnce();
    });
    const each = (total) => Math.round(total / RUNS).toLocaleString("en");
    report(
      `A run of ${items.toLocaleString("en")} items`,
      `${each(cost.requests)} requests, ${each(cost.trips)} round trips, ${each(cost.written)} rows written, ${each(cost.read)} read, ${each(cost.size - before.size)} bytes stored`,
    );
  });
}

/** Rows read count what a scan passes over, inside triggers too. */
const rowsRead = (entries) =>
  onNewServer(async (project, { miniflare }) => {
    const { client, api } = project;
    const real = await sealed(project, 100, "real");
    await client.submit(real.run, real.evidence);
    const database = await miniflare.getD1Database("DB");
    await fillLog(async (sql) => (await database.prepare(sql).all()).results, entries);
    const { first } = await sealed(project, 100, "open");
    return {
      proof: await costOf(() => download(`${api}/log/inclusion?index=1`)),
      "first page of runs": await costOf(() => download(`${api}/runs`)),
      append: await costOf(first),
    };
  });

const [short, long] = [await rowsRead(1000), await rowsRead(30_000)];
for (const [name, { read }] of Object.entries(long))
  reportCount(`Rows read at 30,000 entries: ${name}`, read, 2 * short[name].read);
