// Writes test/fixtures/stored/VERSION with the built release. Its keys protect nothing.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import Sqlite from "libsql";
import { KINDS } from "../../dist/core/kinds/index.js";
import { createClient, generateKey } from "../../dist/sdk/index.js";
import { readMigrations } from "../../dist/worker/entry/migrations.js";
import { startServer } from "../../dist/worker/entry/node.js";

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const folder = inRepository(`test/fixtures/stored/${process.argv[2]}`);
if (!process.argv[2] || existsSync(folder))
  throw new Error("Name a format version that has no folder yet.");
mkdirSync(join(folder, "bundles"), { recursive: true });

const save = (name, value) =>
  writeFileSync(join(folder, name), `${JSON.stringify(value, null, 2)}\n`);
const source = await startServer({ data: join(folder, "server"), port: 0 });
const destination = await startServer({ data: join(folder, "destination"), port: 0 });

/** Paths are relative, so that none of this machine's is stored. */
async function catchproof(...args) {
  const env = { XDG_CONFIG_HOME: "config", CATCHPROOF_ADMIN_TOKEN: source.adminToken };
  const run = promisify(execFile)(
    process.execPath,
    [inRepository("dist/cli/bin.js"), ...args, "--json"],
    { cwd: folder, env },
  );
  return JSON.parse((await run.catch((error) => error)).stdout);
}

async function newProject(project) {
  const { url, logKey } = await catchproof(
    "init",
    "--url",
    source.url,
    "--project",
    project,
    "--force",
  );
  const { privateKey: key } = await catchproof(
    "keys",
    "add",
    "--scope",
    "admin,seal,submit,decide",
  );
  return { url, project, logKey, key };
}

async function runExample(client, kind, plan = KINDS[kind].example.plan, runner = client) {
  const { run } = await client.seal({ kind, plan, checker: `${kind}@1` });
  return runner.submit(run, KINDS[kind].example.evidence, { close: true });
}

const moved = await newProject("moved");
await runExample(createClient(moved), "plants");
await catchproof("export", "--to", destination.url, "--out", "moved.export.jsonl");

const access = await newProject("stored");
const client = createClient(access);
const { id, publicKey, privateKey } = await generateKey("p256");
await client.keys.add({ publicKey, scopes: ["submit"] });
const runner = createClient({ ...access, key: privateKey });

const unbased = { ...KINDS.adaptation.example.plan, baseline: null };
await client.adaptation.acceptBaseline(
  (await runExample(client, "adaptation", unbased, runner)).run,
);
const plans = {
  adaptation: { ...unbased, baseline: await client.adaptation.baseline("adaptation") },
};
const verdicts = {};
for (const kind of Object.keys(KINDS)) {
  const { run, outcome, reasons, result } = await runExample(client, kind, plans[kind], runner);
  verdicts[kind] = { run, outcome, reasons, result };
  save(`bundles/${kind}.json`, await client.bundle(run));
}
await client.keys.revoke(id);
await client.configure({ defaultBranch: "trunk" });
await client.plants.check({
  checker: "disclosed",
  plants: [{ id: "wrong", content: { sum: "2+2=5" } }],
  grade: () => ({ score: 1, reason: "It looks like a sum." }),
  disclose: true,
});
await client.withdraw((await runExample(client, "plants")).run, "to store a withdrawal");
await client.erase((await runExample(client, "plants")).run, "to store an erasure");

// A withheld run that is still open, with its scores waiting in the outbox.
writeFileSync(join(folder, "plants.csv"), "id,sum\nwrong,2+2=5\n");
writeFileSync(join(folder, "items.csv"), "id,sum\n007,2+2=4\n");
const open = await catchproof(
  "seal",
  "--plants",
  "plants.csv",
  "--items",
  "items.csv",
  "--checker",
  "open",
  "--out",
  "handout.csv",
  "--withhold",
);
const scores = readFileSync(join(folder, "handout.csv"), "utf8")
  .replace("sum", "score")
  .replace("2+2=5", "0")
  .replace("2+2=4", "1");
writeFileSync(join(folder, "scores.csv"), scores);
await Promise.all([source.close(), destination.close()]);
await catchproof("submit", open.run, "scores.csv");
const migrations = Object.fromEntries(
  readMigrations().map(({ name, sql }) => [name, createHash("sha256").update(sql).digest("hex")]),
);
save("expected.json", { migrations, verdicts, open: open.run, movedLogKey: moved.logKey });

const database = new Sqlite(join(folder, "server/catchproof.sqlite"));
database.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
database.close();
// The destination is kept only for its key, which the export names.
for (const path of readdirSync(folder, { recursive: true })) {
  if (/\.sqlite-|^destination.*\.sqlite$/.test(path)) rmSync(join(folder, path));
}
