import { resolve } from "node:path";
import { judge } from "../../core/kinds/repro/judge.ts";
import type { MutantResult, RunnerMeasurements } from "../../schemas/repro.ts";
import type { Repository } from "../git/git.ts";
import type { ChangedSource } from "./fix.ts";
import { minimizedLines, type ShrinkJob } from "./minimality.ts";
import { type MutantPlan, plannedMutants, readMutantPlan } from "./mutant-plan.ts";
import { builtInMutants, groundedFiles, tryMutant } from "./mutants.ts";
import { REPRO_DEFAULTS, type ReproOptions } from "./options.ts";

export interface MeasureJob extends ShrinkJob {
  sources: readonly ChangedSource[];
  /** The user's own plan, or the most built-in mutants to try. */
  mutants: MutantPlan | number;
}

/** They never change a verdict, so someone who only asks about a branch does not wait for them. */
export async function readMeasures(
  options: ReproOptions,
  { prefix }: Repository,
): Promise<Pick<MeasureJob, "mutants" | "tries">> {
  const defaults = options.buggy === undefined ? { mutants: 0, shrinkTries: 0 } : REPRO_DEFAULTS;
  const {
    cwd,
    mutantPlan,
    mutants = defaults.mutants,
    shrinkTries: tries = defaults.shrinkTries,
  } = options;
  return {
    mutants: mutantPlan ? await readMutantPlan(resolve(cwd, mutantPlan), prefix) : mutants,
    tries,
  };
}

const INTERRUPTED = "the measurement was interrupted";

/** Gives each mutant's result, or why there are none. */
async function runMutants(job: MeasureJob): Promise<MutantResult[] | string> {
  const { checkouts, plan, evidence, sources, signal } = job;
  const { fixed } = checkouts;
  if (job.mutants === 0) return "mutants were turned off";
  if (!fixed) return "there is no fixed revision to mutate";
  const mutants =
    typeof job.mutants === "number"
      ? await builtInMutants(sources, job.mutants)
      : plannedMutants(job.mutants, groundedFiles(fixed, sources, evidence.buggy));
  if (mutants.length === 0) return "no built-in operator fits a line that the fix added";
  const results: MutantResult[] = [];
  for (const mutant of mutants) {
    job.progress(`Trying mutant ${results.length + 1} of ${mutants.length}`);
    results.push(
      await tryMutant(
        fixed,
        plan,
        mutant,
        job.timeoutSeconds,
        evidence.fixed[0]?.otherFailures ?? [],
      ),
    );
    if (signal?.aborted) return INTERRUPTED;
  }
  return results;
}

async function shrink(job: MeasureJob): Promise<number | string> {
  if (job.tries === 0) return "shrinking was turned off";
  const lines = await minimizedLines(job);
  return job.signal?.aborted ? INTERRUPTED : lines;
}

/** Measures the two components that take runs of their own, or says why it did not. */
export async function measure(job: MeasureJob): Promise<RunnerMeasurements> {
  if (judge(job.plan, job.evidence).verdict === "UNCERTAIN") {
    const reason = "the reproduction was not accepted";
    return { unavailable: { mutation: reason, minimality: reason } };
  }
  const mutants = await runMutants(job);
  const lines = await shrink(job);
  const unavailable: RunnerMeasurements["unavailable"] = {};
  const measurements: RunnerMeasurements = { unavailable };
  if (typeof mutants === "string") unavailable.mutation = mutants;
  else {
    const count = (wanted: string): number =>
      mutants.filter(({ status }) => status === wanted).length;
    measurements.mutation = { killed: count("killed"), survived: count("survived") };
    measurements.mutants = mutants;
  }
  if (typeof lines === "string") unavailable.minimality = lines;
  else measurements.minimizedLines = lines;
  return measurements;
}
