import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it } from "vitest";
import { auditProject, createClient, verifyBundle } from "../../sdk/index.ts";
import { startServer } from "../../worker/entry/node.ts";
import { useService } from "../support/service.ts";

// The first release stored these. Each project accepted two baselines, ended the second, and then
// passed a run: after an erasure, against the first baseline, which lacks a claim.
const FIXTURE = new URL("../fixtures/lost-baselines/", import.meta.url);
const RUNS = JSON.parse(readFileSync(new URL("runs.json", FIXTURE), "utf8"));

const service = useService(async () => {
  const data = mkdtempSync(join(tmpdir(), "catchproof-data-"));
  cpSync(new URL("server", FIXTURE), data, { recursive: true });
  const { url, close } = await startServer({ data, port: 0 });
  return { url, close: () => close().then(() => rmSync(data, { recursive: true })) };
});

it.each([
  ["erase", "unsupported"],
  ["withdraw", "unsupported"],
  ["none", "passed"],
])("a pass of the first release, after %s of the last baseline, is %s", async (end, standing) => {
  const { run, ...access } = { ...RUNS[end], url: service.url };
  const client = createClient(access);
  expect(await client.verdict(run)).toMatchObject({ outcome: "passed", standing });
  const { faults, runs } = await auditProject(access);
  expect([faults, runs.at(-1).standing]).toEqual([[], standing]);
  const proof = await verifyBundle(await client.bundle(run), { ...access, require: "passed" });
  expect(proof.valid).toBe(standing === "passed");
});
