import { digestOf } from "../core/crypto/hash.ts";
import { generateKey, importSigner } from "../core/crypto/keys.ts";
import { newOrigin } from "../core/crypto/random.ts";
import { validate } from "../core/json/validate.ts";
import { signStatement } from "../core/receipts/sign.ts";
import type { Project } from "../schemas/api.ts";
import { ProjectName } from "../schemas/common.ts";
import { type Body, Scope, type Visibility } from "../schemas/receipts.ts";
import { provenanceOf } from "./session.ts";
import { Transport, type TransportOptions } from "./transport.ts";

export interface NewProject extends TransportOptions {
  project: string;
  adminToken: string;
  /** The project's first private key, which gets every scope. Default: a fresh one. */
  key?: string;
  visibility?: Visibility;
}

/** All that `createClient` needs. `key` is a secret. */
export interface ProjectAccess {
  url: string;
  project: string;
  logKey: string;
  key: string;
}

/**
 * Creates a project and its first key, with the deployment's admin token.
 *
 * @example
 * ```js
 * import { createClient, createProject } from "catchproof";
 *
 * const { CATCHPROOF_URL: url, CATCHPROOF_ADMIN_TOKEN: adminToken } = process.env;
 * const access = await createProject({ url, adminToken, project: "support-bot" });
 * console.log(await createClient(access).keys.list());
 * ```
 */
export async function createProject(options: NewProject): Promise<ProjectAccess> {
  const transport = new Transport(options);
  const project = validate(ProjectName, options.project, "project");
  const key = options.key ?? (await generateKey()).privateKey;
  const signer = await importSigner(key);
  const body: Body<"create"> = {
    project,
    visibility: options.visibility ?? "public",
    key: { publicKey: signer.publicKey.spki, scopes: Scope.options, label: "first key" },
  };
  const claim = {
    origin: newOrigin(project),
    action: "create",
    provenance: provenanceOf(),
    bodyDigest: await digestOf(body),
  } as const;
  const receipt = JSON.stringify({ envelope: await signStatement(claim, signer), body });
  const { logKey } = await transport.json<Project>("/v1/projects", {
    body: receipt,
    token: options.adminToken,
  });
  return { url: transport.url, project, logKey, key };
}
