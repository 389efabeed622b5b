import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { printed, ROOT } from "../support/cli.ts";
import { OFFLINE, succeed } from "../support/tools.ts";

const WRANGLER = join(ROOT, "node_modules/wrangler/bin/wrangler.js");

export const wrangler = (user, ...args) => succeed(user, process.execPath, [WRANGLER, ...args]);

/** Serves the wrangler.toml of a user's folder locally until the test ends, and gives its URL. */
export async function wranglerDev(user) {
  const child = spawn(
    process.execPath,
    [WRANGLER, "dev", "--ip", "127.0.0.1", "--port", "0", "--inspector-port", "0"],
    { cwd: user.cwd, env: { ...user.env, ...OFFLINE }, detached: true },
  );
  const closed = once(child, "close");
  onTestFinished(async () => {
    process.kill(-child.pid, "SIGTERM");
    await closed;
  });
  return (await printed(child, /Ready on (http:\S+)\n/))[1];
}
