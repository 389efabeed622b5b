import { gzipSync } from "node:zlib";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { readMigrations } from "../../worker/entry/embedded.ts";
import { copyCheckout } from "../support/checkout.ts";
import { newUser } from "../support/cli.ts";
import { checksTheSum, sums } from "../support/plants.ts";
import { newProject } from "../support/service.ts";
import { startWorkerd } from "../support/workerd.ts";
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

it("builds a script that fits the free plan and works, in a dry run of the deployment", async () => {
  const { stdout, stderr } = await wrangler(user, "deploy", "--dry-run", "--outdir", "upload");
  expect(stdout).toMatch(/env\.DB \(catchproof\) +D1 Database/);
  expect(stdout + stderr).not.toMatch(/WARNING/);
  const script = user.read("upload/cloudflare.js");
  expect(gzipSync(script).length).toBeLessThan(FREE_SCRIPT_BYTES);
  const service = await startWorkerd({ script });
  onTestFinished(service.close);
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
    rows.map((row) => ({ ...row, sql: row.sql?.replace(/--.*/g, "").replace(/\s+/g, " ") }));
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
