import { defineCommand } from "../parsing/command.ts";
import { connect, runIdOf } from "../project/connect.ts";
import { verifiableLink } from "../project/pinned-keys.ts";

export default defineCommand({
  usage: "RUN --reason TEXT",
  description:
    "Marks a run as one not to rely on, with a signed decision. Its verdict stays in the log and in its checker's counts. It needs a key with the scope decide.",
  args: ["RUN"],
  options: {
    reason: { type: "string", value: "TEXT", required: true, help: "Shown beside the verdict" },
  },
  examples: ['catchproof withdraw RUN --reason "two plants were labelled wrongly"'],
  async run({ args, options: { reason }, ui }) {
    const run = runIdOf(args[0]);
    const { receipt, run: view } = await (await connect(ui)).withdraw(run, reason);
    return {
      json: { run, withdrawn: true, receipt, url: view?.url },
      text: `Withdrew ${run}.${view ? `\nReport: ${verifiableLink(view.url)}` : ""}`,
    };
  },
});
