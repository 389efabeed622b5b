import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { generateKey } from "../../core/crypto/keys.ts";
import { mulberry32 } from "../../core/stats/mulberry32.ts";
import { createClient } from "../../sdk/client.ts";
import { createProject } from "../../sdk/project.ts";
import { readMigrations } from "../../worker/entry/migrations.ts";
import { newUser, printed } from "../support/cli.ts";
import { workerScript } from "../support/workerd.ts";
import { expectSoundHistory, report } from "./history.ts";
import { oneRun } from "./writes.ts";

const KILLS = Number(process.env.KILLS ?? 8);
const RUNNERS = 6;
const MOST_RUNS = KILLS * 50;
const ADMIN_TOKEN = "test-admin-token";

/** Each gives a function that starts the server on the same data, in a process group of its own. */
const SERVERS = {
  "embedded SQLite": async (user, env) => () =>
    user.start(["serve", "--port", "0", "--data", "data"], { env, detached: true }),

  async Miniflare(user, bindings) {
    const settings = {
      script: await workerScript(),
      compatibilityDate: "2026-04-26",
      d1Persist: join(user.cwd, "data"),
      bindings,
      statements: readMigrations().flatMap(({ sql }) => sql.split("--> statement-breakpoint")),
    };
    user.write("settings.json", JSON.stringify(settings));
    const program = fileURLToPath(new URL("miniflare-server.mjs", import.meta.url));
    return (first) =>
      spawn(process.execPath, [program, "settings.json", first ? "migrate" : "open"], {
        cwd: user.cwd,
        env: { ...user.env, TMPDIR: user.cwd },
        detached: true,
      });
  },
};

/** A server that comes back on a new port after each kill, and a `fetch` that follows it. */
function mortal(start) {
  const server = { acknowledged: [], cutOff: 0, child: null, address: null };
  const boot = (first) => {
    server.child = start(first);
    return printed(server.child, /serving at (http:\S+)\s/).then(([, url]) => url);
  };
  async function kill() {
    const ended = once(server.child, "close");
    process.kill(-server.child.pid, "SIGKILL");
    await ended;
  }
  server.address = boot(true);
  server.killAndRestart = () => {
    server.address = kill().then(() => boot(false));
    return server.address;
  };
  server.fetch = async (url, init) => {
    const address = await server.address;
    const isWrite = url.includes("/receipts");
    try {
      const response = await fetch(url.replace("http://127.0.0.1", address), init);
      const text = await response.text();
      if (isWrite && response.ok) server.acknowledged.push(JSON.parse(text));
      return new Response(text, response);
    } catch (error) {
      if (isWrite) server.cutOff++;
      throw error;
    }
  };
  onTestFinished(async () => {
    server.address = new Promise(() => {});
    if (server.child.exitCode === null && server.child.signalCode === null) await kill();
  });
  return server;
}

it.each(Object.keys(SERVERS))(
  `on %s, ${KILLS} kills under load lose nothing`,
  { timeout: KILLS * 45_000 },
  async (name) => {
    const server = mortal(
      await SERVERS[name](newUser(), {
        CATCHPROOF_SIGNING_KEY: (await generateKey()).privateKey,
        CATCHPROOF_ADMIN_TOKEN: ADMIN_TOKEN,
        CATCHPROOF_RATE_LIMITS: "off",
      }),
    );
    const transport = { url: "http://127.0.0.1", fetch: server.fetch, retries: 8 };
    const made = await createProject({ ...transport, project: "kills", adminToken: ADMIN_TOKEN });
    const access = { ...transport, ...made };

    const outcomes = [];
    let [turns, kills, killsMidWrite, stopped] = [0, 0, 0, false];
    const runners = Array.from({ length: RUNNERS }, async () => {
      const client = createClient(access);
      while (!stopped && turns < MOST_RUNS) outcomes.push(await oneRun(client, turns++));
    });
    const load = Promise.all(runners).finally(() => {
      stopped = true;
    });
    const random = mulberry32(9);
    async function killing() {
      // A kill that cut off no write tested little, and does not count.
      while (killsMidWrite < KILLS && !stopped) {
        const due = server.acknowledged.length + 15 + random() * 30;
        while (server.acknowledged.length < due && !stopped) await sleep(2);
        const before = server.cutOff;
        await server.killAndRestart();
        kills++;
        if (server.cutOff > before) killsMidWrite++;
      }
      stopped = true;
    }
    const ended = await Promise.allSettled([load, killing()]);
    expect(ended.flatMap(({ reason }) => reason ?? [])).toEqual([]);
    expect(killsMidWrite).toBe(KILLS);

    const { log, audit } = await expectSoundHistory(access, server.acknowledged);
    expect(new Map(audit.runs.map(({ run, outcome }) => [run, outcome]))).toEqual(
      new Map(outcomes),
    );
    const landed = server.acknowledged.filter(({ repeated }) => repeated).length;
    report(
      `kills on ${name}: ${kills}; writes cut off: ${server.cutOff}, of which had committed: ${landed}; receipts acknowledged: ${server.acknowledged.length}; entries: ${log.length}; runs: ${outcomes.length}`,
    );
  },
);
