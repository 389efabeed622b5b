import { describe, expect, it, vi } from "vitest";
import { mulberry32 } from "../../core/stats/mulberry32.ts";
import { createClient } from "../../sdk/index.ts";
import { useService } from "../support/service.ts";
import { expectSoundHistory, report } from "./history.ts";
import { newStage, RIGS } from "./stage.ts";
import { oneRun } from "./writes.ts";

// faults.test.ts fails each call once. Here several runners share a log, and their retries fail too.

const FAULTS = Number(process.env.FAULTS ?? 100);
const RUNNERS = 4;

vi.spyOn(console, "error").mockImplementation(() => {});

describe.each(Object.keys(RIGS))("on %s", (runtime) => {
  const rig = useService(() =>
    RIGS[runtime]({ handleRuntimeStdio: (...streams) => streams.map((each) => each.resume()) }),
  );

  it(`${FAULTS} faults at random lose nothing`, { timeout: 60_000 + FAULTS * 1000 }, async () => {
    const stage = await newStage(rig);
    const random = mulberry32(5);
    const tally = { lost: 0, committed: 0 };
    const acknowledged = [];
    async function stormy(url, init) {
      if (!url.includes("/receipts")) return stage.fetch(url, init);
      for (;;) {
        const mode = random() < 0.5 ? "lost" : "committed";
        const fault = { mode, call: 1 + Math.floor(random() ** 2 * 8) };
        const response = await stage.fetch(url, init, { fault });
        const text = await response.text();
        if (response.ok) acknowledged.push(JSON.parse(text));
        if (response.status !== 503) return new Response(text, response);
        tally[mode]++;
      }
    }
    const outcomes = [];
    let turns = 0;
    const runners = Array.from({ length: RUNNERS }, async () => {
      const client = createClient({ ...stage.access, fetch: stormy });
      while (tally.lost + tally.committed < FAULTS) outcomes.push(await oneRun(client, turns++));
    });
    await Promise.all(runners);

    const { log, audit } = await expectSoundHistory(stage.access, acknowledged);
    expect(new Map(audit.runs.map(({ run, outcome }) => [run, outcome]))).toEqual(
      new Map(outcomes),
    );
    report(
      `random faults on ${runtime}: ${JSON.stringify(tally)}; receipts acknowledged: ${acknowledged.length}; entries: ${log.length}; runs: ${outcomes.length}`,
    );
  });
});
