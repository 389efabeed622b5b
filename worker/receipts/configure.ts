import { validate } from "../../core/json/validate.ts";
import { BODIES } from "../../schemas/receipts.ts";
import { updateDefaultBranch } from "../store/projects.ts";
import type { Handler } from "./handler.ts";

export const configure: Handler = {
  identity: ({ digest }) => `configure:${digest}`,
  async effects({ project, submission }) {
    const { defaultBranch } = validate(BODIES.configure, submission.body, "body");
    return { after: [updateDefaultBranch({ name: project.name, defaultBranch })] };
  },
};
