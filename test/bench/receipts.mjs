import { httpRequest, sendAll } from "./support/load.mjs";
import { alternate, reportRatio } from "./support/measure.mjs";
import { onEachRuntime } from "./support/rivals.mjs";
import { openRunReceipts } from "./support/workloads.mjs";

const TARGETS = { miniflare: 0.5, deno: 0.4 };
const ROUNDS = { rounds: 7, warmUp: 2 };

await onEachRuntime(async ({ runtime, count, project, baselineUrl }) => {
  const batches = [];
  while (batches.length < ROUNDS.rounds + ROUNDS.warmUp)
    batches.push(await openRunReceipts(project, count));
  function sender(url) {
    const rounds = batches.map((batch) => batch.map((body) => httpRequest(url, body)));
    return async () => (await sendAll(url, rounds.shift())).perSecond;
  }
  const senders = [project.api, baselineUrl].map((url) => sender(`${url}/receipts`));
  reportRatio(`Small signed receipts, ${runtime}`, await alternate(...senders, ROUNDS), {
    unit: "a second",
    atLeast: TARGETS[runtime],
  });
});
