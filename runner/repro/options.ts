import type { ExpectedFailure, ReproPlan } from "../../schemas/repro.ts";

export const REPRO_DEFAULTS = { timeoutSeconds: 300, mutants: 6, shrinkTries: 15 } as const;

/** What `reproduce` compares, and how. With only `cwd`, it tests the change on the present branch. */
export interface ReproOptions {
  /** A directory of the repository. A given command runs in the same one of each copy. */
  cwd: string;
  /** Without `buggy`, the working tree is compared with the commit where it left this revision. */
  base?: string | undefined;
  /** Revisions, as git names them. */
  buggy?: string | undefined;
  fixed?: string | undefined;
  control?: string | undefined;
  /** Taken from the working copy. By default, the test files that the fix changed. */
  testFiles?: readonly string[] | undefined;
  /** Test ids. Without them, a first run on the buggy revision chooses the tests. */
  tests?: readonly string[] | undefined;
  expect?: ExpectedFailure | undefined;
  /** Text that the failure must contain, whatever its type. A runner with no report needs it. */
  message?: string | undefined;
  minRuns?: number | undefined;
  allowPartial?: boolean | undefined;
  /** Demands that the failure pass through a line that the fix changed. */
  onChangedLines?: boolean | undefined;
  /** By default, the project's test runner is found. */
  command?: readonly string[] | undefined;
  /** Where the command leaves its report. Without it, a known runner is asked for one. */
  report?: string | undefined;
  /** Ignored paths to copy too, besides installed packages and generated code. */
  carry?: readonly string[] | undefined;
  timeoutSeconds?: number | undefined;
  /** The most mutants to try. Without `buggy`, there are none unless this asks for them. */
  mutants?: number | undefined;
  /** The path of a mutation plan, whose edits stand in for the built-in mutants. */
  mutantPlan?: string | undefined;
  shrinkTries?: number | undefined;
  /** Called once the plan is settled, before the runs that it asks for. */
  onPlan?: ((plan: ReproPlan) => Promise<void>) | undefined;
  /** Receives messages for the user. */
  ui?: Record<"note" | "warn" | "progress", (text: string) => void> | undefined;
  signal?: AbortSignal | undefined;
}
