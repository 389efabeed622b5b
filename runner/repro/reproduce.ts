import { quote as forShell } from "shell-quote";
import type { CatchproofError } from "../../core/errors.ts";
import { judge } from "../../core/kinds/repro/judge.ts";
import { statesNewName } from "../../core/kinds/repro/new-name.ts";
import { nameSome } from "../../core/text/format.ts";
import type { ReproEvidence, ReproPlan } from "../../schemas/repro.ts";
import type { Attempt, Checkout } from "./checkout.ts";
import { runCommented, runTrapped } from "./commented.ts";
import { chooseTests, excerptOf, firstRun, missingReport } from "./first-run.ts";
import { followers } from "./followers.ts";
import { knockedOver } from "./knocked-over.ts";
import { measure, readMeasures } from "./measure.ts";
import { silentlyLacking } from "./misspelling.ts";
import type { ReproOptions } from "./options.ts";
import { draftPlan, type Prepared, prepare } from "./prepare.ts";
import { interfaceDoubts } from "./renamings.ts";
import { rerun } from "./rerun.ts";
import { WHOLE_COMMAND } from "./results.ts";
import { textsOf } from "./shared-tests.ts";
import { compareSuite, runSuite, type SuiteRuns } from "./suite.ts";
import { gapsInSuite } from "./suite-gaps.ts";

/** What `judgeFlip` takes, or a service after sealing. */
export interface Reproduction {
  plan: ReproPlan;
  evidence: ReproEvidence;
  /** A mistake of use that showed only after `onPlan`. The evidence still closes a sealed run. */
  fault: CatchproofError | null;
}

interface Start extends Reproduction {
  /** The first run on the buggy revision. */
  attempt: Attempt;
}

async function surveySuite(
  { settings, checkouts, tests }: Prepared,
  { ui, signal, command = [] }: ReproOptions,
): Promise<SuiteRuns | null> {
  const { buggy, fixed } = checkouts;
  if (!fixed) return null;
  ui?.progress("Running the suite before and after the change");
  const runs = await runSuite({ buggy, fixed }, tests, settings.timeoutSeconds, (text) =>
    ui?.warn(text),
  );
  signal?.throwIfAborted();
  for (const gap of gapsInSuite(runs.after, { buggy, fixed }, settings.runner, command))
    ui?.warn(gap);
  return runs;
}

/** Makes the first runs, and settles the plan: before them if the user named the tests. */
async function start(prepared: Prepared, options: ReproOptions): Promise<Start> {
  const { settings, checkouts, named } = prepared;
  const { ui, signal } = options;
  const { buggy, fixed } = checkouts;
  let plan = await draftPlan(prepared, options);
  if (!options.command?.length)
    ui?.note(
      `Running ${settings.runner.name}: ${forShell(plan.command ?? []).replace(/\\([=:,@])/g, "$1")}`,
    );
  const scouted = plan.tests.length === 0;
  if (!scouted) await options.onPlan?.(plan);

  ui?.progress("Running the tests on the buggy revision");
  const { attempt, tests } = scouted
    ? await firstRun(buggy, named)
    : { attempt: await buggy.attempt(), tests: buggy.tests };
  if (scouted) {
    signal?.throwIfAborted();
    for (const checkout of Object.values(checkouts)) checkout.tests = tests;
    plan = { ...(await draftPlan(prepared, options)), scouted };
    const goesByExitCode =
      !options.command?.length || options.message || options.expect?.messageContains;
    if (!attempt.report && !settings.runner.hasReport && goesByExitCode)
      plan = { ...plan, exitCodeOnly: true, tests: [WHOLE_COMMAND] };
  }
  const fault = missingReport(attempt, plan, settings.runner.hasReport);
  if (fault && scouted) throw fault;

  const runs =
    attempt.report && attempt.outcome.kind === "exit" ? await surveySuite(prepared, options) : null;
  const suite = runs ? compareSuite(runs, attempt) : undefined;
  if (runs && fixed && !statesNewName(plan)) {
    for (const find of [silentlyLacking, knockedOver])
      for (const [id, name] of await find({ buggy, fixed }, plan, attempt))
        buggy.lacking.set(id, name);
    buggy.followers = await followers(
      { buggy, fixed },
      { first: attempt, base: runs.base },
      prepared.fix.sources.flatMap(({ hunks }) => hunks),
      (text) => ui?.warn(text),
    );
  }
  if (plan.tests.length === 0) plan.tests = chooseTests(attempt, plan, buggy, named, suite ?? []);
  if (scouted) await options.onPlan?.(plan);
  const evidence = {
    buggy: [buggy.evidenceOf(attempt, plan)],
    fixed: [],
    control: [],
    ...(suite && { suite }),
  };
  return { plan, evidence, attempt, fault };
}

