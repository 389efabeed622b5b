import type { Outcome } from "../../schemas/common.ts";
import { sha256Hex } from "../crypto/hash.ts";
import { ValidationError } from "../errors.ts";
import { percent } from "../text/format.ts";
import type { CheckName } from "./checks.ts";
import type { ProvenRun } from "./prove-run.ts";

/** What the reader asks beyond the proof. */
export interface Demands {
  /** The bytes of a disclosed handout, to hold against the seal. */
  handout?: Uint8Array | string;
  require?: Outcome;
  /** The reader's own bar, from 0 to 1, whatever rule the sealer chose. */
  minRate?: number;
}

/** Says what it found, or throws if the run falls short. */
type Demand = (proven: ProvenRun) => string | Promise<string>;

const isHandout =
  (handout: Uint8Array | string): Demand =>
  async ({ run, judged }) => {
    const sealed = judged.inputs && run.kind.handoutDigest?.(judged.inputs.plan);
    if (!sealed) throw new ValidationError("This run's plan holds no digest of a handout.");
    const digest = await sha256Hex(typeof handout === "string" ? handout : new Uint8Array(handout));
    if (digest === sealed) return "The file is the handout that was sealed, byte for byte.";
    throw new ValidationError(
      `The file is not the sealed handout, whose SHA-256 is ${sealed}. Saving it again, even with other line endings, changes it.`,
    );
  };

const hasOutcome =
  (outcome: Outcome): Demand =>
  ({ run, judged }) => {
    if (judged.outcome !== outcome)
      throw new ValidationError(`The outcome is ${judged.outcome}, not ${outcome}.`);
    if (run.withdrawn) throw new ValidationError("The run has been withdrawn.");
    return `The outcome is ${outcome}.`;
  };

const reachesRate =
  (minRate: number): Demand =>
  ({ run, judged }) => {
    const rate = judged.result === null ? null : (run.kind.provenRate?.(judged.result) ?? null);
    if (rate === null)
      throw new ValidationError("This run has no measured rate to hold against your bar.");
    const found = `With every doubt counted as a miss, the rate is ${percent(rate)}`;
    if (!(rate >= minRate))
      throw new ValidationError(`${found}, under your bar of ${percent(minRate)}.`);
    if (run.withdrawn) throw new ValidationError("The run has been withdrawn.");
    return `${found}; your bar is ${percent(minRate)}.`;
  };

export function demandsOf({ handout, require, minRate }: Demands): [CheckName, Demand][] {
  const demands: [CheckName, Demand][] = [];
  if (handout !== undefined) demands.push(["handout", isHandout(handout)]);
  if (require !== undefined) demands.push(["require", hasOutcome(require)]);
  if (minRate !== undefined) demands.push(["min-rate", reachesRate(minRate)]);
  return demands;
}
