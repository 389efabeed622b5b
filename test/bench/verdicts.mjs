import { httpRequest, sendAll } from "./support/load.mjs";
import { alternate, reportRatio } from "./support/measure.mjs";
import { onEachRuntime } from "./support/rivals.mjs";

await onEachRuntime(async ({ runtime, count, verdictUrl, baselineUrl }) => {
  const readers = [verdictUrl, `${baselineUrl}/receipts/1`].map((url) => {
    const requests = Array(2 * count).fill(httpRequest(url));
    return async () => (await sendAll(url, requests)).perSecond;
  });
  const rates = await alternate(...readers, { rounds: 7, warmUp: 2 });
  reportRatio(`Reads of a closed verdict, ${runtime}`, rates, { unit: "a second", atLeast: 0.7 });
});
