import { shellWord } from "../../report/shell.ts";
import { writeTextFile } from "../../runner/files/text.ts";
import { bundleText } from "../../sdk/runs.ts";
import { defineCommand } from "../parsing/command.ts";
import { sessionOfRun } from "../project/connect.ts";

export default defineCommand({
  usage: "RUN [--out FILE]",
  description:
    "Saves everything about a closed run in one file, which anyone can check offline with the log's key. RUN is an id or a URL.",
  args: ["RUN"],
  options: { out: { type: "string", value: "FILE", help: "Default: RUN.bundle.json" } },
  async run({ args, options, ui }) {
    const { session, run } = await sessionOfRun(args[0], ui);
    const file = options.out ?? `${run}.bundle.json`;
    await writeTextFile(file, await bundleText(session, run));
    return {
      json: { run, file },
      text: `Saved ${file}\nAnyone can check it with the logKey of the project's catchproof.json:\n  catchproof verify ${shellWord(file)} --log-key KEY`,
    };
  },
});
