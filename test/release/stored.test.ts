import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { auditProject, createClient, verifyBundle } from "../../sdk/index.ts";
import { readMigrations } from "../../worker/entry/migrations.ts";
import { startServer } from "../../worker/entry/node.ts";
import { newUser, ROOT } from "../support/cli.ts";

const STORED = join(ROOT, "test/fixtures/stored");

describe.each(readdirSync(STORED))("what format version %s stored", (version) => {
  const read = (name) => JSON.parse(readFileSync(join(STORED, version, name), "utf8"));
  const { migrations, verdicts, open, movedLogKey } = read("expected.json");
  const { project, logKey } = read("catchproof.json");

  async function restored(server) {
    const user = newUser({ XDG_CONFIG_HOME: "config" });
    cpSync(join(STORED, version), user.cwd, { recursive: true });
    const service = await startServer({ data: join(user.cwd, server), port: 0 });
    onTestFinished(() => service.close());
    Object.assign(user.env, {
      CATCHPROOF_URL: service.url,
      CATCHPROOF_ADMIN_TOKEN: service.adminToken,
    });
    return { user, url: service.url };
  }

  it("was made by migrations that have not been edited since", () => {
    const digests = readMigrations().map(({ name, sql }) => [
      name,
      createHash("sha256").update(sql).digest("hex"),
    ]);
    expect(Object.fromEntries(digests)).toMatchObject(migrations);
  });

  it.each(Object.entries(verdicts))("has a %s bundle that verifies", async (kind, verdict) => {
    expect(await verifyBundle(read(`bundles/${kind}.json`), { logKey })).toMatchObject({
      valid: true,
      verdict,
    });
  });

  it("has a database that opens whole, and a user's files that finish its open run", async () => {
    const { user, url } = await restored("server");
    for (const verdict of Object.values(verdicts)) {
      expect(await createClient({ url, project, logKey }).verdict(verdict.run)).toMatchObject(
        verdict,
      );
      expect((await fetch(`${url}/p/${project}/runs/${verdict.run}`)).status).toBe(200);
    }
    await user.run(["send"]);
    expect((await user.run(["close", open, "--json"])).json.outcome).toBe("passed");
    await user.run(["unblind", open, "scores.csv", "--out", "own.csv"]);
    expect(user.read("own.csv")).toMatch(/^007,1/m);

    const { json: audit } = await user.run(["audit", "--json"]);
    expect(audit).toMatchObject({ valid: true, extends: expect.any(Number) });
    expect(audit.runs.filter(({ state }) => state !== "verified")).toMatchObject([
      { state: "erased" },
    ]);
  });

  it("has an export that imports", async () => {
    const { user, url } = await restored("destination");
    expect((await user.run(["import", "moved.export.jsonl", "--url", url])).code).toBe(0);
    expect(await auditProject({ url, project: "moved", logKey: movedLogKey })).toMatchObject({
      valid: true,
      runs: [{ outcome: "passed" }],
    });
  });
});
