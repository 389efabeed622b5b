import { CatchproofError, option, ValidationError } from "../../core/errors.ts";
import type { ReproPlan } from "../../schemas/repro.ts";
import { readChange } from "../git/change.ts";
import { changesBetween, type FileChange } from "../git/diff.ts";
import { type Repository, resolveRevision } from "../git/git.ts";
import type { ReproOptions } from "./options.ts";

export interface Comparison {
  revisions: ReproPlan["revisions"];
  /** What the fix changed. */
  changes: FileChange[];
}

async function workingTree(repository: Repository, options: ReproOptions): Promise<Comparison> {
  if (options.fixed !== undefined)
    throw new ValidationError(`Give ${option("buggy")} along with ${option("fixed")}.`);
  const { base, baseName, head, files } = await readChange(repository, options);
  if (files.length === 0) {
    throw new CatchproofError(
      "no_change",
      `Nothing here differs from ${baseName}. To test the last commit, set ${option("base")} to HEAD~1.`,
    );
  }
  options.ui?.note(`Comparing the working tree with ${baseName} (${base.slice(0, 10)}).`);
  return { revisions: { buggy: base, fixed: head }, changes: files };
}

async function commits(
  repository: Repository,
  name: string,
  options: ReproOptions,
): Promise<Comparison> {
  if (options.base !== undefined)
    throw new ValidationError(`Give ${option("base")} or ${option("buggy")}, not both.`);
  const buggy = await resolveRevision(repository, name, "buggy");
  if (options.fixed === undefined) {
    if (options.onChangedLines)
      throw new ValidationError(`Give ${option("fixed")} along with ${option("onChangedLines")}.`);
    if (!options.testFiles?.length)
      throw new ValidationError(`With no fix, name the test's file with ${option("testFiles")}.`);
    return { revisions: { buggy }, changes: [] };
  }
  const fixed = await resolveRevision(repository, options.fixed, "fixed");
  return { revisions: { buggy, fixed }, changes: await changesBetween(repository, buggy, fixed) };
}

/** Resolves the two commits that were named, or else the base and the working tree. */
export async function compareRevisions(
  repository: Repository,
  options: ReproOptions,
): Promise<Comparison> {
  const { revisions, changes } = await (options.buggy === undefined
    ? workingTree(repository, options)
    : commits(repository, options.buggy, options));
  if (options.control !== undefined)
    revisions.control = await resolveRevision(repository, options.control, "control");
  const twin = (["fixed", "control"] as const).find((role) => revisions[role] === revisions.buggy);
  if (twin) {
    throw new ValidationError(
      `The buggy and ${twin} revisions are the same commit. To test uncommitted changes, name neither.`,
    );
  }
  return { revisions, changes };
}
