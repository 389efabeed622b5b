import { projectSettings, variable } from "../../runner/project/config.ts";
import { checkpointFiles } from "../../runner/project/home.ts";
import { LOG_KEY_OPTION, pinnedLogKey } from "../../runner/project/log-key.ts";
import { auditSession } from "../../sdk/audit.ts";
import { Session } from "../../sdk/session.ts";
import { auditOutput } from "../output/audit.ts";
import { defineCommand, UsageError } from "../parsing/command.ts";
import { parseAddress, sessionFor } from "../project/connect.ts";

export default defineCommand({
  usage: "[URL --log-key KEY]",
  description:
    "Replays a project's whole log: checks its keys' history, recomputes every verdict, and lists the runs that were sealed and never finished. It remembers the log's checkpoint, and reports a log that has shrunk or forked since. URL is the project's page; without it, this folder's project is audited.",
  args: ["[URL]"],
  options: { "log-key": LOG_KEY_OPTION },
  examples: [
    "catchproof audit",
    "catchproof audit https://proof.example.com/p/support-bot --log-key KEY",
  ],
  async run({ args: [address], options, ui }) {
    const { logKey, note } = await pinnedLogKey(options["log-key"]);
    if (logKey === undefined) {
      throw new UsageError(
        "An audit needs --log-key KEY. Get it from the project's owner, and not from the service under test.",
      );
    }
    if (note) ui.note(note);
    // The key names its project, so the service's own address is enough.
    const where =
      address === undefined
        ? await projectSettings()
        : (parseAddress(address) ?? { url: address, project: logKey.split("/")[1] ?? "" });
    if (!where) throw new UsageError("Give the URL of the project to audit.");
    const own = await projectSettings().catch(() => null);
    // No key signs for any other service, which could use the token to read the real project.
    const session =
      own?.url.replace(/\/+$/, "") === where.url.replace(/\/+$/, "")
        ? sessionFor({ ...where, logKey }, ui)
        : new Session({
            ...where,
            logKey,
            token: (address && parseAddress(address)?.token) ?? variable("CATCHPROOF_TOKEN"),
            checkpoints: checkpointFiles,
          });
    return auditOutput(await auditSession(session, { logKey, onProgress: ui.progress }));
  },
});
