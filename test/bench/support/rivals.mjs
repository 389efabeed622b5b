import { download, newProject, startDeno, startMiniflare } from "./servers.mjs";
import { plantsRun } from "./workloads.mjs";

/** `count` is the requests in one round: about a second's worth. */
const RUNTIMES = {
  miniflare: { start: startMiniflare, baseline: "baseline-workerd.mjs", count: 400 },
  deno: { start: startDeno, baseline: "baseline-deno.mjs", count: 3000 },
};

/** Serves Catchproof beside the baseline on each runtime. Both hold one verdict of 100 items. */
export async function onEachRuntime(measure) {
  for (const [runtime, { start, baseline, count }] of Object.entries(RUNTIMES)) {
    const servers = [await start(), await start(`test/bench/support/${baseline}`)];
    try {
      const project = await newProject(servers[0]);
      const { evidence, ...sealing } = await plantsRun(100);
      const { run } = await project.client.seal(sealing);
      await project.client.submit(run, evidence);
      const verdictUrl = `${project.api}/runs/${run}`;
      const { spki: publicKey } = (await project.session.signer()).publicKey;
      const body = JSON.stringify({ publicKey, verdict: await download(verdictUrl) });
      const baselineUrl = servers[1].url;
      await fetch(`${baselineUrl}/setup`, { method: "POST", body });
      await measure({ runtime, count, project, verdictUrl, baselineUrl });
    } finally {
      for (const server of servers) await server.close();
    }
  }
}
