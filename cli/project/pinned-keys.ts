import { linkWithKey } from "../../report/run.ts";
import type { Settings } from "../../runner/project/config.ts";

/** Only keys from the user's own settings. One that a server named must never go into a link. */
const pinned = new Map<string, string>();

export function rememberPinnedKey({ project, logKey }: Settings): void {
  if (logKey) pinned.set(project, logKey);
}

/** The key that this command has checked a run's project against, if there is one. */
export const pinnedKeyOf = (runUrl: string): string | undefined =>
  pinned.get(/\/p\/([\w-]+)\/runs\/\w+(?:\?|$)/.exec(runUrl)?.[1] ?? "");

/** A run's address with that key, so that one click verifies it in a browser. */
export const verifiableLink = (runUrl: string): string => linkWithKey(runUrl, pinnedKeyOf(runUrl));
