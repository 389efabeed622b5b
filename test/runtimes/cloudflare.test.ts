import { cpSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { readMigrations } from "../../worker/entry/migrations.ts";
import { VERIFIER_SCRIPT } from "../../worker/generated/verifier.ts";
import { copyCheckout } from "../support/checkout.ts";
import { newUser, ROOT } from "../support/cli.ts";
import { checksTheSum, sums } from "../support/plants.ts";
import { newProject } from "../support/service.ts";
import { succeed } from "../support/tools.ts";
import { startWorkerd } from "../support/workerd.ts";
import { mockCloudflare } from "./cloudflare-api.ts";
import { wrangler, wranglerDev } from "./wrangler.ts";

// The steps of docs/guides/deploy.md, each in the form that needs no account.

/** The strictest limit that Cloudflare has documented for a free plan's compressed script. */
const FREE_SCRIPT_BYTES = 3_000_000;

const SCHEMA = `SELECT type, name, sql FROM sqlite_master
  WHERE tbl_name NOT IN ('d1_migrations', 'sqlite_sequence', '_cf_METADATA') ORDER BY name`;

const user = newUser();
beforeAll(() => copyCheckout(user.cwd));

async function judgesARun(service) {
  const { client } = await newProject(service);
  const { outcome } = await client.plants.check({ ...sums(), grade: checksTheSum });
  expect(outcome).toBe("passed");
}

it("deploys with one command, against a mock of the API, and is safe to run again", {
  timeout: 600_000,
}, async () => {
  const cloudflare = await mockCloudflare();
  const { worker, secrets, imports } = cloudflare;
  const owner = newUser(cloudflare.env);
  copyCheckout(owner.cwd);
  cpSync(join(ROOT, "dist"), join(owner.cwd, "dist"), { recursive: true });
  const deploy = () =>
    succeed(owner, process.execPath, ["scripts/deploy.mjs", "--url", worker.url]);

  const { stdout, stderr } = await deploy();
  expect(stdout).toMatch(/CATCHPROOF_ADMIN_TOKEN is accepted\.\n\nReady\./);
  expect(stderr).not.toMatch(/Unexpected fields/);
  for (const secret of Object.values(secrets)) expect(stdout + stderr).not.toContain(secret);
  expect(owner.read("wrangler.toml")).toContain(cloudflare.databases[0].uuid);
  expect(cloudflare.subdomain.previews_enabled).toBe(false);
  expect(cloudflare.metadata.observability.logs.invocation_logs).toBe(false);
  expect(gzipSync(cloudflare.script).length).toBeLessThan(FREE_SCRIPT_BYTES);
  expect(await (await fetch(`${worker.url}/verify`)).text()).toContain(VERIFIER_SCRIPT);
  const service = { url: worker.url, adminToken: secrets.CATCHPROOF_ADMIN_TOKEN };
  await judgesARun(service);

  const before = { ...secrets };
  await (await worker.database()).prepare("DROP TRIGGER entries_never_delete").run();
  expect((await deploy()).stdout).toContain("Ready.");
  expect([secrets, cloudflare.databases.length, cloudflare.unknown]).toEqual([before, 1, []]);
  expect(imports.slice(1)).toEqual([[expect.stringContaining("entries_never_delete")]]);
  await judgesARun(service);
});

it("applies the migrations with every trigger whole, and then has none left to apply", async () => {
  const apply = () => wrangler(user, "d1", "migrations", "apply", "catchproof", "--local");
  const { stdout } = await apply();
  for (const { name } of readMigrations()) expect(stdout).toMatch(new RegExp(`${name} +│ ✅`));
  expect((await apply()).stdout).toContain("No migrations to apply");

  // Wrangler's splitter must give what our own breakpoints give. It drops comments.
  const read = await wrangler(user, "d1", "execute", "catchproof", "--json", "--command", SCHEMA);
  const reference = await startWorkerd();
  onTestFinished(reference.close);
  const { results } = await (await reference.database()).prepare(SCHEMA).all();
  const bare = (rows) =>
    rows.map((row) => ({
      ...row,
      sql: row.sql?.replace(/--.*|IF NOT EXISTS/g, "").replace(/\s+/g, " "),
    }));
  expect(results.filter(({ type }) => type === "trigger").length).toBeGreaterThan(10);
  expect(bare(JSON.parse(read.stdout)[0].results)).toEqual(bare(results));
});

it("serves that database with the secrets from `catchproof secrets`, and passes doctor", async () => {
  const { stdout } = await user.run(["secrets"]);
  user.write(".dev.vars", stdout);
  const [, adminToken] = /CATCHPROOF_ADMIN_TOKEN=(.+)/.exec(stdout);
  const url = await wranglerDev(user);
  const doctor = await user.run(["doctor", "--url", url], {
    env: { CATCHPROOF_ADMIN_TOKEN: adminToken },
  });
  expect(doctor.stdout).toMatch(/CATCHPROOF_ADMIN_TOKEN is accepted\.\n\nReady\./);
  await judgesARun({ url, adminToken });
});
