import { join } from "node:path";
import Sqlite from "libsql";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { verdictCsv } from "../../../report/csv.ts";
import { blocksHtml } from "../../../report/html/blocks.ts";
import { blocksMarkdown } from "../../../report/markdown.ts";
import { listIn } from "../../../report/paging.ts";
import { ownBlocks } from "../../../report/run.ts";
import { verifyBundle } from "../../../sdk/index.ts";
import { Budget } from "../../../worker/memory.ts";
import { examplePlan } from "../../durability/writes.ts";
import { newProject, post, useService } from "../../support/service.ts";
import { graded } from "../pages/runs.ts";

// test/bench/crowd.mjs holds the same design to its memory, with the largest runs.

const service = useService("embedded");

function inDatabase(sql, ...values) {
  const database = new Sqlite(join(service.data, "catchproof.sqlite"));
  const rows = database.prepare(sql).all(...values);
  database.close();
  return rows;
}

const textOf = async (url, init) => (await fetch(url, init)).text();

describe("a run too large to read whole", () => {
  let project, verdict;
  beforeAll(async () => {
    project = await newProject(service);
    const miss = Array.from({ length: 700 }, (_, at) => at);
    const { run } = await project.client.plants.check(graded({ bad: 1200, miss }));
    verdict = await project.client.verdict(run);
  });

  it("is told from its stored report exactly as from its verdict, on every page", async () => {
    const blocks = ownBlocks(verdict);
    const long = blocks.map(listIn).filter((list) => list?.items.length > 500);
    expect(long.length).toBeGreaterThan(0);
    const href = (section, page) => `${verdict.url}?section=${section}&page=${page}`;
    for (const { id: section } of long) {
      for (const page of [1, 2, 10, 11, 999]) {
        const served = await textOf(href(section, page));
        for (const { source } of blocksHtml(blocks, { section, page, href }))
          expect(served.includes(source), `${section}, page ${page}`).toBe(true);
      }
    }
    expect(await textOf(`${verdict.url}.md`)).toContain(blocksMarkdown(blocks).join("\n\n"));
    expect(await textOf(`${verdict.url}.csv`)).toBe(verdictCsv(verdict));
  });

  it("streams a verdict and a bundle that verify", async () => {
    expect((await project.client.verdict(verdict.run)).result).toEqual(verdict.result);
    expect((await verifyBundle(await project.client.bundle(verdict.run), project)).valid).toBe(
      true,
    );
  });

  it("makes its report again if another release stored it", async () => {
    const page = await textOf(verdict.url);
    inDatabase("UPDATE reports SET edition = 'older', text = 'x' RETURNING 1");
    expect(await textOf(verdict.url)).toBe(page);
    expect(inDatabase("SELECT 1 FROM reports WHERE edition = 'older'")).toEqual([]);
  });

  it("is never shown from a cache after a withdrawal, and its report is erased with it", async () => {
    const forms = ["", ".json", ".md", ".csv", ".svg"].map((form) => verdict.url + form);
    const first = await Promise.all(forms.map((url) => fetch(url)));
    for (const { headers } of first)
      expect(headers.get("cache-control")).toMatch(/no-(store|cache)/);
    const again = () =>
      Promise.all(
        first.map(async ({ url, headers }) => {
          return (await fetch(url, { headers: { "if-none-match": headers.get("etag") } })).status;
        }),
      );
    expect(await again()).toEqual(forms.map(() => 304));
    await project.client.withdraw(verdict.run, "a mistake");
    expect(await again()).toEqual(forms.map(() => 200));
    const [head, ...rows] = (await textOf(`${verdict.url}.csv`)).trim().split("\r\n");
    expect(head).toMatch(/,standing$/);
    expect(new Set(rows.map((row) => row.split(",").at(-1)))).toEqual(new Set(["withdrawn"]));
    await project.client.erase(verdict.run, "a leak");
    expect(await again()).toEqual(forms.map(() => 410));
    expect(inDatabase("SELECT 1 FROM reports WHERE run = ?", verdict.run)).toEqual([]);
  });
});

it.each([
  ["of the wrong type", 1, /^[^;]*cells\[0\]: .*object.*cells\[1\]: .*cells\[2\]: [^;]*$/],
  ["with an unknown member", { cellId: "a:0", extra: 1 }, /cells\[0\]: .*extra.*cells\[1\]/],
])("refuses 70,000 cells %s at the first few", async (_, cell, fault) => {
  const plan = { scenarios: [{ id: "a" }], seed: 1, reps: 1, judges: [] };
  const evidence = { cells: Array(70_000).fill(cell) };
  const { status, body } = await post(`${service.url}/v1/classify/campaign`, { plan, evidence });
  expect([status, body.detail]).toEqual([422, expect.stringMatching(fault)]);
  expect(body.detail).not.toMatch(/more/);
});

it.each([[[7]], [[7, 900]], [[19_000, 19_001, 19_999]], [[0, 5, 6, 7]]])(
  "names the true places of a large list's faults at %j",
  async (places) => {
    const results = Array.from({ length: 20_000 }, (_, at) => ({
      itemId: `item-${at}`,
      score: places.includes(at) ? "high" : 1,
    }));
    const body = { plan: examplePlan("plants"), evidence: { results } };
    const answer = await post(`${service.url}/v1/classify/plants`, body);
    const named = [...answer.body.detail.matchAll(/results\[(\d+)\]\.score/g)];
    expect(named.map(([, at]) => Number(at))).toEqual(places.slice(0, 3));
  },
);

it("a budget admits what fits, makes the rest wait, and forgets a lease that was never given back", async () => {
  const budget = new Budget(100, 10);
  const release = await budget.lease(80);
  await budget.lease(10, 0);
  await expect(budget.lease(30, 0)).rejects.toMatchObject({ code: "busy" });
  const waiting = budget.lease(500);
  release();
  await waiting;
  await expect(budget.lease(11, 0)).rejects.toMatchObject({ code: "busy" });
  const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 61_000);
  await budget.lease(11, 0);
  later.mockRestore();
});
