import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { generateKey } from "../../core/crypto/keys.ts";
import { randomName } from "../../core/crypto/random.ts";
import { clientOf } from "../../sdk/client.ts";
import { createProject } from "../../sdk/project.ts";
import { Session } from "../../sdk/session.ts";
import { RUNTIMES } from "./runtimes.ts";

/** The app on embedded SQLite, in this process. It starts in milliseconds. */
export async function startEmbedded() {
  const { startServer } = await import("../../worker/entry/node.ts");
  const data = mkdtempSync(join(tmpdir(), "catchproof-data-"));
  const server = await startServer({ data, port: 0, variables: { CATCHPROOF_RATE_LIMITS: "off" } });
  return {
    ...server,
    data,
    close: () => server.close().then(() => rmSync(data, { recursive: true })),
  };
}

const STARTERS = { embedded: startEmbedded, ...RUNTIMES };

/**
 * A server for the tests of one file or suite: `{url, adminToken}`, filled in before they run.
 * `runtime` is a name or a function that starts one. A suite that gives none must work on any, and
 * TEST_RUNTIME chooses.
 */
export function useService(runtime = process.env.TEST_RUNTIME || "workerd") {
  const start = typeof runtime === "string" ? STARTERS[runtime] : runtime;
  if (!start) throw new Error(`There is no runtime ${runtime}. Use ${Object.keys(STARTERS)}.`);
  const service = {};
  beforeAll(async () => {
    Object.assign(service, await start());
  });
  afterAll(() => service.close?.());
  return service;
}

/** A fresh project, with a client for its first key and a way to get clients with fewer scopes. */
export async function newProject({ url, adminToken }, options = {}) {
  const access = await createProject({
    url,
    adminToken,
    project: `p-${randomName(8)}`,
    ...options,
  });
  const connect = (key) => {
    const session = new Session({ ...access, key, retries: 0 });
    return { session, client: clientOf(session), key };
  };
  const { session, client } = connect(access.key);
  async function withKey(scopes, algorithm) {
    const { id, publicKey, privateKey } = await generateKey(algorithm);
    await client.keys.add({ publicKey, scopes });
    return { id, publicKey, ...connect(privateKey) };
  }
  return { ...access, session, client, withKey, api: `${url}/v1/projects/${access.project}` };
}

/** POSTs JSON, or text as it is, and gives the status with the parsed answer. */
export async function post(url, body, headers = {}) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
  });
  return { status: response.status, body: await response.json(), headers: response.headers };
}
