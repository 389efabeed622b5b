import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { KINDS } from "../../dist/core/kinds/index.js";
import { LIMITS } from "../../dist/schemas/limits.js";
import { report, reportCount } from "./support/measure.mjs";
import { download, newProject, startProbed } from "./support/servers.mjs";
import { campaignRun, listOf, mutationRun, plantsRun } from "./support/workloads.mjs";

// Strangers, sixteen at once, against one isolate's heap. Counts and bytes only, so CI holds them too.

const CROWD = 16;
const server = await startProbed({ flags: ["--max-old-space-size=128"] });
const { client, api, url: base } = await newProject(server);

async function statusOf(url, init) {
  // A busy server's timer may close an idle connection just as it is used again.
  const response = await fetch(url, {
    ...init,
    headers: { ...init?.headers, connection: "close" },
  });
  for await (const _ of response.body ?? []);
  const isBusy = response.status === 503 && response.headers.has("retry-after");
  return isBusy ? "busy" : response.status;
}

async function crowd(name, url, init, wanted, { size = CROWD } = {}) {
  const statuses = await Promise.all(
    listOf(size, () => statusOf(url, init).catch(({ cause }) => `dead (${cause?.code})`)),
  );
  const allowed = [wanted].flat();
  if (statuses.every((status) => allowed.includes(status))) return true;
  report(name, statuses.join(" "), false);
  return false;
}

const repeated = (item, count) => `[${`${item},`.repeat(count - 1)}${item}]`;
const { jsonValues, jsonContainers, jsonNames, requestBytes } = LIMITS;
const WORST_LISTS = {
  "too many numbers": repeated("1", jsonValues + 1),
  numbers: repeated("1.5", jsonValues - 1000),
  "empty texts": repeated('""', jsonValues - 1000),
  "empty objects": repeated("{}", jsonContainers - 1000),
  "unknown members": repeated('{"cellId":"a","x":1}', jsonContainers - 1000),
  names: `[{${listOf(jsonNames - 1000, (at) => `"n${at}":1`)}}]`,
  "one wide text": `["→${"x".repeat(requestBytes - 10_000)}"]`,
};
const campaignWith = (cells) =>
  `{"plan":${JSON.stringify(KINDS.campaign.example.plan)},"evidence":{"cells":${cells}}}`;

for (const [name, list] of Object.entries(WORST_LISTS)) {
  const gzipped = { body: gzipSync(campaignWith(list)), headers: { "content-encoding": "gzip" } };
  const requests = [
    ["/v1/classify/campaign", gzipped],
    ["/v1/classify/plants", { body: `{"plan":{"manifest":{"itemIds":${list}}},"evidence":{}}` }],
    ["/v1/verify", { body: `{"bundle":{"format":"catchproof.bundle/v1","entries":${list}}}` }],
    [`${api.slice(base.length)}/receipts`, { body: `{"envelope":{"signatures":${list}}}` }],
  ];
  // Together, since the routes share one budget.
  const held = await Promise.all(
    requests.map(([path, init]) =>
      crowd(
        `${name} to ${path}`,
        base + path,
        { method: "POST", ...init },
        [200, 400, 413, 422, "busy"],
        { size: CROWD / 4 },
      ),
    ),
  );
  report(`Sixteen bodies of ${name}`, "refused or answered", held.every(Boolean));
}

const bytesReadBy = async (work, count = "bytesRead") => {
  await server.ask(count);
  await work();
  return server.ask(count);
};

async function judged({ evidence, ...sealing }) {
  return client.submit((await client.seal(sealing)).run, evidence);
}

const small = await judged(await plantsRun(100));
const LARGEST = {
  plants: () => plantsRun(LIMITS.itemsPerRun, { share: 1, idLength: 12 }),
  mutation: () => mutationRun(LIMITS.mutationCasesPerRun),
  campaign: () => campaignRun(LIMITS.itemsPerRun, 1, 1),
};
for (const [kind, make] of Object.entries(LARGEST)) {
  const { run, url } = await judged(await make());
  const own = `${api}/runs/${run}`;
  const held = [];
  for (const form of ["", ".md", ".csv", ".json", ".svg"])
    held.push(await crowd(`${kind}${form}`, url + form, {}, 200));
  for (const path of ["/bundle", "/seal", "/unanswered", "/history"])
    held.push(await crowd(`${kind}${path}`, own + path, {}, 200));
  const costly = [
    `${own}/verify`,
    `${own}/crystal`,
    `${api}/compare/${run}/${run}`,
    `${api}/log/runs`,
  ];
  const answers = costly.map((address) =>
    crowd(address, address, {}, [200, 413, 422, "busy"], { size: CROWD / 4 }),
  );
  held.push(...(await Promise.all(answers)));
  report(`Sixteen readers of the largest ${kind} run`, "served", held.every(Boolean));

  const costOf = (address) => bytesReadBy(() => statusOf(address));
  reportCount(
    "  Bytes read: its badge",
    await costOf(`${url}.svg`),
    2 * (await costOf(`${small.url}.svg`)),
  );
  reportCount("  Bytes read: its page", await costOf(url), 100_000);
  for (const form of ["", ".json"]) {
    const { headers, body } = await fetch(url + form);
    await body.cancel();
    await sleep(100);
    const again = { headers: { "if-none-match": headers.get("etag") } };
    const bodyBytes = (init) => bytesReadBy(() => statusOf(url + form, init), "bodyBytesRead");
    const [fresh, kept] = [await bodyBytes(), await bodyBytes(again)];
    report(
      `  Bytes of bodies read for its ${form || "page"}: 200, 304`,
      `${fresh}, ${kept}`,
      fresh > 0 && kept === 0,
    );
  }

  const before = await server.ask("liveBytes");
  const { port, pathname } = new URL(`${own}/bundle`);
  const stalled = listOf(CROWD, () => connect(port, "127.0.0.1"));
  for (const socket of stalled) socket.write(`GET ${pathname} HTTP/1.1\r\nHost: here\r\n\r\n`);
  await Promise.all(stalled.map((socket) => once(socket, "readable")));
  while ((await bytesReadBy(() => sleep(500))) > 0);
  const heldBytes = (await server.ask("liveBytes")) - before;
  reportCount("  MB held by sixteen stalled bundles", Math.ceil(heldBytes / 2 ** 20), 32);
  await download(url);
  for (const socket of stalled) socket.destroy();
}
await server.close();
