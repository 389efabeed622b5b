import { loadRunSecrets, secretsPath } from "../../runner/project/home.ts";
import { verdictOutput } from "../output/verdict.ts";
import { defineCommand } from "../parsing/command.ts";
import { connect, runIdOf } from "../project/connect.ts";

export default defineCommand({
  usage: "RUN",
  description:
    "Ends a run as it stands, for good, and gives its verdict. What is unanswered stays so, and is never a pass. If the plan was withheld, this reveals it. It needs the key that sealed the run, or an admin's.",
  args: ["RUN"],
  options: { reason: { type: "string", help: "Why it ends early; it is logged" } },
  async run({ args, options: { reason }, ui }) {
    const run = runIdOf(args[0]);
    const opening = (await loadRunSecrets(run))?.opening;
    const verdict = await (await connect(ui)).close(run, { opening, reason });
    if (verdict.state !== "judged")
      ui.warn(`The plan was withheld, and this machine does not have it at ${secretsPath(run)}.`);
    return verdictOutput(verdict);
  },
});
