import { quote } from "../../core/text/format.ts";
import { defineCommand } from "../parsing/command.ts";
import { connect } from "../project/connect.ts";

export default defineCommand({
  usage: "--default-branch NAME",
  description:
    "Sets the branch that the project's badges and headlines follow. Until it is set, they follow main or master. It needs an admin key.",
  options: {
    "default-branch": {
      type: "string",
      value: "NAME",
      required: true,
      help: "A branch's name, or * for all branches",
    },
  },
  examples: ["catchproof configure --default-branch trunk"],
  async run({ options: { "default-branch": defaultBranch }, ui }) {
    await (await connect(ui)).configure({ defaultBranch });
    return {
      json: { defaultBranch },
      text: `Badges and headlines now follow ${quote(defaultBranch)}.`,
    };
  },
});
