import { CatchproofError } from "../../core/errors.ts";
import { parseAddress } from "../../core/log/address.ts";
import { quote } from "../../core/text/format.ts";
import { projectSettings, type Settings, variable } from "../../runner/project/config.ts";
import { localSession } from "../../runner/project/session.ts";
import { RunId } from "../../schemas/common.ts";
import { type Client, clientOf } from "../../sdk/client.ts";
import { Session } from "../../sdk/session.ts";
import { type Ui, UsageError } from "../parsing/command.ts";
import { rememberPinnedKey } from "./pinned-keys.ts";

export function sessionFor(
  settings: Settings & { token?: string; retries?: number },
  ui: Ui,
): Session {
  rememberPinnedKey(settings);
  return localSession({
    ...settings,
    onRetry: (error, waitMs) =>
      ui.progress(`${error.message} Trying again in ${Math.ceil(waitMs / 1000)} s.`),
  });
}

export async function openSession(ui: Ui): Promise<Session> {
  const settings = await projectSettings();
  if (settings) return sessionFor(settings, ui);
  throw new CatchproofError(
    "no_project",
    'No project is set up here. Run "catchproof init", or set CATCHPROOF_URL and CATCHPROOF_PROJECT. "catchproof serve" starts a service to point it at.',
  );
}

export const connect = async (ui: Ui): Promise<Client> => clientOf(await openSession(ui));

/** Null if no project is configured, for the commands that can classify by themselves. */
export async function connectIfConfigured(ui: Ui): Promise<Client | null> {
  const settings = await projectSettings();
  return settings && clientOf(sessionFor(settings, ui));
}

export { parseAddress };

/** A run's id, from the id itself or from the run's URL. */
export function runIdOf(argument: string): string {
  const run = parseAddress(argument)?.run ?? argument;
  if (RunId.safeParse(run).success) return run;
  throw new UsageError(
    `${quote(argument)} is not a run. Give the id that sealing printed (run_…), or the run's URL.`,
  );
}

/** The configured project's settings, if this address is in it. */
async function ownSettingsFor(address: ReturnType<typeof parseAddress>): Promise<Settings | null> {
  const own = await projectSettings().catch(() => null);
  const isOwn = own?.project === address?.project && own?.url.replace(/\/+$/, "") === address?.url;
  return isOwn ? own : null;
}

/** The session for a run: by its URL if it is given as one, so that a stranger needs no set-up. */
export async function sessionOfRun(
  argument: string,
  ui: Ui,
): Promise<{ session: Session; run: string }> {
  const run = runIdOf(argument);
  const address = parseAddress(argument);
  if (!address) return { session: await openSession(ui), run };
  const own = await ownSettingsFor(address);
  if (own) return { session: sessionFor({ ...own, token: address.token }, ui), run };
  // Another service could replay a token that we signed, or pass its checkpoints off as our log's.
  const token = address.token ?? variable("CATCHPROOF_TOKEN");
  return { session: new Session({ ...address, token }), run };
}
