import { appendFileSync } from "node:fs";
import { expect } from "vitest";
import { readReceipt } from "../../core/receipts/receipts.ts";
import { auditProject } from "../../sdk/audit.ts";
import { Session } from "../../sdk/session.ts";

/** A project's log. Reading it finishes nothing that was left undone. */
export async function logOf(access, start = 0) {
  const session = new Session(access);
  const log = [];
  for (;;) {
    const { entries } = await session.json(`/log/entries?start=${start + log.length}&limit=1000`);
    for (const { index, envelope } of entries)
      log.push({ index, ...(await readReceipt(envelope)) });
    if (entries.length < 1000) return log;
  }
}

export const actionsOf = (log) => log.map(({ action }) => action);

const twice = (names) => {
  const seen = new Set();
  return names.filter((name) => seen.size === seen.add(name).size);
};

/** The promises, held against a project. `acknowledged` is every answer that a client was given. */
export async function expectSoundHistory(access, acknowledged = []) {
  const log = await logOf(access);
  const lost = acknowledged.filter(({ index, receipt }) => log[index]?.digest !== receipt);
  expect(lost, "acknowledged receipts that are not at their place").toEqual([]);
  const writes = log.map(({ action, run, bodyDigest, digest }) => {
    if (["seal", "close", "reveal", "verdict", "erase"].includes(action)) return `${action} ${run}`;
    return action === "decide" ? digest : `${action} ${run} ${bodyDigest}`;
  });
  expect(twice(writes), "writes that were logged twice").toEqual([]);

  const audit = await auditProject(access);
  expect(audit).toMatchObject({ faults: [], valid: true, entries: log.length });

  // A run that is closed and has its plan would gain its verdict from being read.
  const session = new Session(access);
  for (const { run, outcome } of audit.runs.filter(({ state }) => state !== "erased"))
    expect((await session.json(`/runs/${run}`)).outcome, `${run} was half-closed`).toBe(outcome);
  return { log, audit };
}

/** Prints what a suite measured, for docs/reference/reliability.md. */
export function report(line) {
  if (process.env.FIGURES) appendFileSync(process.env.FIGURES, `${line}\n`);
}
