import { stat } from "node:fs/promises";
import { CatchproofError } from "../../core/errors.ts";
import { plural } from "../../core/text/format.ts";
import { type Settings, variable } from "../../runner/project/config.ts";
import { keyPath } from "../../runner/project/home.ts";
import type { Project } from "../../schemas/api.ts";
import type { Scope } from "../../schemas/receipts.ts";
import { ApiError } from "../../sdk/errors.ts";
import { keysApi } from "../../sdk/keys.ts";
import type { Session } from "../../sdk/session.ts";
import { type Checkup, failed, passed, type Result, warning } from "./checkup.ts";

async function isReadableByOthers(path: string): Promise<boolean> {
  const file = await stat(path).catch(() => null);
  return process.platform !== "win32" && file !== null && (file.mode & 0o077) !== 0;
}

/** Only a frozen project can be exported, and only an admin key may ask. */
const hasMoved = (session: Session): Promise<boolean> =>
  session.json("/export").then(
    () => true,
    () => false,
  );

async function examineKey(session: Session, needed: readonly Scope[]): Promise<Result> {
  const signer = await session.signer().catch((error) => {
    const onlyReads = error instanceof CatchproofError && error.code === "no_key";
    if (onlyReads && needed.length === 0) return error;
    throw error;
  });
  if (signer instanceof Error) return warning(`This machine can only read. ${signer.message}`);

  const { id } = signer.publicKey;
  const keys = await keysApi(session)
    .list()
    .catch((error) => {
      // A private project has let this key in, and shows its keys only to readers.
      if (error instanceof ApiError && error.code === "not_found") return null;
      throw error;
    });
  if (!keys) {
    const detail = `Key ${id} is accepted. In a private project, only a key with the scope read can see its own scopes.`;
    return needed.length > 0 ? failed(detail) : passed(detail);
  }
  const key = keys.find((each) => each.id === id);
  if (!key) return failed(`The project has no key ${id}. An admin adds one with "keys add".`);
  if (key.revokedAt !== null) return failed(`Key ${id} was revoked.`);
  const may = `Key ${id} has the ${key.scopes.length > 1 ? "scopes" : "scope"} ${key.scopes.join(", ")}`;
  const lacking = needed.filter((scope) => !key.scopes.includes(scope));
  if (lacking.length > 0) return failed(`${may}, and lacks ${lacking.join(", ")}.`);
  // Reading is no power over a run.
  const spare = key.scopes.filter((scope) => scope !== "read" && !needed.includes(scope));
  if (needed.length > 0 && spare.length > 0)
    return failed(`${may}, and this job should not hold ${spare.join(", ")}.`);
  if (key.scopes.includes("admin") && (await hasMoved(session)))
    return failed(
      `${may}, but the project has moved and takes no writes here. Set url to its new home.`,
    );

  const file = variable("CATCHPROOF_KEY") ?? keyPath((await session.logKey()).name);
  return (await isReadableByOthers(file))
    ? warning(`Other users can read ${file}. Make it private with chmod 600.`)
    : passed(`${may}.`);
}

export async function checkProject(
  checkup: Checkup,
  session: Session,
  settings: Settings,
  scopes: readonly Scope[],
): Promise<void> {
  const exists = await checkup.check("project", async () => {
    const { project, visibility, url } = await session.json<Project>("");
    return url.startsWith(`${session.transport.url}/`)
      ? passed(`${project} is ${visibility}: ${url}`)
      : warning(`Links will point to ${url}. If that is wrong, set CATCHPROOF_PUBLIC_URL there.`);
  });
  if (!exists) return;

  const isSameLog = await checkup.check("log", async () => {
    const { checkpoint, remembered } = await (await session.watch()).latest();
    if (settings.logKey === undefined)
      return warning("No log key is pinned, so proofs rest on the service's word. Set logKey.");
    const history = remembered ? `, and extends the ${remembered.size} seen before` : "";
    return passed(
      `It holds ${plural(checkpoint.size, "entry", "entries")} under the pinned key${history}.`,
    );
  });
  if (isSameLog) await checkup.check("key", () => examineKey(session, scopes));
}
