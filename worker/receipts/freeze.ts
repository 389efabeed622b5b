import { and, eq, sql } from "drizzle-orm";
import { importPublicKey } from "../../core/crypto/public-key.ts";
import { CatchproofError, ValidationError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { nameSome } from "../../core/text/format.ts";
import { BODIES } from "../../schemas/receipts.ts";
import { nameSuccessor, signerFor } from "../log/signer.ts";
import { settle } from "../runs/settle.ts";
import { orm, prepared, query } from "../store/database.ts";
import { updateState } from "../store/projects.ts";
import { runs } from "../store/schema.ts";
import type { Handler } from "./handler.ts";

const selectUnsettled = prepared<{ project: string }>()(({ project }) =>
  orm
    .select()
    .from(runs)
    .where(and(eq(runs.project, project), sql`(state = 'open' OR (state = 'closed' AND hasPlan))`))
    .limit(10),
);

/** Ends this deployment's part in a log, and names the one key that may carry it on. */
export const freeze: Handler = {
  identity: ({ digest }) => `freeze:${digest}`,
  async effects({ project, submission }) {
    const successor = await importPublicKey(
      validate(BODIES.freeze, submission.body, "body").successor,
    );
    const signer = await signerFor(project);
    if (successor.algorithm !== "ed25519" || successor.id === signer.publicKey.id) {
      throw new ValidationError(
        "The successor must be the Ed25519 key of another deployment.",
        "invalid_key",
      );
    }
    const unsettled = await query(project.database, selectUnsettled({ project: project.name }));
    const open = unsettled.filter(({ state }) => state === "open").map(({ id }) => id);
    if (open.length > 0)
      throw new CatchproofError(
        "run_open",
        `A project moves only with its runs closed. Close ${nameSome(open, 10)}.`,
      );
    for (const row of unsettled) await settle(project, row);
    return {
      after: [
        ...(await nameSuccessor(project, signer, successor)),
        updateState({ name: project.name, state: "frozen" }),
      ],
    };
  },
};
