import { cpSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { auditProject, createClient, createProject, LogConflictError } from "../../../sdk/index.ts";
import { startServer } from "../../../worker/entry/node.ts";
import { newUser } from "../../support/cli.ts";
import { checksTheSum, sums } from "../../support/plants.ts";

const check = (options) => createClient(options).plants.check({ ...sums(), grade: checksTheSum });

/** A live service with one run, and a backup of it to start later. */
async function backedUp() {
  const root = mkdtempSync(join(tmpdir(), "catchproof-restore-"));
  const start = async (folder) => {
    const server = await startServer({ data: join(root, folder), port: 0 });
    onTestFinished(() => server.close());
    return server;
  };
  onTestFinished(() => rmSync(root, { recursive: true }));
  const live = await start("live");
  const access = { ...(await createProject({ ...live, project: "p" })), checkpoints: new Map() };
  const kept = await check(access);
  cpSync(join(root, "live"), join(root, "backup"), { recursive: true });
  return { live, access, kept, start };
}

it("does not bring back a pass whose withdrawal a restore lost", async () => {
  const { access, kept, start } = await backedUp();
  await createClient(access).withdraw(kept.run, "the plants leaked");
  const restored = createClient({ ...access, url: (await start("backup")).url });
  await expect(restored.verdict(kept.run)).rejects.toThrow(LogConflictError);
  await expect(restored.bundle(kept.run)).rejects.toThrow(LogConflictError);
});

it("reports a log that shrank, and then one that forked, keeping both checkpoints", async () => {
  const { live, access, kept, start } = await backedUp();
  await check(access);
  const auditor = newUser();
  const audit = (url) => auditor.run(["audit", `${url}/p/p`, "--log-key", access.logKey, "--json"]);
  expect((await audit(live.url)).json).toMatchObject({ valid: true, entries: 8, extends: null });
  expect((await audit(live.url)).json).toMatchObject({ valid: true, extends: 8 });

  const restored = { ...access, url: (await start("backup")).url };
  const shrank = {
    code: "log_shrank",
    remembered: expect.stringContaining("\n8\n"),
    offered: expect.stringContaining("\n5\n"),
  };
  await expect(createClient(restored).verdict(kept.run)).rejects.toMatchObject(shrank);
  // The write is refused before it could fork the log.
  await expect(check(restored)).rejects.toThrow(LogConflictError);
  expect(await auditProject(restored)).toMatchObject({ valid: false, conflict: shrank });

  for (const size of [8, 11]) {
    await check({ ...restored, checkpoints: new Map() });
    expect((await auditProject(restored)).conflict).toMatchObject({
      code: "log_forked",
      offered: expect.stringContaining(`\n${size}\n`),
    });
  }
  const { code, json } = await audit(restored.url);
  expect([code, json.conflict.code]).toEqual([1, "log_forked"]);
  expect(readdirSync(json.evidence).sort()).toEqual([
    "offered.checkpoint",
    "remembered.checkpoint",
  ]);
});
