import { availableParallelism } from "node:os";
import { selectionOf } from "../../core/kinds/mutation/selection.ts";
import { nameSome, plural } from "../../core/text/format.ts";
import { shellWord } from "../../report/shell.ts";
import { readTextFile, writeTextFile } from "../../runner/files/text.ts";
import { roleByName } from "../../runner/git/roles.ts";
import { expandPlan, parsePlanFile } from "../../runner/mutation/plan-file.ts";
import type { GatherOptions } from "../../runner/mutation/runner.ts";
import type { MutationPlan } from "../../schemas/mutation.ts";
import type { MutationPlanFileInput } from "../../schemas/mutation-plan-file.ts";
import type { MutateInvocation } from "./options.ts";

/** A plan, from wherever it came, and how to run it. */
export interface Prepared extends Pick<GatherOptions, "root" | "jobs" | "testerFor"> {
  plan: MutationPlan;
  checker?: string | undefined;
  /** What to try if the tests fail with no edit. */
  advice: string;
  /** Whether the user chose to run only part of the mutants, so that a pass of those exits 0. */
  partAsked?: boolean;
}

export const PLAN_ADVICE =
  'Commands run in a copy of this directory. If they need files that git ignores, list those under "carry".';

async function prepareChange({ options, command, ui }: MutateInvocation): Promise<Prepared> {
  const { planFromChange } = await import("../../runner/mutation/change/plan.ts");
  const { root, plan, change, runners, testerFor } = await planFromChange({
    directory: ".",
    command,
    base: options.base,
    report: options.report,
    carry: options.carry,
    maxMutants: options["max-mutants"],
    maxSurvivors: options["max-survivors"],
  });
  const since = `${change.baseName} (${change.base.slice(0, 7)})`;
  ui.note(
    change.files.length > 0
      ? `${plural(change.files.length, "file")} changed since ${since}, giving ${plural(plan.cases.length, "mutant")}.`
      : `Nothing has changed since ${since}. To test the last commit, add --base HEAD~1.`,
  );
  for (const runner of runners)
    ui.note(`Testing with ${runner.name}: ${runner.command().map(shellWord).join(" ")}`);

  const jobs = options.jobs ?? availableParallelism();
  const leftOut = [...new Set(runners.flatMap((runner) => runner.leftOut))]
    .filter(
      (path) => !plan.carry?.includes(path) && !/(?:^|\/)(?:__pycache__|\.\w+_cache)$/.test(path),
    )
    .slice(0, 5);
  const advice = [
    "The tests must pass before they can be tested. Mend them, or give a command that passes: catchproof mutate -- COMMAND",
    leftOut.length > 0 &&
      `They ran in a copy without what git ignores (${leftOut.join(", ")}). If they need it: catchproof mutate --carry ${shellWord(leftOut[0] as string)}`,
    jobs > 1 && "If they share a port or a database: catchproof mutate --jobs 1",
  ];
  const baselineRuns = options["baseline-runs"];
  return {
    root,
    plan: { ...plan, ...(baselineRuns && { baselineRuns }) },
    jobs,
    testerFor,
    partAsked: true,
    advice: advice.filter(Boolean).join("\n"),
  };
}

async function fromStryker(
  path: string,
  { options, command, ui, signal }: MutateInvocation,
): Promise<MutationPlanFileInput> {
  const { planFromStryker } = await import("../../runner/mutation/stryker/plan.ts");
  ui.progress("Listing the tests");
  const { plan, notes } = await planFromStryker(path, {
    root: ".",
    command,
    report: options.report,
    signal,
  });
  for (const note of notes) ui.note(note);
  if (options.out !== undefined)
    await writeTextFile(options.out, `${JSON.stringify(plan, null, 2)}\n`);
  return plan;
}

export async function prepare(invocation: MutateInvocation): Promise<Prepared> {
  const { options, args } = invocation;
  const path = args[0] ?? options["from-stryker"];
  if (path === undefined) return prepareChange(invocation);
  const written = args[0]
    ? parsePlanFile(await readTextFile(path), path)
    : await fromStryker(path, invocation);
  const baselineRuns = options["baseline-runs"] ?? written.baselineRuns;
  const plan = expandPlan({ ...written, baselineRuns }, options.only);
  selectionOf(plan);
  const selfEdits = plan.cases.filter(
    ({ edits }) =>
      edits.length > 0 && edits.every((edit) => "path" in edit && roleByName(edit.path) === "test"),
  );
  if (selfEdits.length > 0)
    invocation.ui.warn(
      `Only test files are edited by ${nameSome(selfEdits.map(({ id }) => id))}, so a catch there shows nothing about your code.`,
    );
  const partAsked = options.only.length > 0 || args[0] === undefined;
  return {
    root: ".",
    plan,
    jobs: options.jobs,
    checker: written.checker,
    advice: PLAN_ADVICE,
    partAsked,
  };
}
