import { tmpdir } from "node:os";
import { join } from "node:path";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { generateKey } from "../../core/crypto/keys.ts";
import { CatchproofError } from "../../core/errors.ts";
import type { Grant } from "../../schemas/keyless.ts";
import { Transport } from "../../sdk/transport.ts";
import { type Settings, variable } from "../project/config.ts";
import { readIfPresent, writePrivate } from "../project/home.ts";
import { askProvider } from "./github.ts";

/** A step that starts with less of its grant left than this gets a new one, where it can. */
const RENEW_MS = 10 * 60_000;

async function githubToken(address: string, token: string, audience: string): Promise<string> {
  const url = new URL(address);
  url.searchParams.set("audience", audience);
  return (await askProvider<{ value: string }>("get an OIDC token from GitHub", url, { token }))
    .value;
}

/**
 * A throwaway private key that the project has granted to this CI job, or undefined if the job has
 * no OIDC token. The job's steps share it, since only the key that sealed a run may close it.
 */
export async function jobKey(
  { url, project }: Settings,
  origin: string,
): Promise<string | undefined> {
  const gitlabToken = variable("CATCHPROOF_ID_TOKEN");
  const githubAddress = variable("ACTIONS_ID_TOKEN_REQUEST_URL");
  const secret = gitlabToken ?? (githubAddress && variable("ACTIONS_ID_TOKEN_REQUEST_TOKEN"));
  if (!secret) return undefined;
  if (origin === "") {
    throw new CatchproofError(
      "no_key",
      "Signing in to a private project needs its log key. Commit catchproof.json, or set CATCHPROOF_LOG_KEY.",
    );
  }
  const path = join(
    variable("RUNNER_TEMP") ?? tmpdir(),
    `catchproof-job-${await sha256Hex(`${origin} ${secret}`)}`,
  );
  const kept = JSON.parse((await readIfPresent(path)) ?? "null");
  if (kept && (gitlabToken || Date.parse(kept.expires) - Date.now() > RENEW_MS))
    return kept.privateKey;

  const { id, publicKey, privateKey } = await generateKey();
  const token =
    gitlabToken ?? (await githubToken(githubAddress as string, secret, `${origin}#${id}`));
  const body = JSON.stringify({ project, token, publicKey });
  const { expires } = await new Transport({ url }).json<Grant>("/v1/grants", { body });
  await writePrivate(path, JSON.stringify({ privateKey, expires }));
  return privateKey;
}
