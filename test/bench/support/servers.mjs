import { fork, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { generateKey } from "../../../dist/core/crypto/keys.js";
import { randomName } from "../../../dist/core/crypto/random.js";
import { clientOf } from "../../../dist/sdk/client.js";
import { createProject } from "../../../dist/sdk/project.js";
import { Session } from "../../../dist/sdk/session.js";

export const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export const VARIABLES = {
  CATCHPROOF_SIGNING_KEY: (await generateKey()).privateKey,
  CATCHPROOF_ADMIN_TOKEN: randomName(40),
  // High and not off, so that the counting is measured too.
  CATCHPROOF_RATE_LIMITS: "address=100000000,costly=100000000,key=100000000",
};

const atExit = [];
process.on("exit", () => {
  for (const cleanUp of atExit.toReversed()) cleanUp();
});
process.on("SIGINT", () => process.exit(130));

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "catchproof-bench-"));
  atExit.push(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A server prints its address when it is ready. */
async function serving(child) {
  const exited = once(child, "exit");
  atExit.push(() => child.kill());
  const [line] = await Promise.race([once(child.stdout, "data"), exited]);
  const [url] = /http:\S+/.exec(line) ?? [];
  if (!url) throw new Error("The server did not start.");
  async function close() {
    child.kill();
    await exited;
  }
  return { url, pid: child.pid, close };
}

export function startDeno(entry = "worker/entry/deno.ts", data = temporaryFolder()) {
  const flags = ["--no-prompt", "--cached-only", "--no-lock", "--allow-net=127.0.0.1"];
  const allowed = ["--allow-read", "--allow-env", `--allow-write=${data}`];
  return serving(
    spawn(
      inRepository("node_modules/deno/deno"),
      ["run", ...flags, ...allowed, inRepository(entry), "--port", "0", "--data", data],
      {
        env: { ...process.env, ...VARIABLES, DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1" },
        stdio: ["ignore", "pipe", "inherit"],
      },
    ),
  );
}

/** On disk, since Miniflare otherwise promises no durability. */
export async function startMiniflare(entry = "worker/entry/cloudflare.ts") {
  const { bundleWorker, startLocalWorker } = await import("../../../scripts/local-worker.mjs");
  const { url, miniflare } = await startLocalWorker({
    script: await bundleWorker(`../${entry}`),
    bindings: VARIABLES,
    d1Persist: temporaryFolder(),
  });
  return { url, miniflare, close: () => miniflare.dispose() };
}

/** The app on Node, in a process that answers questions about itself. See probed-server.mjs. */
export async function startProbed({ data = temporaryFolder(), flags = [], weigh = false } = {}) {
  const child = fork(new URL("probed-server.mjs", import.meta.url), [data, weigh ? "weigh" : ""], {
    execArgv: ["--expose-gc", ...flags],
    env: { ...process.env, ...VARIABLES },
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  async function ask(question) {
    child.send(question);
    return (await once(child, "message"))[0];
  }
  return { ...(await serving(child)), ask };
}

export async function newProject({ url }) {
  const access = await createProject({
    url,
    adminToken: VARIABLES.CATCHPROOF_ADMIN_TOKEN,
    project: `p-${randomName(8)}`,
  });
  const session = new Session({ ...access, retries: 0 });
  const api = `${url}/v1/projects/${access.project}`;
  return { ...access, session, client: clientOf(session), api };
}

export async function download(url, init) {
  const response = await fetch(url, init);
  const text = await response.text();
  if (!response.ok) throw new Error(`${url} gave ${response.status}: ${text}`);
  return text;
}
