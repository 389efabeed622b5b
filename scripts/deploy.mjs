// `npm run deploy`: databases, migrations, secrets, the worker, then `doctor`. Safe to run again.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { unstable_readConfig as readConfig } from "wrangler";
import { homePath } from "../dist/runner/project/home.js";
import {
  MIGRATIONS_TABLE,
  STATE_QUERY,
  upgradeStatements,
} from "../dist/worker/entry/migrations.js";

const CONFIG = "wrangler.toml";
const NO_ID = "00000000-0000-0000-0000-000000000000";
const SECRETS = ["CATCHPROOF_SIGNING_KEY", "CATCHPROOF_ADMIN_TOKEN"];

const scratch = mkdtempSync(join(tmpdir(), "catchproof-deploy-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** With `quiet`, it gives what the program printed, in place of showing it. */
function run(program, args, { quiet = false, env } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], {
    stdio: quiet ? ["inherit", "pipe", "pipe"] : "inherit",
    encoding: "utf8",
    env: { ...process.env, ...env },
  });
  if (status === 0) return stdout;
  throw new Error(`"${args.slice(0, 2).join(" ")}" failed.\n${quiet ? stdout + stderr : ""}`);
}

const wrangler = (args, options) => run("node_modules/wrangler/bin/wrangler.js", args, options);
const catchproof = (args, options) => run("dist/cli/bin.js", args, options);
const ask = (...args) => JSON.parse(wrangler(args, { quiet: true }));
const select = (binding, sql) =>
  ask("d1", "execute", binding, "--remote", "--json", "--command", sql).at(-1).results;

function findOrCreate(name) {
  const find = () => ask("d1", "list", "--json").find((database) => database.name === name)?.uuid;
  const found = find();
  if (found) return found;
  console.log(`Creating the database ${name}.`);
  wrangler(["d1", "create", name, "--update-config=false"], { quiet: true });
  return find();
}

/** A file goes through D1's import, which is one transaction and does not split a trigger at its semicolons. */
function migrate(binding) {
  const statements = upgradeStatements(select(binding, `${MIGRATIONS_TABLE}; ${STATE_QUERY}`));
  if (statements.length === 0) return console.log(`${binding} is up to date.`);
  const file = join(scratch, `${binding}.sql`);
  writeFileSync(file, statements.join("\n"));
  wrangler(["d1", "execute", binding, "--remote", "--yes", "--file", file]);
}

function deployedSecrets() {
  try {
    return ask("secret", "list").map(({ name }) => name);
  } catch (error) {
    if (/Worker ".*" not found/.test(error.message)) return [];
    throw error;
  }
}

/** A secret that the worker has is never replaced: its logs are signed with that key. */
function missingSecrets(file, bindings) {
  const deployed = deployedSecrets();
  const missing = SECRETS.filter((name) => !deployed.includes(name));
  if (missing.length > 0 && !existsSync(file)) {
    const hasLogs = (binding) => select(binding, "SELECT 1 FROM projects LIMIT 1").length > 0;
    if (missing.includes(SECRETS[0]) && bindings.some(hasLogs))
      throw new Error(
        `The database has projects, and the worker lacks their signing key. Give its file with --secrets.`,
      );
    if (process.env.WORKERS_CI)
      throw new Error(
        `Set the secrets ${missing.join(" and ")}: a build machine could not keep a copy.`,
      );
    catchproof(["secrets", "--out", file], { quiet: true });
    console.log(
      `Made the secrets in ${file}. Back that file up: Cloudflare never shows them again.`,
    );
  }
  return Object.fromEntries(missing.map((name) => [name, JSON.parse(readFileSync(file))[name]]));
}

/** Gives the worker's address, if it has one that is not a pattern. */
function upload(secrets) {
  const [secretsFile, output] = ["secrets.json", "output.jsonl"].map((name) => join(scratch, name));
  writeFileSync(secretsFile, JSON.stringify(secrets), { mode: 0o600 });
  const withSecrets = Object.keys(secrets).length > 0 ? ["--secrets-file", secretsFile] : [];
  wrangler(["deploy", ...withSecrets], { env: { WRANGLER_OUTPUT_FILE_PATH: output } });
  const events = readFileSync(output, "utf8").trim().split("\n").map(JSON.parse);
  return events.flatMap(({ targets = [] }) => targets).find((url) => /^https:[^*\s]+$/.test(url));
}

async function deploy({ url: given, secrets: secretsFile }) {
  const { name, d1_databases: databases } = readConfig({ config: CONFIG });
  for (const { binding, database_name, database_id } of databases) {
    if (database_id === NO_ID)
      writeFileSync(
        CONFIG,
        readFileSync(CONFIG, "utf8").replace(NO_ID, findOrCreate(database_name)),
      );
    migrate(binding);
  }
  const file = secretsFile ?? homePath(`deployments/${name}.json`);
  const secrets = missingSecrets(
    file,
    databases.map(({ binding }) => binding),
  );
  const deployed = upload(secrets);
  const url = given ?? deployed;
  if (!url) throw new Error("The worker is deployed. To check it, give its address with --url.");

  // A new address takes a moment to reach every data centre.
  const isUp = async () => (await fetch(`${url}/health`).catch(() => null))?.ok;
  for (let tries = 30; tries > 0 && !(await isUp()); tries--) await sleep(2000);
  const { CATCHPROOF_ADMIN_TOKEN = "" } = secrets;
  catchproof(["doctor", "--url", url], { env: { CATCHPROOF_ADMIN_TOKEN } });
  const token = existsSync(file) ? `$(jq -r .CATCHPROOF_ADMIN_TOKEN '${file}')` : "TOKEN";
  console.log(`\nTo make a project, run this in its folder:
  CATCHPROOF_ADMIN_TOKEN=${token} npx catchproof init --url ${url} --project NAME`);
}

try {
  await deploy(
    parseArgs({ options: { url: { type: "string" }, secrets: { type: "string" } } }).values,
  );
} catch (error) {
  console.error(`\n${error.message.trim()}\nPut that right, and run "npm run deploy" again.`);
  process.exitCode = 3;
}
