import { infrastructureFailure } from "../../core/kinds/repro/gates.ts";
import {
  REVISION_ROLES,
  type ReproEvidence,
  type ReproPlan,
  type ReproRun,
  type RevisionRole,
} from "../../schemas/repro.ts";
import type { Attempt, Checkout, Variation } from "./checkout.ts";

export type Checkouts = { buggy: Checkout; fixed?: Checkout; control?: Checkout };

interface RerunOptions {
  variation?: Variation;
  /** Receives the runs. */
  evidence?: ReproEvidence;
  /** How many of the buggy runs were made already. */
  made?: number;
  /** Sees each run, and may end the series. */
  goOn(role: RevisionRole, run: ReproRun, attempt: Attempt): boolean;
}

/**
 * Makes the runs that a plan needs. Revisions take turns, so that a change in the world outside
 * cannot pass for the fix, and every other round is reversed, so that a test that fails every
 * other time cannot either. It stops where a run breaks down, since nothing can mend that.
 */
export async function rerun(
  checkouts: Checkouts,
  plan: ReproPlan,
  { variation, goOn, made = 0, evidence = { buggy: [], fixed: [], control: [] } }: RerunOptions,
): Promise<ReproEvidence> {
  for (let round = 0; round < plan.minRuns; round++) {
    for (const role of round % 2 === 0 ? REVISION_ROLES : REVISION_ROLES.toReversed()) {
      const checkout = checkouts[role];
      if (!checkout || (role === "control" && round > 0) || (role === "buggy" && round < made))
        continue;
      const attempt = await checkout.attempt(variation);
      const run = checkout.evidenceOf(attempt, plan);
      evidence[role].push(run);
      if (!goOn(role, run, attempt) || infrastructureFailure(run, plan) !== null) return evidence;
    }
  }
  return evidence;
}
