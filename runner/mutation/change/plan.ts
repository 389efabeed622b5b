import { posix } from "node:path";
import { CatchproofError } from "../../../core/errors.ts";
import { validate } from "../../../core/json/validate.ts";
import { USUAL_BUDGET } from "../../../core/kinds/mutation/change.ts";
import { nameSome } from "../../../core/text/format.ts";
import { type CaseDefinitionInput, MutationPlan } from "../../../schemas/mutation.ts";
import { type Change, readChange } from "../../git/change.ts";
import { fields, git, openRepository, type Repository } from "../../git/git.ts";
import { roleByName } from "../../git/roles.ts";
import { applyMutant } from "../../syntax/mutants.ts";
import { LANGUAGE_NAMES, languageOf } from "../../syntax/parse.ts";
import { findTestRunner, type TestRunner } from "../../test-runners/index.ts";
import type { TesterFactory } from "../runner.ts";
import { caseIdAt, editAt } from "../text-edit.ts";
import { mutantsOfChange, type PlacedMutant, withinBudget } from "./mutants.ts";
import { Suite } from "./suite.ts";
import { ChangeTester } from "./tester.ts";

export interface ChangePlanOptions {
  /** Any folder of the repository. */
  directory: string;
  base?: string | undefined;
  /** Runs the tests in place of the runner that would be found, and where it leaves its report. */
  command?: readonly string[] | undefined;
  report?: string | undefined;
  /** Ignored paths that the tests need, besides installed packages and generated code. */
  carry?: readonly string[] | undefined;
  maxMutants?: number | undefined;
  maxSurvivors?: number | undefined;
}

export interface ChangePlan {
  /** The repository's root, to which the plan's paths are relative. */
  root: string;
  plan: MutationPlan;
  change: Change;
  runners: TestRunner[];
  testerFor: TesterFactory;
}

/** The runner for each file. A language that has no tests of its own is left to the main runner. */
async function runnersFor(
  repository: Repository,
  paths: readonly string[],
  { files }: Change,
  { command, report }: ChangePlanOptions,
): Promise<Map<string, TestRunner>> {
  const known = fields(await git(repository.root, ["ls-files", "-zco", "--exclude-standard"]));
  const tests = known.filter((path) => roleByName(path) === "test");
  const tested = new Set([...tests.map(languageOf), "rust"]);
  const own = command?.length ? [] : paths.filter((path) => tested.has(languageOf(path)));
  const find = (group: readonly string[]): Promise<TestRunner> =>
    findTestRunner(repository, { paths: group, sources: paths, command, report });

  const runners = new Map<string, TestRunner>();
  for (const path of own) {
    if (runners.has(path)) continue;
    const isAlike = (other: string): boolean => languageOf(other) === languageOf(path);
    const group = own.filter((other) => isAlike(other) && !runners.has(other));
    // Tests that came with the change may lie outside the package that they test.
    const changedTests = files
      .map((file) => file.path)
      .filter((one) => tests.includes(one) && isAlike(one));
    let runner = await find([...group, ...changedTests]);
    if (!path.startsWith(runner.directory)) runner = await find([path]);
    for (const other of group)
      if (other === path || other.startsWith(runner.directory)) runners.set(other, runner);
  }
  const main = [...runners.values()][0] ?? (await find([...paths, ...tests.slice(0, 1)]));
  return new Map(paths.map((path) => [path, runners.get(path) ?? main]));
}

function caseOf(mutant: PlacedMutant, runner: TestRunner): CaseDefinitionInput {
  const { path, source, line, start, end, text, description, imports } = mutant;
  let edited = source;
  const edits = [mutant, ...imports].map((span) => {
    const edit = editAt(edited, span.start, span.end, span.text);
    edited = applyMutant(edited, span);
    return { kind: "replace" as const, path, line, ...edit };
  });
  return {
    id: caseIdAt(path, line, [start, end, text]),
    description,
    edits,
    test: runner.command(),
    ...(runner.directory && { cwd: runner.directory }),
    ...(runner.report !== null && { report: runner.report }),
    expect: { kind: "any-test" },
  };
}

const byPlace = (a: PlacedMutant, b: PlacedMutant): number =>
  Number(a.path > b.path) - Number(a.path < b.path) || a.line - b.line;

/** Makes a plan from the lines in which the working tree differs from its base. Nothing is run. */
export async function planFromChange(options: ChangePlanOptions): Promise<ChangePlan> {
  const { maxMutants = USUAL_BUDGET, maxSurvivors = 0 } = options;
  const repository = await openRepository(options.directory);
  const { root } = repository;
  const change = await readChange(repository, options);
  const { byPlace: candidates, excuses, unparsed } = await mutantsOfChange(root, change.files);
  const mutants = withinBudget(candidates, maxMutants).sort(byPlace);
  if (mutants.length === 0 && unparsed.length > 0) {
    throw new CatchproofError(
      "no_parser",
      `There is no parser for ${nameSome(unparsed)}: mutants are made for ${LANGUAGE_NAMES}. For other code, list your edits in a plan, and run \`catchproof mutate plan.json --record\`.`,
    );
  }

  const paths = [...new Set(mutants.map(({ path }) => path))];
  const runnerOf =
    paths.length > 0
      ? await runnersFor(repository, paths, change, options)
      : new Map<string, TestRunner>();
  const runners = [...new Set(runnerOf.values())];
  const changedTests = change.files.filter(({ role }) => role === "test").map(({ path }) => path);
  const suites = new Map(runners.map((runner) => [runner, new Suite(runner, changedTests)]));
  const suiteOf = (path: string): Suite => suites.get(runnerOf.get(path) as TestRunner) as Suite;
  const carried = (options.carry ?? []).map((path) => posix.join(repository.prefix, path));
  const skipsLines = candidates.filter((place) => place.length > 0).length > maxMutants;
  const plan = {
    cases: mutants.map((mutant) => caseOf(mutant, suiteOf(mutant.path).runner)),
    leftOut: candidates.flat().length - mutants.length,
    carry: [...new Set([...runners.flatMap(({ carry }) => carry), ...carried])],
    caches: runners.flatMap(({ caches }) => caches),
    change: {
      base: change.base,
      maxSurvivors,
      excuses,
      unparsed,
      ...(skipsLines && { skipsLines }),
    },
  };
  return {
    root,
    plan: validate(MutationPlan, plan, "plan"),
    change,
    runners,
    testerFor: (workspace, signal) => new ChangeTester(workspace, suiteOf, signal),
  };
}
