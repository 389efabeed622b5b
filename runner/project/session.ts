import { existsSync } from "node:fs";
import { CatchproofError } from "../../core/errors.ts";
import { type ClientOptions, Session } from "../../sdk/session.ts";
import { jobKey } from "../ci/sign-in.ts";
import { readTextFile } from "../files/text.ts";
import { type Settings, variable } from "./config.ts";
import { checkpointFiles, keyPath, readIfPresent } from "./home.ts";
import { outboxFiles } from "./outbox.ts";

/** No key ends in a file's extension, so the error for such a value quotes no secret. */
const KEY_FILE = /^[^\n+=]{1,200}\.(?:pem|key)$/i;

async function findKey(settings: Settings, origin: string): Promise<string> {
  const given = variable("CATCHPROOF_KEY");
  if (given !== undefined)
    return existsSync(given) || KEY_FILE.test(given) ? readTextFile(given) : given;
  const saved = (await readIfPresent(keyPath(origin))) ?? (await jobKey(settings, origin));
  if (saved !== undefined) return saved;
  throw new CatchproofError(
    "no_key",
    `There is no key for this project at ${keyPath(origin)}. Set CATCHPROOF_KEY to a private key or its file; an admin makes one with "catchproof keys add". A CI job needs none once its repository is trusted ("catchproof trust add") and it has an OIDC token (on GitHub, "id-token: write", which forks never get).`,
  );
}

/** A session with this machine's key, checkpoints and outbox. */
export const localSession = (
  settings: Settings & Pick<ClientOptions, "token" | "retries" | "onRetry">,
): Session =>
  new Session({
    ...settings,
    key: (origin) => findKey(settings, origin),
    token: settings.token ?? variable("CATCHPROOF_TOKEN"),
    checkpoints: checkpointFiles,
    outbox: outboxFiles,
  });
