import type {
  AdaptationResult,
  Baseline,
  Crystal,
  Finding,
  Intent,
} from "../../../schemas/adaptation.ts";
import type { Outcome, Standing } from "../../../schemas/common.ts";
import { ValidationError } from "../../errors.ts";

/** The findings that only compare a run with its baseline, and leave its own evidence whole. */
const COMPARISONS: ReadonlySet<Finding["code"]> = new Set([
  "NO_BASELINE",
  "VERDICT_CHANGED",
  "FINGERPRINT_MOVED",
  "NEW_DETOUR",
  "SURFACE_CHANGED",
]);

/** What keeps a run from serving as a baseline, if anything does. */
export const flawOf = ({ findings }: AdaptationResult): Finding | undefined =>
  findings.find(({ code }) => !COMPARISONS.has(code));

const assertedBy = ({ claims, actions }: AdaptationResult): Omit<Intent, "hypotheses"> => ({
  claims: claims.map(({ report: _, ...claim }) => claim),
  actions: actions.map(({ report: _, ...action }) => action),
});

/** The copy of a run that later plans carry. Throws unless the run's own evidence is whole. */
export function baselineOf({ run, result }: { run: string; result: AdaptationResult }): Baseline {
  const flaw = flawOf(result);
  if (flaw) throw new ValidationError(`${run} cannot be a baseline. ${flaw.message}`);
  const verdicts = result.claims.map(({ id, report }) => [id, report?.verdict]);
  return {
    run,
    surface: result.surface as string,
    steps: result.steps,
    ...assertedBy(result),
    verdicts: Object.fromEntries(verdicts),
  };
}

/** Freezes the steps of a passed run. Claims keep their provenance; hypotheses are left behind. */
export function crystallize(verdict: {
  run: string;
  result: AdaptationResult | null;
  outcome: Outcome;
  standing?: Standing;
}): Crystal {
  const { run, outcome, standing = outcome, result } = verdict;
  if (standing === "withdrawn")
    throw new ValidationError(`${run} was withdrawn, so it cannot be crystallized.`);
  if (standing !== "passed" || !result) {
    throw new ValidationError(`${run} is ${standing}. Only a run that passed can be crystallized.`);
  }
  if (result.steps.length === 0) throw new ValidationError(`${run} recorded no steps to freeze.`);
  return { ancestor: run, ...assertedBy(result), steps: result.steps };
}
