import { runsApi } from "../../sdk/runs.ts";
import { defineCommand } from "../command.ts";
import { sessionOfRun } from "../connect.ts";
import { verdictOutput } from "../verdict-output.ts";

export default defineCommand({
  usage: "RUN",
  description:
    "Shows a run's verdict, and exits by its outcome. RUN is an id or a URL. A run with no verdict yet exits 2.",
  args: ["RUN"],
  options: {},
  async run({ args, ui }) {
    const { session, run } = await sessionOfRun(args[0], ui);
    return verdictOutput(await runsApi(session).verdict(run));
  },
});
