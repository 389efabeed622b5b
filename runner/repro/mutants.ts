import { messageOf, ValidationError } from "../../core/errors.ts";
import { behaviourOf } from "../../core/kinds/repro/derive.ts";
import { infrastructureFailure, tampering, testNotRun } from "../../core/kinds/repro/gates.ts";
import { bareType, didFail, exitedZero, failureType } from "../../core/kinds/repro/runs.ts";
import type { MutantResult, ReproPlan, ReproRun } from "../../schemas/repro.ts";
import { addedLines, type FileChange } from "../git/diff.ts";
import { roleByName } from "../git/roles.ts";
import type { Workspace } from "../process/workspace.ts";
import { interleave, mutantsOf } from "../syntax/mutants.ts";
import { languageOf } from "../syntax/parse.ts";
import type { Checkout } from "./checkout.ts";
import type { ChangedSource } from "./fix.ts";
import { localImports } from "./imports.ts";
import { textsOf } from "./shared-tests.ts";

export interface Mutant {
  description: string;
  /** Throws if the edit does not fit, or is not allowed. */
  apply(workspace: Workspace): void | Promise<void>;
}

/** The built-in operators, on the lines that the fix added. */
export async function builtInMutants(
  sources: readonly ChangedSource[],
  most: number,
): Promise<Mutant[]> {
  const byFile = sources.map(async (source) => {
    const { path, after } = source;
    const mutants =
      after && languageOf(path) ? await mutantsOf(path, `${after}`, addedLines(source)) : [];
    return mutants.map(
      ({ description, content }): Mutant => ({
        description,
        apply: (workspace) => workspace.write(path, content),
      }),
    );
  });
  return interleave(await Promise.all(byFile)).slice(0, most);
}

/** Where mutants may lie: what the fix's diff, the failure's trace or the test's imports name. */
export function groundedFiles(
  { layout, tests: shared }: Checkout,
  changes: readonly FileChange[],
  buggyRuns: readonly ReproRun[],
): Set<string> {
  const frames = buggyRuns.flatMap(({ tests }) =>
    tests.flatMap((test) => test.failure?.frames ?? []),
  );
  const named = [
    ...changes.map(({ path }) => path),
    ...frames.map(({ path }) => path),
    ...[...textsOf(shared)].flatMap(([path, text]) =>
      localImports(path, text, layout.files, layout.prefix),
    ),
  ];
  return new Set(named.filter((path) => !shared.files.has(path) && roleByName(path) === "source"));
}

/** A module that a test loads by itself breaks inside the test, and not around it. */
const LOAD_ERRORS = /^(?:Syntax|Indentation|Tab|Import|ModuleNotFound|NoClassDefFound)Error$/;

function invalidity(run: ReproRun, plan: ReproPlan): string | null {
  const fault = tampering(run, plan) ?? infrastructureFailure(run, plan) ?? testNotRun(run, plan);
  if (fault !== null) return `the run ${fault}`;
  if (run.tests.some((test) => LOAD_ERRORS.test(bareType(failureType(test) ?? ""))))
    return "it did not load";
  const failed = run.tests.some(didFail) || run.otherFailures !== undefined;
  return failed === exitedZero(run) ? "the exit code disagrees with the tests" : null;
}

/** Runs a mutant twice, since one that is unstable counts for nothing. */
export async function tryMutant(
  fixed: Checkout,
  plan: ReproPlan,
  { description, apply }: Mutant,
  timeoutSeconds: number,
  oldFailures: readonly string[],
): Promise<MutantResult> {
  const invalid = (reason: string): MutantResult => ({ description, status: "invalid", reason });
  const run = (): Promise<ReproRun> => fixed.run(plan, { edit: apply, timeoutSeconds });
  try {
    const first = await run();
    const fault = invalidity(first, plan);
    if (fault !== null) return invalid(fault);
    if (behaviourOf(await run(), plan.tests) !== behaviourOf(first, plan.tests))
      return invalid("its result is unstable");
    const killed =
      first.tests.some(didFail) || first.otherFailures?.some((id) => !oldFailures.includes(id));
    return { description, status: killed ? "killed" : "survived" };
  } catch (error) {
    if (error instanceof ValidationError) return invalid(messageOf(error));
    throw error;
  }
}
