import { rename, rm } from "node:fs/promises";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { generateKey, importSigner } from "../../core/crypto/keys.ts";
import type { KeyAlgorithm } from "../../core/crypto/public-key.ts";
import { CatchproofError } from "../../core/errors.ts";
import { parseNoteKey } from "../../core/log/note.ts";
import type { Key, Project } from "../../schemas/api.ts";
import { ApiError } from "../../sdk/errors.ts";
import { isOutage } from "../../sdk/outbox.ts";
import { createProject, type NewProject, type ProjectAccess } from "../../sdk/project.ts";
import { Session } from "../../sdk/session.ts";
import { homePath, keyPath, readIfPresent, toPem, writePrivate } from "./home.ts";

/** The project, if an earlier attempt made it with this key and never heard back. */
async function madeEarlier(
  { url, project }: NewProject,
  key: string,
  keyId: string,
): Promise<ProjectAccess | null> {
  const session = new Session({ url, project, key });
  const { keys } = await session.json<{ keys: Key[] }>("/keys").catch(() => ({ keys: [] }));
  if (!keys.some(({ id }) => id === keyId)) return null;
  return {
    url: session.transport.url,
    project,
    key,
    logKey: (await session.json<Project>("")).logKey,
  };
}

/** Creates a project with its key saved first, since a project that lost its only key is lost. */
export async function createWithKeyFile(
  wanted: NewProject,
  algorithm?: KeyAlgorithm,
): Promise<{ access: ProjectAccess; keyId: string; keyFile: string }> {
  const draft = homePath(
    "keys",
    `pending-${(await sha256Hex(`${wanted.url} ${wanted.project}`)).slice(0, 16)}.pem`,
  );
  const left = await readIfPresent(draft);
  const key = left ?? toPem("PRIVATE KEY", (await generateKey(algorithm)).privateKey);
  const keyId = (await importSigner(key)).publicKey.id;
  await writePrivate(draft, key);

  const access = await createProject({ ...wanted, key }).catch(async (error) => {
    const taken = error instanceof ApiError && error.code === "project_exists";
    const own = taken && left ? await madeEarlier(wanted, key, keyId) : null;
    if (own) return own;
    if (!left && !isOutage(error)) await rm(draft);
    if (error instanceof ApiError && error.code === "not_found") {
      throw new CatchproofError(
        error.code,
        `No Catchproof service answers at ${wanted.url}. Give the service's own address, without the path of a page.`,
      );
    }
    throw error;
  });
  const keyFile = keyPath((await parseNoteKey(access.logKey)).name);
  await rename(draft, keyFile);
  return { access, keyId, keyFile };
}
