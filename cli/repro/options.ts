import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { REPRO_DEFAULTS, type ReproOptions } from "../../runner/repro/options.ts";
import { DEFAULT_MIN_RUNS } from "../../schemas/repro.ts";
import { type Options, UsageError, type Values } from "../parsing/command.ts";

export const REPRO_OPTIONS = {
  base: {
    type: "string",
    value: "REV",
    help: "What to compare the working tree with (default: the pull request's target, or the default branch)",
  },
  buggy: {
    type: "string",
    value: "REV",
    help: "A revision that has the bug, to compare commits instead",
  },
  fixed: { type: "string", value: "REV", help: "A revision with the fix" },
  control: { type: "string", value: "REV", help: "A revision that never had the bug" },
  test: {
    type: "strings",
    value: "FILE",
    libraryName: "testFiles",
    help: "A test file, taken from the working copy (default: those that changed)",
  },
  name: {
    type: "strings",
    value: "ID",
    libraryName: "tests",
    help: "A test to declare, by its whole id (default: those that fail in a first run)",
  },
  expect: { type: "string", value: "TYPE", help: "The type of error that it must fail with" },
  message: {
    type: "string",
    value: "TEXT",
    help: "Text that the failure must contain; a runner with no report needs it",
  },
  "on-changed-lines": {
    type: "boolean",
    help: "The failure must pass through a line that the fix changed",
  },
  "allow-partial": { type: "boolean", help: "With no fix yet, give PARTIAL; needs --expect" },
  runs: {
    type: "integer",
    value: "N",
    min: 2,
    max: 1000,
    help: `Runs on each revision (default: ${DEFAULT_MIN_RUNS})`,
  },
  report: {
    type: "string",
    value: "PATH",
    help: "Where the command writes its test report; - for standard output",
  },
  timeout: {
    type: "number",
    value: "SECONDS",
    min: 0.1,
    help: `The limit for one run (default: ${REPRO_DEFAULTS.timeoutSeconds})`,
  },
  carry: {
    type: "strings",
    value: "PATH",
    help: "An ignored path to copy too, besides installed packages and generated code",
  },
  quick: { type: "boolean", help: "Skip mutants and shrinking; the verdict is the same" },
  mutants: {
    type: "integer",
    value: "N",
    min: 0,
    max: 1000,
    help: `The most built-in mutants to try (default: ${REPRO_DEFAULTS.mutants} with --buggy, else none)`,
  },
  "mutant-plan": {
    type: "string",
    value: "FILE",
    help: "A mutation plan whose edits to try in their place",
  },
  shrink: {
    type: "integer",
    value: "N",
    min: 0,
    help: `The most tries at shrinking the test (default: ${REPRO_DEFAULTS.shrinkTries} with --buggy, else none)`,
  },
} as const satisfies Options;

type Given = Values<typeof REPRO_OPTIONS>;

function checkTogether(given: Given): void {
  if (given["allow-partial"] && given.expect === undefined)
    throw new UsageError("--allow-partial needs --expect TYPE.");
  if (given.expect !== undefined && !/^[^\s:]*[^\s:.]$/.test(given.expect))
    throw new UsageError("--expect takes a type, such as TypeError. Give any text with --message.");
  if (given.report !== undefined && (isAbsolute(given.report) || given.report.startsWith("..")))
    throw new UsageError(
      "--report takes a path below this directory, since each revision runs in its own copy.",
    );
  if (given["mutant-plan"] !== undefined && given.mutants !== undefined)
    throw new UsageError("Give --mutants or --mutant-plan, not both.");
}

export function reproOptionsOf(given: Given, command: string[]): ReproOptions {
  checkTogether(given);
  const [program = ""] = command;
  if (command.length === 1 && /\s/.test(program) && !existsSync(program))
    throw new UsageError("No shell reads the command, so give it after -- without the quotes.");
  const { expect: type, message } = given;
  const skipped = given.quick ? 0 : undefined;
  return {
    cwd: process.cwd(),
    command,
    base: given.base,
    buggy: given.buggy,
    fixed: given.fixed,
    control: given.control,
    testFiles: given.test,
    tests: given.name,
    expect: type === undefined ? undefined : { type, ...(message && { messageContains: message }) },
    message: type === undefined ? message : undefined,
    onChangedLines: given["on-changed-lines"],
    allowPartial: given["allow-partial"],
    minRuns: given.runs,
    report: given.report,
    timeoutSeconds: given.timeout,
    carry: given.carry,
    mutants: given.mutants ?? skipped,
    mutantPlan: given["mutant-plan"],
    shrinkTries: given.shrink ?? skipped,
  };
}
