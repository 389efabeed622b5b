import type { Classification, Run } from "../../schemas/api.ts";
import type { Standing } from "../../schemas/lists.ts";
import { isWithdrawal } from "./decisions.ts";

export type Reported = Run | Classification;

export const isSealed = (run: Reported): run is Run => "state" in run;

export function standingOf(run: Run | Classification): Standing {
  if ("decisions" in run && run.decisions.some(({ decision }) => isWithdrawal(decision)))
    return "withdrawn";
  return run.outcome ?? "unfinished";
}
