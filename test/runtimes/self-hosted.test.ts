import { once } from "node:events";
import { cpSync } from "node:fs";
import { request } from "node:http";
import { describe, expect, it, onTestFinished } from "vitest";
import { createClient } from "../../sdk/client.ts";
import { startServer } from "../../worker/entry/node.ts";
import { newUser } from "../support/cli.ts";
import { checksTheSum, sums } from "../support/plants.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { newProject } from "../support/service.ts";

async function start(runtime, variables) {
  const service = await RUNTIMES[runtime](variables);
  onTestFinished(service.close);
  return service;
}

async function statusFrom(localAddress, url) {
  const [response] = await once(request(url, { localAddress }).end(), "response");
  return response.resume().statusCode;
}

describe.each(["deno", "node24"])("on %s", (runtime) => {
  it("counts each caller's requests apart", async () => {
    const { url } = await start(runtime, { CATCHPROOF_RATE_LIMITS: "address=1" });
    const statuses = [];
    for (const caller of ["127.0.0.1", "127.0.0.1", "127.0.0.2"])
      statuses.push(await statusFrom(caller, `${url}/health`));
    expect(statuses).toEqual([200, 429, 200]);
  });

  it("keeps a data folder from which another runtime carries on", async () => {
    const first = await start(runtime);
    const { client, project, logKey, key } = await newProject(first);
    const { run } = await client.plants.check({ ...sums(), grade: checksTheSum });
    const data = newUser().cwd;
    cpSync(first.data, data, { recursive: true });
    const { url, close } = await startServer({ data, port: 0 });
    onTestFinished(close);
    const again = createClient({ url, project, logKey, key });
    expect((await again.verdict(run)).outcome).toBe("passed");
    expect((await again.plants.check({ ...sums(), grade: () => 1 })).outcome).toBe("failed");
  });
});

it("does not start on Deno with a signing key that is not one", async () => {
  await expect(RUNTIMES.deno({ CATCHPROOF_SIGNING_KEY: "junk" })).rejects.toThrow(
    /cannot start: CATCHPROOF_SIGNING_KEY is not an Ed25519 private key/,
  );
});
