import type { PublicKey, Signer } from "../../core/crypto/keys.ts";
import { CatchproofError } from "../../core/errors.ts";
import type { Project } from "../deployment.ts";
import { batch, type Statement } from "../store/database.ts";
import { insertKey, revokeKey, updateLogKey } from "../store/projects.ts";
import { append, entryOf, signOwn } from "./append.ts";

/** The statements by which `from` names `to` as the log's key. The first key names itself. */
export async function handOver(
  { name, origin }: Pick<Project, "name" | "origin">,
  from: Signer,
  to: PublicKey,
): Promise<Statement[]> {
  const signed = await signOwn({ origin, action: "log-key" }, { publicKey: to.spki }, from);
  return [
    insertKey({ project: name, id: to.id, publicKey: to.spki, scopes: '["log"]', label: "" }),
    ...append(entryOf(name, signed, `log-key:${to.id}`), signed.text),
    ...(from.publicKey.id === to.id ? [] : [revokeKey({ project: name, id: from.publicKey.id })]),
    updateLogKey({ name, logKey: to.spki }),
  ];
}

/** Whether the deployment holds the key that a project's log names, or the means to take over. */
export function canSign({ logKey, deployment }: Project): boolean {
  return [deployment.signer, deployment.previousSigner].some(
    (signer) => signer?.publicKey.spki === logKey,
  );
}

/** The key to sign with. If the worker's key has been replaced, this logs the handover first. */
export async function signerFor(project: Project): Promise<Signer> {
  const { deployment, name } = project;
  const { signer, previousSigner } = deployment;
  const { spki } = signer.publicKey;
  if (project.logKey === spki) return signer;

  let failure: unknown = new CatchproofError(
    "not_configured",
    `The log of ${name} is signed by a key that this deployment no longer has. Set CATCHPROOF_PREVIOUS_SIGNING_KEY to it.`,
  );
  if (previousSigner?.publicKey.spki === project.logKey) {
    // This fails when another request gets there first, which the next read shows.
    await batch(project.database, await handOver(project, previousSigner, signer.publicKey)).catch(
      (error) => {
        failure = error;
      },
    );
  }
  if ((await deployment.findProject(name, { fresh: true }))?.logKey !== spki) throw failure;
  project.logKey = spki;
  return signer;
}
