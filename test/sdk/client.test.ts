import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, it, onTestFinished } from "vitest";
import { ApiError, createClient, NetworkError, ProofError, TimeoutError } from "../../sdk/index.ts";
import { checksTheSum, sums } from "../support/plants.ts";
import { newProject, useService } from "../support/service.ts";

const service = useService("embedded");
const RUN = `run_${"0".repeat(20)}`;

async function clientOfServer(handler, options) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return createClient({
    url: `http://127.0.0.1:${server.address().port}`,
    project: "p",
    ...options,
  });
}

it("rejects, and does not throw, when a bundle is asked for by a malformed id", async () => {
  const client = await clientOfServer(() => {});
  await expect(client.bundle("no run")).rejects.toThrow(/run/);
});

describe("a service that misbehaves", () => {
  it("times out", async () => {
    const client = await clientOfServer(() => {}, { timeoutMs: 50, retries: 0 });
    await expect(client.verdict(RUN)).rejects.toThrow(TimeoutError);
  });

  it("is retried with growing waits, up to a point", async () => {
    const waits = [];
    const client = await clientOfServer((_, response) => response.writeHead(502).end("<html>"), {
      retries: 2,
      onRetry: (_, ms) => waits.push(ms),
    });
    await expect(client.verdict(RUN)).rejects.toThrow(NetworkError);
    expect(waits).toHaveLength(2);
    expect(waits[1]).toBeGreaterThanOrEqual(waits[0]);
  });

  it("is left alone for as long as Retry-After asks, unless the caller gives up", async () => {
    const stop = new AbortController();
    const client = await clientOfServer(
      (_, response) => response.writeHead(429, { "retry-after": "90" }).end(),
      {
        signal: stop.signal,
        onRetry: (_, ms) => setTimeout(() => stop.abort(new Error(`asked for ${ms}`))),
      },
    );
    await expect(client.verdict(RUN)).rejects.toThrow("asked for 90000");
  });
});

it("does not retry a refusal, and gives its code", async () => {
  const client = createClient({
    ...(await newProject(service)),
    onRetry: () => expect.unreachable(),
  });
  const error = await client.verdict(RUN).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ApiError);
  expect(error).toMatchObject({ code: "not_found", status: 404 });
});

it("needs no key to read, and no pinned log to write", async () => {
  const { url, project, key } = await newProject(service);
  const { run } = await createClient({ url, project, key }).plants.check({
    ...sums(),
    grade: checksTheSum,
  });
  expect((await createClient({ url, project }).verdict(run)).outcome).toBe("passed");
  await expect(createClient({ url, project }).close(run)).rejects.toThrow(/given no key/);
});

it("takes no verdict that the log does not back", async () => {
  const project = await newProject(service);
  const bad = await project.client.plants.check({ ...sums(), grade: () => 1 });
  const good = await project.client.plants.check({ ...sums(), grade: checksTheSum });
  const told = (answer) =>
    createClient({
      ...project,
      fetch: async (url, init) =>
        url.endsWith(bad.run) ? Response.json(answer) : fetch(url, init),
    }).verdict(bad.run);
  expect((await told(bad)).outcome).toBe("failed");
  for (const lie of [
    { ...bad, outcome: "passed" },
    { ...bad, outcome: "passed", state: "open" },
    { ...bad, proof: undefined },
    { ...bad, proof: { ...bad.proof, tlogProof: good.proof.tlogProof } },
    { ...good, run: bad.run },
    good,
  ]) {
    await expect(told(lie)).rejects.toThrow(ProofError);
  }
});
