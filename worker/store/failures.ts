import { CatchproofError, limitExceeded, messageOf } from "../../core/errors.ts";
import type { LimitName } from "../../schemas/limits.ts";
import type { ProblemCode } from "../../schemas/problems.ts";

/** Another request logged the same write first. */
export class AlreadyLogged extends Error {}

/** SQLite's own message names tables and constraints, and never a value, so it may be logged. */
export class DatabaseFailure extends Error {
  override readonly name = "DatabaseFailure";
}

/** By a text in the database's error: a trigger's message, or a constraint's name. */
const REFUSALS: readonly (readonly [string, ProblemCode, string])[] = [
  ["rule:key_revoked", "key_revoked", "The signing key was revoked."],
  ["rule:distrusted", "not_trusted", "The trust in this repository was revoked."],
  ["rule:run_closed", "run_closed", "The run is closed, and that is final."],
  ["rule:run_open", "run_open", "The run is still open. Close it first."],
  [
    "rule:already_revealed",
    "already_revealed",
    "The plan was left with the worker when it was sealed.",
  ],
  [
    "rule:last_admin_key",
    "last_admin_key",
    "This is the project's last admin key. Add another first.",
  ],
  [
    "rule:precedent_changed",
    "precedent_changed",
    "A decision was logged while the plan was being sealed. Seal it again.",
  ],
  [
    "rule:key_exists",
    "key_exists",
    "The project already has this key. A revoked key cannot come back.",
  ],
  ["rule:project_exists", "project_exists", "A project of this name exists. Choose another name."],
  [
    "rule:not_judged",
    "run_open",
    "Only a run with a verdict can be erased. Close it, and reveal its plan, first.",
  ],
  ["rule:runs_unsettled", "run_open", "A project moves only with its runs closed."],
  ["rule:log_key_retired", "unavailable", "The log's key is being replaced. Try again."],
  [
    "rule:withdrawn",
    "invalid_input",
    "The run has been withdrawn, so nothing can be decided on it.",
  ],
  ["rule:import_incomplete", "invalid_input", "The import lacks some of its rows. Run it again."],
  ["rule:erased", "erased", "The run has been erased."],
  [
    "rule:project_frozen",
    "project_frozen",
    "The project has moved to another deployment, and takes no more writes here.",
  ],
  ["answers.bits", "already_answered", "The evidence answers an id that an earlier part answered."],
];

const FULL = "Nothing was written. Make room, and send the request again.";

/** Faults that last until the operator acts, so that trying again would only hide them. */
const LASTING: readonly (readonly [RegExp, ProblemCode, string])[] = [
  [
    /no such table|no such column: (\w+\.|")?(defaultBranch|grant|job)/,
    "not_configured",
    "The database lacks tables or columns. Apply the migrations.",
  ],
  [/readonly database/, "not_configured", "The database is read-only."],
  [/disk is full/, "storage_full", `The service's disk is full. ${FULL}`],
  [/disk I\/O/, "storage_full", `The service cannot write to its disk, which may be full. ${FULL}`],
  [/maximum DB size/, "storage_full", `The database has reached D1's maximum size. ${FULL}`],
  [/maximum account storage/, "storage_full", `The account's D1 storage is used up. ${FULL}`],
  [
    /daily row (read|write) limit/,
    "quota_exceeded",
    "D1's free daily rows are used up, until 00:00 UTC. The paid plan has more.",
  ],
  [
    /Too many API requests by single/,
    "quota_exceeded",
    "This request needs more database queries than the plan allows. The paid plan has more.",
  ],
];

const TRANSIENT =
  /Network connection lost|caused object to be reset|because its code was updated|transient issue|overloaded|and was reset|internal error|database is locked/;

export function explainFailure(error: unknown): unknown {
  const message = `${messageOf(error)} ${error instanceof Error ? messageOf(error.cause) : ""}`;
  if (message.includes("rule:already_logged")) return new AlreadyLogged();
  const limit = /CHECK constraint failed: limit_(\w+)/.exec(message)?.[1];
  if (limit) return limitExceeded(limit as LimitName, "With this receipt, the run");
  const refusal =
    REFUSALS.find(([sign]) => message.includes(sign)) ??
    LASTING.find(([sign]) => sign.test(message));
  if (refusal) return new CatchproofError(refusal[1], refusal[2]);
  if (!TRANSIENT.test(message)) return new DatabaseFailure(messageOf(error), { cause: error });
  return new CatchproofError(
    "unavailable",
    "The database did not answer. Sending the same request again is safe.",
    { cause: error },
  );
}
