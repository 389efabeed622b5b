import { validate } from "../../core/json/validate.ts";
import { SHARE_PREFIX } from "../../core/receipts/token.ts";
import { Run } from "../../schemas/api.ts";
import { runsApi } from "../../sdk/runs.ts";
import { verdictOutput } from "../output/verdict.ts";
import { defineCommand } from "../parsing/command.ts";
import { parseAddress, sessionOfRun } from "../project/connect.ts";

export default defineCommand({
  usage: "RUN",
  description:
    "Shows a run's verdict, and exits by its outcome. RUN is an id or a URL. A run with no verdict yet exits 2.",
  args: ["RUN"],
  options: {},
  async run({ args, ui }) {
    const { session, run } = await sessionOfRun(args[0], ui);
    if (parseAddress(args[0])?.token?.startsWith(SHARE_PREFIX)) {
      const view = validate(Run, await session.json(`/runs/${run}`), "run");
      ui.warn(
        'A shared link does not open the log, so this is only the service\'s word. "catchproof verify" checks it.',
      );
      return verdictOutput(view);
    }
    return verdictOutput(await runsApi(session).verdict(run));
  },
});
