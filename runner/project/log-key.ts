import { existsSync } from "node:fs";
import { fromFragment } from "../../core/log/address.ts";
import { readTextFile } from "../files/text.ts";
import { readSettings, variable } from "./config.ts";

export const LOG_KEY_OPTION = {
  type: "string",
  value: "KEY",
  help: "The log's public key, or a file that holds it, such as the owner's catchproof.json (default: CATCHPROOF_LOG_KEY, or catchproof.json here)",
} as const;

/** The key that the user pinned, and where it is from. It never comes from what is being checked. */
export async function pinnedLogKey(
  given: string | undefined,
  link = "",
): Promise<{ logKey?: string; note?: string }> {
  if (given === undefined) {
    const { logKey } = await readSettings();
    const source = variable("CATCHPROOF_LOG_KEY") ? "CATCHPROOF_LOG_KEY" : "catchproof.json";
    if (logKey !== undefined) return { logKey, note: `Using the log key in ${source}.` };
    const linked = fromFragment(link, "key");
    const note =
      "Using the log key in the link, so this rests on the word of whoever gave you the link.";
    return linked === undefined ? {} : { logKey: linked, note };
  }
  // A key holds plus signs and never ends like a file. A mistyped path is not a refuted proof.
  if (!existsSync(given) && !/^[^+]*\.\w+$/.test(given)) return { logKey: given };
  const text = (await readTextFile(given)).trim();
  return { logKey: /"logKey"\s*:\s*"([^"]+)"/.exec(text)?.[1] ?? text };
}
