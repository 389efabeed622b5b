import { resolve } from "node:path";
import type { Ui } from "../../cli/parsing/command.ts";
import type { CatchproofError } from "../../core/errors.ts";
import { infrastructureFailure } from "../../core/kinds/repro/gates.ts";
import { nameSome } from "../../core/text/format.ts";
import {
  REVISION_ROLES,
  type ReproEvidence,
  type ReproPlan,
  type ReproRun,
} from "../../schemas/repro.ts";
import { openRepository } from "../git/git.ts";
import { type Bench, Checkout } from "./checkout.ts";
import { type ClaimOptions, changedTestCode, draftPlan, testCodeWarning } from "./claim.ts";
import { measure } from "./measure.ts";
import { readMutantPlan } from "./mutant-plan.ts";
import { withReporter } from "./reporter.ts";
import { type Checkouts, rerun } from "./rerun.ts";
import { chooseTests, missingReport } from "./scout.ts";
import { readTestFiles } from "./test-files.ts";

export const REPRO_DEFAULTS = { timeoutSeconds: 300, mutants: 6, shrinkTries: 15 } as const;

export interface ReproOptions extends ClaimOptions {
  /** A directory of the repository. The command runs in the same one of each checkout. */
  cwd: string;
  testFiles: readonly string[];
  /** Where the command leaves its report. Without it, a known runner is asked for one. */
  report?: string | undefined;
  /** Ignored paths to copy into each checkout, besides `node_modules` and `.venv`. */
  carry?: readonly string[] | undefined;
  timeoutSeconds?: number | undefined;
  /** The most built-in mutants to try. */
  mutants?: number | undefined;
  /** The path of a mutation plan, whose edits stand in for the built-in mutants. */
  mutantPlan?: string | undefined;
  shrinkTries?: number | undefined;
  /** Called once the plan is settled, before the runs that it asks for. */
  onPlan?: ((plan: ReproPlan) => Promise<void>) | undefined;
  ui?: Ui | undefined;
  signal?: AbortSignal | undefined;
}

export interface Reproduction {
  plan: ReproPlan;
  evidence: ReproEvidence;
  /** A mistake of use that showed only after `onPlan`. The evidence still closes a sealed run. */
  fault: CatchproofError | null;
}

/** A mutant or a shrunken test may loop for ever, so it gets only a few times the usual time. */
const patienceFor = (slowestSeconds: number): number => 5 * slowestSeconds + 5;

async function benchFor(options: ReproOptions): Promise<Omit<Bench, "scrutiny">> {
  const { cwd, command, report, carry = [], signal } = options;
  const repository = await openRepository(cwd);
  const here = resolve(repository.root, repository.prefix);
  return {
    repository,
    command: report === undefined ? withReporter(command, here) : { argv: [...command], report },
    testFiles: readTestFiles(repository, options.testFiles),
    carry: ["node_modules", ".venv", ...[".venv", ...carry].map((path) => resolve(here, path))],
    timeoutSeconds: options.timeoutSeconds ?? REPRO_DEFAULTS.timeoutSeconds,
    signal,
  };
}

/** Makes the first buggy run, which chooses the tests. */
async function scout(buggy: Checkout, bench: Bench): Promise<{ tests: string[]; run: ReproRun }> {
  const attempt = await buggy.attempt();
  bench.signal?.throwIfAborted();
  const fault = missingReport(attempt, bench);
  if (fault) throw fault;
  const tests = chooseTests(attempt, bench, buggy.layout);
  return { tests, run: buggy.evidenceOf(attempt, tests) };
}

/** Runs one test against several revisions, in disposable copies, and gives the evidence. */
export async function reproduce(options: ReproOptions): Promise<Reproduction> {
  const { ui, signal } = options;
  const progress = (text: string): void => ui?.progress(text);
  const given = await benchFor(options);
  const { plan: draft, changes } = await draftPlan(given.repository, given.testFiles, options);
  const scrutiny = {
    expect: draft.expect,
    testFiles: new Set(given.testFiles.keys()),
    changedTestCode: new Set(changedTestCode(changes, given.testFiles)),
  };
  const bench = { ...given, scrutiny };
  const warning = testCodeWarning(changes, bench.testFiles);
  if (warning) ui?.warn(warning);
  const mutants =
    options.mutantPlan === undefined
      ? (options.mutants ?? REPRO_DEFAULTS.mutants)
      : await readMutantPlan(resolve(options.cwd, options.mutantPlan), bench.repository.prefix);

  const checkouts: Checkouts = {};
  try {
    for (const role of REVISION_ROLES) {
      const revision = draft.revisions[role];
      if (!revision) continue;
      progress(`Checking out the ${role} revision`);
      checkouts[role] = await Checkout.open(bench, revision);
    }
    progress("Running the test on the buggy revision");
    const first = draft.tests.length === 0 ? await scout(checkouts.buggy as Checkout, bench) : null;
    const plan = first ? { ...draft, tests: first.tests, scouted: true } : draft;
    await options.onPlan?.(plan);
    if (first && infrastructureFailure(first.run, plan) !== null)
      return { plan, evidence: { buggy: [first.run], fixed: [], control: [] }, fault: null };

    let fault: CatchproofError | null = null;
    let slowest = 0;
    let made = 0;
    const evidence = await rerun(checkouts, plan, {
      goOn(role, run, attempt) {
        progress(`Run ${++made} is done, on the ${role} revision`);
        slowest = Math.max(slowest, attempt.durationSeconds);
        if (first || made > 1) return true;
        fault = missingReport(attempt, bench);
        const seen = attempt.report?.tests.map(({ id }) => id) ?? [];
        if (run.tests.length < plan.tests.length && seen.length > 0)
          ui?.note(`--name takes whole ids. The command reported ${nameSome(seen, 10)}.`);
        return true;
      },
    });
    // The first run is kept, so that a test that was flaky in it cannot pass.
    if (first) evidence.buggy.unshift(first.run);

    evidence.measurements = await measure({
      checkouts,
      plan,
      evidence,
      changes,
      mutants,
      testFiles: bench.testFiles,
      tries: options.shrinkTries ?? REPRO_DEFAULTS.shrinkTries,
      timeoutSeconds: Math.min(bench.timeoutSeconds, patienceFor(slowest)),
      signal,
      progress,
    });
    return { plan, evidence, fault };
  } finally {
    for (const checkout of Object.values(checkouts)) checkout.dispose();
  }
}
