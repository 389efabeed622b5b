import { CatchproofError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { BODIES } from "../../schemas/receipts.ts";
import type { Handler } from "../receipts/handler.ts";
import { revokeGrants, trustsOf } from "./store.ts";

export const trust: Handler = {
  identity: ({ digest }) => `trust:${digest}`,
  async effects({ project, submission }) {
    project.deployment.issuers.named(validate(BODIES.trust, submission.body, "body").issuer);
    return {};
  },
};

/** Ends the grants that are under way too. */
export const distrust: Handler = {
  identity: ({ bodyDigest }) => `distrust:${bodyDigest}`,
  async effects({ project, submission }) {
    const { trust: id } = validate(BODIES.distrust, submission.body, "body");
    if (!(await trustsOf(project)).some((trusted) => trusted.id === id)) {
      throw new CatchproofError("not_found", `The project has no trust ${id} to revoke.`);
    }
    return {
      topic: `distrust:${id}`,
      after: [revokeGrants({ project: project.name, trust: id, now: new Date().toISOString() })],
    };
  },
};
