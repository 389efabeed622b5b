import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, ValidationError } from "../../core/errors.ts";
import { behaviourOf } from "../../core/kinds/repro/derive.ts";
import { infrastructureFailure, tampering, testNotRun } from "../../core/kinds/repro/gates.ts";
import { bareType, didFail, exitedZero, failureType } from "../../core/kinds/repro/runs.ts";
import type { MutantResult, ReproPlan, ReproRun } from "../../schemas/repro.ts";
import { addedLines, type FileChange } from "../git/diff.ts";
import type { Workspace } from "../process/workspace.ts";
import type { Checkout } from "./checkout.ts";
import { localImports } from "./imports.ts";
import { interleave, isSourceFile, mutantsOf } from "./operators.ts";
import { type Files, isTestCode } from "./test-files.ts";

export interface Mutant {
  description: string;
  /** Throws if the edit does not fit, or is not allowed. */
  apply(workspace: Workspace): void | Promise<void>;
}

/** The built-in operators, on the lines that the fix added. */
export function builtInMutants(
  fixed: Checkout,
  changes: readonly FileChange[],
  testFiles: Files,
  most: number,
): Mutant[] {
  fixed.workspace.restore();
  const byFile = changes.map((change) => {
    const side = { path: change.path, lines: addedLines(change) };
    if (!side?.lines.length || !isSourceFile(side.path) || isTestCode(side.path, testFiles))
      return [];
    const file = join(fixed.layout.root, side.path);
    // A link, or a submodule named like a source, has no lines of its own.
    if (!lstatSync(file, { throwIfNoEntry: false })?.isFile()) return [];
    // Latin-1 keeps every byte as it is, whatever the file's encoding.
    const source = readFileSync(file, "latin1");
    return mutantsOf(side.path, source, side.lines, most).map(
      ({ description, content }): Mutant => ({
        description,
        apply: (workspace) => workspace.write(side.path, Buffer.from(content, "latin1")),
      }),
    );
  });
  return interleave(byFile).slice(0, most);
}

/** Where mutants may lie: what the fix's diff, the failure's trace or the test's imports name. */
export function groundedFiles(
  { layout }: Checkout,
  changes: readonly FileChange[],
  buggyRuns: readonly ReproRun[],
  testFiles: Files,
): Set<string> {
  const frames = buggyRuns.flatMap(({ tests }) =>
    tests.flatMap((test) => test.failure?.frames ?? []),
  );
  const named = [
    ...changes.map(({ path }) => path),
    ...frames.map(({ path }) => path),
    ...[...testFiles].flatMap(([path, content]) =>
      localImports(path, content.toString(), layout.files, layout.prefix),
    ),
  ];
  return new Set(named.filter((path) => !isTestCode(path, testFiles)));
}

/** A module that a test loads by itself breaks inside the test, and not around it. */
const LOAD_ERRORS = /^(?:Syntax|Indentation|Tab|Import|ModuleNotFound|NoClassDefFound)Error$/;

function invalidity(run: ReproRun, plan: ReproPlan): string | null {
  const fault = tampering(run, plan) ?? infrastructureFailure(run, plan) ?? testNotRun(run, plan);
  if (fault !== null) return `the run ${fault}`;
  if (run.tests.some((test) => LOAD_ERRORS.test(bareType(failureType(test) ?? ""))))
    return "it did not load";
  return run.tests.some(didFail) === exitedZero(run)
    ? "the exit code disagrees with the tests"
    : null;
}

/** Runs a mutant twice, since one that is unstable counts for nothing. */
export async function tryMutant(
  fixed: Checkout,
  plan: ReproPlan,
  { description, apply }: Mutant,
  timeoutSeconds: number,
): Promise<MutantResult> {
  const invalid = (reason: string): MutantResult => ({ description, status: "invalid", reason });
  const run = (): Promise<ReproRun> => fixed.run(plan.tests, { mutate: apply, timeoutSeconds });
  try {
    const first = await run();
    const fault = invalidity(first, plan);
    if (fault !== null) return invalid(fault);
    if (behaviourOf(await run(), plan.tests) !== behaviourOf(first, plan.tests))
      return invalid("its result is unstable");
    return { description, status: exitedZero(first) ? "survived" : "killed" };
  } catch (error) {
    if (error instanceof ValidationError) return invalid(messageOf(error));
    throw error;
  }
}
