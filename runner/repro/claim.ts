import { ValidationError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { nameSome } from "../../core/text/format.ts";
import { type ExpectedFailure, REVISION_ROLES, ReproPlan } from "../../schemas/repro.ts";
import { changesBetween, type FileChange, replacedLines } from "../git/diff.ts";
import { type Repository, resolveRevision } from "../git/git.ts";
import { type Files, isTestCode, testDigestOf } from "./test-files.ts";

export interface ClaimOptions {
  /** Revisions, as git names them. */
  buggy: string;
  fixed?: string | undefined;
  control?: string | undefined;
  /** Test ids. Without them, a first run on the buggy revision chooses the tests. */
  tests?: readonly string[] | undefined;
  expect?: ExpectedFailure | undefined;
  minRuns?: number | undefined;
  allowPartial?: boolean | undefined;
  /** Demands that the failure pass through a line that the fix changed. */
  onChangedLines?: boolean | undefined;
  command: readonly string[];
}

async function resolveRevisions(
  repository: Repository,
  options: ClaimOptions,
): Promise<ReproPlan["revisions"]> {
  const roles = new Map<string, string>();
  for (const role of REVISION_ROLES) {
    const revision = options[role];
    if (revision !== undefined) roles.set(role, await resolveRevision(repository, revision, role));
  }
  const buggy = roles.get("buggy") as string;
  const twin = ["fixed", "control"].find((role) => roles.get(role) === buggy);
  if (twin) {
    throw new ValidationError(
      `--buggy and --${twin} are the same commit. Uncommitted changes are no part of a revision.`,
    );
  }
  return { buggy, ...Object.fromEntries(roles) };
}

/** Spells the user's claim as a plan. Its `tests` are empty if they are still to be chosen. */
export async function draftPlan(
  repository: Repository,
  testFiles: Files,
  options: ClaimOptions,
): Promise<{ plan: ReproPlan; changes: FileChange[] }> {
  const revisions = await resolveRevisions(repository, options);
  const { buggy, fixed } = revisions;
  if (options.onChangedLines && !fixed)
    throw new ValidationError("--on-changed-lines needs --fixed.");
  const changes = fixed ? await changesBetween(repository, buggy, fixed) : [];
  const changed = changes.flatMap((file) =>
    file.status !== "added" && !isTestCode(file.oldPath, testFiles)
      ? [{ path: file.oldPath, lines: replacedLines(file) }]
      : [],
  );
  const draft = {
    revisions,
    tests: options.tests ?? [],
    testDigest: await testDigestOf(testFiles),
    expect: options.expect,
    minRuns: options.minRuns,
    allowPartial: options.allowPartial,
    ...(options.onChangedLines && {
      changedLines: Object.fromEntries(changed.map(({ path, lines }) => [path, lines])),
    }),
    testFiles: [...testFiles.keys()],
    changedFiles: changed.map(({ path }) => path),
    command: options.command,
  };
  return { plan: validate(ReproPlan, draft, "plan"), changes };
}

/** Test code that the fix changed, and that no `--test` makes the same on both revisions. */
export const changedTestCode = (changes: readonly FileChange[], testFiles: Files): string[] =>
  changes
    .flatMap(({ path, status }) => (status === "deleted" ? [] : path))
    .filter((path) => isTestCode(path, testFiles) && !testFiles.has(path));

/** A helper or fixture that comes with the fix can flip a test all by itself. */
export function testCodeWarning(changes: readonly FileChange[], testFiles: Files): string | null {
  const paths = changedTestCode(changes, testFiles);
  if (paths.length === 0) return null;
  return `The fix also changes test code: ${nameSome(paths)}. If the test uses any of it, add that with --test, so that both revisions get the same.`;
}
