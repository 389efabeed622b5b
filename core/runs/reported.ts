import type { Classification, Run } from "../../schemas/api.ts";
import type { Standing } from "../../schemas/common.ts";
import { KINDS } from "../kinds/index.ts";
import { isPartial, isWithdrawal } from "./decisions.ts";
import { standingFrom } from "./standing.ts";

/** A run as the service gives it, or a verdict with no seal. */
export type Reported = Run | Classification;

export const isSealed = (run: Reported): run is Run => "state" in run;

/** Reads the facts from the run itself, since a file or a service of the first release states no standing. */
export function standingOf(run: Reported): Standing {
  const sealed = isSealed(run) ? run : undefined;
  return standingFrom({
    outcome: run.outcome,
    withdrawn: sealed?.decisions.some(({ decision }) => isWithdrawal(decision)) ?? false,
    erased: false,
    lostBaseline: Boolean(sealed?.lostBaseline),
    partial: sealed?.standing === "partial" || isPartial(KINDS[run.kind], run.result),
    moved: sealed?.standing === "moved",
  });
}
