import { digestOf } from "../../core/crypto/hash.ts";
import { CatchproofError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { readReceipt } from "../../core/receipts/receipts.ts";
import { quote } from "../../core/text/format.ts";
import type { Share } from "../../schemas/api.ts";
import { BODIES, type Body } from "../../schemas/receipts.ts";
import type { Project } from "../deployment.ts";
import { noSuchRun } from "../runs/records.ts";
import { selectTallies } from "../store/checkers.ts";
import { query } from "../store/database.ts";
import { selectRun } from "../store/runs.ts";
import type { shares } from "../store/schema.ts";
import { insertShare, revokeShare, selectMakers, selectShare } from "../store/shares.ts";
import type { Handler } from "./handler.ts";

/** Adds what the log says of each link. A link ends with the key that made it. */
export async function describeShares(
  { name, database }: Project,
  rows: readonly (typeof shares.$inferSelect)[],
): Promise<Share[]> {
  const bodies = rows.map(({ id, target, label }) => ({
    id,
    target,
    ...(label !== null && { label }),
  }));
  const identities = await Promise.all(bodies.map(async (body) => `share:${await digestOf(body)}`));
  const makers = await query(database, selectMakers(name, identities));
  return Promise.all(
    makers.map(async ({ envelope, revokedAt, ...maker }, at) => ({
      ...(bodies[at] as Body<"share">),
      ...maker,
      revoked: rows[at]?.revoked === 1 || revokedAt !== null,
      createdAt: (await readReceipt(JSON.parse(envelope))).provenance?.createdAt as string,
    })),
  );
}

export const share: Handler = {
  identity: ({ bodyDigest }) => `share:${bodyDigest}`,
  async effects({ project, submission }) {
    const { id, target, label = null } = validate(BODIES.share, submission.body, "body");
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
    const name = target.slice("badge:".length);
    if (
      run === undefined &&
      (await query(project.database, selectTallies(project.name, { name }))).length === 0
    )
      throw new CatchproofError("not_found", `The project has no checker ${quote(name)}.`);
    return { after: [insertShare({ project: project.name, id, target, label })] };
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
