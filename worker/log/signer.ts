import type { Signer } from "../../core/crypto/keys.ts";
import type { PublicKey } from "../../core/crypto/public-key.ts";
import { randomName } from "../../core/crypto/random.ts";
import { CatchproofError } from "../../core/errors.ts";
import { canonicalBytes } from "../../core/json/canonical.ts";
import type { Project } from "../deployment.ts";
import { batch, type Statement } from "../store/database.ts";
import { deleteLogKey, insertKey, revokeKey, updateLogKey } from "../store/projects.ts";
import { append, entryOf, signOwn } from "./append.ts";

type Log = Pick<Project, "name" | "origin">;

/** The entry in which `from` names `to` as the log's key. The first key names itself. */
export async function nameSuccessor(
  { name, origin }: Log,
  from: Signer,
  to: PublicKey,
): Promise<Statement[]> {
  const signed = await signOwn(
    { origin, action: "log-key" },
    canonicalBytes({ publicKey: to.spki }),
    from,
  );
  // The same handover may come twice in a log. A repeat is stopped by `from` being retired.
  return append(entryOf(name, signed, `log-key:${randomName(20)}`), signed.chunks);
}

export const installLogKey = (project: string, { id, spki }: PublicKey): Statement[] => [
  deleteLogKey({ project, id }),
  insertKey({ project, id, publicKey: spki, scopes: '["log"]', label: "", grant: null }),
  updateLogKey({ name: project, logKey: spki }),
];

export async function handOver(log: Log, from: Signer, to: PublicKey): Promise<Statement[]> {
  return [
    ...installLogKey(log.name, to),
    ...(await nameSuccessor(log, from, to)),
    ...(from.publicKey.id === to.id
      ? []
      : [revokeKey({ project: log.name, id: from.publicKey.id })]),
  ];
}

/** Whether the deployment holds the key that a project's log names, or the means to take over. */
export function canSign({ logKey, state, deployment }: Project): boolean {
  if (logKey === deployment.signer.publicKey.spki) return true;
  return state === "live" && logKey === deployment.previousSigner?.publicKey.spki;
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
