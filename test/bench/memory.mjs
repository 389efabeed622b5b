import { LIMITS } from "../../dist/schemas/limits.js";
import { httpRequest, sendAll } from "./support/load.mjs";
import { report } from "./support/measure.mjs";
import { download, newProject, startProbed } from "./support/servers.mjs";
import { campaignRun, mutationRun, plantsRun, smallReceipts } from "./support/workloads.mjs";

const WORKER_MB = 128;
const HEAP_MB = 96;
const { itemsPerRun: items, mutationCasesPerRun: cases, evidencePartsPerRun: parts } = LIMITS;

const fullRun = (note = "x".repeat(569)) => mutationRun(cases, { note });

/** One character past Latin-1 makes a JavaScript string take two bytes for each. */
function withOneWideCharacter(run) {
  run.plan.cases[0].description += "→";
  return run;
}

const SHAPES = {
  items: () => plantsRun(items),
  "long-ids": () => plantsRun(items, { idLength: 74 }),
  "all-plants": () => plantsRun(items, { share: 1, idLength: 12 }),
  parts: async () => ({ ...(await plantsRun(parts)), oneByOne: true }),
  cases: () => mutationRun(cases),
  "cases-16MiB-bundle": () => mutationRun(13_000),
  "cases-24MiB": () => withOneWideCharacter(fullRun()),
  "cases-24MiB-withheld": () => ({ ...fullRun(), withhold: true }),
  "cases-24MiB-all-wide": () => ({ ...fullRun(`→${"x".repeat(566)}`), heap: 112 }),
  "cells-24MiB": () => campaignRun(1000, items / 1000, 5),
  scenarios: () => campaignRun(items, 1, 1),
};

async function weigh(name, { evidence, oneByOne, heap = HEAP_MB, ...sealing }) {
  const server = await startProbed({
    // The collections that weighing forces would otherwise look like a heap about to run out.
    flags: [
      `--max-old-space-size=${heap}`,
      "--max-semi-space-size=4",
      "--no-detect-ineffective-gcs-near-heap-limit",
    ],
    weigh: true,
  });
  const peaks = {};
  async function step(label, work) {
    peaks[label] = Number.NaN;
    const result = await work();
    peaks[label] = Math.round((await server.ask("peakBytes")) / 2 ** 20);
    return result;
  }
  try {
    const { client, session, api } = await newProject(server);
    const { run, url, opening } = await step("seal", () => client.seal(sealing));
    const verdict = await step("close", async () => {
      if (!oneByOne) return client.submit(run, evidence, { opening });
      const receipts = await smallReceipts(session, run, evidence.results);
      await sendAll(
        api,
        receipts.map((body) => httpRequest(`${api}/receipts`, body)),
      );
      return client.verdict(run);
    });
    if (!verdict.result) throw new Error("The run has no result.");
    await step("render", async () => {
      for (const form of ["", ".json", ".md", ".csv", ".svg"]) await download(url + form);
    });
    await step("bundle", () => download(`${api}/runs/${run}/bundle`));
    await step("compare", () => download(`${url.replace("/runs/", "/compare/")}/${run}`));
    const { status } = await step("recheck", () => fetch(`${api}/runs/${run}/verify`));
    if (status === 413) delete peaks.recheck;
    else if (status !== 200) peaks.recheck = Number.NaN;
  } catch (error) {
    console.error(error.message);
  } finally {
    await server.close();
  }
  const figures = Object.entries(peaks).map(([label, peak]) => `${label} ${peak || "failed"}`);
  const fits = Object.values(peaks).every((peak) => peak <= WORKER_MB);
  report(`Peak MB, heap of ${heap}: ${name}`, figures.join(", "), fits);
}

const chosen = process.argv.slice(2);
for (const name of chosen.length > 0 ? chosen : Object.keys(SHAPES))
  await weigh(name, await SHAPES[name]());
