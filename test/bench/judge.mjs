import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { readPlantInputs, readTable } from "../../dist/runner/index.js";
import { prepareHandout } from "../../dist/runner/plants/handout.js";
import { modelJudge } from "../../dist/runner/plants/model-judge.js";
import { completion, startChat } from "../support/chat.mjs";
import { alternate, alternateTimes, reportRatio } from "./support/measure.mjs";
import { inRepository, temporaryFolder } from "./support/servers.mjs";
import { listOf } from "./support/workloads.mjs";

const folder = temporaryFolder();
const good = join(folder, "good.jsonl");
const row = (n) => ({
  id: `q${n}`,
  question: `A crate holds ${n} apples and ${n % 97} more are added. How many does it hold then?`,
  answer: `It starts with ${n} apples, so after adding ${n % 97} it has ${n + (n % 97)}.\nAnswer: ${n + (n % 97)}`,
});
writeFileSync(good, listOf(100_000, (n) => `${JSON.stringify(row(n))}\n`).join(""));
const deriving = await alternateTimes(
  () => readPlantInputs({ good }),
  () => readTable(good),
  { rounds: 5, warmUp: 1 },
);
reportRatio("Deriving the battery from 100,000 answers", deriving, { atMost: 2 });

const [CALL_MS, concurrency] = [200, 4];
const chat = await startChat(() =>
  setTimeout(CALL_MS, completion('{"reason": "Fine.", "score": 1}')),
);
Object.assign(process.env, {
  OPENAI_BASE_URL: chat.url,
  OPENAI_API_KEY: "none",
  XDG_CONFIG_HOME: folder,
});
const example = (name) => inRepository(`docs/examples/judge/${name}`);
const options = {
  concurrency,
  signal: new AbortController().signal,
  log: { note() {}, progress() {} },
};
async function run() {
  const start = performance.now();
  const handout = await prepareHandout({ good: example("answers.jsonl") }, {});
  await (await modelJudge("m", example("rubric.md"), handout, options)).grade();
  return performance.now() - start;
}
await run();
const floor = (chat.calls.length * CALL_MS) / concurrency;
reportRatio(
  "A judge that takes 200 ms a call",
  await alternate(run, () => floor, { rounds: 1, warmUp: 0 }),
  { atMost: 1.2 },
);
chat.close();
