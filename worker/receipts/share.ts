import { CatchproofError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { BODIES } from "../../schemas/receipts.ts";
import { noSuchRun } from "../runs/records.ts";
import { query } from "../store/database.ts";
import { selectRun } from "../store/runs.ts";
import { insertShare, revokeShare, selectShare } from "../store/shares.ts";
import type { Handler } from "./handler.ts";

export const share: Handler = {
  identity: ({ bodyDigest }) => `share:${bodyDigest}`,
  async effects({ project, submission }) {
    const { id, target } = validate(BODIES.share, submission.body, "body");
    if (project.visibility === "public")
      throw new CatchproofError(
        "invalid_input",
        "The project is public, so its plain addresses are already open to all.",
      );
    const run = /^run:(.*)$/.exec(target)?.[1];
    if (
      run !== undefined &&
      (await query(project.database, selectRun({ project: project.name, run }))).length === 0
    )
      throw noSuchRun(project, run);
    return { after: [insertShare({ project: project.name, id, target })] };
  },
};

export const unshare: Handler = {
  identity: ({ bodyDigest }) => `unshare:${bodyDigest}`,
  async effects({ project, submission }) {
    const place = { project: project.name, ...validate(BODIES.unshare, submission.body, "body") };
    const [found] = await query(project.database, selectShare(place));
    if (!found)
      throw new CatchproofError("not_found", `The project has no shared link ${place.id}.`);
    return { after: [revokeShare(place)] };
  },
};
