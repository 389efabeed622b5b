import type { Outcome, Standing } from "../../schemas/common.ts";
import { type Job, repositoryName } from "../../schemas/keyless.ts";
import { sha256Hex } from "../crypto/hash.ts";
import { refuse } from "../errors.ts";
import type { Judged } from "../runs/judge.ts";
import { LAPSES } from "../runs/standing.ts";
import { percent } from "../text/format.ts";
import type { Found } from "./bundle.ts";
import type { LoggedRun } from "./run.ts";

/** What the reader asks beyond the proof. */
export interface Demands {
  /** The bytes of a disclosed handout, to hold against the seal. */
  handout?: Uint8Array | string;
  /** An outcome, which must also still stand. */
  require?: Outcome;
  /** The reader's own bar, from 0 to 1, whatever rule the sealer chose. */
  minRate?: number;
  /** The repository whose CI jobs must have sealed and submitted: `OWNER/NAME`, or GitLab's `HOST/PATH`. */
  repository?: string;
}

export interface Proven {
  run: LoggedRun;
  judged: Judged;
  standing: Standing;
  /** The log signed the list of the bundle's entries. */
  whole: boolean;
  job: Job | null;
}

async function isHandout({ run, judged }: Proven, handout: Uint8Array | string): Promise<Found> {
  const sealed = judged.inputs && run.kind.handoutDigest?.(judged.inputs.plan);
  if (!sealed) refuse("This run's plan holds no digest of a handout.");
  const digest = await sha256Hex(typeof handout === "string" ? handout : new Uint8Array(handout));
  if (digest === sealed) return ["The file is the handout that was sealed, byte for byte."];
  refuse(
    `The file is not the sealed handout, whose SHA-256 is ${sealed}. Saving it again, even with other line endings, changes it.`,
  );
}

function hasOutcome({ standing, judged }: Proven, outcome: Outcome): Found {
  if (standing === outcome) return [`The outcome is ${outcome}.`];
  refuse(LAPSES[standing] ?? `The outcome is ${judged.outcome}, not ${outcome}.`);
}

function reachesRate({ run, judged, standing }: Proven, minRate: number): Found {
  const rate = judged.result === null ? null : (run.kind.provenRate?.(judged.result) ?? null);
  if (rate === null) refuse("This run has no measured rate to hold against your bar.");
  const found = `With every doubt counted as a miss, the rate is ${percent(rate)}`;
  if (!(rate >= minRate)) refuse(`${found}, under your bar of ${percent(minRate)}.`);
  if (LAPSES[standing]) refuse(LAPSES[standing]);
  return [`${found}; your bar is ${percent(minRate)}.`];
}

function isFrom({ job }: Proven, repository: string): Found {
  if (!job) refuse("No CI provider vouches that one repository both sealed and submitted this.");
  const found = `CI jobs of ${repositoryName(job)} sealed and submitted this`;
  if (repositoryName(job).toLowerCase() === repository.toLowerCase()) return [`${found}.`];
  refuse(`${found}, not of ${repository}.`);
}

/** The further checks, by name. */
export function demandsOf({ handout, require, minRate, repository: name }: Demands) {
  const demands = new Map<string, (proven: Proven) => Found | Promise<Found>>();
  if (handout !== undefined) demands.set("handout", (proven) => isHandout(proven, handout));
  if (require !== undefined) demands.set("require", (proven) => hasOutcome(proven, require));
  if (minRate !== undefined) demands.set("min-rate", (proven) => reachesRate(proven, minRate));
  if (name !== undefined) demands.set("repository", (proven) => isFrom(proven, name));
  return demands;
}