/** What the user needs from the first run's output, which no verdict holds. */
function explain({ plan, evidence, attempt }: Start, { ui, message, expect }: ReproOptions): void {
  const seen = attempt.report?.tests.map(({ id }) => id) ?? [];
  const unsaid = evidence.buggy[0]?.tests.flatMap(({ failure }) =>
    failure?.newName && !failure.message.includes(failure.newName) ? failure.newName : [],
  );
  if (unsaid?.length)
    ui?.note(`The tests use ${nameSome([...new Set(unsaid)])}, which the change brings in.`);
  if (
    !plan.scouted &&
    seen.length > 0 &&
    (evidence.buggy[0]?.tests.length ?? 0) < plan.tests.length
  )
    ui?.note(`A test is declared by its whole id. The command reported ${nameSome(seen, 10)}.`);
  if (
    plan.exitCodeOnly &&
    !message &&
    !expect?.messageContains &&
    evidence.buggy[0]?.tests[0]?.failure
  )
    ui?.note(`The command gives no report, and fails without the change.${excerptOf(attempt)}`);
}

async function gather(prepared: Prepared, options: ReproOptions): Promise<Reproduction> {
  const { checkouts, fix } = prepared;
  const { buggy, fixed } = checkouts;
  const progress = (text: string): void => options.ui?.progress(text);
  const measures = await readMeasures(options, prepared.settings.repository);
  const started = await start(prepared, options);
  const { plan, evidence, attempt, fault } = started;
  explain(started, options);

  let slowest = attempt.durationSeconds;
  if (judge(plan, evidence).gate?.name === "enough-runs") {
    // A run that chose the tests is judged too, though it does not count as one of the reruns.
    await rerun(checkouts, plan, {
      evidence,
      made: plan.scouted ? 0 : 1,
      goOn(role, _, { durationSeconds }) {
        progress(`Run ${evidence[role].length} on the ${role} revision is done`);
        slowest = Math.max(slowest, durationSeconds);
        return true;
      },
    });
  } else if (fixed && attempt.outcome.kind === "exit" && !fault) {
    // Nothing can mend the first run, but one on the fixed revision tells what the change has to do with it.
    evidence.fixed.push(await fixed.run(plan));
  }
  if (fixed && judge(plan, evidence).verdict === "VERIFIED") {
    const texts = [...textsOf(buggy.tests).values()].join("\n");
    const messages = evidence.buggy[0]?.tests.map(({ failure }) => failure?.message).join("\n");
    for (const doubt of interfaceDoubts(fix.sources, texts, `${messages}`)) options.ui?.warn(doubt);
    progress("Checking that comments do not sway the tests");
    const commented = await runCommented({ buggy, fixed }, plan, fix.sources, (text) =>
      options.ui?.warn(text),
    );
    if (commented) evidence.commented = commented;
    const trapped = await runTrapped(fixed, plan, fix, attempt);
    if (trapped) evidence.trapped = trapped;
  }
  // A mutant or a shrunken test may loop for ever, so it gets only a few times the usual time.
  const timeoutSeconds = Math.min(prepared.settings.timeoutSeconds, 5 * slowest + 5);
  evidence.measurements = await measure({
    ...measures,
    checkouts,
    plan,
    evidence,
    sources: fix.sources,
    timeoutSeconds,
    signal: options.signal,
    progress,
  });
  return { plan, evidence, fault };
}

/**
 * Runs the same tests with and without a fix, in disposable copies, and gives the evidence.
 *
 * @example
 * ```js
 * import { execFileSync } from "node:child_process";
 * import { judgeFlip } from "catchproof";
 * import { reproduce } from "catchproof/node";
 *
 * execFileSync("node", ["docs/examples/repro/make-repository.mjs", "shop"]);
 * const { plan, evidence } = await reproduce({ cwd: "shop", minRuns: 2 });
 * console.log(judgeFlip(plan, evidence).reason);
 * ```
 */
export async function reproduce(options: ReproOptions): Promise<Reproduction> {
  const opened: Checkout[] = [];
  try {
    return await gather(await prepare(options, opened), options);
  } finally {
    for (const checkout of opened) checkout.dispose();
  }
}
