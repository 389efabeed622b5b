import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { digestOf } from "../../core/crypto/hash.ts";
import { generateKey, importSigner } from "../../core/crypto/keys.ts";
import { randomName } from "../../core/crypto/random.ts";
import { PROTOCOLS } from "../../core/kinds/protocols.ts";
import { signToken } from "../../core/receipts/token.ts";
import { clientOf } from "../../sdk/client.ts";
import { createProject } from "../../sdk/project.ts";
import { Session } from "../../sdk/session.ts";
import { openEmbedded } from "../../worker/entry/embedded.ts";

const DAY_MS = 86_400_000;

/** Ways to start the rig, for `useService`. */
export const RIGS = {
  async embedded() {
    const { default: rig } = await import("./rig.ts");
    const data = mkdtempSync(join(tmpdir(), "catchproof-rig-"));
    const { environment, close } = await openEmbedded(data);
    return {
      url: "http://127.0.0.1",
      adminToken: environment.CATCHPROOF_ADMIN_TOKEN,
      fetch: (url, init) => rig.fetch(new Request(url, init), environment),
      close() {
        close();
        rmSync(data, { recursive: true });
      },
    };
  },
  async workerd(options) {
    const { build } = await import("esbuild");
    const { startWorkerd } = await import("../support/workerd.ts");
    const { outputFiles } = await build({
      entryPoints: [fileURLToPath(new URL("rig.ts", import.meta.url))],
      bundle: true,
      format: "esm",
      write: false,
    });
    return { ...(await startWorkerd({ ...options, script: outputFiles[0].text })), fetch };
  },
};

/** A fresh project under a signing key of its own, whose requests a test can hold and shape. */
export async function newStage(rig, options = {}) {
  const stage = {
    url: rig.url,
    adminToken: rig.adminToken,
    secrets: { CATCHPROOF_SIGNING_KEY: (await generateKey()).privateKey },
    fetch: (url, init = {}, control = {}) =>
      rig.fetch(url, {
        ...init,
        headers: {
          ...init.headers,
          "x-rig": JSON.stringify({ secrets: stage.secrets, ...control }),
        },
      }),

    async send({ url, ...init }, control) {
      const response = await stage.fetch(url, init, control);
      const { status, headers } = response;
      return { status, headers, body: await response.json() };
    },

    connect(key) {
      const session = new Session({ ...stage.access, key });
      const receipt = async (action, body, run, more) =>
        stage.request(`/v1/projects/${stage.access.project}/receipts`, {
          ...(await session.sign(action, body, { run })),
          ...more,
        });
      return { session, client: clientOf(session), receipt };
    },

    request: (path, body, headers) => ({
      url: rig.url + path,
      method: "POST",
      headers: headers ?? stage.credentials,
      body: JSON.stringify(body),
    }),

    read: (path) => ({
      url: `${rig.url}/v1/projects/${stage.access.project}${path}`,
      headers: stage.credentials,
    }),

    async withKey(scopes) {
      const { id, publicKey, privateKey } = await generateKey();
      await stage.client.keys.add({ publicKey, scopes });
      return { id, ...stage.connect(privateKey) };
    },

    /** The seal that the SDK would send, unsent. */
    async sealing(kind, plan, { run = `run_${randomName(20)}`, withhold } = {}) {
      const opening = { kind, plan, salt: await digestOf(randomName(20)) };
      const brief = await PROTOCOLS[kind].briefOf(PROTOCOLS[kind].plan.parse(plan));
      const seal = { kind, checker: "subject", commitment: await digestOf(opening), brief };
      const request = await stage.receipt("seal", seal, run, withhold ? {} : { opening });
      return { run, opening, seal, request };
    },

    /** From here on, requests carry a token of the first key. */
    async presentToken() {
      const { project, key } = stage.access;
      const token = await signToken(
        project,
        new Date(Date.now() + DAY_MS),
        await importSigner(key),
      );
      stage.credentials = { authorization: `Bearer ${token}` };
    },

    /** Deploys a new signing key, with the old one beside it. No log is handed over yet. */
    async replaceSigningKey() {
      stage.secrets = {
        CATCHPROOF_PREVIOUS_SIGNING_KEY: stage.secrets.CATCHPROOF_SIGNING_KEY,
        CATCHPROOF_SIGNING_KEY: (await generateKey()).privateKey,
      };
    },
  };
  const transport = { url: rig.url, fetch: (url, init) => stage.fetch(url, init), retries: 0 };
  const project = `p-${randomName(12)}`;
  const made = await createProject({
    ...transport,
    ...options,
    project,
    adminToken: rig.adminToken,
  });
  stage.access = { ...transport, ...made };
  if (options.visibility === "private") await stage.presentToken();
  return Object.assign(stage, stage.connect(made.key));
}
