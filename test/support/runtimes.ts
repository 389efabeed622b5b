import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { BIN, printed, ROOT } from "./cli.ts";
import { OFFLINE, tool } from "./tools.ts";

export const DENO = join(ROOT, "node_modules/.bin/deno");

/** A server in a process group of its own, on a free port, with a new data folder. */
async function startProcess(commandFor, variables) {
  const data = realpathSync(mkdtempSync(join(tmpdir(), "catchproof-data-")));
  const [program, ...args] = commandFor(data);
  const child = spawn(program, [...args, "--port", "0", "--data", data], {
    cwd: ROOT,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
    env: {
      ...OFFLINE,
      CATCHPROOF_RATE_LIMITS: "off",
      ...variables,
      HOME: process.env.HOME,
      PATH: join(ROOT, "node_modules/.bin") + delimiter + process.env.PATH,
    },
  });
  const closed = once(child, "close");
  const [, url] = await printed(child, /serving at (\S+)\n/).catch((error) => {
    rmSync(data, { recursive: true });
    throw error;
  });
  child.stderr.pipe(process.stderr);
  return {
    url,
    data,
    adminToken: readFileSync(join(data, "admin-token"), "utf8").trim(),
    async close() {
      process.kill(-child.pid, "SIGTERM");
      await closed;
      rmSync(data, { recursive: true });
    },
  };
}

/** The very command of `npm run start:deno`, with its permissions moved to another data folder. */
function denoCommand(data) {
  const { scripts } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  return ["sh", "-c", `${scripts["start:deno"].replaceAll(".catchproof", data)} "$@"`, "sh"];
}

/** The path of Node 20 or 24, so that a run on one never passes for a run on the other. */
export function nodeOf(major) {
  const path = major === 24 ? tool("node24") : process.execPath;
  const version = execFileSync(path, ["--version"], { encoding: "utf8" }).trim();
  if (version.startsWith(`v${major}.`)) return path;
  throw new Error(`This needs Node ${major}, and ${path} is ${version}.`);
}

/** Every place where the service runs. Each gives `{url, adminToken, close}`. */
export const RUNTIMES = {
  workerd: async () => (await import("./workerd.ts")).startWorkerd(),
  deno: (variables) => startProcess(denoCommand, variables),
  node20: (variables) => startProcess(() => [nodeOf(20), BIN, "serve"], variables),
  node24: (variables) => startProcess(() => [nodeOf(24), BIN, "serve"], variables),
};
