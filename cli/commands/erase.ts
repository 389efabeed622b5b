import { defineCommand } from "../parsing/command.ts";
import { connect, runIdOf } from "../project/connect.ts";

export default defineCommand({
  usage: "RUN --reason TEXT",
  description:
    "Erases a judged run's plan, evidence, verdict text and decisions, for good, when they hold something that must not be kept. The log stays whole and records the erasure. The run's outcome stays in its checker's counts, and its bundle no longer verifies. It needs an admin key.",
  args: ["RUN"],
  options: {
    reason: {
      type: "string",
      value: "TEXT",
      required: true,
      help: "It is logged for ever, so do not repeat the secret",
    },
  },
  examples: ['catchproof erase RUN --reason "a test printed a credential"'],
  async run({ args, options: { reason }, ui }) {
    const run = runIdOf(args[0]);
    const { receipt } = await (await connect(ui)).erase(run, reason);
    return {
      json: { run, erased: true, receipt },
      text: `Erased the contents of ${run}.\nBundles that people saved, caches and database backups may still hold them, so replace the secret too.`,
    };
  },
});
